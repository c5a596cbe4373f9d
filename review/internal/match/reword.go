package match

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// An Original is what a finding rewords: a finding of our own, or else someone
// else's thread.
type Original struct {
	Ours   *Earlier
	Theirs *provider.Thread
	URL    string
}

// Folded reports whether f is a rewording that tells the reader nothing more
// urgent than its original does.
func (r Row) Folded(f *place.Finding) bool {
	switch {
	case r.Original == nil:
		return false
	case r.Original.Ours == nil:
		return !f.Blocks()
	}
	return f.Weight() <= r.Original.Ours.Weight()
}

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

// Rewordings is the matcher's answer, by the index of a finding.
type Rewordings map[int]candidate

// Ask lists what is left over on the board. Others are the threads that this bot
// did not start, or nil to leave them out. Layout, which may be nil, matches what is
// to be taken off a comment whose own words no marker gives.
func (b *Board) Ask(findings []*place.Finding, others []*provider.Thread, layout *regexp.Regexp, code *source.Code) *Question {
	b = b.copyReported()
	q, files := &Question{}, map[string]bool{}
	for _, f := range findings {
		if f.Live() && b.Rows[f.Index].mayBeRewording() {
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
	for _, e := range slices.Concat(b.Threads, b.Entries) {
		words := wordsOf(e, layout)
		if e.By != nil || e.Folded() || words == "" || e.Retired() && e.Home != InThread {
			continue
		}
		at := e.LastPlace()
		if files[e.File] && at.HasLines() {
			at, _ = Locate(e, code)
		}
		add(candidate{findingID: e.ID}, dedup.Item{Path: e.File, Line: at.End, Body: words})
	}
	for _, t := range others {
		add(candidate{threadID: t.ID}, dedup.Item{Path: t.Path, Line: source.Under(t).End, Body: othersWords(t, layout)})
	}
	return q
}

// mayBeRewording is false for a finding that is shown in its own right already.
func (r Row) mayBeRewording() bool {
	return r.Thread == nil && (r.Entry == nil || r.Entry.Home == OnlyCounted || r.Entry.Folded() || r.Entry.Rewords != "" || r.Entry.Stored.ID == "")
}

func wordsOf(e *Earlier, layout *regexp.Regexp) string {
	if title, body, ok := e.OwnWords(); ok {
		return dedup.Text(&verdict.Finding{Title: title, Body: body})
	}
	if e.Home != InThread || len(e.In.Records) > 1 {
		return ""
	}
	return without(layout, e.In.Unnoted())
}

func othersWords(t *provider.Thread, layout *regexp.Regexp) string {
	body := t.Comments[0].Body
	if p := ledger.Parse(body); p != nil && len(p.Records) == 1 {
		if words, ok := p.Records[0].Body.In(p.Visible); ok {
			return dedup.Text(&verdict.Finding{Title: p.Records[0].Title, Body: words})
		}
	}
	return without(layout, ledger.WithoutMarker(body))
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
		if !t.Resolved && (othersFinding || root == nil && !saysItEnded(t)) {
			found = append(found, t)
		}
	}
	return found
}

// saysItEnded recognises the thread of another account's bot that was ended and not
// resolved. Its marker is unproven, but can only keep a finding from being folded.
func saysItEnded(t *provider.Thread) bool {
	p := ledger.Parse(t.Comments[0].Body)
	return p != nil && len(p.Records) > 0 && !slices.ContainsFunc(p.Records, func(rec ledger.Record) bool { return rec.Closed == nil })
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
// code bears out. Two findings of one verdict are two problems, so only the
// weightier can reword a given original.
func (b *Board) WithRewordings(answers Rewordings, want *place.Wanted, l *ledger.Ledger, code *source.Code) *Board {
	b = b.copyReported()
	if b.foldSecondClaims(want.Findings); len(answers) == 0 {
		return b
	}
	ours, threads := map[string]*Earlier{}, ledger.ThreadsByID(l.Threads)
	for _, e := range slices.Concat(b.Entries, b.Threads) {
		ours[e.ID] = e
	}
	taken := map[candidate]bool{}
	for _, f := range want.Ranked(want.Placements()) {
		c, answered := answers[f.Index]
		row := &b.Rows[f.Index]
		if !answered || taken[c] || row.Thread != nil || row.Original != nil {
			continue
		}
		if e := ours[c.findingID]; c.findingID != "" && e != nil && e.By == nil && mayReword(f, e, code) {
			e.RewordedBy, row.Original = f, &Original{Ours: e, URL: e.In.URL}
		} else if i, exists := threads[c.threadID]; exists && mayRewordTheirs(f, l.Root(&l.Threads[i]), code) {
			row.Original = &Original{Theirs: &l.Threads[i], URL: l.Threads[i].Comments[0].URL}
		}
		taken[c] = row.Original != nil
	}
	return b
}

// mayReword overrules the matcher, which sees no code, on a finding of our own.
func mayReword(f *place.Finding, e *Earlier, code *source.Code) bool {
	otherCode := f.Key.Code != e.Key.Code
	rewritten := otherCode && f.Key.Code != 0 && e.Key.Code != 0
	switch {
	case e.SucceededBy != nil:
		return false
	case otherCode && f.Linter:
		// A linter that says the same of other code has found something else.
		return false
	case f.Key.Text == e.Key.Text && !rewritten:
		// Pairing has placed the same words elsewhere.
		return false
	case !e.Open() && !sameCode(e, f.Key, code):
		return false
	}
	return !differInRule(f, e) && !onNewCode(f, e, code)
}

// mayRewordTheirs does so on another bot's finding. Root is nil for a person's thread.
func mayRewordTheirs(f *place.Finding, root *ledger.Body, code *source.Code) bool {
	if root == nil {
		return true
	}
	e := newEarlier(&root.Records[0], root, InThread, nil)
	e.File = f.Path
	return !differInRule(f, e) && !onNewCode(f, e, code)
}

func differInRule(f *place.Finding, e *Earlier) bool {
	switch {
	case f.Rule == "":
		return false
	case e.Stored.ID == "":
		// The first markers do not store the rule, but every layout shows it.
		return !strings.Contains(e.In.Visible, f.Rule)
	}
	return e.Rule != "" && e.Rule != ledger.RuleName(f.Rule)
}

// onNewCode reports whether f is on lines that were written after e was reported,
// other than in the place of its own.
func onNewCode(f *place.Finding, e *Earlier, code *source.Code) bool {
	is, was := f.Place(), e.Place()
	if code.IsHead(e.Head) || !is.HasLines() || is.Side == source.OldSide || f.Key.Code != 0 && f.Key.Code == e.Key.Code && !f.Key.Twins {
		return false
	}
	change := changeTo(e, f.Commit, f.Path, code)
	if change == nil || !change.IsNew(is) {
		return false
	}
	now, replaced := change.Follow(was)
	return !was.HasLines() || !replaced || !now.Overlaps(is)
}
