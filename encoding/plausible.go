package encoding

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Oddness measures how unlike writing a few characters are.
const (
	unusual = 1 // writing has this now and then
	seldom  = 2
	odd     = 3 // writing hardly ever has this
	absurd  = 4
)

// A class is what a character's neighbours may expect of it.
type class int

const (
	letter   class = iota // with its combining marks
	joiner                // punctuation that may stand between letters
	quote                 // stands at either end of a word
	opener                // stands before a word
	suffix                // stands after a word
	operator              // mathematics
	quantity              // a currency or fraction
	drawing               // a line or block
	stray                 // stands alone
	plain                 // spaces, digits and ASCII signs, at home anywhere
)

// adjacency is the oddness of the row's class directly before the column's.
var adjacency = [plain + 1][plain + 1]int{
	//         letter, joiner, quote, opener, suffix, operator, quantity, drawing, stray
	letter:   {0, 0, 0, 4, 0, 0, 3, 2, 4},
	joiner:   {0, 0, 0, 0, 3, 0, 0, 1, 3},
	quote:    {0, 0, 0, 1, 1, 1, 0, 2, 3},
	opener:   {0, 2, 1, 1, 3, 3, 2, 3, 3},
	suffix:   {1, 0, 0, 3, 2, 1, 3, 3, 3},
	operator: {0, 3, 3, 3, 4, 1, 0, 3, 4},
	quantity: {2, 1, 0, 3, 2, 0, 3, 3, 3},
	drawing:  {2, 2, 2, 4, 4, 3, 4, 0, 4},
	stray:    {3, 3, 3, 3, 3, 3, 3, 3, 3},
}

