package render

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/view"
	"github.com/reviewpost/reviewpost/verdict"
)

// blocks gives the type of the data that each named template takes.
var blocks = map[string]reflect.Type{
	"comment":      reflect.TypeFor[view.Finding](),
	"batch":        reflect.TypeFor[[]view.Finding](),
	"summary":      reflect.TypeFor[view.Summary](),
	"continued":    reflect.TypeFor[view.Summary](),
	"note":         reflect.TypeFor[view.Note](),
	"announcement": reflect.TypeFor[view.Announcement](),
	"reply":        reflect.TypeFor[view.Reply](),
	"closed":       reflect.TypeFor[view.Closed](),
}

// partPrefix marks a block that is offered to others, and may go unused.
const partPrefix = "part "

// Check refuses templates that define a block which nothing uses, that name a field
// which is not there, or that would hide a finding.
func Check(t *template.Template) error {
	checker := fieldChecker{set: t, visited: map[visit]bool{}, called: map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		if err := checker.template(name, blocks[name]); err != nil {
			return err
		}
	}
	if t.Tree != nil && strings.TrimSpace(t.Root.String()) != "" {
		return errors.New(`text outside a block is never shown; put it in one, such as {{define "summary"}}`)
	}
	var defined []string
	for _, sub := range t.Templates() {
		if sub.Tree != nil && DefaultTemplates.Lookup(sub.Name()) == nil {
			defined = append(defined, sub.Name())
		}
	}
	// A block that only an unused one calls is fine, as layouts build on each other.
	for _, name := range slices.Sorted(slices.Values(defined)) {
		if err := checker.body(name, nil); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(slices.Values(defined)) {
		if !checker.called[name] && !strings.HasPrefix(name, partPrefix) {
			return fmt.Errorf("nothing uses the block %q; the blocks are %s", name, strings.Join(slices.Sorted(maps.Keys(blocks)), ", "))
		}
	}
	return showsFindings(t)
}

// showsFindings runs each block that is given findings on a few, and looks for their words.
func showsFindings(t *template.Template) error {
	r, err := New(Layout{Templates: t}, noForge, ledger.Writer{}, nil)
	if err != nil {
		return err
	}
	var findings []view.Finding
	for i, why := range []outcome.Reason{outcome.ReasonNotInDiff, outcome.ReasonOverCap, outcome.ReasonNoPlace} {
		f := &place.Finding{Finding: verdict.Finding{Path: "a.go", Line: 1, Kind: verdict.Issue, Body: fmt.Sprintf("Sample%dwords", i)}}
		f.Severity, f.Reason = []verdict.Severity{verdict.Critical, verdict.Medium, verdict.Low}[i], why
		rec := f.Record("")
		findings = append(findings, r.EntryView(&rec, r.Shorten(f, f.Placement, MinText)))
	}
	summary := view.Summary{Run: view.Run{Verdict: &verdict.Verdict{}}, Entries: findings}
	shown := map[string]func() string{
		"batch":     func() string { return Execute(r, "batch", findings) },
		"summary":   func() string { return Execute(r, "summary", summary) },
		"continued": func() string { return Execute(r, "continued", summary) },
		"comment": func() (all string) {
			for _, f := range findings {
				f.Outcome = outcome.Inline
				all += Execute(r, "comment", f)
			}
			return all
		},
	}
	for _, name := range slices.Sorted(maps.Keys(shown)) {
		// A block may fail on made-up data, such as a verdict without its format's details.
		r.err = nil
		text := strings.ToLower(shown[name]())
		if r.err == nil && slices.ContainsFunc(findings, func(f view.Finding) bool { return !strings.Contains(text, strings.ToLower(f.Body)) }) {
			what := map[string]string{"comment": "the finding", "batch": "each finding"}[name]
			return fmt.Errorf("the block %q would hide findings: it must show the Body of %s", name, cmp.Or(what, "each of .Entries"))
		}
	}
	return nil
}
