package suggest

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// closer matches a line that only ends a block.
var closer = regexp.MustCompile(`^(?:[)\]}]+[;,]?|end|fi|done|esac|</[\w.-]+>)$`)

var wordCloser = regexp.MustCompile(`^\s*(?:end|fi|done|esac)\s*$`)

// isTelling reports whether line says more than that a block ends, so that code
// seldom has it twice in a row.
func isTelling(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && !closer.MatchString(line)
}

func telling(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !isTelling(line) })
}

// An edge is a fix seen from one of its ends. Index 0 of each slice is at that
// end: from and to run into the fix, and beyond runs away from it.
type edge struct{ from, to, beyond []string }

func (s scene) top(r rewrite) edge { return edge{r.from, r.to, reversed(s.above(r))} }

func (s scene) bottom(r rewrite) edge { return edge{reversed(r.from), reversed(r.to), s.below(r)} }

func reversed(lines []string) []string {
	lines = slices.Clone(lines)
	slices.Reverse(lines)
	return lines
}

// maxRepeat bounds the search for repeated lines.
const maxRepeat = 500

// overlap returns how many new lines at the edge are the lines beyond it again.
// It is 0 where the old lines end in the same way.
func (e edge) overlap(same func(a, b string) bool) int {
	for n := min(len(e.to), len(e.beyond), maxRepeat); n > 0; n-- {
		i := 0
		for i < n && same(e.to[n-1-i], e.beyond[i]) {
			i++
		}
		if i == n && (n > len(e.from) || !slices.EqualFunc(e.to[:n], e.from[:n], same)) {
			return n
		}
	}
	return 0
}

// isEdit reports whether the outermost of n repeated lines is better read as the
// old line there, edited so that it happens to equal its neighbour.
func (e edge) isEdit(n int) bool {
	old := firstCode(e.from)
	outer := likeness(firstCode(e.to), old)
	if len(e.to) == 1 && len(substitutions(old, e.to[0])) == 1 {
		return true
	}
	return old != "" && len(e.to)-n < len(e.from) && outer >= alike && n == 1 && indentOf(old) == indentOf(e.to[0]) && outer > likeness(firstCode(e.to[n:]), old)
}

// substitutions returns the tokens that stand in now for others in old, if the
// lines have as many.
func substitutions(old, now string) map[string]string {
	from, to := tokens(old), tokens(now)
	if len(from) != len(to) {
		return nil
	}
	changed := map[string]string{}
	for i := range from {
		if from[i] != to[i] {
			changed[from[i]] = to[i]
		}
	}
	return changed
}

func sameLine(a, b string) bool { return strings.TrimRight(a, " \t") == strings.TrimRight(b, " \t") }

// withoutRepeats drops the new lines at either end that the file has just
// there already, and would then have twice.
func (s scene) withoutRepeats(r rewrite) (rewrite, error) {
	top, bottom := s.top(r), s.bottom(r)
	head, tail := top.overlap(sameLine), bottom.overlap(sameLine)
	if top.isEdit(head) {
		head = 0
	}
	if bottom.isEdit(tail) {
		tail = 0
	}
	if len(r.from) == 0 && max(head, tail) == len(r.to) {
		return r, nil // to insert a line once more has no other reading
	}
	if head+tail > len(r.to) {
		if slices.ContainsFunc(r.to, isTelling) {
			return r, RepeatsNeighbours
		}
		return r, nil
	}
	// No count tells whose an "end" is, but two never stand at one depth.
	keepsDepth := indentOf(firstCode(r.to)) != "" || indentOf(firstCode(r.from)) == "" || head > 0
	tells := func(line string) bool { return isTelling(line) || keepsDepth && wordCloser.MatchString(line) }
	headTells := slices.ContainsFunc(r.to[:head], tells)
	tailTells := slices.ContainsFunc(r.to[len(r.to)-tail:], tells)

	// Blank lines and the ends of blocks are repeats only beside other repeats,
	// or where they close a block that the fix does not open.
	without := func(head, tail int) rewrite { return rewrite{r.start, r.from, r.to[head : len(r.to)-tail]} }
	if !headTells && !tailTells {
		for _, trimmed := range []rewrite{r, without(0, tail), without(head, 0), without(head, tail)} {
			if s.keepsBrackets(trimmed) && !closesOuterBlock(trimmed) && len(trimmed.to) > 0 {
				return trimmed, nil
			}
		}
		return r, nil
	}
	for _, trimmed := range []rewrite{without(head, tail), without(head, 0), without(0, tail)} {
		cut := len(r.to) - len(trimmed.to)
		switch {
		case headTells && tailTells && cut < head+tail, !s.isText() && !s.keepsBrackets(trimmed):
		case cut < head+tail && len(telling(trimmed.to)) == len(telling(r.to)):
		case !slices.ContainsFunc(trimmed.to, hasCode) && (head == 0 || tail == 0), len(trimmed.from) > 0 && !trimmed.changes():
			// It may be a deletion, a move or a line meant twice.
			return r, RepeatsNeighbours
		default:
			return trimmed, nil
		}
	}
	if s.keepsBrackets(r) && len(r.from) == 0 {
		return r, nil // a new block that starts or ends as its neighbour does
	}
	return r, RepeatsNeighbours
}

// closesOuterBlock reports whether the new lines end a block that began above
// them, and that the old lines left open.
func closesOuterBlock(r rewrite) bool {
	last, old := lastCode(r.to), lastCode(r.from)
	return last != "" && !isTelling(last) && len(indentOf(last)) < len(indentOf(firstCode(r.to))) &&
		(isTelling(old) || len(indentOf(last)) < len(indentOf(old)))
}

