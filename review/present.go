package review

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/verdict"
)

// entryView shows a finding with its text.
func (p *planner) entryView(rec *record, e *entry) FindingView {
	f, r := &e.Finding, p.render
	v := p.spanView(rec, f.StartLine, e.Unlinked)
	v.ID, v.Title, v.Category, v.Group = r.escape(f.ID), r.line(f.Title), r.line(f.Category), r.line(f.Group)
	v.Body, v.Impact, v.Advice, v.Fix = r.text(f.Body), r.text(f.Impact), r.text(f.Advice), r.text(e.Fix)
	v.Rule = r.rule(f.Rule, f.HelpURL)
	if len(f.Labels) > 0 {
		v.Labels = make(map[string]string, len(f.Labels))
		for name, text := range f.Labels {
			v.Labels[string(name)] = text
		}
	}
	v.Cut, v.Outcome, v.Reason, v.URL, v.Folded, v.Raw = e.Cut, InSummary, e.Reason, e.RepeatOf, e.Folded, f
	return v
}

// recordView shows what a marker knows of a finding: its weight and its place.
func (p *planner) recordView(rec *record, unlinked bool) FindingView {
	start := 0
	if rec.Key.Lines > 1 {
		start = rec.Line - rec.Key.Lines + 1
	}
	return p.spanView(rec, start, unlinked)
}

func (p *planner) spanView(rec *record, start int, unlinked bool) FindingView {
	v := FindingView{
		Kind: rec.Kind, Severity: rec.Severity, Blocks: rec.Blocks, Label: label(rec),
		Line: rec.Line, Vars: p.want.Vars,
		Raw: &verdict.Finding{Path: rec.Path, StartLine: start, Line: rec.Line},
	}
	if rec.Path == "" {
		return v
	}
	v.Location = markdown.CodeSpan(location(markdown.Cut(rec.Path, 1000), start, rec.Line))
	v.Link = v.Location
	if !unlinked && len(rec.Path) <= 1000 {
		v.Link = link(v.Location, p.render.permalink(rec.Head, rec.Path, cmp.Or(start, rec.Line), rec.Line))
	}
	return v
}

func location(path string, start, end int) string {
	switch {
	case end == 0:
		return path
	case start == 0 || start == end:
		return fmt.Sprintf("%s:%d", path, end)
	}
	return fmt.Sprintf("%s:%d-%d", path, start, end)
}

func label(rec *record) string {
	word := string(rec.Severity)
	switch {
	case rec.Kind != verdict.Issue:
		word = string(rec.Kind)
	case rec.Blocks && rec.Severity.Rank() < verdict.High.Rank():
		word = "blocker"
	}
	word = cmp.Or(word, "finding")
	return markdown.Escape(strings.ToUpper(word[:1]) + word[1:])
}

// postView shows a thread that this run has no text for. Its link leads to the thread.
func (p *planner) postView(po *post) FindingView {
	v := p.recordView(&po.record, true)
	v.URL, v.Link = po.url(), link(cmp.Or(v.Location, "comment"), po.url())
	return v
}

// listingView shows an entry without its text. Its address is that of the summary.
func (p *planner) listingView(l *listing) FindingView {
	v := p.recordView(&l.record, l.Entry.Unlinked)
	if page := cmp.Or(l.page, p.ledger.front); page != nil {
		v.URL = page.url
	}
	return v
}

// threadView shows a finding of this verdict as a line in a list.
func (p *planner) threadView(s *slot, limit int) FindingView {
	rec := p.record(s)
	outcome := s.outcome
	if s.post != nil {
		rec.Since, outcome = s.post.Since, s.post.outcome()
	}
	v := p.entryView(&rec, p.shorten(s, limit))
	v.Outcome, v.Reason, v.Fix, v.Link = outcome, "", "", cmp.Or(v.Link, "the whole change")
	if s.post != nil && !p.isNew(&rec) {
		v.URL = s.post.url()
	}
	return v
}
