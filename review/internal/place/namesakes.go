package place

import (
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// namesakes are the changed files that one written path could mean. There may be
// thousands, and as many findings, so no finding goes through them all afresh.
type namesakes struct {
	paths []string
	diff  *source.Diff

	// doubted is true once a finding has failed to tell them apart.
	doubted bool
	inScope map[scopedPlace]bool

	// index, made on first use, holds the hunks of all the files as one text, and
	// origins the place of each of its lines.
	index   *anchor.Index
	origins []source.Place
	quoted  map[string][]source.Place
}

type scopedPlace struct {
	scope Scope
	at    source.Place
}

func newNamesakes(paths []string, diff *source.Diff) *namesakes {
	return &namesakes{paths: paths, diff: diff, inScope: map[scopedPlace]bool{}, quoted: map[string][]source.Place{}}
}

// anyInScope reports whether the scope admits the lines of at in one of the files.
func (n *namesakes) anyInScope(scope Scope, at source.Place) bool {
	key := scopedPlace{scope, at}
	admitted, known := n.inScope[key]
	if !known {
		admitted = slices.ContainsFunc(n.paths, func(path string) bool {
			at.Path = path
			return scope.admits(at, n.diff)
		})
		n.inScope[key] = admitted
	}
	return admitted
}

// mayQuote returns the files that are worth searching for a quote on the lines of at.
// Among many, those are the ones that read most as the quote does.
func (n *namesakes) mayQuote(at source.Place, quote string) []string {
	if len(n.paths) <= fewFiles {
		return n.paths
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
func (n *namesakes) placesOf(quote string) []source.Place {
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

func (n *namesakes) makeIndex() {
	var all []anchor.Line
	for _, path := range n.paths {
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
