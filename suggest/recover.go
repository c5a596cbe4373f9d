package suggest

import (
	"slices"
	"sort"

	"github.com/reviewpost/reviewpost/anchor"
)

// A scene is the code that the diff shows around a fix.
type scene struct {
	syntax

	// first is the number of lines[0].
	first int
	lines []string

	// whole is set when lines are all of the file.
	whole bool
}

// sceneReach is how many lines a scene has on each side, beyond what the fix could repeat.
const sceneReach = 30

func (t target) sceneOf(r rewrite) scene {
	s := scene{syntax: syntaxOf(t.path), first: r.start}
	hunks, _ := t.diff.Hunks(t.path)
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].Start+len(hunks[i].Lines) > r.end() })
	if i == len(hunks) || hunks[i].Start > r.start {
		return s
	}
	h, reach := hunks[i], sceneReach+len(r.to)
	from, to := r.start-h.Start, r.end()+1-h.Start
	for least := max(0, from-reach); from > least && !isLong(h.Lines[from-1]); {
		from--
	}
	for most := min(len(h.Lines), to+reach); to < most && !isLong(h.Lines[to]); {
		to++
	}
	file, _ := t.diff.File(t.path)
	s.first, s.lines = h.Start+from, texts(h.Lines[from:to])
	s.whole = file.Status == anchor.Added && len(s.lines) == len(h.Lines)
	return s
}

func (s scene) above(r rewrite) []string { return s.lines[:r.start-s.first] }

func (s scene) below(r rewrite) []string { return s.lines[r.end()+1-s.first:] }

// nearby returns r's old lines and the few on each side of them.
func (s scene) nearby(r rewrite) []string {
	above, below := s.above(r), s.below(r)
	return slices.Concat(above[max(0, len(above)-lookAround):], r.from, below[:min(len(below), lookAround)])
}

// An intent is what a fix was meant to do, and what it took to see that.
type intent struct {
	rewrite
	repaired, reindented bool
}

// recoverIntent reads a fix that a model wrote. It mends the slips that have one
// reading, and returns a [Demotion] for those that have more, or none.
func (t target) recoverIntent(written rewrite, quote string) (intent, error) {
	s := t.sceneOf(written)
	r, err := s.withoutMarkup(written)
	if err != nil {
		return intent{}, err
	}
	if err := checkText(r, false); err != nil {
		return intent{}, err
	}
	if r.start == written.start && r.end() == written.end() && !meansAllOfItsLines(r, quote) {
		return intent{}, Inexact
	}

	// Repeats go first, or one would be taken for the line whose indentation is lost.
	// Others show only once the indentation is back.
	if r, err = s.withoutRepeats(r); err != nil {
		return intent{}, err
	}
	in := intent{repaired: !r.equal(written)}
	unindented := r
	if r, err = t.reindent(r); err != nil {
		return intent{}, err
	}
	if r, err = s.retab(r); err != nil {
		return intent{}, err
	}
	in.reindented = !r.equal(unindented)
	if in.rewrite, err = s.withoutRepeats(r); err != nil {
		return intent{}, err
	}
	if in.rewrite, err = s.coverRewrittenLines(in.rewrite); err != nil {
		return intent{}, err
	}
	in.repaired = in.repaired || !in.equal(r)

	switch {
	case !in.changes():
		return intent{}, NoChange
	case quote == "" && s.isFragment(unindented):
		return intent{}, Inexact
	case s.isCutShort(in.rewrite):
		return intent{}, Incomplete
	}
	return in, nil
}
