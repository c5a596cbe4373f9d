package verdict_test

import (
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

// chatter reads a file of testdata/chatter, which is model-written and model-labelled.
// Each line is a case, with \n for a line break.
func chatter(t *testing.T, name string) []string {
	cases := strings.Split(strings.TrimSpace(readFile(t, "testdata/chatter/"+name+".txt")), "\n")
	for i, c := range cases {
		cases[i] = strings.ReplaceAll(c, `\n`, "\n") + "\n"
	}
	return cases
}

const twoFindings = "src/a.py:3:1: E501 Long\nsrc/a.py:4:1: E501 Long\n"

func TestHarmlessLinesChangeNothing(t *testing.T) {
	want := brief(parse(t, twoFindings))
	for _, text := range chatter(t, "harmless") {
		for _, input := range []string{text + twoFindings, twoFindings + "\n" + text} {
			if v := parse(t, input); v.Failure != "" || brief(v) != want {
				t.Errorf("%q has the failure %q and the findings %q", input, v.Failure, brief(v))
			}
		}
	}
}

func TestASignOfFailureOutweighsFindingsAndTotals(t *testing.T) {
	for _, text := range chatter(t, "failing") {
		for _, input := range []string{text + twoFindings, twoFindings + text + "2 problems\n"} {
			if v, err := verdict.Parse([]byte(input)); err == nil && v.Failure == "" {
				t.Errorf("%q is a finished run", input)
			}
		}
	}
}

func TestOnlyAToolThatFoundNothingIsClean(t *testing.T) {
	for name, want := range map[string]bool{"clean": true, "not-clean": false} {
		for _, input := range chatter(t, name) {
			for _, format := range []verdict.Format{"", verdict.Lines} {
				v, err := verdict.Parse([]byte(input), verdict.WithFormat(format))
				if clean := err == nil && v.Failure == "" && len(v.Findings) == 0; clean != want {
					t.Errorf("%q as %q: clean is %t", input, format, clean)
				}
			}
		}
	}
}
