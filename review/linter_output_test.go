package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestCleanOutputRetiresFindingsAndBrokenOutputDoesNot(t *testing.T) {
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join("..", "verdict", "testdata", "linters", name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for file, format := range map[string]verdict.Format{
		"eslint.checkstyle": "", "eslint.json": "", "golangci.json": "", "golangci.text": "", "mypy.text": "", "ruff.concise": "",
		"ruff.gitlab": verdict.CodeClimate, "ruff.github": verdict.GitHub, "ruff.azure": verdict.Azure, "shellcheck.gcc": verdict.Lines,
	} {
		t.Run(file, func(t *testing.T) {
			forge := memory.New()
			pr, err := forge.OpenDiff(fakeforge.NewPR{}, read("pr.diff"))
			if err != nil {
				t.Fatal(err)
			}
			poster, err := review.NewPoster(forge, review.WithHead(pr.Head()), review.WithRoot("/ci/repo"), review.WithComplete())
			if err != nil {
				t.Fatal(err)
			}
			for folder := range strings.FieldsSeq("out broken clean") {
				v, err := verdict.Parse(read(folder+"/"+file), verdict.WithFormat(format))
				if err != nil {
					t.Fatal(err)
				}
				if _, err := poster.Post(t.Context(), pr.Ref(), v); err != nil {
					t.Fatal(err)
				}
				open, resolved := 0, 0
				for _, th := range pr.Threads() {
					if th.Resolved {
						resolved++
					} else if th.Line > 0 {
						open++
					}
				}
				if clean := folder == "clean"; clean != (open == 0) || clean != (resolved > 0) {
					t.Fatalf("after %s, %d threads are open and %d resolved", folder, open, resolved)
				}
			}
		})
	}
}
