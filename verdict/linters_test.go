package verdict_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

// A realOutput is what expected.json says of one tool's output.
type realOutput struct {
	Family   verdict.Format
	Findings [][2]json.RawMessage
}

func realOutputs(t testing.TB) map[string]realOutput {
	var all map[string]realOutput
	if err := json.Unmarshal([]byte(readFile(t, "testdata/linters/expected.json")), &all); err != nil {
		t.Fatal(err)
	}
	return all
}

// places lists each finding's path, within the checkout, and first line.
func places(v *verdict.Verdict) []string {
	var all []string
	for _, f := range v.Findings {
		all = append(all, fmt.Sprintf("%s:%d", strings.TrimPrefix(strings.TrimPrefix(f.Path, "/ci/repo/"), "./"), f.FirstLine()))
	}
	slices.Sort(all)
	return all
}

func (o realOutput) places() []string {
	var all []string
	for _, f := range o.Findings {
		all = append(all, strings.Trim(string(f[0]), `"`)+":"+string(f[1]))
	}
	slices.Sort(all)
	return all
}

func parseAs(t testing.TB, format verdict.Format, input string) *verdict.Verdict {
	t.Helper()
	v, err := verdict.Parse([]byte(input), verdict.WithFormat(format))
	if err != nil {
		t.Fatalf("Parse(%.300q) as %q: %v", input, format, err)
	}
	return v
}

func TestRealOutputGivesItsFindings(t *testing.T) {
	for name, want := range realOutputs(t) {
		if want.Family == "other" || name == "broken/eslint.sarif" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			input := readFile(t, "testdata/linters/"+name)
			v := parseAs(t, want.Family, input)
			roundTrip(t, v)
			equal(t, places(v), want.places())
			equal(t, []bool{v.Linter, v.Findings != nil, v.Format == want.Family}, []bool{true, true, true})
			if broken := strings.HasPrefix(name, "broken/"); broken != (v.Failure != "") ||
				broken != slices.ContainsFunc(v.Findings, func(f verdict.Finding) bool { return f.Fatal }) {
				t.Errorf("the failure is %q, with %+v", v.Failure, v.Findings)
			}
			switch strings.TrimSpace(input) {
			case "":
				refuse(t, input, verdict.Malformed, "the input is empty")
			case "[]":
				equal(t, parse(t, input).Tool, v.Tool)
			default:
				equal(t, parse(t, input), v)
			}
		})
	}
}

func TestOtherOutputIsReadRightOrNotAtAll(t *testing.T) {
	for name, want := range realOutputs(t) {
		if v, err := verdict.Parse([]byte(readFile(t, "testdata/linters/"+name))); want.Family == "other" && err == nil {
			equal(t, append(places(v), name), append(want.places(), name))
		}
	}
}

func TestBrokenOutputIsCleanInNoFormat(t *testing.T) {
	families, presets := verdict.FormatNames()
	for name := range realOutputs(t) {
		if !strings.HasPrefix(name, "broken/") {
			continue
		}
		input := []byte(readFile(t, "testdata/linters/"+name))
		for _, format := range slices.Concat([]string{""}, families, presets) {
			if v, err := verdict.Parse(input, verdict.WithFormat(verdict.Format(format))); err == nil && v.Failure == "" {
				t.Errorf("%s as %q is a finished run with %d findings", name, format, len(v.Findings))
			}
		}
	}
}

func TestAToolHasOneNameCleanOrNot(t *testing.T) {
	for name := range realOutputs(t) {
		if file, ok := strings.CutPrefix(name, "clean/"); ok {
			clean, faulty := readFile(t, "testdata/linters/"+name), readFile(t, "testdata/linters/out/"+file)
			equal(t, parse(t, cmp.Or(clean, "[]")).Tool, parse(t, faulty).Tool)
		}
	}
}

func TestRealCompilerOutput(t *testing.T) {
	for name, want := range map[string]string{
		"gcc":         "a.c:5,a.c:5,a.c:6,my dir/h.h:1 failed",
		"gxx":         "b.cpp:3,b.cpp:3,b.cpp:4,b.cpp:4",
		"cppcheck":    "b.cpp:3,b.cpp:4,b.cpp:4,b.cpp:4,b.cpp:4,b.cpp:5,nofile:0",
		"javac":       "A.java:3,A.java:3,A.java:3,A.java:4 failed",
		"rustc":       "w.rs:1,w.rs:2,w.rs:3",
		"rustc-error": "e.rs:1,e.rs:1 failed",
		"tsc":         "a.ts:1,a.ts:4",
		"tsc-pretty":  "a.ts:1,a.ts:4",
	} {
		v := parse(t, readFile(t, "testdata/compilers/"+name+".text"))
		got := strings.Join(places(v), ",") + strings.Replace(v.Failure, "a syntax or compile error stopped the analysis", " failed", 1)
		equal(t, got, want)
	}
}

func TestWhatFollowsALoneCarriageReturnInADiffIsNotLost(t *testing.T) {
	for _, input := range []string{
		"diff a.go.orig a.go\r--- a.go.orig\r+++ a.go\r@@ -1 +1 @@\r-a  b\r+a b\r",
		"\rpanic: out of memory\n",
	} {
		_, err := verdict.Parse([]byte(input), verdict.WithFormat("diff"))
		refusal(t, err, verdict.Malformed, "no clean run")
	}
}

func TestGolangCIsCompileErrorStartsWithTheError(t *testing.T) {
	v := parse(t, `{"Issues": [{"FromLinter": "typecheck", "Pos": {"Filename": "a.go", "Line": 1},
		"Text": ": # example.com/shop [example.com/shop.test]\n./a.go:3:2: undefined: x"}]}`)
	equal(t, v.Findings[0].Body, "./a.go:3:2: undefined: x")
}
