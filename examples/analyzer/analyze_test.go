package main

import (
	"go/token"
	"testing"

	"golang.org/x/tools/go/analysis"
)

func TestAFixAcrossFilesIsOnlyAdvice(t *testing.T) {
	fset := token.NewFileSet()
	a, b := fset.AddFile("a.go", -1, 10), fset.AddFile("b.go", -1, 10)
	d := analysis.Diagnostic{Pos: a.Pos(2), Message: "The name is unclear.", SuggestedFixes: []analysis.SuggestedFix{{
		Message:   "Rename it everywhere",
		TextEdits: []analysis.TextEdit{{Pos: a.Pos(2), NewText: []byte("x")}, {Pos: b.Pos(0), NewText: []byte("x")}},
	}}}
	if f := newFinding(analyzers[0], d, a, "a.go"); len(f.Edits) > 0 || f.Advice != "Rename it everywhere" || f.Line != 1 {
		t.Errorf("got %+v", f)
	}
}
