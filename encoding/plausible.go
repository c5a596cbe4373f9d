package encoding

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Oddness measures how unlike writing a few characters are.
const (
	unusual = 1 // writing has this now and then
	odd     = 2 // writing hardly ever has this
)

// A class is what a character's neighbours may expect of it.
type class int

const (
	plain    class = iota // ASCII other than letters, and whatever has no rule
	letter                // with its combining marks
	joiner                // punctuation that may stand between letters
	trailer               // punctuation that may end a word
	operator              // mathematics
	quantity              // a currency or fraction, at home beside an operator
	drawing               // a line or block
	stray                 // a symbol that does not follow a letter
)

func classOf(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		if unicode.IsLetter(r) {
			return letter
		}
		return plain
	case r == utf8.RuneError:
		return plain
	case strings.ContainsRune("’‘–—…·•´\u00a0\u00ad", r):
		return joiner
	case strings.ContainsRune("”“»«›‹™®°¹²³ªº†‡№", r):
		return trailer
	case strings.ContainsRune("ƒˆˇ", r): // letters in name only
		return stray
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return letter
	case '─' <= r && r <= '■':
		return drawing
	case unicode.Is(unicode.Sm, r):
		return operator
	case unicode.In(r, unicode.Sc, unicode.No):
		return quantity
	}
	return stray
}

// A glyph is a character with its class.
type glyph struct {
	r     rune
	class class
}

func (g glyph) isLower() bool { return g.class == letter && unicode.IsLower(g.r) }
func (g glyph) isUpper() bool { return g.class == letter && unicode.IsUpper(g.r) }
func (g glyph) isASCII() bool { return g.r < utf8.RuneSelf }

func (g glyph) isAccented() bool {
	return g.class == letter && !g.isASCII() && unicode.Is(unicode.Latin, g.r)
}

// A window slides over text and adds up its oddness.
type window struct {
	a, b             glyph // the last two characters
	letters, symbols int
}

func (w *window) push(r rune) {
	c := glyph{r, classOf(r)}
	w.letters += letterOddness(w.a, w.b, c)
	w.symbols += symbolOddness(w.a, w.b, c)
	w.a, w.b = w.b, c
}

// letterOddness judges the case and script of c after a and b.
func letterOddness(a, b, c glyph) int {
	if b.class != letter || c.class != letter || a.isASCII() && b.isASCII() && c.isASCII() {
		return 0
	}
	oddness := 0
	switch {
	case b.isASCII() && c.isASCII():
	case mixesScripts(b, c):
		oddness += odd
	case b.isLower() && c.isUpper() && (c.isASCII() || b.r == 'µ' || b.r == 'ß'): // caféLatte, µΩ, GRÖßÄ
		oddness += unusual
	case b.isLower() && c.isUpper():
		oddness += odd
	}
	if a.isUpper() && b.isUpper() && c.isLower() {
		oddness += unusual
	}
	return oddness
}

var scripts = [...][]*unicode.RangeTable{
	{unicode.Latin}, {unicode.Greek}, {unicode.Cyrillic}, {unicode.Armenian}, {unicode.Hebrew}, {unicode.Arabic},
	{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul},
}

func mixesScripts(a, b glyph) bool {
	script := func(r rune) int {
		return slices.IndexFunc(scripts[:], func(tables []*unicode.RangeTable) bool { return unicode.In(r, tables...) })
	}
	isShared := func(r rune) bool { return unicode.In(r, unicode.Common, unicode.Inherited) }
	isFormula := a.isASCII() && unicode.Is(unicode.Greek, b.r) || b.isASCII() && unicode.Is(unicode.Greek, a.r) // Δt, kΩ
	return script(a.r) != script(b.r) && !isShared(a.r) && !isShared(b.r) && !isFormula
}

// symbolOddness judges c after a and b by where symbols stand.
func symbolOddness(a, b, c glyph) int {
	switch {
	case isC1(c.r):
		return odd + unusual
	case a.class != letter && !c.isASCII() && (b.r == 'Â' || b.r == 'Ã' || b.r == 'â' && c.class == letter):
		return odd // no word starts so, and most of Latin-1's mojibake does
	case b.class == letter && c.class == letter:
		isCrowd := a.isAccented() && b.isAccented() && c.isAccented()
		return unusualIf(isCrowd || a.class == operator && b.isLower() && c.isLower())
	case b.class == letter:
		return afterLetter(a, b, c)
	case c.class == letter:
		return beforeLetter(a, b, c)
	case b.class == plain || c.class == plain:
		return 0
	}
	return betweenSymbols(b, c)
}

func afterLetter(a, b, c glyph) int {
	switch c.class {
	case stray, quantity:
		return odd
	case drawing:
		return unusual + unusualIf(!b.isASCII())
	case operator:
		return unusualIf(a.class == letter || b.isAccented())
	}
	return 0
}

func beforeLetter(a, b, c glyph) int {
	switch {
	case b.class == drawing:
		return unusual + unusualIf(!c.isASCII())
	case b.class == operator && c.isAccented():
		return odd
	case b.class == trailer && a.class == letter && !a.isASCII():
		return odd
	case b.class == stray || b.class == quantity:
		return unusualIf(a.class != plain)
	case a.class == operator:
		return unusualIf(b.class == trailer || b.class == joiner && b.r != noBreakSpace)
	case b.class == joiner && a.class == letter:
		// Russian and Greek, when garbled, alternate dashes and Latin letters.
		return unusualIf(!a.isASCII() && !c.isASCII() && (a.isLower() && c.isUpper() || mixesScripts(a, c)))
	}
	return 0
}

func betweenSymbols(b, c glyph) int {
	switch {
	case b.class == drawing && (c.class == drawing || c.class == joiner || c.r == '»'):
		return 0
	case b.class == drawing, b.class == operator && c.class == stray:
		return odd
	case b.class == operator:
		return unusualIf(c.class == trailer || c.class == joiner && c.r != noBreakSpace || strings.ContainsRune("≠≤≥", c.r))
	}
	return unusualIf(b.class == stray || c.class == stray || b.class == quantity && c.class != operator)
}

func unusualIf(condition bool) int {
	if condition {
		return unusual
	}
	return 0
}

// alphabets hold, between them, the letters of most languages whose characters
// take two bytes.
var alphabets = [...]*charmap.Charmap{
	charmap.Windows1250, charmap.Windows1251, charmap.Windows1252, charmap.Windows1253, charmap.Windows1254,
	charmap.Windows1255, charmap.Windows1256, charmap.Windows1257, charmap.Windows1258,
	charmap.ISO8859_16,
}

// isRare reports whether r is more likely to be an accident than meant.
func isRare(r rune) bool {
	if utf8.RuneLen(r) > 2 || isC1(r) {
		return false
	}
	return !slices.ContainsFunc(alphabets[:], func(table *charmap.Charmap) bool {
		_, ok := table.EncodeRune(r)
		return ok
	})
}
