package suggest_test

import (
	"encoding/json"
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// A swap is what one fix should do to its file. The zero swap is a fix to a
// line that the file does not have.
type swap struct{ from, to string }

func TestLintersFixesGiveTheRightBytes(t *testing.T) {
	ruff := []swap{
		{"os\nimport sys, json", "json\nimport os\nimport sys"}, {"import os\n", ""}, {"sys, json", "sys\nimport json"},
		{"import sys, json\n", ""}, {"import sys, json\n", ""}, {`f"ready`, `"ready`}, {"== None", "is None"},
		{`%s: %s" % `, `{}: {}".format`}, {"    unused = 0\n", ""}, {`not "x"`, `"x" not`}, {":   \n", ":\n"}, {"len(items)", "len(items)\n"},
	}
	for name, want := range map[string][]swap{
		"sarif/ruff.sarif":   ruff,
		"rdjson/ruff.rdjson": ruff,
		"rdjson/eslint.rdjson": {
			{"let out", "const out"}, {"var i", "let i"}, {"var title", "let title"}, {"let count", "const count"},
			{"= 1\n", "= 1;\n"}, {"(title)", "(title);"}, {"'one'", `"one"`}, {";;", ";"},
		},
		"rdjson/reviewdog-ranges.rdjson": {{"f()\n{", "f() {"}, {"RelatedLoc", "test suggestion w/ related_locations"}},
		"rdjson/reviewdog-suggestions.rdjsonl": {
			{"func s", "func S"}, {"suggestions() {\n}", "Suggestions() {\n// Multiline suggestion!\n} // end of suggestion func"},
			{"13", "14"}, {"13", "14"}, {"hayabusa", "haya14busa"}, {"14", ""}, {">\n<", "><"}, {"\nremove line\n", "\n"},
			{"↓\n", "↓\ninserted line 1\ninserted line 2\n"}, {},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var sources map[string]string
			if err := json.Unmarshal(readCase(t, path.Dir(name)+"/sources.json"), &sources); err != nil {
				t.Fatal(err)
			}
			v, err := verdict.Parse(readCase(t, name))
			if err != nil {
				t.Fatal(err)
			}
			fixed := slices.DeleteFunc(v.Findings, func(f verdict.Finding) bool { return len(f.Edits) == 0 })
			if len(fixed) != len(want) {
				t.Fatalf("%d fixes, want %d", len(fixed), len(want))
			}
			for i, f := range fixed {
				checkFix(t, sources[strings.TrimPrefix(f.Path, "/builds/acme/demo/")], f.Edits, want[i])
			}
		})
	}
}

func checkFix(t *testing.T, source string, edits []verdict.Edit, s swap) {
	fix, err := suggest.FromEdits(anchor.Split([]byte(source)), edits)
	if s == (swap{}) && errors.Is(err, suggest.ErrNeedSource) {
		return
	}
	want := strings.Replace(source, s.from, s.to, 1)
	if got, _ := suggest.Apply([]byte(source), fix); err != nil || string(got) != want {
		t.Fatalf("%+v: %v\n got %q\nwant %q", edits, err, got, want)
	}
	for _, d := range dialects {
		offer, err := suggest.Offer(changed(t, "", source), "f", fix, d)
		if fix.AddFinalNewline && errors.Is(err, suggest.Inexact) {
			continue
		}
		if err != nil || click(t, source, offer, d) != want {
			t.Errorf("dialect %d, %+v: %q, %v", d, fix, offer.Fence, err)
		}
	}
}

func readCase(t *testing.T, name string) []byte {
	data, err := os.ReadFile(corpus.Path(t, "cases/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
