package match

import (
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// claims finds the earlier findings that a reviewer names with same_as.
type claims map[string]*Earlier

// newClaims takes a finding's id, and also that of a thread which it has to itself.
func newClaims(findings []*place.Finding, earlier []*Earlier) claims {
	if !slices.ContainsFunc(findings, func(f *place.Finding) bool { return f.SameAs != "" }) {
		return nil
	}
	c := claims{}
	successors := slices.DeleteFunc(slices.Clone(earlier), func(e *Earlier) bool { return e.Succeeds == "" })
	for _, e := range earlier {
		if e.Home == InThread && len(e.In.Records) == 1 {
			c[e.In.Thread.ID] = e
		}
		if e.ID != "" && !e.IsEcho() {
			c[e.ID] = e
		}
	}
	for id, e := range c {
		// The newest thread comes last.
		for _, next := range successors {
			if next.Succeeds == e.ID {
				e = next
			}
		}
		c[id] = e
	}
	return c
}

// of returns the finding that f says it repeats. A claim about another file is not believed.
func (c claims) of(f *place.Finding) *Earlier {
	if e := c[f.SameAs]; e != nil && e.File == f.Path {
		return e
	}
	return nil
}

// pairByClaim gives each earlier finding to the weightiest that claims it.
func pairByClaim(findings []*place.Finding, claimed claims, code *source.Code) map[*place.Finding]*Earlier {
	winners := map[*Earlier]*place.Finding{}
	for _, f := range findings {
		if e := claimed.of(f); e != nil && e.By == nil && (winners[e] == nil || f.Weight() > winners[e].Weight()) {
			winners[e] = f
		}
	}
	pairs := map[*place.Finding]*Earlier{}
	for e, f := range winners {
		if pairs[f] = e; e.Settled() && e.Path != "" {
			_, e.Revived = Locate(e, code)
		}
	}
	return pairs
}

// FoldSecondClaims makes rewordings of the findings that claim what another has taken.
func (b *Board) FoldSecondClaims(findings []*place.Finding) {
	claimed := newClaims(findings, slices.Concat(b.Entries, b.Threads))
	for _, f := range findings {
		if e, row := claimed.of(f), &b.Rows[f.Index]; e != nil && e.By != nil && e.By != f && f.Live() && row.MayBeRewording() {
			row.Original = &Original{Ours: e, URL: e.In.URL}
		}
	}
}
