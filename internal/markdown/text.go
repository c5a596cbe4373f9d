package markdown

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"
)

// gap is a zero-width space: it splits syntax and shows nothing.
const gap = "\u200b"

const (
	blanks  = " \t"
	spaces  = " \t\n"
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// An editor applies replacements to text from left to right. It allocates
// nothing until the first.
type editor struct {
	text string
	out  []byte
	done int // text[:done] is accounted for in out
}

func (e *editor) replace(start, end int, with string) {
	if e.text[start:end] == with {
		return
	}
	if e.out == nil {
		e.out = make([]byte, 0, len(e.text)+len(with))
	}
	e.out = append(append(e.out, e.text[e.done:start]...), with...)
	e.done = end
}

func (e *editor) insert(at int, s string) { e.replace(at, at, s) }

func (e *editor) result() string {
	if e.out == nil {
		return e.text
	}
	return string(append(e.out, e.text[e.done:]...))
}

// shown returns the first character that s displays and its length in s, so
// that `@`, `\@` and `&#64;` are all the same. The length is 0 if s is empty.
func shown(s string) (r rune, size int) {
	if len(s) > 1 && s[0] == '\\' && util.IsPunct(s[1]) {
		return rune(s[1]), 2
	}
	if len(s) > 1 && s[0] == '&' {
		if r, size := entity(s); size > 0 {
			return r, size
		}
	}
	return utf8.DecodeRuneInString(s)
}

// entity decodes the character reference that starts s, if there is one.
func entity(s string) (r rune, size int) {
	start, base, set, longest := 1, 0, letters+digits, 32
	switch {
	case hasPrefixFold(s, "&#x"):
		start, base, set, longest = 3, 16, digits+"abcdefABCDEF", 6
	case strings.HasPrefix(s, "&#"):
		start, base, set, longest = 2, 10, digits, 7
	}
	end := start + run(s[start:], set)
	if end == start || end-start > longest || !strings.HasPrefix(s[end:], ";") {
		return 0, 0
	}
	if base != 0 {
		code, _ := strconv.ParseInt(s[start:end], base, 32) // so few digits always parse
		return rune(code), end + 1
	}
	named, ok := util.LookUpHTML5EntityByName(s[start:end])
	if !ok {
		return 0, 0
	}
	r, _ = utf8.DecodeRune(named.Characters)
	return r, end + 1
}

// run returns the length of the prefix of s whose bytes are all in set.
func run(s, set string) int {
	n := 0
	for n < len(s) && in(s[n], set) {
		n++
	}
	return n
}

func in(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// until returns the offset of the first byte of s that is in set, or len(s).
func until(s, set string) int {
	if i := strings.IndexAny(s, set); i >= 0 {
		return i
	}
	return len(s)
}

func longestRun(text string, c byte) int {
	longest, current := 0, 0
	for i := range len(text) {
		if text[i] != c {
			current = 0
			continue
		}
		current++
		longest = max(longest, current)
	}
	return longest
}

func isDigit(r rune) bool  { return '0' <= r && r <= '9' }
func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
func isAlnum(r rune) bool  { return isLetter(r) || isDigit(r) }

func isBlank(s string) bool { return run(s, spaces) == len(s) }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// byteAt returns s[i], or a space beyond either end.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return ' '
	}
	return s[i]
}

func lineStart(text string, i int) int { return strings.LastIndexByte(text[:i], '\n') + 1 }

// lineEnd returns the offset of the first newline from i on, or len(text).
func lineEnd(text string, i int) int { return i + until(text[i:], "\n") }

// normalizer removes what parsers disagree on: goldmark does not end a line at
// a lone CR, and Python-Markdown deletes STX and ETX, joining their neighbours.
var normalizer = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\ufffd", "\x02", "\ufffd", "\x03", "\ufffd")

func normalize(text string) string {
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	if strings.ContainsAny(text, "\r\x00\x02\x03") {
		text = normalizer.Replace(text)
	}
	return strings.TrimLeft(text, "\ufeff")
}

func oneLine(text string) string { return strings.ReplaceAll(normalize(text), "\n", " ") }
