package match

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// Pair links findings with those that this bot has left, of which the threads are
// those that openers start. A finding that returns to a resolved thread which cannot
// be reopened is left unpaired, to start another.
func Pair(findings []*place.Finding, l *ledger.Ledger, openers ledger.Bodies, canReopen func(*provider.Thread) bool, code *source.Code) *Board {
	b := &Board{Rows: make([]Row, len(findings))}
	b.Threads, b.Entries = Collect(l, openers, code)
	unpaired := func(lacks func(Row) bool) []*place.Finding {
		return slices.DeleteFunc(slices.Clone(findings), func(f *place.Finding) bool { return !f.Reported() || !lacks(b.Rows[f.Index]) })
	}
	link := func(pairs map[*place.Finding]*Earlier) {
		for f, e := range pairs {
			if e.By = f; e.Home == InThread {
				b.Rows[f.Index].Thread = e
			} else {
				b.Rows[f.Index].Entry = e
			}
		}
	}
	isNew := func(r Row) bool { return r.Earlier() == nil }
	shown := slices.DeleteFunc(slices.Concat(b.Threads, b.Entries), func(e *Earlier) bool { return e.Home == OnlyCounted })

	claimed := newClaims(findings, shown)
	shown = withoutSucceeded(shown)

	linkAmong := func(earlier []*Earlier, takesPart func(*place.Finding) bool) {
		single := func() []*place.Finding {
			return slices.DeleteFunc(unpaired(isNew), func(f *place.Finding) bool { return !takesPart(f) })
		}
		// Where one place has several, an open finding comes before one that has ended,
		// and a thread before an entry.
		for _, open := range []bool{true, false} {
			some := slices.DeleteFunc(slices.Clone(earlier), func(e *Earlier) bool { return e.Open() != open })
			link(pairExactly(single(), some, code))
		}
		link(pairByClaim(single(), claimed, code))
		link(pairUp(single(), earlier, code))
		link(pairDependencies(single(), earlier, code))
	}
	// Two tools may say the same of one line, so each gets its own findings first.
	for tool, own := range byTool(shown) {
		linkAmong(own, func(f *place.Finding) bool { return f.Tool == tool })
	}
	linkAmong(shown, func(*place.Finding) bool { return true })
	b.leaveStuckThreads(canReopen)

	// Entries from before findings had ids can only be told by their keys to be left
	// behind by a finding that has a thread now.
	leftBehind := slices.DeleteFunc(slices.Clone(shown), func(e *Earlier) bool { return e.Home == InThread || !e.IsFromFirstRelease() })
	pairs := pairUp(unpaired(func(r Row) bool { return r.Thread != nil }), leftBehind, code)
	maps.DeleteFunc(pairs, func(f *place.Finding, e *Earlier) bool {
		return !b.Rows[f.Index].Thread.Promoted && !code.IsHead(e.Head)
	})
	link(pairs)

	// A finding that got its thread at this head is still in a count of an earlier one.
	stillCounted := func(r Row) bool {
		return r.Thread != nil && r.Entry == nil && r.Thread.Promoted && code.IsHead(r.Thread.Since) && l.Front != nil && !code.IsHead(l.Front.Head)
	}
	link(pairCounted(slices.Concat(unpaired(isNew), unpaired(stillCounted)), b.Entries, code))
	return b
}

// byTool groups the findings that name their tool.
func byTool(all []*Earlier) map[string][]*Earlier {
	groups := map[string][]*Earlier{}
	for _, e := range all {
		if e.Tool != "" {
			groups[e.Tool] = append(groups[e.Tool], e)
		}
	}
	return groups
}

// A pairing holds the findings and the earlier ones that have no partner yet.
type pairing struct {
	single []*place.Finding
	free   []*Earlier
	pairs  map[*place.Finding]*Earlier

	// rejected holds the earlier findings whose keys matched a finding that the code ruled out.
	rejected []*Earlier
}

func newPairing(findings []*place.Finding, earlier []*Earlier) *pairing {
	free := slices.DeleteFunc(slices.Clone(earlier), func(e *Earlier) bool { return e.By != nil })
	return &pairing{single: findings, free: free, pairs: map[*place.Finding]*Earlier{}}
}

