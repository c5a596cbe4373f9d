package lives

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/verdict"
)

type state string

const (
	open       state = "open"
	fixed      state = "fixed"
	unreported state = "no_longer_reported"
	settled    state = "settled"
)

// nearby is how many lines from a model's finding an edit can be and still fix it.
const nearby = 20

// A sighting is a place in one version.
type sighting struct {
	version int
	place
}

// A finding is the oracle's record of one finding.
type finding struct {
	flaw  *flaw
	state state

	// last is where it was last reported, and message in what words.
	last    sighting
	message string

	// key and thread are learnt from the library, which may never change them.
	key    string
	thread *thread

	// mayHaveMoved is set on a fixed finding if the run that ended it reported its
	// code at a new place. To call that no longer reported is right too.
	mayHaveMoved bool

	// original is the other bot's thread that says the same, with which it ends.
	original *thread
}

// words is the message without its numbers.
func (f *finding) words() string {
	words, _, _ := strings.Cut(f.message, " (")
	return words
}

// canBeReworded is true for a finding whose words are on the page, in their own right.
func (f *finding) canBeReworded() bool {
	return f.original == nil && (f.state == open || f.thread != nil)
}

// endsWithOriginal is false for a blocker whose original was deleted, which says nothing of it.
func (f *finding) endsWithOriginal() bool {
	th := f.original
	return th != nil && (th.deleted && !f.flaw.blocks || !th.deleted && th.finding.state != open)
}

func (f *finding) String() string {
	s := fmt.Sprintf("%q (%s, %s, last reported at %s in version %d", f.flaw.words, f.key, f.state, f.last.place, f.last.version)
	if f.thread != nil {
		s += fmt.Sprint(", thread ", f.thread.id)
	}
	return s + ")"
}

func (b *bot) in(s state) []*finding {
	return filter(b.findings, func(f *finding) bool { return f.state == s })
}

func blockers(findings []*finding) int {
	return len(filter(findings, func(f *finding) bool { return f.flaw.blocks }))
}

// An oracle knows the code's history, and says what a run does to each finding.
type oracle struct {
	versions []version
	git      diffs

	// now is the current version.
	now int
}

func (o *oracle) since(s sighting) diff { return o.git.heads[[2]int{s.version, o.now}] }

// follow returns where s is now, unless its line was edited or deleted.
func (o *oracle) follow(s sighting) (place, bool) { return o.since(s).forward(s.place) }

// pathNow is the name that the file of s has now, or had when it was deleted.
func (o *oracle) pathNow(s sighting) string {
	if file, ok := o.since(s).forward(place{path: s.path}); ok {
		return file.path
	}
	return s.path
}

// ownEdits lists what the pull request itself did to one file since a version,
// leaving out what came with the base. Each edit is the two old lines that it lies
// between: the same line twice if it removes that line.
func (o *oracle) ownEdits(version int, f *fileDiff) (edits [][2]int) {
	if f == nil {
		return nil
	}
	base := o.git.bases[[2]int{version, o.now}]
	for _, n := range f.removed {
		if inBase, ok := o.git.change[version].back(place{f.from, n}); !ok || !base.removes(inBase) {
			edits = append(edits, [2]int{n, n})
		}
	}
	for _, n := range f.added {
		if inBase, ok := o.git.change[o.now].back(place{f.to, n}); !ok || !base.adds(inBase) {
			edits = append(edits, [2]int{f.after[n], f.after[n] + 1})
		}
	}
	return edits
}

func (o *oracle) fileChanged(s sighting) bool {
	return len(o.ownEdits(s.version, o.since(s).from(s.path))) > 0 || o.dropsNewBaseLines(s.version, o.git.change[o.now].to(o.pathNow(s)))
}

