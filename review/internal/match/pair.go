package match

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// Pair links findings with the threads that openers started and the entries that
// pages show.
func Pair(findings []*place.Finding, openers, pages ledger.Bodies, code *source.Code) *Board {
	b := &Board{Threads: Threads(openers, code.Diff), Entries: entries(pages, code.Diff), Rows: make([]Row, len(findings))}
	reported := slices.DeleteFunc(slices.Clone(findings), func(f *place.Finding) bool { return !f.Reported() })

	// A thread that a person resolved speaks only for the code that they saw.
	fitsThread := func(f *place.Finding, e *Earlier) bool { return !e.Settled() || sameCode(e, f.Key, code) }
	for f, e := range pairUp(reported, b.Threads, fitsThread, code) {
		b.Rows[f.Index].Thread, e.By = e, f
	}

	// A finding with a thread takes an entry only if it can have left that entry
	// behind, and after the findings without one.
	fitsEntry := func(f *place.Finding, e *Earlier) bool {
		thread := b.Rows[f.Index].Thread
		return thread == nil || thread.Promoted || code.IsHead(e.Head)
	}
	for _, threaded := range []bool{false, true} {
		some := slices.DeleteFunc(slices.Clone(reported), func(f *place.Finding) bool { return (b.Rows[f.Index].Thread != nil) != threaded })
		for f, e := range pairUp(some, b.Entries, fitsEntry, code) {
			b.Rows[f.Index].Entry, e.By = e, f
		}
	}
	return b
}

// A pairing holds the findings and the earlier ones that have no partner yet.
type pairing struct {
	single []*place.Finding
	free   []*Earlier
	pairs  map[*place.Finding]*Earlier

	// misled holds the earlier findings that keys led to a wrong partner.
	misled []*Earlier
}

// pairUp goes from the evidence that the diff holds to that which takes reading files.
func pairUp(findings []*place.Finding, earlier []*Earlier, fits func(*place.Finding, *Earlier) bool, code *source.Code) map[*place.Finding]*Earlier {
	p := &pairing{single: findings, pairs: map[*place.Finding]*Earlier{}}
	p.free = slices.DeleteFunc(slices.Clone(earlier), func(e *Earlier) bool { return e.By != nil })
	right := func(f *place.Finding, e *Earlier) bool { return fits(f, e) && samePlace(e, f, code) }
	keyInDiff := func(f *place.Finding) dedup.Key { return f.Key }
	inDiff := func(e *Earlier) dedup.Sighting { return sighting(e, code) }

	if slices.ContainsFunc(findings, func(f *place.Finding) bool { return code.NewName(f.Path) != f.Path }) {
		// Some finding cites the name that its file used to have.
		p.pass(keyInDiff, func(e *Earlier) dedup.Sighting {
			s := inDiff(e)
			s.Path = e.Path
			return s
		}, right)
	}
	p.pass(keyInDiff, inDiff, right)
	if keys := keysOutsideHunks(p.single, p.free, code); len(keys) > 0 {
		p.pass(func(f *place.Finding) dedup.Key { return cmp.Or(keys[f], f.Key) }, inDiff, right)
	}
	p.free = p.misled
	p.pass(keyInDiff, func(e *Earlier) dedup.Sighting { return carried(e, code) }, right)
	return p.pairs
}

// pass pairs what it can. An earlier finding that gets a wrong partner is set
// aside, so that the partner may go to the next best.
func (p *pairing) pass(key func(*place.Finding) dedup.Key, sight func(*Earlier) dedup.Sighting, right func(*place.Finding, *Earlier) bool) {
	for again := true; again && len(p.single) > 0 && len(p.free) > 0; {
		now, before := make([]dedup.Sighting, len(p.single)), make([]dedup.Sighting, len(p.free))
		for i, f := range p.single {
			now[i] = dedup.Sighting{Key: key(f), Path: f.Path, Line: f.Line}
		}
		for j, e := range p.free {
			before[j] = sight(e)
		}

		var single []*place.Finding
		used := map[*Earlier]bool{}
		again = false
		for i, j := range dedup.Pair(now, before) {
			f := p.single[i]
			if j < 0 {
				single = append(single, f)
				continue
			}
			e := p.free[j]
			if used[e] = true; right(f, e) {
				p.pairs[f] = e
			} else {
				single, p.misled, again = append(single, f), append(p.misled, e), true
			}
		}
		p.single, p.free = single, slices.DeleteFunc(slices.Clone(p.free), func(e *Earlier) bool { return used[e] })
	}
}

// keysOutsideHunks reads from the whole file the keys of findings whose lines have
// left the diff, where some earlier finding says the same.
func keysOutsideHunks(findings []*place.Finding, earlier []*Earlier, code *source.Code) map[*place.Finding]dedup.Key {
	type saying struct {
		path string
		text uint64
	}
	said := map[saying]bool{}
	for _, e := range earlier {
		if e.Key.Code != 0 {
			said[saying{e.File, e.Key.Text}] = true
		}
	}
	keys := map[*place.Finding]dedup.Key{}
	for _, f := range findings {
		if f.Key.Code == 0 && f.Line > 0 && said[saying{f.Path, f.Key.Text}] {
			k := dedup.NewKey(&f.Finding, code.File(f.Commit, f.Path).Keys())
			k.Text = f.Key.Text
			keys[f] = k
		}
	}
	return keys
}