// mayPair is false if e was settled on other code than f is about. Whoever settled it
// saw only that code.
func mayPair(f *place.Finding, e *Earlier, code *source.Code) bool {
	if !e.Settled() || e.Path == "" || f.Key.Code != 0 && f.Key.Code == e.Key.Code {
		return true
	}
	// Its own lines may have been edited while a copy of them stands elsewhere.
	now, edited := Locate(e, code)
	return !edited && (!now.HasLines() || !f.Place().HasLines() || now.Overlaps(f.Place()))
}

// pairExactly pairs the findings that stand on the very line where an earlier one
// is known to be: at this head, on its whole file, or where git's diff takes code that
// stands in its file more than once, which keys cannot tell apart.
func pairExactly(findings []*place.Finding, earlier []*Earlier, code *source.Code) map[*place.Finding]*Earlier {
	twins := map[saying]bool{}
	for _, f := range findings {
		s := saying{f.Path, f.Key.Text}
		twins[s] = twins[s] || f.Key.Twins
	}
	p := newPairing(findings, earlier)
	p.pass(keyOf, func(e *Earlier) dedup.Sighting {
		anyTwin, reported := twins[saying{e.File, e.Key.Text}]
		switch {
		case code.IsHead(e.Head):
			return guessFromHunks(e, code)
		case e.Line == 0 && e.Open():
			return exactlyAt(e, e.Place())
		case reported && (anyTwin || e.Key.Twins):
			return ifUntouched(e, code)
		}
		return nowhere
	}, func(f *place.Finding, e *Earlier) bool {
		if !code.IsHead(e.Head) {
			return mayPair(f, e, code)
		}
		return f.Line == e.Line || f.Place().Start == e.Place().Start
	})
	return p.pairs
}

// pairUp goes from the evidence that the diff holds to that which takes reading files.
func pairUp(findings []*place.Finding, earlier []*Earlier, code *source.Code) map[*place.Finding]*Earlier {
	p := newPairing(findings, earlier)
	accept := func(f *place.Finding, e *Earlier) bool { return mayPair(f, e, code) && samePlace(e, f, code) }
	inDiff := func(e *Earlier) dedup.Sighting { return guessFromHunks(e, code) }

	if slices.ContainsFunc(findings, func(f *place.Finding) bool { return code.NewName(f.Path) != f.Path }) {
		// Some finding cites the name that its file used to have.
		p.pass(keyOf, func(e *Earlier) dedup.Sighting {
			s := inDiff(e)
			s.Path = e.Path
			return s
		}, accept)
	}
	p.pass(keyOf, inDiff, accept)
	if slices.ContainsFunc(p.single, func(f *place.Finding) bool { return f.UnmaskedKey != 0 }) {
		// The comment may date from before its secret was known, and is to be edited.
		p.pass(func(f *place.Finding) dedup.Key {
			key := f.Key
			key.Text = cmp.Or(f.UnmaskedKey, key.Text)
			return key
		}, inDiff, accept)
	}
	if keys := keysOutsideHunks(p.single, p.free, code); len(keys) > 0 {
		p.pass(func(f *place.Finding) dedup.Key { return cmp.Or(keys[f], f.Key) }, inDiff, accept)
	}

	// What is left may have matched a wrong key, have new neighbours on both
	// sides, or differ in the numbers of its message.
	p.free, p.rejected = slices.Concat(p.rejected, p.free), nil
	said := map[saying]bool{}
	for _, f := range p.single {
		said[saying{f.Path, shapeOf(f).Text}] = true
		said[saying{f.Path, f.Key.Text}] = true
	}
	for _, byShape := range []bool{false, true} {
		key := keyOf
		if byShape {
			key = shapeOf
		}
		p.pass(key, func(e *Earlier) dedup.Sighting {
			text := e.Key.Text
			if byShape {
				text = e.Shape
			}
			if !said[saying{e.File, text}] {
				return nowhere
			}
			s := evenIfEdited(e, code)
			s.Key.Text = text
			return s
		}, func(f *place.Finding, e *Earlier) bool { return mayPair(f, e, code) })
	}
	p.pairRewritten(code)
	return p.pairs
}

