package place

import (
	"cmp"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/notebook"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/suggest"
)

// notebooks parses each notebook once.
type notebooks map[string]*notebook.Notebook

// renumber takes a linter's finding in a notebook from the lines of its cells' code
// to those of the file, or leaves it on the whole file where that is not certain.
// Written is its path as the linter gave it. It returns false for a finding that
// counts the file's own lines.
func (n notebooks) renumber(f *Finding, written, tool, quote string, code *source.Code) bool {
	book, parsed := n[f.analysedPath]
	if !parsed {
		book, _ = notebook.Parse(code.File(code.Analysed, f.analysedPath).Content) // nil is a notebook that cannot be read
		n[f.analysedPath] = book
	}
	at := f.Place()
	span, numbering := book.Place(notebook.Citation{
		Tool: cmp.Or(f.Tool, f.Category, tool), Path: written, Lines: anchor.Span{Start: at.Start, End: at.End}, Message: f.Body, Quote: quote,
	})
	switch numbering {
	case notebook.FileLines:
		return false
	case notebook.CellLines:
		f.moveTo(at.WithLines(span.Start, span.End))
		unplaceFix(f, suggest.Inexact)
	default:
		loseLines(f, outcome.ReasonNotebookCell)
	}
	return true
}
