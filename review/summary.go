package review

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

const summaryID = "summary"

func pageID(n int) string {
	if n == 1 {
		return summaryID
	}
	return fmt.Sprintf("%s:%d", summaryID, n)
}

// summarize plans the summary, unless there is nothing to say and none to correct.
func (p *planner) summarize() {
	if p.in.struck[summaryID] {
		p.add(&step{Step: Step{ID: summaryID, Kind: StepSummary}, phase: phaseSummary})
		p.strikeEntries(p.entries)
		p.entries = nil
		return
	}
	if p.cfg.summary.edited() {
		p.editSummary()
	} else {
		p.report()
	}
}

func (p *planner) strikeEntries(entries []*listing) {
	for _, l := range entries {
		if l.by != nil && l.page == nil {
			l.by.outcome, l.by.reason = Withheld, ReasonStruck
		}
	}
}

func (p *planner) hasWords() bool {
	return p.want.AlwaysSummarize || strings.TrimSpace(p.want.Summary) != "" || p.stance.Requested && p.event == provider.EventComment
}

// words returns the reviewer's summary. A partial verdict without one, such as one
// that only answers a thread, leaves standing what was said about the same head.
func (p *planner) words() string {
	front := p.ledger.front
	if p.want.Summary == "" && front != nil && provider.SameCommit(front.Head, p.head) && !p.complete("") {
		return front.Words
	}
	return p.want.Summary
}

// editSummary keeps one summary up to date.
func (p *planner) editSummary() {
	existing := map[int]*marked{}
	var copies []*marked
	for _, m := range withRole(p.ledger.ours, roleSummary) {
		if existing[m.Page] == nil {
			existing[m.Page] = m
		} else {
			copies = append(copies, m)
		}
	}
	threads := len(p.posts) > 0 || slices.ContainsFunc(p.slots, (*slot).live)
	wanted := p.want.AlwaysSummarize || len(p.entries) > 0 || p.cfg.summary == SummaryInPlace && (p.hasWords() || threads || p.blocked)
	if !wanted && len(existing) == 0 {
		return
	}
	p.summarized = true

	st := stamp{Role: roleSummary, Head: p.head, Reviewed: p.reviewed(), Tags: p.want.Tags, Done: p.doneActions()}
	if words := p.words(); len(words) <= p.caps.MaxBody/8 {
		st.Words = words
	}
	if front := existing[1]; front != nil && !p.complete("") {
		// The findings that found no room before may be other ones than now.
		st.omission = front.omission
	}
	pages := p.paginate(st, 1)
	for n := len(pages) + 1; existing[n] != nil; n++ {
		pages = append(pages, p.emptyPage(st, n))
	}

	for _, pg := range safeOrder(pages) {
		s := &step{Step: Step{ID: pageID(pg.number), Kind: StepSummary, Body: pg.body}, phase: phaseSummary, informational: true}
		if m := existing[pg.number]; m != nil {
			if p.shows(m, pg.body) {
				continue
			}
			s.target, s.URL = m, m.url
		}
		if !p.add(s) {
			// The pages that are left would drop findings that this one was to take.
			if s.Struck {
				p.strikeEntries(pg.entries)
			}
			return
		}
	}
	// A second summary that a race made goes once its findings are in the first.
	for _, m := range copies {
		p.drop(m, phaseSummary)
	}
}

// shows reports whether m is body already. Markers are compared by their content,
// as two releases may compress it differently.
func (p *planner) shows(m *marked, body string) bool {
	want := unmark(body)
	return p.tried.intended(m.body) == body || sameText(m.text, want.text) && reflect.DeepEqual(m.stamp, want.stamp)
}
