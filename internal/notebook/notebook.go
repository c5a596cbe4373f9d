// Package notebook finds the line of a Jupyter notebook's JSON file that a
// linter means.
//
// Tools count in three ways. Secret scanners, Semgrep and others that read the
// file as text count its own lines. Ruff's SARIF and rdjson count through all
// Python cells, one after the other. Other Python tools see one cell at a time,
// or a script that was made of the cells, and do not say which.
package notebook

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/anchor"
)

var notebookPath = regexp.MustCompile(`(?i)^(.*\.ipynb)(?::cell([_ ])(\d+))?$`)

// File reports whether path names a notebook, and returns it without the cell
// that may follow, as in "a.ipynb:cell_2".
func File(path string) (file string, ok bool) {
	if m := notebookPath.FindStringSubmatch(path); m != nil {
		return m[1], true
	}
	return path, false
}

// A Notebook is a parsed .ipynb file.
type Notebook struct {
	file []anchor.Line

	cells, code []cell

	// python is the cells that Ruff checks, joined.
	python []codeLine

	// joined is all code cells, and quotes searches it.
	joined []codeLine
	quotes *anchor.Index
}

// Parse reads a notebook of format 4.
func Parse(content []byte) (*Notebook, error) {
	cells, err := readCells(content)
	if err == nil && (len(cells) == 0 || slices.ContainsFunc(cells, func(c cell) bool { return c.lines == nil })) {
		err = errors.New("it has no cells, or a cell without source")
	}
	if err != nil {
		return nil, fmt.Errorf("not a notebook: %w", err)
	}
	n := &Notebook{file: anchor.Split(content), cells: cells}
	for _, c := range cells {
		if c.kind == "code" {
			n.code, n.joined = append(n.code, c), append(n.joined, c.lines...)
		}
		if c.isPython() {
			n.python = append(n.python, c.lines...)
		}
	}
	n.quotes = anchor.NewIndex(numbered(n.joined))
	return n, nil
}

func numbered(code []codeLine) []anchor.Line {
	lines := make([]anchor.Line, len(code))
	for i, line := range code {
		lines[i] = anchor.Line{Number: i + 1, Text: line.text}
	}
	return lines
}

// A Citation is a linter's finding in a notebook.
type Citation struct {
	// Tool is the linter's name, and Path the file as the linter wrote it.
	Tool, Path string
	Lines      anchor.Span

	// Message and Quote, if there is one, help to tell which line is meant.
	Message, Quote string
}

// A Numbering is what a citation's lines turned out to count.
type Numbering int

// The numberings.
const (
	// Uncertain means that the finding belongs on the file, without a line.
	Uncertain Numbering = iota
	// FileLines means that it cites the file's own lines, and stays as it is.
	FileLines
	// CellLines means that it counts lines of code. So do its edits, and its
	// quote is code without JSON's escapes: neither fits the file.
	CellLines
)

var (
	ruff        = regexp.MustCompile(`(?i)\bruff\b`)
	pythonTools = regexp.MustCompile(`(?i)\b(?:ruff|nbqa|pylint|flake8|pyflakes|pycodestyle|pydocstyle|mypy|(?:based)?pyright|pyrefly|ty|bandit|black|isort|vulture)\b`)
	textTools   = regexp.MustCompile(`(?i)leaks|secret|trufflehog|ggshield|guardian|trivy|checkov|grep|sonar|spell|typos|devskim|json`)
	aboutSecret = regexp.MustCompile(`(?i)secret|password|credential|token|entropy|(?:api|access|private)[ _-]?key`)

	// scaffolding matches the lines that every notebook has, which no finding is about.
	scaffolding = regexp.MustCompile(`^\s*(?:[\[\]{},\s]*|"(?:cell_type|execution_count|id|output_type|nbformat|nbformat_minor)":.{0,45}|"\w+": *[\[\]{},]*)$`)
)

// Place returns the lines of the file that c means. The notebook may be nil, if
// it could not be read: then only the tool's name can tell.
func (n *Notebook) Place(c Citation) (anchor.Span, Numbering) {
	named := notebookPath.FindStringSubmatch(c.Path)
	inCell := named != nil && named[3] != ""
	isPython := pythonTools.MatchString(c.Tool)
	readsText := !inCell && !isPython && textTools.MatchString(c.Tool)
	if readsText {
		return c.Lines, FileLines
	}
	if n == nil || c.Lines.Start < 1 || c.Lines.End < c.Lines.Start {
		return anchor.Span{}, Uncertain
	}
	if inCell {
		// nbQA writes "cell_2" and counts code cells. Ruff writes "cell 2" and counts all.
		cells := map[string][]cell{"_": n.code, " ": n.cells}[named[2]]
		if number, err := strconv.Atoi(named[3]); err == nil && number >= 1 && number <= len(cells) {
			return only(cut(cells[number-1].lines, c.Lines))
		}
		return anchor.Span{}, Uncertain
	}

	clue := newClue(c)
	byRuff := cut(n.python, c.Lines)
	fitting := slices.DeleteFunc(n.readings(c.Lines), func(code []codeLine) bool { return !clue.fits(code) })
	switch {
	case ruff.MatchString(c.Tool) && (clue.fits(byRuff) || len(fitting) == 0 && c.Quote == ""):
		return only(byRuff)
	case !isPython && n.citesFile(c, clue, len(fitting) > 0):
		return c.Lines, FileLines
	case len(fitting) > 0 && (c.Quote != "" || !ruff.MatchString(c.Tool)):
		return only(fitting...)
	}
	if at, err := n.quotes.Find(c.Quote); err == nil {
		return only(cut(n.joined, at))
	}
	return anchor.Span{}, Uncertain
}

// readings returns the code that lines would be in each way of counting it.
func (n *Notebook) readings(lines anchor.Span) [][]codeLine {
	all := [][]codeLine{cut(n.python, lines), cut(n.joined, lines)}
	for _, c := range n.code {
		all = append(all, cut(c.lines, lines))
	}
	return all
}

// citesFile reports whether a tool that is not known counts the file's own lines.
func (n *Notebook) citesFile(c Citation, clue clue, fitsCode bool) bool {
	if c.Lines.End > len(n.file) {
		return false
	}
	var cited []codeLine
	for _, line := range n.file[c.Lines.Start-1 : c.Lines.End] {
		cited = append(cited, codeLine{text: line.Text})
	}
	if c.Quote != "" && clue.fits(cited) {
		return true
	}
	// A script that is made of the cells has a few lines of its own for each.
	pastCode := c.Lines.Start > len(n.joined)+4*len(n.code)
	isContent := slices.ContainsFunc(cited, func(line codeLine) bool { return !scaffolding.MatchString(line.text) })
	return isContent && (aboutSecret.MatchString(c.Message) || !fitsCode && (pastCode || clue.fits(cited)))
}

// cut returns those lines of code, or nil if it has too few.
func cut(code []codeLine, lines anchor.Span) []codeLine {
	if lines.End > len(code) {
		return nil
	}
	return code[lines.Start-1 : lines.End]
}

// only returns the lines of the file on which all of the readings agree.
func only(readings ...[]codeLine) (anchor.Span, Numbering) {
	var span anchor.Span
	for _, code := range readings {
		if len(code) == 0 {
			return anchor.Span{}, Uncertain
		}
		next := anchor.Span{Start: code[0].fileLine, End: code[len(code)-1].fileLine}
		if span = cmp.Or(span, next); span != next {
			return anchor.Span{}, Uncertain
		}
	}
	return span, CellLines
}
