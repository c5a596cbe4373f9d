package main

import (
	"os"
	"path/filepath"
	"testing"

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
