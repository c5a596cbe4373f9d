package review_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/suggest"
)

func TestAModelsSlipsAreNeverCommitted(t *testing.T) {
	const (
		before = "def load(path):\n    # read the whole file\n    f = open(path)\n    return f\n"
		after  = "def load(path):\n    # read the whole file\n    f = open(path, 1)\n    return f\n"
	)
	for text, want := range map[string]suggest.Demotion{
		"-    f = open(path)\n+    f = open(path, 1)":                    "",
		"```python\nf = open(path, 1)\n```":                              "",
		"3 |     f = open(path, 1)":                                      "",
		`    f = open(path, 1)\n    return f`:                            "",
		"\tf = open(path, 1)":                                            "",
		"    # read the whole file\n    f = open(path, 1)\n    return f": "",
		"```python\n    f = open(path, 1\n```":                           suggest.Incomplete,
		"open(path, 1)":                                                  suggest.Inexact,
	} {
		onEveryForge(t, func(s *scene) {
			s.open(files{}, files{"a.py": before})
			f := fixing(0, 3, "Fix.", text)
			f.Path = "a.py"
			row := s.post(s.verdict(f)).Findings[0]
			s.lacks(s.body("Fix."), "```python")
			if s.caps().Suggestions == suggest.None {
				return
			}
			equal(s, text, row.Demotion, want)
			if want == "" {
				_, err := s.pr.ApplySuggestion(s.thread("Fix.").ID)
				s.must(err)
				equal(s, text, s.file("a.py"), after)
			}
		})
	}
}
