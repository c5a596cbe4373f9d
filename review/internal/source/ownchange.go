package source

import (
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

	// The rest is known once the pull request's diffs before and after are. With
	// allOwn, the base had no part.
	then, now *version
	allOwn    bool
}

// A version is a file at one head, beside what it was at that head's merge base.
type version struct {
	// net is the pull request's net change to it.
	net map[string]int

	// inBase gives each line's number in the merge base, or 0 for an added one.
	inBase []int
	base   []byte

	// baseChanged holds the lines of base that the other version's merge base lacks.
	baseChanged map[int]bool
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
	if o.now != nil {
		return
	}
	o.then, o.now = then.undo(o.before), now.undo(o.after)
	runs := patch.Runs(o.then.base, o.now.base)
	for _, r := range runs {
		for n := r.Start; n < r.End; n++ {
			o.then.baseChanged[n] = true
		}
		for n := r.NewStart; n < r.NewEnd; n++ {
			o.now.baseChanged[n] = true
		}
	}
	// Where one diff shows a rename and the other a new file, they do not compare.
	o.allOwn = len(runs) == 0 || then.path != now.path && then.isAdded(then.path) != now.isAdded(now.path)
}

// undo works out the merge base's file from the head's, as not every forge names
// the merge base of an earlier head.
func (d fileDiff) undo(head *Text) *version {
	v := &version{net: d.NetChange(d.path), inBase: make([]int, len(head.Lines)+1), baseChanged: map[int]bool{}}
	old, _ := d.Map.OldLines(d.path) // a file that is not there has none
	removed := slices.DeleteFunc(slices.Clone(old), func(l anchor.Line) bool { return !l.Removed })
	written := 0
	write := func(l anchor.Line) { v.base, written = append(append(v.base, l.Text...), '\n'), written+1 }
	restore := func() {
		for ; len(removed) > 0 && removed[0].Number == written+1; removed = removed[1:] {
			write(removed[0])
		}
	}
	shown := d.HunkLines(Place{Path: d.path})
	for _, l := range head.Lines {
		if same, _ := shown.At(Place{Start: l.Number, End: l.Number}); !AnyChanged(same) {
			restore()
			write(l)
			v.inBase[l.Number] = written
		}
	}
	restore()
	return v
}

// made reports whether the pull request had a part in a run: whether the run adds or
// removes some line that the base did not.
func (o *ownChange) made(r patch.Run) bool {
	ownIn := func(v *version) func(anchor.Line) bool {
		return func(l anchor.Line) bool {
			// Of two like lines side by side, each diff may call another the base's.
			onlyBaseChangedItsLike := o.net[l.Text] != 0 && o.then.net[l.Text] == o.now.net[l.Text]
			return !v.baseChanged[v.inBase[l.Number]] && !onlyBaseChangedItsLike
		}
	}
	return o.allOwn || slices.ContainsFunc(o.added(r), ownIn(o.now)) || slices.ContainsFunc(o.removed(r), ownIn(o.then))
}
