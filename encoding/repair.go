package encoding

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/reviewpost/reviewpost/internal/markdown"
)

// A Substitution is one garbled stretch of text and what replaced it.
type Substitution struct {
	From     string `json:"from"`
	To       string `json:"to"`
	CodePage string `json:"code_page"`
}

// Repair undoes the reading of UTF-8 in a single-byte code page.
func Repair(text string) (string, []Substitution) {
	var subs []Substitution
	for word := range strings.FieldsSeq(text) {
		for _, page := range []*charmap.Charmap{charmap.Windows1252, charmap.CodePage437} {
			if to, err := page.NewEncoder().String(word); err == nil && to != word && utf8.ValidString(to) {
				subs = append(subs, Substitution{word, to, page.String()})
				text = strings.Replace(text, word, to, 1)
				break
			}
		}
	}
	return text, subs
}

// RepairMarkdown is [Repair] outside code.
func RepairMarkdown(text string) (string, []Substitution) {
	var all []Substitution
	text = markdown.MapProse(text, func(prose string) string {
		prose, subs := Repair(prose)
		all = append(all, subs...)
		return prose
	})
	return text, all
}

// Fold replaces typographic punctuation with ASCII.
func Fold(text string) string {
	return strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "—", "--", "…", "...", "→", "->").Replace(text)
}

// FoldMarkdown is [Fold] outside code.
func FoldMarkdown(text string) string { return markdown.MapProse(text, Fold) }
