package verdict_test

import (
	"encoding/json"
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/verdict"
)

// fuzz checks that a reader gives a valid verdict that survives saving, or a
// typed error that says something. With no format it is given every sample.
func fuzz(f *testing.F, format verdict.Format, read parser) {
	for _, s := range samples {
		if format == "" || format == s.format {
			f.Add([]byte(sample(f, s.name)))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := read(data)
		if err == nil {
			roundTrip(t, v)
			return
		}
		if e, ok := errors.AsType[*verdict.Error](err); !ok || v != nil || len(e.Problems) == 0 && e.Message == "" {
			t.Errorf("got %v and %#v", v, err)
		}
	})
}

func FuzzParse(f *testing.F)     { fuzz(f, "", verdict.Parse) }
func FuzzNative(f *testing.F)    { fuzz(f, verdict.Native, verdict.ParseNative) }
func FuzzDual(f *testing.F)      { fuzz(f, verdict.Dual, verdict.ParseDual) }
func FuzzWorkbench(f *testing.F) { fuzz(f, verdict.Workbench, verdict.ParseWorkbench) }
func FuzzGraded(f *testing.F)    { fuzz(f, verdict.Graded, verdict.ParseGraded) }
func FuzzADK(f *testing.F)       { fuzz(f, verdict.ADK, verdict.ParseADK) }
func FuzzSARIF(f *testing.F)     { fuzz(f, verdict.SARIF, verdict.ParseSARIF) }
func FuzzRDJSON(f *testing.F)    { fuzz(f, verdict.RDJSON, verdict.ParseRDJSON) }

// fuzzLinter seeds the named format with real output.
func fuzzLinter(f *testing.F, seeds verdict.Format, opt verdict.Option) {
	for name, output := range realOutputs(f) {
		if output.Family == seeds {
			f.Add([]byte(readFile(f, "testdata/linters/"+name)))
		}
	}
	fuzz(f, seeds, func(data []byte, _ ...verdict.Option) (*verdict.Verdict, error) { return verdict.Parse(data, opt) })
}

func fuzzFamily(f *testing.F, format verdict.Format) {
	fuzzLinter(f, format, verdict.WithFormat(format))
}

func FuzzCheckstyle(f *testing.F)  { fuzzFamily(f, verdict.Checkstyle) }
func FuzzCodeClimate(f *testing.F) { fuzzFamily(f, verdict.CodeClimate) }
func FuzzESLint(f *testing.F)      { fuzzFamily(f, verdict.ESLint) }
func FuzzGolangCI(f *testing.F)    { fuzzFamily(f, verdict.GolangCI) }
func FuzzGitHub(f *testing.F)      { fuzzFamily(f, verdict.GitHub) }
func FuzzAzure(f *testing.F)       { fuzzFamily(f, verdict.Azure) }
func FuzzDiff(f *testing.F)        { fuzzFamily(f, verdict.Diff) }
func FuzzLines(f *testing.F)       { fuzzFamily(f, verdict.Lines) }
func FuzzErrorformat(f *testing.F) { fuzzLinter(f, verdict.Lines, verdict.WithFormat("golangci-lint")) }

// FuzzText checks that any code comes through JSON unchanged.
func FuzzText(f *testing.F) {
	f.Add("\t\"}],\\\n🎉")
	f.Fuzz(func(t *testing.T, code string) {
		if !utf8.ValidString(code) {
			return
		}
		want := []verdict.Finding{{Body: "x", Quote: code, Replacement: &code, Kind: verdict.Issue, Severity: verdict.Low}}
		data, err := json.Marshal(verdict.Verdict{Findings: want})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, parse(t, string(data)).Findings, want)
	})
}
