package review

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
)

// match pairs the findings with their threads and summary entries, by key.
func (p *planner) match() {
	reported := slices.DeleteFunc(slices.Clone(p.slots), func(s *slot) bool { return !s.reported() })

	posts := make([]candidate, len(p.posts))
	for i, po := range p.posts {
		posts[i] = candidate{
			trace: &po.trace,
			// A thread that a person resolved speaks only for the code that they saw.
			fits: func(s *slot) bool { return !po.quiet() || p.sameCode(po, s.key) },
			link: func(s *slot) { s.post = po },
		}
	}
	p.pair(reported, posts)

	// A finding with a thread takes an entry only if it can have left that entry
	// behind, and after the findings without one.
	listings := make([]candidate, len(p.listings))
	for i, l := range p.listings {
		listings[i] = candidate{
			trace: &l.trace,
			fits:  func(s *slot) bool { return s.post == nil || s.post.Promoted || provider.SameCommit(l.Head, p.head) },
			link:  func(s *slot) { s.listed = l },
		}
	}
	for _, threaded := range []bool{false, true} {
		p.pair(slices.DeleteFunc(slices.Clone(reported), func(s *slot) bool { return (s.post != nil) != threaded }), listings)
	}
}

func (p *planner) sameCode(po *post, key dedup.Key) bool {
	if po.Path == "" || key.Code != 0 && key.Code == po.Key.Code {
		return true
	}
	_, unchanged := p.whereNow(po)
	return unchanged
}

// A candidate is a trace that a finding may be paired with.
type candidate struct {
	*trace
	fits func(*slot) bool
	link func(*slot)
}

// A pairing holds the findings and candidates that have no partner yet.
type pairing struct {
	*facts
	slots []*slot
	free  []candidate

	// doubted holds the candidates that keys led to the wrong finding.
	doubted []candidate
}

// pair goes from the evidence that the diff holds to that which takes reading files.
func (f *facts) pair(slots []*slot, all []candidate) {
	free := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.by != nil })
	pg := &pairing{facts: f, slots: slots, free: free}
	keyInDiff := func(s *slot) dedup.Key { return s.key }
	if slices.ContainsFunc(slots, func(s *slot) bool { return f.src.renamed[s.Path] != "" }) {
		pg.pass(keyInDiff, f.underFormerName)
	}
	pg.pass(keyInDiff, f.sighting)

	if keyInFile, needed := pg.keysOutOfSight(); needed {
		pg.pass(keyInFile, f.sighting)
	}

	pg.free = pg.doubted
	pg.pass(keyInDiff, f.carried)
}

// pass pairs what it can. A candidate that gets the wrong finding is set aside, so
// that the finding may go to the next best.
func (pg *pairing) pass(key func(*slot) dedup.Key, sight func(*trace) dedup.Sighting) {
	for again := true; again && len(pg.slots) > 0 && len(pg.free) > 0; {
		findings, earlier := make([]dedup.Sighting, len(pg.slots)), make([]dedup.Sighting, len(pg.free))
		for i, s := range pg.slots {
			findings[i] = dedup.Sighting{Key: key(s), Path: s.Path, Line: s.Line}
		}
		for j, c := range pg.free {
			earlier[j] = sight(c.trace)
		}

		var single []*slot
		wrong := map[*trace]bool{}
		for i, j := range dedup.Pair(findings, earlier) {
			s := pg.slots[i]
			if j < 0 {
				single = append(single, s)
			} else if c := pg.free[j]; c.fits(s) && pg.samePlace(c.trace, s.Item) {
				c.by = s
				c.link(s)
			} else {
				single, pg.doubted, wrong[c.trace] = append(single, s), append(pg.doubted, c), true
			}
		}
		pg.free = slices.DeleteFunc(slices.Clone(pg.free), func(c candidate) bool { return c.by != nil || wrong[c.trace] })
		pg.slots, again = single, len(wrong) > 0
	}
}

// keysOutOfSight reads from the whole file the keys of findings whose lines have
// left the diff, where some candidate says the same.
func (pg *pairing) keysOutOfSight() (key func(*slot) dedup.Key, needed bool) {
	type saying struct {
		path string
		text uint64
	}
	said := map[saying]bool{}
	for _, c := range pg.free {
		if c.Key.Code != 0 {
			said[saying{c.path, c.Key.Text}] = true
		}
	}
	keys := map[*slot]dedup.Key{}
	for _, s := range pg.slots {
		if s.key.Code == 0 && s.Line > 0 && said[saying{s.Path, s.key.Text}] {
			k := dedup.NewKey(&s.Finding, pg.src.file(s.commit, s.Path).keys())
			k.Text = s.key.Text
			keys[s] = k
		}
	}
	return func(s *slot) dedup.Key { return cmp.Or(keys[s], s.key) }, len(keys) > 0
}