var (
	exit      = regexp.MustCompile(`^\s*(?:return|raise|throw|break|continue|exit|goto)\b`)
	condition = regexp.MustCompile(`^[\s}]*(?:if|elif|else|elsif|unless|except|catch|rescue|case|default|when)\b`)
)

// coverRewrittenLines deals with text that goes on to rewrite the lines below
// its range, as when it wraps the rest of a block. If it only indents them, the
// range grows to cover them.
func (s scene) coverRewrittenLines(r rewrite) (rewrite, error) {
	if len(r.to) <= len(r.from) && len(r.from) < 2 {
		return r, nil
	}
	if s.top(r).holdsBeyond() || s.bottom(r).holdsBeyond() || s.leavesItsBlock(r) {
		return r, RepeatsNeighbours
	}
	bottom := s.bottom(r)
	n := bottom.overlap(sameCode)
	if repeated := r.to[len(r.to)-n:]; slices.ContainsFunc(repeated, isTelling) && !bottom.isEdit(n) && !slices.EqualFunc(repeated, bottom.beyond[:n], sameLine) {
		wide := rewrite{r.start, slices.Concat(r.from, bottom.beyond[:n]), r.to}
		switch {
		case n < len(r.to) && condition.MatchString(r.to[len(r.to)-n-1]) && slices.ContainsFunc(repeated, exit.MatchString):
			return r, nil // an early way out, that ends as the usual way does
		case !s.keepsBrackets(wide) && s.keepsBrackets(r) && !isTelling(lastCode(r.to)):
		case n > 1 && len(r.from) > 0:
			return wide, nil
		default:
			return r, RepeatsNeighbours
		}
	}
	if s.top(r).runsOver() || bottom.runsOver() || s.top(r).swaps() || bottom.swaps() {
		return r, RepeatsNeighbours
	}
	return r, nil
}

// holdsBeyond reports whether the lines beyond the edge stand in the text, after
// what stands for the old lines: two of them, or all that the diff shows.
func (e edge) holdsBeyond() bool {
	holds := func(inwards []string, i int) bool {
		n := 0
		for n < len(e.beyond) && n <= i && n < lookAround+1 && sameLine(inwards[i-n], e.beyond[n]) {
			n++
		}
		count := len(telling(e.beyond[:n]))
		return count > 1 || count > 0 && n == len(e.beyond)
	}
	for i := range e.from {
		if holds(e.from, i) {
			return false
		}
	}
	old := firstCode(telling(e.from))
	isOld := func(line string) bool { return likeness(line, old) >= alike }
	for i := range e.to {
		if len(e.from) > 0 && holds(e.to, i) {
			return slices.ContainsFunc(e.to[i+1:], isOld) || !slices.ContainsFunc(e.to[:i], isOld)
		}
	}
	return false
}

// leavesItsBlock reports whether the text has the lines below its range, which
// end the block that the old lines are in, and then goes on.
func (s scene) leavesItsBlock(r rewrite) bool {
	below := s.below(r)
	below = below[:min(len(below), lookAround)]
	depth := min(len(indentOf(firstCode(r.from))), len(indentOf(lastCode(r.from))))
	if len(below) < 2 || !slices.ContainsFunc(below, func(line string) bool { return hasCode(line) && len(indentOf(line)) < depth }) {
		return false
	}
	holds := func(lines []string) bool {
		for i := 1; i+len(below) <= len(lines); i++ {
			if slices.EqualFunc(lines[i:i+len(below)], below, sameLine) {
				return true
			}
		}
		return false
	}
	return holds(r.to) && !holds(r.from)
}

// swaps reports whether the text is the old lines with the line beyond the edge
// on their other side, where it may be meant to move to.
func (e edge) swaps() bool {
	n := len(e.from)
	return n > 0 && len(e.to) == n+1 && len(e.beyond) > 0 && isTelling(e.beyond[0]) && sameLine(e.to[n], e.beyond[0]) &&
		slices.EqualFunc(e.to[:n], e.from, sameLine) && !sameLine(e.from[n-1], e.beyond[0])
}

// runsOver reports whether the text, once past what stands for the old line at
// the edge, goes on with the line beyond it, perhaps edited.
func (e edge) runsOver() bool {
	from, to, beyond := telling(e.from), telling(e.to), telling(e.beyond)
	if len(from) == 0 || len(to) == 0 || len(beyond) == 0 || len(to) <= len(from) && len(from) < 2 {
		return false
	}
	own, best := len(to)-1, 0.0
	for i, line := range to {
		if l := likeness(line, from[0]); l > best {
			own, best = i, l
		}
	}
	if own == 0 || slices.ContainsFunc(from, func(line string) bool { return sameCode(line, beyond[0]) }) {
		return false
	}

	// extra runs outwards from the old line, as beyond does.
	extra := reversed(to[:own])
	if best < alike {
		extra = reversed(to)
	}
	at := slices.IndexFunc(extra, func(line string) bool { return sameCode(line, beyond[0]) })
	if at >= 0 {
		guarded := exit.MatchString(extra[at]) && at > 0 && condition.MatchString(extra[at-1])
		return !guarded && (best >= alike || len(to) > len(from))
	}
	if renamed := substitutions(from[0], to[own]); len(renamed) > 0 && maps.Equal(renamed, substitutions(beyond[0], extra[0])) {
		return true
	}
	same := 0
	for i, line := range extra[:min(len(extra), len(beyond))] {
		if i > 0 && sameCode(line, beyond[i]) {
			same++
		}
	}
	edited := likeness(extra[0], beyond[0])
	return best >= alike && (same > 0 && edited >= alike || edited >= 0.75 && likeness(from[0], beyond[0]) < alike && !slices.Contains(from, extra[0]))
}
