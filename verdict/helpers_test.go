package verdict_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/verdict"
)

type parser func([]byte, ...verdict.Option) (*verdict.Verdict, error)

var parsers = map[verdict.Format]parser{
	verdict.Native:    verdict.ParseNative,
	verdict.Dual:      verdict.ParseDual,
	verdict.Workbench: verdict.ParseWorkbench,
	verdict.Graded:    verdict.ParseGraded,
	verdict.ADK:       verdict.ParseADK,
	verdict.SARIF:     verdict.ParseSARIF,
	verdict.RDJSON:    verdict.ParseRDJSON,
}

type labels = map[verdict.Label]string

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// sample returns a file from this package's test data or the shared samples.
func sample(t testing.TB, name string) string {
	t.Helper()
	if strings.HasPrefix(name, "testdata/") {
		return readFile(t, name)
	}
	return readFile(t, filepath.Join("..", "testdata", "samples", name))
}

func parse(t testing.TB, input string) *verdict.Verdict {
	t.Helper()
	v, err := verdict.Parse([]byte(input))
	if err != nil {
		t.Fatalf("Parse(%.300q): %v", input, err)
	}
	return v
}

// refusal checks that err has the reason and mentions each of the texts.
func refusal(t *testing.T, err error, reason verdict.Reason, texts ...string) verdict.Error {
	t.Helper()
	e, ok := errors.AsType[*verdict.Error](err)
	if !ok || e.Reason != reason {
		t.Fatalf("got error %v, want %s", err, reason)
	}
	for _, text := range texts {
		if !strings.Contains(e.Error(), text) {
			t.Errorf("the error does not say %q:\n%v", text, e)
		}
	}
	return *e
}

func refuse(t *testing.T, input string, reason verdict.Reason, texts ...string) verdict.Error {
	t.Helper()
	v, err := verdict.Parse([]byte(input))
	if v != nil {
		t.Fatalf("Parse(%.300q) gave %+v", input, v)
	}
	return refusal(t, err, reason, texts...)
}

// complaints returns the error that input gives, or else its notes.
func complaints(input string) string {
	v, err := verdict.Parse([]byte(input))
	if err != nil {
		return err.Error()
	}
	return strings.Join(v.Notes, "\n")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func edit(line, column, endLine, endColumn int, unit verdict.Unit, text string) verdict.Edit {
	return verdict.Edit{
		Start: verdict.Position{Line: line, Column: column},
		End:   verdict.Position{Line: endLine, Column: endColumn},
		Unit:  unit, Text: text,
	}
}
