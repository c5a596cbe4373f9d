package pathfind

import (
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/scope"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// Namesakes are the changed files that one written path could mean. There may be
// thousands, and as many findings, so no finding goes through them all afresh.
type Namesakes struct {
	Paths []string
	diff  *source.Diff

	inScope map[scopedPlace]bool

	// index, made on first use, holds the hunks of all the files as one text, and
	// origins the place of each of its lines.
	index   *anchor.Index
	origins []source.Place
	quoted  map[string][]source.Place
}

type scopedPlace struct {
	within scope.Scope
	at     source.Place
}

// fewNamesakes is how many files are cheaper to search one by one than to index.
const fewNamesakes = 8

// NewNamesakes takes paths that are in the diff.
func NewNamesakes(paths []string, diff *source.Diff) *Namesakes {
	return &Namesakes{Paths: paths, diff: diff, inScope: map[scopedPlace]bool{}, quoted: map[string][]source.Place{}}
}

// AnyInScope reports whether the scope admits the lines of at in one of the files.
func (n *Namesakes) AnyInScope(within scope.Scope, at source.Place) bool {
	key := scopedPlace{within, at}
	admitted, known := n.inScope[key]
	if !known {
		admitted = slices.ContainsFunc(n.Paths, func(path string) bool {
			at.Path = path
			return within.Admits(at, n.diff)
		})
		n.inScope[key] = admitted
	}
	return admitted
}

// MayQuote returns the files that are worth searching for a quote on the lines of at.
// Among many, those are the ones that read most as the quote does.
func (n *Namesakes) MayQuote(at source.Place, quote string) []string {
	if len(n.Paths) <= fewNamesakes {
		return n.Paths
	}
	var paths []string
	for _, found := range n.placesOf(quote) {
		if at.Start <= found.Start && found.Start <= at.End {
			paths = append(paths, found.Path)
		}
	}
	return slices.Compact(paths)
}

// placesOf returns the first line of each match of a quote, file by file.
func (n *Namesakes) placesOf(quote string) []source.Place {
	if n.index == nil {
		n.makeIndex()
	}
	places, known := n.quoted[quote]
	if !known {
		for _, span := range n.index.Locate(quote) {
			places = append(places, n.origins[span.Start])
		}
		n.quoted[quote] = places
	}
	return places
}

func (n *Namesakes) makeIndex() {
	var all []anchor.Line
	for _, path := range n.Paths {
		lines := n.diff.HunkLines(source.Place{Path: path}).Lines
		for i, line := range lines {
			if i == 0 || line.Number != lines[i-1].Number+1 {
				// No match spans a gap in the numbers.
				n.origins = append(n.origins, source.Place{})
			}
			all = append(all, anchor.Line{Number: len(n.origins), Text: line.Text})
			n.origins = append(n.origins, source.At(path, line.Number, line.Number))
		}
	}
	n.index = anchor.NewIndex(all)
}
