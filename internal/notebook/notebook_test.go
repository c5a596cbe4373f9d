package notebook_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/notebook"
)

func line(n int) anchor.Span { return anchor.Span{Start: n, End: n} }

func parse(t *testing.T, content string) *notebook.Notebook {
	t.Helper()
	n, err := notebook.Parse([]byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// The numbers are those that Ruff 0.16.9 gave for the undefined names u1 to u10.
func TestRuffCountsThroughThePythonCells(t *testing.T) {
	content, err := os.ReadFile("testdata/magics.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	n, lines := parse(t, string(content)), strings.Split(string(content), "\n")
	for i, number := range []int{1, 5, 7, 11, 13, 15, 16, 17, 18, 19} {
		got, numbering := n.Place(notebook.Citation{Tool: "ruff", Path: "n.ipynb", Lines: line(number)})
		if want := fmt.Sprintf("= u%d", i+1); numbering != notebook.CellLines || !strings.Contains(lines[got.Start-1], want) {
			t.Errorf("line %d is placed on %v as %d, want the line with %q", number, got, numbering, want)
		}
	}
}

const sample = `{
 "cells": [
  {"cell_type": "markdown", "metadata": {}, "source": ["# Notes"]},
  {
   "cell_type": "code",
   "source": [
    "import os\n",
    "key = \"abc\"\n",
    "show(key)"
   ]
  },
  {
   "cell_type": "code",
   "outputs": [{"text": ["printed"]}],
   "source": [
    "total = 0\n",
    "print(missing)\n",
    "show(key)"
   ]
  }
 ]
}
`

func TestPlace(t *testing.T) {
	type cite = notebook.Citation
	const file, cells, uncertain = notebook.FileLines, notebook.CellLines, notebook.Uncertain
	n := parse(t, sample)
	for name, tc := range map[string]struct {
		cite      cite
		want      anchor.Span
		numbering notebook.Numbering
	}{
		"Ruff":                     {cite{Tool: "ruff", Lines: line(5), Message: "Undefined name `missing`"}, line(17), cells},
		"Ruff, a range":            {cite{Tool: "Ruff", Lines: anchor.Span{Start: 1, End: 2}}, anchor.Span{Start: 7, End: 8}, cells},
		"Ruff, past the code":      {cite{Tool: "ruff", Lines: line(7)}, line(0), uncertain},
		"Ruff, counting otherwise": {cite{Tool: "ruff", Lines: line(2), Message: "Undefined name `missing`"}, line(0), uncertain},
		"Ruff, naming its cell":    {cite{Tool: "ruff", Path: "n.ipynb:cell 3", Lines: line(1)}, line(16), cells},
		"nbQA":                     {cite{Tool: "flake8", Path: "n.ipynb:cell_2", Lines: line(2)}, line(17), cells},
		"nbQA, no such cell":       {cite{Tool: "flake8", Path: "n.ipynb:cell_3", Lines: line(1)}, line(0), uncertain},
		"a name in one cell":       {cite{Tool: "pylint", Lines: line(2), Message: "Undefined variable 'missing'"}, line(17), cells},
		"a name in two":            {cite{Tool: "pylint", Lines: line(3), Message: "Undefined variable 'show'"}, line(0), uncertain},
		"no clue":                  {cite{Tool: "pylint", Lines: line(8), Message: "Line too long"}, line(0), uncertain},
		"a script's line, quoted":  {cite{Tool: "Bandit", Lines: line(9), Message: "A password.", Quote: `key = "abc"`}, line(8), cells},
		"a scanner":                {cite{Tool: "gitleaks", Lines: line(3)}, line(3), file},
		"Semgrep":                  {cite{Tool: "Semgrep OSS", Lines: line(8)}, line(8), file},
		"unknown, on a secret":     {cite{Tool: "scan", Lines: line(14), Message: "A token was printed."}, line(14), file},
		"unknown, quoting JSON":    {cite{Tool: "scan", Lines: line(5), Quote: `"cell_type": "code"`}, line(5), file},
		"unknown, past the code":   {cite{Lines: line(17)}, line(17), file},
		"unknown, with a name":     {cite{Lines: line(1), Message: "`os` is unused"}, line(7), cells},
		"unknown, on scaffolding":  {cite{Lines: line(2), Message: "Unexpected token"}, line(0), uncertain},
	} {
		if got, numbering := n.Place(tc.cite); got != tc.want || numbering != tc.numbering {
			t.Errorf("%s: got %v as %d, want %v as %d", name, got, numbering, tc.want, tc.numbering)
		}
	}
}

func TestWithoutTheFileOnlyAScannerKeepsItsLine(t *testing.T) {
	var n *notebook.Notebook
	for tool, want := range map[string]notebook.Numbering{"gitleaks": notebook.FileLines, "ruff": notebook.Uncertain, "": notebook.Uncertain} {
		if _, got := n.Place(notebook.Citation{Tool: tool, Lines: line(2)}); got != want {
			t.Errorf("%q: got %d, want %d", tool, got, want)
		}
	}
}

func TestParseRefusesWhatIsNoNotebook(t *testing.T) {
	for _, content := range []string{"", "[]", "{}", `{"cells": 1}`, `{"cells": [{}]}`, `{"cells": [{"source": [1]}]}`, `{"cells": [{"source": null}]}`, sample[:200]} {
		if _, err := notebook.Parse([]byte(content)); err == nil {
			t.Errorf("%q: no error", content)
		}
	}
}

func TestFile(t *testing.T) {
	for path, want := range map[string]string{"a/n.ipynb": "a/n.ipynb", "N.IPYNB:cell_12": "N.IPYNB", "n.ipynb.py": ""} {
		if got, ok := notebook.File(path); ok != (want != "") || ok && got != want {
			t.Errorf("File(%q) = %q, %v", path, got, ok)
		}
	}
}
