package source

import (
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
)

// An ownChange tells the pull request's part in a change to a file from the part
// that came with its base.
type ownChange struct {
	*Change

	// net counts how often the change adds each line, less how often it removes it,
	// and gone holds the lines that it removes.
	net  map[string]int
	gone map[string]bool

	// The rest is known once the pull request's diffs before and after are: their
	// net changes, the lines that they show, and whether the base had no part.
	netThen, netNow     map[string]int
	shownThen, shownNow *Text
	allOwn              bool
}

// A fileDiff is one file of a diff.
type fileDiff struct {
	*Diff
	path string
}

func newOwnChange(c *Change) *ownChange {
	own := &ownChange{Change: c, net: map[string]int{}, gone: map[string]bool{}}
	for _, r := range c.runs {
		for _, l := range c.added(r) {
			own.net[l.Text]++
		}
		for _, l := range c.removed(r) {
			own.net[l.Text]--
			own.gone[l.Text] = true
		}
	}
	return own
}

// plainlyWrote reports whether a run brings new text that the pull request's diff
// shows as added. That settles most runs without the earlier diff.
func (o *ownChange) plainlyWrote(r patch.Run, shown *Text) bool {
	lines, whole := shown.At(Place{Start: r.NewStart, End: r.NewEnd - 1})
	return whole && !slices.ContainsFunc(lines, func(l anchor.Line) bool { return !l.Added }) &&
		slices.ContainsFunc(lines, func(l anchor.Line) bool { return !o.gone[l.Text] })
}

func (o *ownChange) compareDiffs(then, now fileDiff) {
	if o.netNow != nil {
		return
	}
	o.netThen, o.netNow = then.NetChange(then.path), now.NetChange(now.path)
	o.shownThen, o.shownNow = then.HunkLines(Place{Path: then.path}), now.HunkLines(Place{Path: now.path})
	if then.path != now.path && then.isAdded(then.path) != now.isAdded(now.path) {
		// One diff shows the rename and the other a new file, so they do not compare.
		o.allOwn = true
		return
	}
	fromBase := maps.Clone(o.net)
	for text, n := range o.netNow {
		fromBase[text] -= n
	}
	for text, n := range o.netThen {
		fromBase[text] += n
	}
	maps.DeleteFunc(fromBase, func(_ string, n int) bool { return n == 0 })
	o.allOwn = len(fromBase) == 0
}

// made reports whether the pull request had a part in a run: it wrote or restored one
// of its new lines, or took back or deleted one of its old ones.
func (o *ownChange) made(r patch.Run) bool {
	isAdded := func(shown *Text, l anchor.Line) bool {
		lines, _ := shown.At(Place{Start: l.Number, End: l.Number})
		return AnyAdded(lines)
	}
	return o.allOwn || slices.ContainsFunc(o.added(r), func(l anchor.Line) bool {
		return o.netNow[l.Text] > o.netThen[l.Text] && (isAdded(o.shownNow, l) || o.netThen[l.Text] < 0)
	}) || slices.ContainsFunc(o.removed(r), func(l anchor.Line) bool {
		return o.netNow[l.Text] < o.netThen[l.Text] && (isAdded(o.shownThen, l) || o.netNow[l.Text] < 0)
	})
}
