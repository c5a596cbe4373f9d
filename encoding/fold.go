package encoding

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/internal/markdown"
)

// Fold replaces typographic quotes, dashes, ellipses, bullets, spaces, arrows
// and comparison signs with ASCII. Letters and all other symbols stay.
func Fold(text string) string {
	var out strings.Builder
	done := 0
	for i, r := range text {
		if ascii := folded(r); ascii != "" {
			out.WriteString(text[done:i])
			out.WriteString(ascii)
			done = i + utf8.RuneLen(r)
		}
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

// lineOpening matches up to the first character of a line's content, if that
// is beyond ASCII.
var lineOpening = regexp.MustCompile(`(?m)^(?:[ \t>]|[-+*] |\d+[.)] )*(?:[-+*#]|\d+[.)])?[^\x00-\x7f]`)

// FoldMarkdown is [Fold] for Markdown. It leaves code spans, fenced code and
// indented code alone, and escapes a dash or space that would start a block.
func FoldMarkdown(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return folded(r) != "" }) {
		return text
	}
	return markdown.MapProse(text, func(prose string) string {
		if strings.HasPrefix(text, prose) {
			return Fold(lineOpening.ReplaceAllStringFunc(prose, foldOpening))
		}
		// After code, the first line is the rest of one that began earlier.
		rest, _, _ := strings.Cut(prose, "\n")
		return Fold(rest + lineOpening.ReplaceAllStringFunc(prose[len(rest):], foldOpening))
	})
}

func foldOpening(opening string) string {
	r, size := utf8.DecodeLastRuneInString(opening)
	switch before, ascii := opening[:len(opening)-size], folded(r); {
	case ascii == " ":
		return before + "&nbsp;"
	case strings.Trim(ascii, "-") == "" && ascii != "", strings.HasPrefix(ascii, ">"):
		return before + `\` + ascii
	}
	return opening
}

// folded returns the ASCII for r, or "" if r stays.
func folded(r rune) string {
	if r < utf8.RuneSelf {
		return ""
	}
	switch r {
	case '‘', '’', '‚', '‛', '′', '‹', '›':
		return "'"
	case '“', '”', '„', '‟', '″', '«', '»':
		return `"`
	case '‐', '‑', '‒', '–', '−', '•', '‣', '⁃':
		return "-"
	case '—', '―':
		return "--"
	case '…':
		return "..."
	case '→':
		return "->"
	case '←':
		return "<-"
	case '↔':
		return "<->"
	case '⇒':
		return "=>"
	case '≤':
		return "<="
	case '≥':
		return ">="
	case '≠':
		return "!="
	}
	if unicode.Is(unicode.Zs, r) {
		return " "
	}
	return ""
}
