package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"

	"github.com/reviewpost/reviewpost/review"
)

func TestSeveralFilesMakeOneReview(t *testing.T) {
	const linters = "../../verdict/testdata/linters/"
	empty := filepath.Join(t.TempDir(), "empty")
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s := shell{T: t, stdin: "app.py|2|unused\n"}
	files := []string{"-diff", linters + "pr.diff", linters + "out/govet.text", empty, "-"}

	res := s.result(0, "", append([]string{"-format", "auto", "-format", "diff", "-format", "errorformat", "-efm", "%f|%l|%m"}, files...)...)
	if got, want := outcomes(res), "inline main.go:16, inline app.py:2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s.result(2, review.ReasonMalformed, files...)
	s.result(2, review.ReasonInvalidArgument, append([]string{"-format", "lines", "-format", "diff"}, files...)...)
	s.result(2, review.ReasonInvalidArgument, "-efm", "%f|%l|%m", "-diff", linters+"pr.diff", "-", "-")
}

func TestAFileNamesTheToolThatItsFormatDoesNot(t *testing.T) {
	s, _, pr, url := openSample(t, everyforge.GitHub)
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"vet.out.txt": oneWarning, "spell.txt": "", "other.txt": ""} {
		check(t, os.WriteFile(name, []byte(text), 0o600))
	}
	args := []string{"-forge", "github", "-head", corpus.SampleHead, "-complete", "-format", "lines", url, "spell.txt"}
	s.run(0, append(args, "vet.out.txt")...)
	if !strings.Contains(pr.String(), "**Medium** · vet\n") {
		t.Errorf("the thread does not name vet:\n%s", pr)
	}
	if res := s.result(0, review.ReasonAlreadyPosted, append(args, "other.txt")...); res.Open.Findings != 1 {
		t.Errorf("another tool's clean file gives %s", res)
	}
	check(t, os.WriteFile("vet.out.txt", nil, 0o600))
	if res := s.result(0, "", append(args, "vet.out.txt")...); res.Retired != 1 {
		t.Errorf("result = %s", res)
	}
	check(t, os.WriteFile("vet.txt", []byte(oneWarning+crash), 0o600))
	if s.run(0, append(args, "vet.txt")...); !strings.Contains(pr.String(), "did not finish:** vet: line 2") {
		t.Errorf("the summary does not say that vet failed:\n%s", pr)
	}
}

func TestAMissingFirstFileIsNoAddress(t *testing.T) {
	for operand, want := range map[string]bool{
		"https://github.com/o/r/pull/7": true, "github.com/o/r/pull/7/files": true, "o/r.js#7": true, "group/r!7": true,
		"ruff.sarif": false, "out/report": false, "-": false, filepath.Join(t.TempDir(), "7", "ruff.sarif"): false,
	} {
		if got := isURL(operand, true); got != want {
			t.Errorf("isURL(%q) = %v", operand, got)
		}
	}
}