// dropsNewBaseLines reports whether the pull request's change to a file removes lines
// that the base has gained since a version. No diff between the two heads shows that.
func (o *oracle) dropsNewBaseLines(version int, f *fileDiff) bool {
	return f != nil && slices.ContainsFunc(f.removed, func(n int) bool { return o.git.bases[[2]int{version, o.now}].adds(place{f.from, n}) })
}

// codeChanged is the rule for a model's finding.
func (o *oracle) codeChanged(f *finding) bool {
	s := f.last
	switch change := o.git.change[s.version]; {
	case s.path == "" || change.to(s.path) == nil || s.line > 0 && !change.shows(s.place):
		return slices.ContainsFunc(o.since(s), func(f *fileDiff) bool { return len(o.ownEdits(s.version, f)) > 0 }) ||
			slices.ContainsFunc(o.git.change[o.now], func(f *fileDiff) bool { return o.dropsNewBaseLines(s.version, f) })
	case s.line == 0:
		return o.fileChanged(s)
	}
	return slices.ContainsFunc(o.ownEdits(s.version, o.since(s).from(s.path)), func(between [2]int) bool {
		return between[0] >= f.flaw.from(s.place).line-nearby && between[1] <= s.line+nearby
	})
}

func (o *oracle) inScope(b *bot, r report) bool {
	return !b.linter || r.flaw == syntaxError || slices.ContainsFunc(r.flaw.lines(r.place), o.git.change[o.now].adds)
}

// candidates returns the earlier findings that r can be, and whether it must be one
// of them. It must if git follows one to its line. It may be one that git shows as
// removed, if git shows r's line as added and the code was moved or edited in place;
// or a range that shares a line with r's. A range that git splits may go with a whole copy
// of it, and one that was settled is no longer once it is edited inside.
func (o *oracle) candidates(b *bot, r report) (can []*finding, must bool) {
	var followed, displaced []*finding
	for _, f := range b.findings {
		_, kept := o.follow(f.last)
		switch {
		case f.flaw != r.flaw:
		case f.thread != nil && f.thread.stuck && f.state != settled:
			// It has ended in a thread that cannot open again, so it returns as a new finding.
		case f.state == settled && f.flaw.wholeFile && o.fileChanged(f.last):
		case o.leadsTo(f, r.place) && (o.isIntact(f) || f.state != settled && !o.hasWholeCopy(f)):
			followed = append(followed, f)
		case f.flaw.above > 0 && (o.sharesALine(f, r) || !o.isIntact(f) && o.isWholeCopy(f, r.place)):
			displaced = append(displaced, f)
		case kept || !o.since(f.last).adds(r.place):
		case o.sameCode(f, r) || f.state != settled && o.pathNow(f.last) == r.path:
			displaced = append(displaced, f)
		}
	}
	if live := filter(followed, func(f *finding) bool { return f.state == open && o.isIntact(f) }); len(live) > 0 {
		return live, true
	}
	return append(followed, displaced...), len(followed) > 0
}

func (o *oracle) leadsTo(f *finding, p place) bool {
	at, kept := o.follow(f.last)
	return kept && at == p
}

// isWholeCopy reports whether the range that ends at p has the very lines that f had, in its file.
func (o *oracle) isWholeCopy(f *finding, p place) bool {
	then, now := o.versions[f.last.version].head, o.versions[o.now].head
	return p.path == o.pathNow(f.last) && slices.EqualFunc(f.flaw.lines(f.last.place), f.flaw.lines(p), func(was, is place) bool { return then.code(was) == now.code(is) })
}

func (o *oracle) hasWholeCopy(f *finding) bool {
	return slices.ContainsFunc(f.flaw.findIn(o.versions[o.now].head), func(r report) bool { return o.isWholeCopy(f, r.place) })
}

// isIntact reports whether all the lines of f are still there, one after the other.
func (o *oracle) isIntact(f *finding) bool {
	end, _ := o.follow(f.last)
	return !slices.ContainsFunc(f.flaw.lines(f.last.place), func(was place) bool {
		is, kept := o.since(f.last).forward(was)
		return !kept || end.line-is.line != f.last.line-was.line
	})
}

