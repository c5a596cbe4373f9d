package render

import (
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/verdict"
)

// noForge links to nothing, and masks nothing.
var noForge = Forge{Permalink: func(string, string, int, int) string { return "" }, Redact: func(text string) string { return text }, HTML: true}

// Offline returns a renderer of the default layout that needs no pull request, for
// findings that are masked already. It cuts each to about a third of maxBody.
func Offline(maxBody int) *Renderer {
	r, _ := New(Layout{Templates: DefaultTemplates}, noForge, ledger.Writer{MaxBody: maxBody}, nil) // the default templates always clone
	return r
}

// Standalone shows a finding as the summary would.
func (r *Renderer) Standalone(given *verdict.Finding) string {
	f := &place.Finding{Finding: *given}
	if f.Replacement != nil {
		f.Fix = place.ReplacementFix(given)
	}
	rec := f.Record("")
	return Execute(r, "entry", r.EntryView(&rec, r.Entry(f, f.Placement)))
}
