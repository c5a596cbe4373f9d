package verdict_test

import (
	"math"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

func TestValidateAcceptsDefaultsAndChangesNothing(t *testing.T) {
	v := &verdict.Verdict{Findings: []verdict.Finding{{Body: "x"}}}
	if err := v.Validate(); err != nil {
		t.Fatal(err)
	}
	equal(t, v, &verdict.Verdict{Findings: []verdict.Finding{{Body: "x"}}})
}

func TestValidateNamesEveryBadField(t *testing.T) {
	v := &verdict.Verdict{
		Format: "xml", Decision: "merge", Summary: "\xff", HeadSHA: "717e46", BaseSHA: strings.Repeat("a", 65),
		Dual:   &verdict.DualDetails{Verdict: "INCOMPLETE", Drift: &verdict.Drift{Magnitude: math.NaN()}},
		Graded: &verdict.GradedDetails{MergeStrategy: "force"},
		Findings: []verdict.Finding{
			{Body: " ", Severity: "HIGH", Kind: "nit", HelpURL: "ftp://example.com"},
			{Body: "x", Path: "a", StartLine: 2, Line: 1, Insert: verdict.After},
			{Body: "x", Path: "a", Line: -1, Tags: []string{"", strings.Repeat("t", 129)}},
			{Body: "x", Line: 1, Tags: make([]string, 17), Labels: labels{"a": "\xc3"}},
			{Body: "x", Path: "a", Replacement: new(""), Edits: []verdict.Edit{
				edit(1, 2, 1, 0, verdict.Bytes, "fine"),
				edit(1, 0, 1, 2, verdict.Bytes, "reversed"),
				edit(1, 1, 0, 0, verdict.Bytes, "mixed"),
				edit(1, 1, 1, 1, "", "no unit"),
			}},
		},
		Actions: []verdict.Action{{}, {Thread: "1", Do: verdict.Reply}, {Thread: "1", Do: verdict.Resolve}},
	}
	var paths []string
	for _, p := range refusal(t, v.Validate(), verdict.Malformed).Problems {
		paths = append(paths, p.Path)
	}
	equal(t, paths, strings.Fields(`
		format decision summary head_sha base_sha dual.verdict dual.drift.magnitude graded.merge_strategy
		findings[0].body findings[0].severity findings[0].kind findings[0].help_url
		findings[1].start_line findings[1].insert
		findings[2].line findings[2].tags[0] findings[2].tags[1]
		findings[3].path findings[3].tags findings[3].labels
		findings[4].edits findings[4].edits[1] findings[4].edits[2] findings[4].edits[3]
		actions[0].thread actions[0].do actions[1].body`))
}

func TestValidateLimits(t *testing.T) {
	v := &verdict.Verdict{Findings: []verdict.Finding{{Body: "x"}, {Body: "x", Replacement: new(strings.Repeat("x", 1<<20))}, {Body: "x"}}}
	refusal(t, v.Validate(), verdict.LimitExceeded, "findings[1]: ", "1048576 bytes")
	refusal(t, v.Validate(verdict.WithLimits(verdict.Limits{Findings: 2})), verdict.LimitExceeded, "Limits.Findings")
	if err := v.Validate(verdict.WithLimits(verdict.Limits{TextBytes: 2 << 20})); err != nil {
		t.Error(err)
	}
	refusal(t, (*verdict.Verdict)(nil).Validate(), verdict.Malformed, "nil")
}
