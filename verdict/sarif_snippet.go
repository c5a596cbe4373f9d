package verdict

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// sarifSnippet returns the code at a physical location's region. A snippet that
// cannot be used is no reason to refuse the log.
func sarifSnippet(physical *tree.Object) string {
	region := physical.Get("region")
	snippet := snippetText(region)
	if snippet == "" {
		snippet = linesOfContext(physical.Get("contextRegion"), region)
	}
	// Gitleaks and Semgrep can write these words in place of the code.
	if snippet == "REDACTED" || snippet == "requires login" {
		return ""
	}
	return usableSnippet(snippet)
}

func snippetText(region tree.Value) string { return region.Peek("snippet").Peek("text").Scalar() }

// linesOfContext cuts a region's lines out of the snippet of its context. It
// returns "" unless that snippet has exactly the whole lines that it claims.
func linesOfContext(around, region tree.Value) string {
	text := snippetText(around)
	if text == "" {
		return ""
	}
	contextStart, contextEnd := sarifLines(around.Object())
	top, bottom := touchedLines(contextStart, contextEnd)
	first, last := touchedLines(sarifLines(region.Object()))
	lines := slices.Collect(strings.Lines(text))
	if top < 1 || contextStart.Column > 1 || len(lines) != bottom-top+1 || first < top || last > bottom {
		return ""
	}
	return strings.Join(lines[first-top:last-top+1], "")
}
