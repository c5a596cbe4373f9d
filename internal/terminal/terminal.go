// Package terminal makes untrusted text safe to print.
package terminal

import (
	"strings"
	"unicode"
)

// Printable replaces each control character, other than a newline or a tab,
// with U+FFFD, so that text cannot move the cursor or rewrite a log.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
