package similar

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word is a run of letters, a number or an operator. In a script without
// spaces it is two neighbouring characters.
type word struct {
	text string

	// name marks what points at one thing in the code: an identifier, a number,
	// an operator or anything quoted.
	name bool
}

var closers = map[rune]rune{'`': '`', '"': '"', '\'': '\'', '“': '”', '‘': '’', '「': '」', '«': '»'}

// longestQuote bounds the search for a closing quotation mark, in bytes.
const longestQuote = 160

// words splits prose into words.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		quoteEnd := 0
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			kind, quoted := classify(r), at < quoteEnd
			if kind == separator {
				if !quoted {
					quoteEnd = endOfQuote(text, at)
				}
				at += size
				continue
			}
			start := at
			if at += urlLength(text[at:]); at > start {
				if !yield(word{text[start:at], true}) {
					return
				}
				continue
			}
			at = endOfRun(text, at, kind)
			name := quoted || kind == letter && looksLikeCode(text, start, at) || kind == operator && isOperator(text, start, at)
			if kind == operator && !name {
				continue
			}
			for _, piece := range cut(text[start:at], kind) {
				if !yield(word{piece, name}) {
					return
				}
			}
		}
	}
}

// A class is a kind of character. A word holds characters of one class.
type class int

const (
	separator class = iota
	letter
	operator
	hiragana
	hangul
	unspaced
)

func classify(r rune) class {
	switch {
	case r > unicode.MaxLatin1 && unicode.Is(unicode.Hiragana, r):
		return hiragana
	case r > unicode.MaxLatin1 && unicode.Is(unicode.Hangul, r):
		return hangul
	case r > unicode.MaxLatin1 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)):
		return unspaced
	case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
		return letter
	case strings.ContainsRune("=!<>&|+-*/%?;", r):
		return operator
	}
	return separator
}

// urlLength returns the length of the URL that text starts with, or 0.
func urlLength(text string) int {
	if !strings.HasPrefix(text, "https://") && !strings.HasPrefix(text, "http://") {
		return 0
	}
	if end := strings.IndexFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("`\"'>)", r) }); end >= 0 {
		text = text[:end]
	}
	return len(strings.TrimRight(text, ".,;:"))
}

func endOfRun(text string, start int, kind class) int {
	for i, r := range text[start:] {
		if classify(r) != kind && (kind != letter || !isContraction(text[start+i:])) {
			return start + i
		}
	}
	return len(text)
}

// isContraction reports whether rest starts with the "'t" of "don't".
func isContraction(rest string) bool {
	return strings.HasPrefix(rest, "'t") || strings.HasPrefix(rest, "’t")
}

// endOfQuote returns the offset after the quotation that opens at text[at], or 0.
func endOfQuote(text string, at int) int {
	r, size := utf8.DecodeRuneInString(text[at:])
	closer, ok := closers[r]
	if before, _ := utf8.DecodeLastRuneInString(text[:at]); !ok || r == '\'' && classify(before) == letter {
		return 0
	}
	rest, _, _ := strings.Cut(text[at+size:min(len(text), at+longestQuote)], "\n")
	if n := strings.IndexRune(rest, closer); n >= 0 {
		return at + size + n + utf8.RuneLen(closer)
	}
	return 0
}

// isOperator tells an operator at text[start:end] from punctuation and markup.
func isOperator(text string, start, end int) bool {
	op := text[start:end]
	if op == "<" || op == ">" || op == "+" {
		return strings.HasSuffix(text[:start], " ") && strings.HasPrefix(text[end:], " ")
	}
	return len(op) > 1 && strings.Trim(op, "=!<>&|") == "" && strings.Trim(op, "!") != ""
}

// looksLikeCode reports whether text[start:end] is spelt as no ordinary word
// is, or stands where only an identifier does.
func looksLikeCode(text string, start, end int) bool {
	for i, r := range strings.Trim(text[start:end], "_") {
		if r == '_' || unicode.IsDigit(r) || i > 0 && unicode.IsUpper(r) {
			return true
		}
	}
	member, dotted := strings.CutPrefix(text[end:], ".")
	next, _ := utf8.DecodeRuneInString(member)
	return dotted && end-start > 1 && classify(next) == letter || strings.HasPrefix(text[end:], "(") || strings.HasSuffix(text[:start], "$")
}

// cut turns a run of one class into words.
func cut(run string, kind class) []string {
	switch kind {
	case hangul:
		// Particles and endings follow a stem that is mostly two syllables long.
		if syllables := []rune(run); len(syllables) > 2 && !negates(run) {
			run = string(syllables[:2])
		}
	case unspaced:
		return bigrams(run)
	}
	return []string{run}
}

func bigrams(run string) []string {
	var all []string
	for piece := range strings.FieldsSeq(functionWords.Replace(run)) {
		runes := []rune(piece)
		if len(runes) == 1 || vocabulary[piece] != ordinary {
			all = append(all, piece)
			continue
		}
		for i := range len(runes) - 1 {
			all = append(all, string(runes[i:i+2]))
		}
	}
	return all
}

// parts splits an identifier at underscores and changes of case.
func parts(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+2 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte('_')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return r == '_' })
}
