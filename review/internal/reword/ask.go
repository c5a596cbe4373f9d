package reword

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// A candidate names something that a finding may reword, in a way that holds for
// every snapshot of the call: a finding of ours by its id, or another's thread.
type candidate struct{ findingID, threadID string }

// A Question is what the matcher is asked: the findings that have no thread, and
// the threads and entries that no finding has claimed.
type Question struct {
	indexes           []int
	findings, earlier []dedup.Item
	candidates        []candidate
}

// Answers is the matcher's answer, by the index of a finding.
type Answers map[int]candidate

// Ask lists what is left over on the board. Others are the threads that this bot
// did not start, or nil to leave them out. Layout, which may be nil, matches what is
// to be taken off a comment whose own words no marker gives.
func Ask(b *match.Board, findings []*place.Finding, others []*provider.Thread, layout *regexp.Regexp, code *source.Code) *Question {
	b = b.StillReported()
	q, files := &Question{}, map[string]bool{}
	for _, f := range findings {
		if f.Live() && b.Rows[f.Index].MayBeRewording() {
			q.indexes, files[f.Path] = append(q.indexes, f.Index), true
			q.findings = append(q.findings, dedup.Item{Path: f.Path, Line: f.Line, Body: dedup.Text(&f.Finding)})
		}
	}
	if len(q.findings) == 0 {
		return q
	}
	add := func(c candidate, item dedup.Item) {
		q.candidates, q.earlier = append(q.candidates, c), append(q.earlier, item)
	}
	for _, e := range leftOver(b, files, layout, code) {
		add(candidate{findingID: e.ID}, dedup.Item{Path: e.File, Line: e.at.End, Body: e.words})
	}
	for _, t := range others {
		line, marked := source.Under(t).End, ledger.Parse(t.Comments[0].Body)
		if line == 0 && marked != nil && len(marked.Records) == 1 {
			// A thread on a file may be about a line that the diff does not show.
			line = marked.Records[0].Line
		}
		add(candidate{threadID: t.ID}, dedup.Item{Path: t.Path, Line: line, Body: othersWords(t, marked, layout)})
	}
	return q
}

// A located is an earlier finding with its words, and its place at the head.
type located struct {
	*match.Earlier
	words  string
	at     source.Place
	edited bool
}

// leftOver returns our findings that may be reworded. It follows only those in files to
// the head. Of several that are as similar and as near the matcher takes the first, so
// those on unedited lines come first, and then the open ones.
func leftOver(b *match.Board, files map[string]bool, layout *regexp.Regexp, code *source.Code) []located {
	var all []located
	for _, e := range slices.Concat(b.Threads, b.Entries) {
		l := located{Earlier: e, words: wordsOf(e, layout), at: e.LastPlace()}
		isOffThePage := e.Retired() && e.Home != match.InThread
		if e.By != nil || e.Folded() || e.Stuck || l.words == "" || isOffThePage {
			continue
		}
		if files[e.File] && l.at.HasLines() {
			l.at, l.edited = match.Locate(e, code)
		}
		all = append(all, l)
	}
	rank := func(l located) (n int) {
		if l.edited {
			n += 2
		}
		if !l.Open() {
			n++
		}
		return n
	}
	slices.SortStableFunc(all, func(a, b located) int { return rank(a) - rank(b) })
	return all
}

func wordsOf(e *match.Earlier, layout *regexp.Regexp) string {
	if title, body, ok := e.OwnWords(); ok {
		return dedup.Text(&verdict.Finding{Title: title, Body: body})
	}
	if e.Home != match.InThread || len(e.In.Records) > 1 {
		return ""
	}
	return without(layout, e.In.Unnoted())
}

// othersWords is given the thread's first comment as parsed, or nil if that has no marker.
func othersWords(t *provider.Thread, p *ledger.Parsed, layout *regexp.Regexp) string {
	if p != nil && len(p.Records) == 1 {
		if words, ok := p.Records[0].Body.In(p.Visible); ok {
			return dedup.Text(&verdict.Finding{Title: p.Records[0].Title, Body: words})
		}
	}
	return without(layout, ledger.WithoutMarker(t.Comments[0].Body))
}

func without(layout *regexp.Regexp, comment string) string {
	if layout == nil {
		return comment
	}
	return layout.ReplaceAllString(comment, "")
}

// Judge asks the matcher, unless there is nothing to compare.
func (q *Question) Judge(ctx context.Context, matcher dedup.Matcher) (Answers, error) {
	found := Answers{}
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
