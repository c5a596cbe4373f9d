package match

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// An Original is what a finding rewords.
type Original struct {
	// Thread is nil for an entry of our summary.
	Thread *provider.Thread
	URL    string

	// Weight is that of our own finding, and 0 for someone else's.
	Weight int
}

// Folded reports whether f is a rewording that tells the reader nothing more
// urgent than its original does.
func (r Row) Folded(f *place.Finding) bool {
	switch {
	case r.Original == nil:
		return false
	case r.Original.Weight == 0:
		return !f.Blocks()
	}
	return f.Weight() <= r.Original.Weight
}

// A candidate names something that a finding may reword, in a way that holds for
// every snapshot of the call.
type candidate struct {
	threadID string
	url      string
	weight   int
	key      dedup.Key
}

// A Question is what the matcher is asked: the findings that have no thread, and
// the threads and entries that no finding has claimed.
type Question struct {
	indexes           []int
	findings, earlier []dedup.Item
	candidates        []candidate
}

// Rewordings is the matcher's answer, by the index of a finding.
type Rewordings map[int]candidate

// Ask lists what is left over on the board. Others are the threads that this bot
// did not start, or nil to leave them out. Layout, which may be nil, matches what is
// to be taken off a comment whose own words no marker gives.
func (b *Board) Ask(findings []*place.Finding, others []*provider.Thread, layout *regexp.Regexp, dropped func(path string) bool, code *source.Code) *Question {
	b = b.copyReported()
	q := &Question{}
	for _, f := range findings {
		if f.Live() && b.Rows[f.Index].Thread == nil {
			q.indexes = append(q.indexes, f.Index)
			q.findings = append(q.findings, dedup.Item{Path: f.Path, Line: f.Line, Body: dedup.Text(&f.Finding)})
		}
	}
	if len(q.findings) == 0 {
		return q
	}
	add := func(c candidate, item dedup.Item) {
		q.candidates, q.earlier = append(q.candidates, c), append(q.earlier, item)
	}
	for _, e := range b.Threads {
		if e.By == nil && len(e.In.Records) == 1 {
			add(candidate{threadID: e.In.Thread.ID, url: e.In.URL}, dedup.Item{Path: e.File, Line: sighting(e, code).Line, Body: wordsOf(e, layout)})
		}
	}
	for _, e := range b.Entries {
		if e.By == nil && e.Entry != nil && !e.Entry.Folded && !dropped(e.File) {
			add(candidate{url: e.In.URL, weight: e.Weight(), key: e.Key}, dedup.Item{Path: e.File, Line: sighting(e, code).Line, Body: wordsOf(e, layout)})
		}
	}
	for _, t := range others {
		first := t.Comments[0]
		add(candidate{threadID: t.ID, url: first.URL}, dedup.Item{Path: t.Path, Line: t.Line, Body: without(layout, ledger.WithoutMarker(first.Body))})
	}
	return q
}

func wordsOf(e *Earlier, layout *regexp.Regexp) string {
	if title, body, ok := e.OwnWords(); ok {
		return dedup.Text(&verdict.Finding{Title: title, Body: body})
	}
	return without(layout, e.In.Unnoted())
}

func without(layout *regexp.Regexp, comment string) string {
	if layout == nil {
		return comment
	}
	return layout.ReplaceAllString(comment, "")
}

// OthersThreads returns the open threads of people, and the open findings of the
// account's other bots.
func OthersThreads(l *ledger.Ledger) []*provider.Thread {
	var found []*provider.Thread
	for i := range l.Threads {
		t := &l.Threads[i]
		root := l.Root(t)
		othersFinding := root != nil && root.Bot != l.Bot && root.Role == ledger.RoleFindings && len(root.Records) == 1 && root.Records[0].Closed == nil
		if !t.Resolved && (root == nil || othersFinding) {
			found = append(found, t)
		}
	}
	return found
}

// Judge asks the matcher, unless there is nothing to compare.
func (q *Question) Judge(ctx context.Context, matcher dedup.Matcher) (Rewordings, error) {
	found := Rewordings{}
	if len(q.earlier) == 0 {
		return found, nil
	}
	partners, err := matcher(ctx, q.findings, q.earlier)
	if err != nil {
		return nil, fmt.Errorf("matching findings with threads: %w", err)
	}
	if len(partners) != len(q.findings) || slices.Max(partners) >= len(q.earlier) {
		return nil, outcome.Refuse(outcome.ReasonInvalidArgument, "the matcher must return, for each of %d findings, an index below %d or -1", len(q.findings), len(q.earlier))
	}
	for i, j := range partners {
		if j >= 0 {
			found[q.indexes[i]] = q.candidates[j]
		}
	}
	return found, nil
}

// WithRewordings returns the board with those of the matcher's answers that the
// code bears out.
func (b *Board) WithRewordings(answers Rewordings, want *place.Wanted, l *ledger.Ledger, code *source.Code) *Board {
	b = b.copyReported()
	if len(answers) == 0 {
		return b
	}
	ours, threads := ByThread(b.Threads), ledger.ThreadsByID(l.Threads)
	for _, f := range want.Findings {
		c, ok := answers[f.Index]
		row := &b.Rows[f.Index]
		if !ok || row.Thread != nil {
			continue
		}
		at, exists := threads[c.threadID]
		switch own := ours[c.threadID]; {
		case c.threadID == "":
			if mayReword(f, c.key, want.Verdict.Linter) {
				row.Original = &Original{URL: c.url, Weight: c.weight}
			}
		case !exists:
		case own == nil:
			row.Original = &Original{Thread: &l.Threads[at], URL: c.url}
		case mayReword(f, own[0].Key, want.Verdict.Linter) && (own[0].Open() || sameCode(own[0], f.Key, code)):
			own[0].RewordedBy, row.Original = f, &Original{Thread: &l.Threads[at], URL: c.url, Weight: own[0].Weight()}
		}
	}
	return b
}

// mayReword overrules the matcher, which sees no code, on a finding of our own.
func mayReword(f *place.Finding, earlier dedup.Key, linter bool) bool {
	otherCode := f.Key.Code != earlier.Code
	if otherCode && linter {
		// A linter that says the same of other code has found something else.
		return false
	}
	// Pairing has placed the same words elsewhere, unless their code was rewritten.
	rewritten := otherCode && f.Key.Code != 0 && earlier.Code != 0
	return f.Key.Text != earlier.Text || rewritten
}
