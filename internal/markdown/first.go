package markdown

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Policy says what untrusted text may do. The zero value allows nothing.
type Policy struct {
	Mentions   bool // @user may notify
	References bool // #1 may link to an issue
}

var (
	command   = regexp.MustCompile(`(?m)^/[A-Za-z][\w-]*(\s|$)`)
	mention   = regexp.MustCompile(`(^|\W)@([\w{<])`)
	reference = regexp.MustCompile(`([#!])(\d)`)
	code      = regexp.MustCompile("(?s)```.*?```|`[^`]+`")
	markup    = regexp.MustCompile("[\\\\`*_\\[\\]|~]")
	active    = strings.NewReplacer("<", "&lt;", "![", "!\u200b[", "]:", "]\u200b:")
)

// HasCommand reports whether a line of text starts with a bot command.
func HasCommand(text string) bool {
	return command.MatchString(strings.ReplaceAll(text, "\r", ""))
}

// Defuse makes untrusted Markdown inert and self-contained.
func Defuse(text string, p Policy) string {
	text = MapProse(text, func(s string) string {
		if !p.Mentions {
			s = mention.ReplaceAllString(s, "$1@\u200b$2")
		}
		if !p.References {
			s = reference.ReplaceAllString(s, "$1\u200b$2")
		}
		return active.Replace(s)
	})
	text = command.ReplaceAllString(strings.ReplaceAll(text, "```suggestion", "```"), " $0")
	if strings.Count(text, "```")%2 == 1 {
		text += "\n```"
	}
	return text
}

// DefuseLine is [Defuse] for one line inside other markup.
func DefuseLine(text string, p Policy) string {
	return strings.ReplaceAll(Defuse(oneLine(text), p), "|", `\|`)
}

// Escape shows plain text literally, on one line.
func Escape(text string) string {
	return Defuse(markup.ReplaceAllString(oneLine(text), `\$0`), Policy{})
}

// Cut shortens defused text to at most limit bytes.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for n := limit; n > 0; n-- {
		if !utf8.RuneStart(text[n]) {
			continue
		}
		if s := Defuse(text[:n], Policy{}); len(s) <= limit {
			return s
		}
	}
	return ""
}

// MapProse applies f to the text outside code.
func MapProse(text string, f func(string) string) string {
	var b strings.Builder
	at := 0
	for _, m := range code.FindAllStringIndex(text, -1) {
		b.WriteString(f(text[at:m[0]]) + text[m[0]:m[1]])
		at = m[1]
	}
	return b.String() + f(text[at:])
}
