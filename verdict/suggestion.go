package verdict

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/internal/markdown"
)

// cutSuggestion splits Markdown that ends with its only suggestion fence into
// the prose before it and the code inside. Other text comes back whole.
func cutSuggestion(text string) (prose string, code *string) {
	var open string
	var suggestions, blockStart, codeStart, offset int
	for line := range strings.Lines(text) {
		next := offset + len(line)
		switch {
		case open == "":
			var info string
			open, info = markdown.OpeningFence(strings.TrimLeft(line, " "))
			codeStart = 0
			if strings.HasPrefix(info, "suggestion") {
				suggestions++
			}
			// An indented fence may belong to a list, whose indentation is not code.
			if info == "suggestion" && line[0] != ' ' {
				blockStart, codeStart = offset, next
			}
		case markdown.ClosesFence(line, open):
			if codeStart > 0 && suggestions == 1 && blank(text[next:]) {
				return strings.TrimRight(text[:blockStart], " \t\r\n"), new(text[codeStart:offset])
			}
			open = ""
		}
		offset = next
	}
	return text, nil
}

// suggestedChange is the body of a finding that has only a fix.
const suggestedChange = "Suggested change."

// setFix takes a suggestion fence that closes a field as the replacement, and the
// rest as advice.
func (f *Finding) setFix(text string) {
	if prose, code := cutSuggestion(text); code != nil && f.Replacement == nil {
		text, f.Replacement = prose, code
	}
	f.Advice = paragraphs(f.Advice, text)
}

// takeSuggestion takes a suggestion fence that closes the body as the replacement,
// unless f has one.
func (f *Finding) takeSuggestion() {
	if f.Replacement != nil || !strings.Contains(f.Body, "suggestion") {
		return
	}
	if prose, code := cutSuggestion(f.Body); code != nil {
		f.Body, f.Replacement = cmp.Or(prose, suggestedChange), code
	}
}

// paragraphs joins the texts that are not blank.
func paragraphs(texts ...string) string {
	var kept []string
	for _, s := range texts {
		if !blank(s) {
			kept = append(kept, s)
		}
	}
	return strings.Join(kept, "\n\n")
}