// pairRewritten pairs a finding with one in the same words, apart from numbers, whose
// lines have since been rewritten as more, or fewer. A linter repeats itself too often
// for that to prove anything, unless its message measures the code.
func (p *pairing) pairRewritten(code *source.Code) {
	bySaying := map[saying][]*place.Finding{}
	for _, f := range p.single {
		if s := (saying{f.Path, shapeOf(f).Text}); f.Line > 0 && (!f.Linter || f.Shape != 0) {
			bySaying[s] = append(bySaying[s], f)
		}
	}
	for _, alike := range bySaying {
		slices.SortFunc(alike, func(a, b *place.Finding) int { return cmp.Compare(a.Line, b.Line) })
	}
	for _, e := range p.free {
		alike := bySaying[saying{e.File, cmp.Or(e.Shape, e.Key.Text)}]
		if len(alike) == 0 || e.Line == 0 || code.IsHead(e.Head) {
			continue
		}
		change := e.ChangeTo(code.Head, e.File, code)
		if change == nil {
			continue
		}
		now, replaced := change.Follow(e.Place())
		i := sort.Search(len(alike), func(i int) bool { return alike[i].Line >= now.Start })
		if replaced && i < len(alike) && alike[i].Line <= now.End && p.pairs[alike[i]] == nil && mayPair(alike[i], e, code) {
			p.pairs[alike[i]] = e
		}
	}
}

func keyOf(f *place.Finding) dedup.Key { return f.Key }

// shapeOf is the key of f with the numbers in its message left out.
func shapeOf(f *place.Finding) dedup.Key {
	key := f.Key
	key.Text = cmp.Or(f.Shape, key.Text)
	return key
}

// pass pairs what it can. An earlier finding that gets a wrong partner is set
// aside, so that the partner may go to the next best.
func (p *pairing) pass(key func(*place.Finding) dedup.Key, locate func(*Earlier) dedup.Sighting, accept func(*place.Finding, *Earlier) bool) {
	for again := true; again && len(p.single) > 0 && len(p.free) > 0; {
		now, before := make([]dedup.Sighting, len(p.single)), make([]dedup.Sighting, len(p.free))
		for i, f := range p.single {
			now[i] = dedup.Sighting{Key: key(f), Path: sided(f.Path, f.Side), Line: f.Line}
		}
		for j, e := range p.free {
			before[j] = locate(e)
			before[j].Path = sided(before[j].Path, e.Side)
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
			if used[e] = true; accept(f, e) {
				p.pairs[f] = e
			} else {
				single, p.rejected, again = append(single, f), append(p.rejected, e), true
			}
		}
		p.single, p.free = single, slices.DeleteFunc(slices.Clone(p.free), func(e *Earlier) bool { return used[e] })
	}
}

// sided makes the two sides of a file pass for two files.
func sided(path string, side source.Side) string {
	if side == source.OldSide {
		return path + "\x00old"
	}
	return path
}

// A saying is the hash of a finding's words, with its file.
type saying struct {
	path string
	text uint64
}

// keysOutsideHunks reads from the whole file the keys of findings whose lines have
// left the diff, where some earlier finding says the same.
func keysOutsideHunks(findings []*place.Finding, earlier []*Earlier, code *source.Code) map[*place.Finding]dedup.Key {
	said := map[saying]bool{}
	for _, e := range earlier {
		if e.Key.Code != 0 {
			said[saying{e.File, e.Key.Text}] = true
		}
	}
	keys := map[*place.Finding]dedup.Key{}
	for _, f := range findings {
		if f.Key.Code == 0 && f.Line > 0 && f.Side != source.OldSide && said[saying{f.Path, f.Key.Text}] {
			k := dedup.NewKey(&f.Finding, code.File(f.Commit, f.Path).Keys())
			k.Text = f.Key.Text
			keys[f] = k
		}
	}
	return keys
}
