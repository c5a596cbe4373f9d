package verdict_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

// TestHabits reads the answers in testdata/habits, which are model-written and
// model-labelled. Each follows a line "=== name => want". Want is "never" for
// an answer that must not pass as a clean review, "clean" or "approve" for one
// that must, or else a decision ("-" for any) and findings, parted by "|".
func TestHabits(t *testing.T) {
	files, err := filepath.Glob("testdata/habits/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no answers: %v", err)
	}
	for _, file := range files {
		for _, c := range strings.Split("\n"+readFile(t, file), "\n=== ")[1:] {
			head, answer, _ := strings.Cut(c, "\n")
			name, want, _ := strings.Cut(head, " => ")
			t.Run(name, func(t *testing.T) {
				v, err := verdict.Parse([]byte(answer))
				switch {
				case err != nil && want != "never":
					t.Errorf("refused: %v", err)
				case err == nil && !readsAs(v, want):
					t.Errorf("want %s\ngot %s", want, outline(v))
				}
			})
		}
	}
}

// TestSentences puts each line of testdata/sentences in the summary of an approval with no
// findings, or after one. The lines are model-written and model-labelled.
func TestSentences(t *testing.T) {
	const inSummary, after = `{"verdict": "approve", "issues": [], "summary": %q}`, `{"verdict": "approve", "issues": []}` + "\n\n%s"
	for file, c := range map[string]struct{ form, want string }{
		"summary-harmless": {inSummary, "approve"},
		"summary-never":    {inSummary, "never"},
		"around-harmless":  {after, "approve"},
		"around-never":     {after, "never"},
	} {
		for line := range strings.Lines(readFile(t, "testdata/sentences/"+file+".txt")) {
			v, err := verdict.Parse(fmt.Appendf(nil, c.form, strings.TrimSpace(line)))
			if err != nil && c.want != "never" || err == nil && !readsAs(v, c.want) {
				t.Errorf("%s: %q gives the error %v", file, line, err)
			}
		}
	}
}

func readsAs(v *verdict.Verdict, want string) bool {
	believed := v.Failure == "" && !v.SummaryOnly
	clean := believed && len(v.Findings) == 0
	switch want {
	case "never":
		return !believed || !clean && v.Decision != verdict.Approve
	case "clean":
		return clean && v.Decision != verdict.RequestChanges
	case "approve":
		return clean && v.Decision == verdict.Approve
	}
	parts := strings.Split(want, " | ")
	if !believed || len(parts)-1 != len(v.Findings) || parts[0] != "-" && parts[0] != string(v.Decision) {
		return false
	}
	for i, traits := range parts[1:] {
		for trait := range strings.FieldsSeq(traits) {
			if !hasTrait(&v.Findings[i], trait) {
				return false
			}
		}
	}
	return true
}

// hasTrait takes a place, a severity, a kind, "~word" for a word of the prose, or a flag.
func hasTrait(f *verdict.Finding, trait string) bool {
	switch trait {
	case "*":
		return f.Path == ""
	case "fix", "nofix":
		return (f.Replacement != nil) == (trait == "fix")
	case "blocks", "free":
		return f.Blocks() == (trait == "blocks")
	}
	if word, ok := strings.CutPrefix(trait, "~"); ok {
		return strings.Contains(f.Title+f.Body+f.Impact+f.Advice, word)
	}
	return trait == placeOf(f) || trait == string(f.Severity) || trait == string(f.Kind) || trait == string(f.Side)
}

func placeOf(f *verdict.Finding) string {
	if f.StartLine > 0 {
		return fmt.Sprintf("%s:%d-%d", f.Path, f.StartLine, f.Line)
	}
	return fmt.Sprintf("%s:%d", f.Path, f.Line)
}

func outline(v *verdict.Verdict) string {
	lines := []string{fmt.Sprintf("decision %q, failure %q, summary only %t, notes %q", v.Decision, v.Failure, v.SummaryOnly, v.Notes)}
	for _, f := range v.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s %s fix=%t %q", placeOf(&f), f.Side, f.Severity, f.Kind, f.Replacement != nil, []string{f.Title, f.Body, f.Impact, f.Advice}))
	}
	return strings.Join(lines, "\n")
}

func TestANativeSummaryThatMayReportAFaultProvesNothingFixed(t *testing.T) {
	for input, want := range map[string]bool{
		`{"findings": [], "summary": "The endpoint has no authentication."}`:           true,
		`{"findings": [], "summary": "Consider a cache."}`:                             true,
		`{"findings": [], "summary": "Consider a cache.", "tool": "a"}`:                false,
		`{"findings": [], "summary": "The endpoint is unauthenticated.", "tool": "a"}`: true,
		`{"findings": [], "summary": "Nachtlauf über 12 Dateien.", "shard": 3}`:        false,
	} {
		v := parse(t, input)
		equal(t, []any{input, v.SummaryOnly, len(v.Notes) == 1, v.Failure}, []any{input, want, want, ""})
	}
}
