package review

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
)

// A listing is a finding that lives in a summary.
type listing struct {
	trace

	// page is the comment that shows the finding at present, if one does.
	page *marked
}

// turnedAway reports whether the forge refused or lost the finding's thread at head.
func (l *listing) turnedAway(head string) bool {
	return l.Entry != nil && (l.Entry.Reason == ReasonRefusedByForge || l.Entry.Reason == ReasonNotConfirmed) && provider.SameCommit(l.Head, head)
}

// readListings returns what our summaries show. A finding on two pages, as after
// a crash or a race, is returned once.
func (f *facts) readListings() []*listing {
	type identity struct {
		key     dedup.Key
		path    string
		line    int
		variant string
	}
	r := roleReport
	if f.cfg.summary.edited() {
		r = roleSummary
	}
	seen := map[identity]*marked{}
	var all []*listing
	pages := withRole(f.ledger.ours, r)
	slices.SortStableFunc(pages, func(a, b *marked) int { return cmp.Compare(a.Page, b.Page) })
	for _, m := range pages {
		for _, rec := range m.Records {
			id := identity{rec.Key, rec.Path, rec.Line, rec.Variant}
			if page := seen[id]; (page == nil || page == m) && (rec.Entry != nil || r == roleReport) {
				seen[id] = m
				all = append(all, &listing{trace: f.traceOf(rec), page: m})
			}
		}
	}
	return all
}

// list gathers the entries of the summary: this verdict's findings that have no
// thread, and those of earlier runs that no complete run has dropped.
func (p *planner) list() {
	for _, s := range p.slots {
		if s.outcome != InSummary || s.post != nil {
			continue
		}
		if o, ok := p.reworded[s.index]; ok && o.thread == "" && p.mayReword(s, o.key) {
			s.original, s.reason = &o, ReasonReworded
		}
		if p.cfg.summary.edited() || s.listed == nil {
			p.entries = append(p.entries, p.newListing(s))
		}
	}
	p.carryListings()
	slices.SortStableFunc(p.entries, func(a, b *listing) int {
		return cmp.Or(cmp.Compare(b.prominence(), a.prominence()), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
}

func (p *planner) carryListings() {
	if !p.cfg.summary.edited() {
		return
	}
	for _, l := range p.listings {
		if l.by == nil && !p.complete(l.path) || l.by != nil && !l.by.live() {
			p.entries = append(p.entries, &listing{trace: trace{record: l.record, path: l.path}, page: l.page})
		}
	}
}

func (l *listing) folded() bool {
	if l.by != nil {
		return l.by.folded()
	}
	return l.Entry.Folded
}

// prominence is the weight, but with every folded entry below the others.
func (l *listing) prominence() int {
	if l.folded() {
		return l.weight() - 100
	}
	return l.weight()
}

// folded is true for a rewording that tells the reader nothing more urgent than
// its original does.
func (s *slot) folded() bool {
	if s.original == nil {
		return false
	}
	if s.original.weight == 0 {
		return !s.Blocks()
	}
	return s.weight() <= s.original.weight
}

// newListing leaves the entry to be made if the finding turns out to have room.
func (p *planner) newListing(s *slot) *listing {
	l := &listing{trace: trace{record: p.record(s), path: s.Path, by: s}}
	before := s.listed
	if before != nil {
		l.page, l.Since, l.Announce = before.page, before.Since, before.Announce
	}
	arrives := before == nil || !before.Blocks || before.Entry.Folded
	if l.Blocks && arrives && !s.folded() && p.cfg.summary.edited() && p.tried.hadSummary {
		l.Announce = l.name()
	}
	return l
}