func (o *oracle) sharesALine(f *finding, r report) bool {
	return slices.ContainsFunc(f.flaw.lines(f.last.place), func(was place) bool {
		is, kept := o.since(f.last).forward(was)
		return kept && slices.Contains(r.flaw.lines(r.place), is)
	})
}

func (o *oracle) sameCode(f *finding, r report) bool {
	was, is := o.versions[f.last.version].head.code(f.last.place), o.versions[o.now].head.code(r.place)
	return strings.TrimSpace(was) == strings.TrimSpace(is)
}

// An outcome is what a run did, for the checks that follow it.
type outcome struct {
	// reported holds the findings that the run reports, and fresh those that are new.
	reported, fresh []*finding
}

// apply moves b's findings on by one run. keys holds the id that the library gave to
// each report, which only chooses where the rules leave a choice.
func (o *oracle) apply(b *bot, r run, keys []string, breach func(kind, format string, args ...any)) (out outcome) {
	for i, seen := range r.reports {
		if !o.inScope(b, seen) {
			continue
		}
		can, must := o.candidates(b, seen)
		f := find(b.findings, func(f *finding) bool { return f.key == keys[i] })
		switch {
		case keys[i] == "":
			breach("lost", "%q at %s has no id", seen.message, seen.place)
		case f == nil && must:
			breach("doubled", "%q at %s is taken to be new, but it is %v", seen.message, seen.place, can)
		case f != nil && (!slices.Contains(can, f) || slices.Contains(out.reported, f)):
			breach("confused", "%q at %s is taken to be %v, but can only be one of %v", seen.message, seen.place, f, can)
		}
		if f == nil {
			f = &finding{flaw: seen.flaw, key: keys[i]}
			out.fresh = append(out.fresh, f)
		}
		out.reported = append(out.reported, f)
	}
	// Every report is matched before any finding moves.
	for i, seen := range filter(r.reports, func(seen report) bool { return o.inScope(b, seen) }) {
		f := out.reported[i]
		if f.last, f.mayHaveMoved = (sighting{o.now, seen.place}), false; !seen.isRewording() && f.state != settled {
			f.message = seen.message
		}
		if f.state != settled {
			f.state = open
		}
	}
	b.findings = append(b.findings, out.fresh...)

	for _, f := range b.in(open) {
		if !slices.Contains(out.reported, f) {
			if f.state = o.fateOfUnreported(b, r, f); f.state == open && f.endsWithOriginal() {
				f.state = unreported
			}
			f.mayHaveMoved = f.state == fixed && r.actions[f] != verdict.AddressedByFix && slices.ContainsFunc(r.reports, func(seen report) bool {
				return seen.flaw == f.flaw && o.since(f.last).removes(f.last.place) && o.since(f.last).adds(seen.place) && o.sameCode(f, seen)
			})
		}
	}
	return out
}

func (o *oracle) fateOfUnreported(b *bot, r run, f *finding) state {
	at, kept := o.follow(f.last)
	covered := !r.failed && r.ran(f.flaw) && (r.reach == complete || r.reach == somePaths && r.inFolder(o.pathNow(f.last)))
	switch {
	case r.actions[f] == verdict.AddressedByFix:
		return fixed
	case r.actions[f] == verdict.FalsePositiveOrStale:
		return settled
	case !covered:
		return open
	case kept && o.isIntact(f) && slices.ContainsFunc(r.reports, func(seen report) bool { return strings.HasPrefix(seen.message, f.words()) && seen.place == at }):
		return unreported // It is still there, but out of scope.
	case b.linter && o.fileChanged(f.last), !b.linter && o.codeChanged(f):
		return fixed
	case b.linter && !slices.ContainsFunc(r.reports, func(seen report) bool { return seen.message == f.message }):
		return unreported
	}
	return open
}
