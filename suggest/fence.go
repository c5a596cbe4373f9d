package suggest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/internal/snippet"
)

// Block returns GitHub's fence for a replacement, with no newline after it. The
// empty string deletes the lines, "x" and "x\n" are both one line, and CRLF
// becomes LF. It checks nothing: use [Offer] for a fix that you did not write.
func Block(replacement string) string {
	return markdown.Fence("suggestion", toLF(replacement))
}

// Plain returns code as an ordinary fence, labelled for highlighting by the
// extension of the file at path. No forge offers to apply it or draws it. Code
// that holds a bot command is moved off the margin, so do not indent or trim
// the result, and put blank lines around it. A fence of three backticks around
// all of the code is dropped, unless the file is prose.
func Plain(code, path string) string {
	lines := splitText(code)
	inside, label, wrapped := snippet.Unfence(lines)
	isWrapper := strings.HasPrefix(label, "suggestion") || syntaxOf(path).kind != prose
	if wrapped && isWrapper && strings.TrimSpace(lastCode(lines)) == "```" && slices.ContainsFunc(inside, hasCode) {
		code = strings.Join(inside, "\n")
	}
	return strings.TrimLeft(markdown.Defuse(markdown.Fence(language(path), toLF(code)), markdown.Policy{}), "\n")
}

var (
	extension = regexp.MustCompile(`^\.[a-z0-9+]{1,16}$`)

	// active matches the labels that some forge acts on or draws, counting the
	// diagram types that GitLab passes to Kroki.
	active = regexp.MustCompile(`^suggestion|diag$|^(math|latex|katex|mermaid|mmd|geojson|topojson|stl|glql|plantuml|c4plantuml|` +
		`bpmn|bytefield|d2|dbml|ditaa|erd|excalidraw|graphviz|nomnoml|pikchr|structurizr|svgbob|symbolator|tikz|umlet|vega|vegalite|wavedrom|wireviz)$`)
)

func language(file string) string {
	ext := strings.ToLower(path.Ext(file))
	if !extension.MatchString(ext) || active.MatchString(ext[1:]) {
		return ""
	}
	return ext[1:]
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
