package encoding

import (
	"strings"

	"github.com/reviewpost/reviewpost/internal/markdown"
)

// proseOf returns the prose of a Markdown text, with a line break after each
// piece, so that all pieces are judged together.
func proseOf(text string) string {
	var prose strings.Builder
	markdown.MapProse(text, func(piece string) string {
		prose.WriteString(piece + "\n")
		return piece
	})
	return prose.String()
}

// codeOf returns the code of a Markdown text, with line breaks for its prose.
func codeOf(text string) string {
	return markdown.MapProse(text, func(string) string { return "\n" })
}

// withProse puts back what [proseOf] took from text, changed within its lines.
func withProse(text, prose string) string {
	lines := strings.Split(prose, "\n")
	return markdown.MapProse(text, func(piece string) string {
		n := strings.Count(piece, "\n") + 1
		piece, lines = strings.Join(lines[:n], "\n"), lines[n:]
		return piece
	})
}