func classOf(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		if unicode.IsLetter(r) {
			return letter
		}
		return plain
	case r == noBreakSpace:
		return plain
	case strings.ContainsRune("’–—…·•\u00ad", r):
		return joiner
	case strings.ContainsRune("‘“”«»‹›´", r):
		return quote
	case strings.ContainsRune("„‚¡¿", r):
		return opener
	case strings.ContainsRune("™®©°¹²³ªº†‡№", r):
		return suffix
	case strings.ContainsRune("ˆˇ", r): // letters in name only
		return stray
	case r == 'ƒ': // a florin, or a function
		return quantity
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

func glyphOf(r rune) glyph { return glyph{r, classOf(r)} }

// neighbourOf is [glyphOf] for a character beside a suspect.
func neighbourOf(r rune) glyph {
	if isUnspaced(r) {
		return glyphOf(' ')
	}
	return glyphOf(r)
}

func (g glyph) isLower() bool { return g.class == letter && unicode.IsLower(g.r) }
func (g glyph) isUpper() bool { return g.class == letter && unicode.IsUpper(g.r) }
func (g glyph) isASCII() bool { return g.r < utf8.RuneSelf }

func (g glyph) in(set string) bool { return strings.ContainsRune(set, g.r) }

func (g glyph) isAccented() bool {
	return g.class == letter && !g.isASCII() && unicode.Is(unicode.Latin, g.r) && g.r != 'ß' // formulas use it for beta
}

// extends reports whether g is beyond ASCII, and of a piece with what it touches.
func (g glyph) extends() bool {
	return !g.isASCII() && (g.class == letter || g.class == drawing || g.class == stray)
}

// needsWord reports whether g is a letter that is neither a word nor a variable.
func (g glyph) needsWord() bool {
	return g.class == letter && !g.isASCII() && !unicode.Is(unicode.Greek, g.r) &&
		!strings.ContainsRune("àáåèéêíóôøúßµавжиійкосуўяє", unicode.ToLower(g.r))
}

// A window slides over text and adds up its oddness.
type window struct {
	a, b             glyph // the last two characters
	letters, symbols int
}

// windowAfter returns a window that has just passed over text, and counted nothing.
func windowAfter(text string) window {
	w := window{a: glyphOf(' '), b: glyphOf(' ')}
	if b, size := utf8.DecodeLastRuneInString(text); size > 0 {
		w.b = neighbourOf(b)
		if a, size := utf8.DecodeLastRuneInString(text[:len(text)-size]); size > 0 {
			w.a = neighbourOf(a)
		}
	}
	return w
}

func (w *window) push(r rune) {
	if isC1(r) { // it may be part of a garbling, or stand for punctuation by itself
		w.symbols += seldom
		if meant, ok := meantByC1(r); ok {
			r = meant
		}
	}
	a, b, c := w.a, w.b, glyphOf(r)
	if b.class == letter && c.class == letter {
		w.letters += letterOddness(a, b, c)
	}
	w.symbols += adjacency[b.class][c.class] + wordOddness(a, b, c) + leadOddness(a, b, c) + when(breaksLine(b, c), seldom)
	w.a, w.b = b, c
}

// letterOddness judges the script, language and case of the letter c after the letter b.
func letterOddness(a, b, c glyph) int {
	if b.isASCII() && c.isASCII() {
		return 0
	}
	oddness := 0
	switch isFormula := (b.isASCII() || c.isASCII()) && (unicode.Is(unicode.Greek, b.r) || unicode.Is(unicode.Greek, c.r)); {
	case isFormula, b.r == 'µ': // Δt, kΩ, µF
		return unusual
	case mixesScripts(b.r, c.r):
		return absurd
	case !b.isASCII() && !c.isASCII() && shareNoAlphabet(b.r, c.r):
		oddness = odd
	}
	switch {
	case b.r == 'ß' || c.r == 'ß': // it has no capital in common use
	case b.isLower() && c.isUpper() && c.isASCII(): // caféLatte
		oddness += unusual
	case b.isLower() && c.isUpper(), a.isUpper() && b.isUpper() && c.isLower():
		oddness += odd
	}
	return oddness
}

// wordOddness judges a symbol that breaks into a word.
func wordOddness(a, b, c glyph) int {
	isSign := func(g glyph) bool { return g.class == operator || g.class == drawing }
	switch {
	case a.class == letter && c.class == letter && (b.class == quote || b.class == suffix):
		return odd
	case a.class == letter && c.class == letter && b.class == joiner:
		return when(!a.isASCII(), unusual)
	case a.class == letter && b.class == letter && isSign(c), isSign(a) && b.class == letter && c.class == letter:
		return when(!unicode.Is(unicode.Greek, b.r), seldom) // signs join variables of one letter
	case isSign(a) && b.class != letter && !b.isASCII() && c.class == letter:
		return when(b.class != drawing || breaksLine(a, b), unusual)
	case b.class == operator && c.isAccented(), b.isAccented() && (isSign(c) || c.in("ªº‡")):
		return seldom
	}
	return 0
}

// leadOddness judges the letter that starts most garblings in Western code pages,
// and any other that is cut off from a word.
func leadOddness(a, b, c glyph) int {
	const closers = "”»’…—™®\u00a0"
	isLatin1Lead := b.in("ÃÂ") || b.r == 'â' && a.class != letter
	switch {
	case a.r == 'Ã' && b.r == '’' && c.class == letter && !c.in("sS"):
		return unusual
	case c.r == ' ' && b.in("ÃÂ") && (unicode.IsSpace(a.r) || a.in("([\"“")): // the letter may be being named
		return unusual + when(b.r == 'Â', unusual)
	case c.r == ' ' && b.in("ÃÂ"):
		return when(!a.isUpper(), odd)
	case a.r == 'Â' && b.r == ' ' && c.in(":;!?»"): // French has a no-break space there
		return odd
	case c.isASCII():
		return 0
	case (a.class == quote || a.class == opener) && (c.class == quote || c.r == '’'): // a letter is being quoted
		return 0
	case isLatin1Lead:
		return when(b.r != 'Ã' || !a.isUpper() || !c.in(closers), odd) // Portuguese has IRMÃ…
	}
	return when(a.class != letter && b.needsWord() && c.class != letter, seldom)
}

// breaksLine reports whether a drawn line leaves b that does not arrive in c.
func breaksLine(b, c glyph) bool {
	return b.class == drawing && c.class == drawing &&
		(b.in("─├┼┬┴└┌╟╨╥╙╓╫") && !c.in("─┤┼┬┴┘┐╢╨╥╜╖╫") || b.in("═╞╠╬╦╩╚╔╧╤╘╒╪") && !c.in("═╡╣╬╦╩╝╗╧╤╛╕╪"))
}

func when(condition bool, oddness int) int {
	if condition {
		return oddness
	}
	return 0
}
