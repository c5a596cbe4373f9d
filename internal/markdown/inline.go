package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// DefuseLine is [Defuse] for text that goes inside bold, a heading, a link's
// text or a table cell. Line breaks become spaces, and nothing in the result
// can close the markup around it. Code spans and simple emphasis stay; a link,
// which cannot stand inside another, is shown as it was written. A fold leaves
// only its text, and <br> a space.
func DefuseLine(text string, p Policy) string {
	pass := func(line string) string {
		s := scanner{editor: editor{text: contain(arrangeLine(line, p))}, policy: p, inLink: true}
		s.scan()
		return s.result()
	}
	text = strings.TrimSpace(oneLine(text))
	if line, ok := settle(text, pass); ok {
		return line
	}
	return CodeSpan(strings.ReplaceAll(text, "`", "'"))
}

// Escape returns Markdown that shows text literally on one line. It is inert
// and can stand wherever the result of [DefuseLine] can.
func Escape(text string) string {
	text = oneLine(text)
	e := editor{text: text}
	dollars, tildes := strings.Count(text, "$"), strings.Count(text, "~")
	for i := range len(text) {
		switch c, rest := text[i], text[i+1:]; {
		case in(c, "\\`*[]|"), c == '_' && !isInsideWord(text, i, i+1), c == '~' && tildes > 1:
			e.insert(i, `\`)
		case c == '<':
			e.replace(i, i+1, "&lt;")
		case c == '&' && byteAt(rest, run(rest, letters+digits+"#")) == ';':
			e.replace(i, i+1, "&amp;")
		case c == '$' && dollars > 1:
			e.replace(i, i+1, "&dollar;")
		case c == ':' && byteAt(text, i-1) != ':' && startsEmoji(rest):
			e.insert(i+1, gap)
		case c == ':' && strings.HasPrefix(rest, "//"), c == '.' && i >= 3 && hasPrefixFold(text[i-3:], "www"):
			e.insert(i, gap) // a link would show the escapes
		}
	}
	return DefuseLine(e.result(), Policy{})
}

func startsEmoji(text string) bool {
	name := run(text, letters+digits+"_+-")
	return name > 0 && byteAt(text, name) == ':'
}

// contain escapes whatever in line could reach the markup around it.
func contain(line string) string {
	e := editor{text: line}
	if opensBlock(line) {
		e.insert(0, gap)
	}
	at := 0
	eachSpan(line, func(start, end int) {
		containProse(&e, at, start)
		if span := line[start:end]; strings.Contains(span, "|") {
			e.replace(start, end, CodeSpan(spanContent(span)))
		}
		at = end
	})
	containProse(&e, at, len(line))
	if strings.HasSuffix(line, " #") || strings.HasSuffix(line, "##") { // would close a heading
		e.insert(len(line), gap)
	}
	return e.result()
}

func containProse(e *editor, i, end int) {
	text := e.text[:end]
	for i < end {
		size := 1
		switch c := text[i]; {
		case c == '\\' && (e.text[i:] == `\` || e.text[i:] == `\\` || strings.HasPrefix(text[i:], `\\|`)):
			// A table takes even the second of two backslashes to escape a bar.
			size = min(len(`\\`), end-i)
			e.replace(i, i+size, "&bsol;")
		case c == '\\':
			_, size = shown(text[i:])
		case c == '[' && isBracketed(text[i:]):
			size = until(text[i:], "]") + 1
		case in(c, "[]|"):
			e.insert(i, `\`)
		case in(c, "*_~"):
			size = containEmphasis(e, text, i)
		case c == 'h' && isWeb(text[i:]) && !isAlnum(rune(byteAt(text, i-1))):
			size = len(bareAddress(text[i:]))
		}
		i += size
	}
}

const inlineSyntax = "\\`*_~[]|"

// isBracketed reports whether text starts with brackets that are not a link and
// hold no markup, as in "a[0]".
func isBracketed(text string) bool {
	end := 1 + until(text[1:], inlineSyntax)
	return byteAt(text, end) == ']' && byteAt(text, end+1) != '('
}

// containEmphasis escapes the run of delimiters at offset i unless it is
// harmless or plainly closed. It returns the number of bytes dealt with.
func containEmphasis(e *editor, text string, i int) int {
	mark := text[i : i+1]
	n := run(text[i:], mark)
	words := i + n
	closer := words + until(text[words:], inlineSyntax)
	switch {
	case mark == "_" && isInsideWord(text, i, words), mark == "~" && n == 1:
		return n
	case n <= len("**") && run(text[closer:], mark) == n &&
		in(byteAt(e.text, i-1), " (") && isAlnum(rune(byteAt(text, words))) &&
		isAlnum(rune(text[closer-1])) && in(byteAt(e.text, closer+n), " ).,:;!?"):
		return closer + n - i
	}
	e.replace(i, words, strings.Repeat(`\`+mark, n))
	return n
}

func isInsideWord(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return unicode.In(before, unicode.L, unicode.N) && unicode.In(after, unicode.L, unicode.N)
}
