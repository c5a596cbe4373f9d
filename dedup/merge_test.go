package dedup_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestRepeats(t *testing.T) {
	const short, full = "The response body is never closed: a connection leak.", "Connection leak: nothing closes the body of the response."
	type findings = []*verdict.Finding
	for name, c := range map[string]struct {
		in   findings
		want []int
	}{
		"none":                     {nil, nil},
		"copies":                   {findings{{Line: 3, Rule: "r", Body: short}, {Line: 3, Rule: "r", Body: short}}, []int{0, 0}},
		"case and punctuation":     {findings{{Line: 3, Body: "close the file"}, {Line: 3, Body: "Close the file."}}, []int{1, 1}},
		"the fullest is kept":      {findings{{Line: 3, Body: short}, {Line: 3, Body: full}, {Line: 3, Body: short}}, []int{1, 1, 1}},
		"overlapping ranges":       {findings{{StartLine: 1, Line: 5, Body: full}, {Line: 3, Body: short}}, []int{0, 0}},
		"no place":                 {findings{{Body: full}, {Body: short}}, []int{0, 0}},
		"neighbouring lines":       {findings{{Line: 3, Body: full}, {Line: 4, Body: short}}, []int{0, 1}},
		"joined only by a third":   {findings{{Line: 3, Body: full}, {Line: 4, Body: short}, {StartLine: 1, Line: 9, Body: filler}}, []int{0, 1, 2}},
		"one message on two lines": {findings{{Line: 3, Body: short}, {Line: 4, Body: short}}, []int{0, 1}},
		"two files":                {findings{{Path: "a", Body: short}, {Path: "b", Body: short}}, []int{0, 1}},
		"two rules":                {findings{{Rule: "a", Body: short}, {Rule: "b", Body: short}}, []int{0, 1}},
		"a linter's two messages":  {findings{{Rule: "a", Body: short}, {Rule: "a", Body: full}}, []int{0, 1}},
		"a question and an issue":  {findings{{Kind: verdict.Question, Body: short}, {Body: short}}, []int{0, 1}},
		"one suppressed":           {findings{{Suppressed: "noise", Body: short}, {Body: short}}, []int{0, 1}},
		"lines cited in the text":  {findings{{Body: "Typo on line 12."}, {Body: "Typo on line 40."}}, []int{0, 1}},
		"places given by quotes":   {findings{{Quote: "a()", Body: short}, {Quote: "b()", Body: short}}, []int{0, 1}},
		"different link targets":   {findings{{Body: "[This](a.md) is dead."}, {Body: "[This](b.md) is dead."}}, []int{0, 1}},
	} {
		if got := dedup.Repeats(c.in); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestRepeatsIsAtLeastAsStrictAsSame(t *testing.T) {
	pairs := slices.Clone(rewordings)
	for _, more := range lookalikes {
		pairs = append(pairs, more...)
	}
	for _, p := range pairs {
		for _, line := range []int{4, 5} {
			keep := dedup.Repeats([]*verdict.Finding{{StartLine: 1, Line: 5, Body: p.a}, {Line: line, Body: p.b}})
			if keep[0] == keep[1] && !dedup.Same(dedup.Item{Line: 5, Body: p.a}, dedup.Item{Line: line, Body: p.b}) {
				t.Errorf("merged %q and %q", p.a, p.b)
			}
		}
	}
}

func TestRepeatsKeepsApartACrowdFromOneTemplate(t *testing.T) {
	for _, line := range []int{0, 7} {
		findings := make([]*verdict.Finding, 1000)
		for i := range findings {
			findings[i] = &verdict.Finding{Line: line, Body: numbered(i % 900)}
		}
		for i, kept := range dedup.Repeats(findings) {
			if kept != i%900 {
				t.Fatalf("line %d: finding %d is merged into %d", line, i, kept)
			}
		}
	}
}

func TestMerge(t *testing.T) {
	type finding = verdict.Finding
	for name, c := range map[string]struct{ kept, repeat, want finding }{
		"takes what only the repeat has": {
			finding{Body: "kept", Severity: verdict.Low, Tags: []string{"a"}},
			finding{Body: "repeat", Severity: verdict.High, Blocker: true, Impact: "i", Advice: "f", Tags: []string{"b", "a"}},
			finding{Body: "kept", Severity: verdict.High, Blocker: true, Impact: "i", Advice: "f", Tags: []string{"a", "b"}},
		},
		"keeps what it has": {
			finding{Severity: verdict.Critical, Blocker: true, Advice: "mine", Line: 2, Replacement: new("")},
			finding{Severity: verdict.Low, Advice: "theirs", Line: 3, Replacement: new("x")},
			finding{Severity: verdict.Critical, Blocker: true, Advice: "mine", Line: 2, Replacement: new("")},
		},
		"a replacement brings its lines": {
			finding{StartLine: 1, Line: 9, Quote: "all"},
			finding{Line: 3, Quote: "one", Replacement: new("x")},
			finding{Line: 3, Quote: "one", Replacement: new("x")},
		},
		"edits leave the lines alone": {
			finding{Line: 9},
			finding{Line: 3, Edits: make([]verdict.Edit, 1)},
			finding{Line: 9, Edits: make([]verdict.Edit, 1)},
		},
		"a blocker makes a question an issue": {
			finding{Kind: verdict.Question},
			finding{Kind: verdict.Issue, Blocker: true},
			finding{Kind: verdict.Issue, Blocker: true},
		},
	} {
		dedup.Merge(&c.kept, &c.repeat)
		if diff := cmp.Diff(c.want, c.kept); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
