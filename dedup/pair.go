package dedup

import (
	"cmp"
	"slices"
	"sort"
)

// A Sighting is a finding as one run saw it.
type Sighting struct {
	Key  Key
	Path string
	Line int

	// Current marks an earlier sighting in the same commit as the findings. Its
	// lines cannot have moved, so it pairs only with a finding on those lines.
	Current bool

	// Gone marks an earlier sighting whose file has left the change. It may be
	// paired with the same text and code in any file, which is what a rename
	// of a new file looks like.
	Gone bool
}

// Pair matches findings with earlier sightings of them, one to one. It returns,
// for each finding, an index into earlier, or -1.
//
// The same message on two lines stays two findings, on identical lines too, and
// when one of them is fixed the other keeps its partner. The cost is that of
// sorting.
func Pair(findings, earlier []Sighting) []int {
	p := pairing{findings: findings, earlier: earlier, partner: make([]int, len(findings)), taken: make([]bool, len(earlier))}
	for i := range p.partner {
		p.partner[i] = -1
	}
	for _, by := range likenesses {
		p.pass(by)
	}
	return p.partner
}

// A trait is what two sightings must share to be paired in one pass.
type trait struct {
	path              string
	text, code, place uint64
}

// A likeness gives the trait of a finding or of an earlier sighting, or false
// for one that sits the pass out.
type likeness func(s Sighting, earlier bool) (trait, bool)

// likenesses runs from the surest evidence to the weakest.
var likenesses = []likeness{
	// The same first or last line of the same commit.
	sameLine(func(s Sighting) int { return s.Line }),
	sameLine(func(s Sighting) int { return s.Line - max(s.Key.Lines-1, 0) }),

	// The same code, told from its twins by what surrounds it.
	sameCode(func(k Key) uint64 { return k.Around }),
	sameCode(func(k Key) uint64 { return k.Top }),
	sameCode(func(k Key) uint64 { return k.Bottom }),
	sameCode(func(Key) uint64 { return 0 }),

	// The reviewer's word for it.
	func(s Sighting, _ bool) (trait, bool) {
		return trait{path: s.Path, text: s.Key.Fingerprint}, s.Key.Fingerprint != 0
	},

	// The same code in a file that was renamed.
	func(s Sighting, earlier bool) (trait, bool) {
		return trait{text: s.Key.Text, code: s.Key.Code}, s.Key.Code != 0 && (!earlier || s.Gone && !s.Current)
	},

	// The same place, though the code was edited or cited differently.
	samePlace(func(k Key) uint64 { return k.Around }),
	samePlace(func(k Key) uint64 { return k.Top }),
	samePlace(func(k Key) uint64 { return k.Bottom }),

	// Code that was out of sight the first time.
	func(s Sighting, earlier bool) (trait, bool) {
		return trait{path: s.Path, text: s.Key.Text}, !earlier || s.Key.Code == 0 && !s.Current
	},
}

func sameLine(line func(Sighting) int) likeness {
	return func(s Sighting, earlier bool) (trait, bool) {
		return trait{path: s.Path, text: s.Key.Text, place: uint64(line(s))}, !earlier || s.Current
	}
}

func sameCode(place func(Key) uint64) likeness {
	return func(s Sighting, _ bool) (trait, bool) {
		return trait{s.Path, s.Key.Text, s.Key.Code, place(s.Key)}, !s.Current
	}
}

func samePlace(place func(Key) uint64) likeness {
	return func(s Sighting, _ bool) (trait, bool) {
		return trait{path: s.Path, text: s.Key.Text, place: place(s.Key)}, place(s.Key) != 0 && !s.Current
	}
}

type pairing struct {
	findings, earlier []Sighting
	partner           []int
	taken             []bool
}

func (p *pairing) pass(by likeness) {
	type group struct{ findings, earlier []int }
	groups := map[trait]*group{}
	for j, s := range p.earlier {
		if t, ok := by(s, true); ok && !p.taken[j] {
			if groups[t] == nil {
				groups[t] = &group{}
			}
			groups[t].earlier = append(groups[t].earlier, j)
		}
	}
	if len(groups) == 0 {
		return
	}
	for i, s := range p.findings {
		if t, ok := by(s, false); ok && p.partner[i] < 0 && groups[t] != nil {
			groups[t].findings = append(groups[t].findings, i)
		}
	}
	for _, g := range groups {
		link := func(i, j int) { p.partner[i], p.taken[j] = j, true }
		now, before := side{p.findings, g.findings}, side{p.earlier, g.earlier}
		if len(g.findings) <= len(g.earlier) {
			align(now, before, link)
		} else {
			align(before, now, func(j, i int) { link(i, j) })
		}
	}
}

// A side is some of the sightings in a list.
type side struct {
	all     []Sighting
	indexes []int
}

func (s side) line(n int) int { return s.all[s.indexes[n]].Line }

// align gives each of few the nearest of many that keeps both in file order.
func align(few, many side, link func(a, b int)) {
	for _, s := range []side{few, many} {
		slices.SortStableFunc(s.indexes, func(a, b int) int { return cmp.Compare(s.all[a].Line, s.all[b].Line) })
	}
	m := 0
	for f, index := range few.indexes {
		spare := len(many.indexes) - m - (len(few.indexes) - f)
		best := m + sort.Search(spare, func(n int) bool { return many.line(m+n) >= few.line(f) })
		if best > m && distance(many.line(best-1), few.line(f)) <= distance(many.line(best), few.line(f)) {
			best--
		}
		link(index, many.indexes[best])
		m = best + 1
	}
}
