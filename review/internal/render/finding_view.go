package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/view"
	"github.com/reviewpost/reviewpost/verdict"
)

// EntryView shows a finding with its text.
func (r *Renderer) EntryView(rec *ledger.Record, e *ledger.Entry) view.Finding {
	f := &e.Finding
	v := r.placeView(rec, source.At(rec.Path, f.StartLine, rec.Line).On(rec.Side), e.Unlinked)
	v.ID, v.Title, v.Category, v.Group = r.escape(f.ID), r.line(f.Title), r.line(f.Category), r.line(f.Group)
	v.Body, v.Impact, v.Advice, v.Fix = r.text(f.Body), r.text(f.Impact), r.text(f.Advice), r.text(e.Fix)
	v.Rule = r.rule(f.Rule, f.HelpURL)
	for _, s := range f.Sections() {
		v.Sections = append(v.Sections, view.Section{Caption: s.Caption, Text: r.sectionText(s)})
	}
	if len(f.Labels) > 0 {
		v.Labels = make(map[string]string, len(f.Labels))
		for name, text := range f.Labels {
			v.Labels[string(name)] = text
		}
	}
	v.Cut, v.Outcome, v.Reason, v.URL, v.Folded, v.Raw = e.Cut, outcome.InSummary, e.Reason, e.RepeatOf, e.Folded, f
	v.Brief = f.Title+f.Impact+f.Advice+e.Fix+f.Labels[verdict.LabelRelated] == "" && v.Sections == nil && !e.Cut && nameOf("", f.Body) == f.Body
	return r.Named(v, f.Title, f.Body)
}

// Named returns v with the name that these words give it.
func (r *Renderer) Named(v view.Finding, title, body string) view.Finding {
	v.Name = r.line(nameOf(title, body))
	return v
}

// nameOf returns the title, or else the start of the body's first line of prose.
func nameOf(title, body string) string {
	const longest = 160
	name, _, _ := strings.Cut(strings.TrimSpace(markdown.WithoutComments(cmp.Or(title, body))), "\n")
	if fence, _ := markdown.OpeningFence(name); fence != "" {
		return ""
	}
	if len(name) > longest {
		name = name[:longest]
		name = strings.ToValidUTF8(name[:max(strings.LastIndexByte(name, ' '), longest/2)], "") + "..."
	}
	return strings.TrimSpace(name)
}

// RecordView shows what a marker knows of a finding: its weight and its place.
func (r *Renderer) RecordView(rec *ledger.Record, unlinked bool) view.Finding {
	return r.placeView(rec, rec.Place(), unlinked)
}

// LinkedToThread returns v with a link that leads to its thread, and not to its code.
func LinkedToThread(v view.Finding, address string) view.Finding {
	v.URL, v.Link = address, link(cmp.Or(v.Location, "comment"), address)
	return v
}

func (r *Renderer) placeView(rec *ledger.Record, at source.Place, unlinked bool) view.Finding {
	v := view.Finding{
		Kind: rec.Kind, Severity: rec.Severity, Blocks: rec.Blocks, Label: Label(rec.Kind, rec.Severity, rec.Blocks),
		Rule: markdown.CodeSpan(rec.Rule), RuleCode: markdown.CodeSpan(rec.Rule), Tool: r.escape(markdown.Cut(rec.Tool, 100)),
		Line: at.End, Vars: r.vars, Raw: &verdict.Finding{Path: at.Path, Side: at.Side, StartLine: at.StartLine(), Line: at.End},
	}
	if at.Path == "" {
		return v
	}
	const longestPath = 1000
	shown := at
	shown.Path = markdown.Cut(at.Path, longestPath)
	v.Location = markdown.CodeSpan(shown.String())
	v.Link = v.Location
	if !unlinked && at.Side != source.OldSide && len(at.Path) <= longestPath {
		v.Link = link(v.Location, r.forge.Permalink(rec.Head, at.Path, at.Start, at.End))
	}
	return v
}

func (r *Renderer) sectionText(s verdict.Section) string {
	if s.Choices == nil {
		return r.text(s.Text)
	}
	choices := make([]string, len(s.Choices))
	for i, choice := range s.Choices {
		choices[i] = r.line(choice)
	}
	return strings.Join(choices, " / ")
}

// rule links a rule to its help page. The link is defused like any other in a
// finding, since it could be the address of an issue.
func (r *Renderer) rule(name, help string) string {
	if help == "" {
		return markdown.CodeSpan(name)
	}
	return strings.TrimSpace(r.text(link(cmp.Or(markdown.CodeSpan(name), "help"), help)))
}

// Label is the one word that says how much a finding weighs, such as "High" or "Question".
func Label(kind verdict.Kind, severity verdict.Severity, blocks bool) string {
	word := string(severity)
	switch {
	case kind != verdict.Issue:
		word = string(kind)
	case blocks && severity.Rank() < verdict.High.Rank():
		word = "blocker"
	}
	word = cmp.Or(word, "finding")
	return markdown.Escape(strings.ToUpper(word[:1]) + word[1:])
}

// MaxLinks bounds each list of findings in a summary.
const MaxLinks = 60

// A LazyView is rendered only if its list has room for it.
type LazyView func() view.Finding

// Group renders the first limit views, and counts the rest.
func (r *Renderer) Group(views []LazyView, limit int) view.Group {
	g := view.Group{Count: len(views), More: max(0, len(views)-limit), HTML: r.forge.HTML}
	for _, lazy := range views[:g.Count-g.More] {
		g.Findings = append(g.Findings, lazy())
	}
	slices.SortStableFunc(g.Findings, func(a, b view.Finding) int {
		return cmp.Compare(ledger.Weight(b.Kind, b.Severity, b.Blocks), ledger.Weight(a.Kind, a.Severity, a.Blocks))
	})
	return g
}
