package markdown

import (
	"regexp"
	"strings"
)

var (
	// harmlessInDiagram matches what only resembles a tag or an escape: a line
	// break, a stereotype, a quotation mark or a colour.
	harmlessInDiagram = regexp.MustCompile(`(?i)<br ?/?>|\\n|<<(?:interface|abstract|enum|enumeration|service|choice|fork|join)>>|#quot;|: ?#[0-9a-f]{3,8};`)

	activeInDiagram = regexp.MustCompile(`(?i)` + strings.Join([]string{
		`//|www\.|href|javascript:|data:\w+/|\$link`,                       // an address
		`(?:url|src|image|image-set)\(|!\[|@\{|@import|\$sprite|<[a-z/!?]`, // an image, or HTML
		`%%\s*\{|\A\s*---`, // a directive, or settings in front matter
		`(?:\A|[\n;])\s*(?:click|callback|links?|properties|details)\s+[^\s=.-]`, // a statement that takes an address
		`\\|[#&]\w+;`, // an escape, which could spell any of these
	}, "|"))
)

// isPlainDiagram reports whether Mermaid can draw code without loading or
// linking to anything, and without changing its settings.
func isPlainDiagram(code string) bool {
	return !activeInDiagram.MatchString(harmlessInDiagram.ReplaceAllString(code, " "))
}
