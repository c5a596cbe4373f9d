package encoding

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// A codePage is a single-byte encoding in which UTF-8 may have been read.
type codePage struct {
	name  string
	table *charmap.Charmap
	doubt int // the evidence against it must exceed this; less for a common culprit
}

// codePages are ordered from the likeliest, which wins a tie.
var codePages = [...]codePage{
	{"windows-1252", charmap.Windows1252, 1},
	{"cp437", charmap.CodePage437, 2},
	{"cp850", charmap.CodePage850, 2},
	{"windows-1250", charmap.Windows1250, 2},
	{"windows-1251", charmap.Windows1251, 2},
	{"macintosh", charmap.Macintosh, 2},
	{"windows-1254", charmap.Windows1254, 3},
	{"iso-8859-2", charmap.ISO8859_2, 3},
	{"windows-1257", charmap.Windows1257, 3},
	{"windows-1253", charmap.Windows1253, 3},
}

const (
	noBreakSpace = 0xA0
	substitute   = 0x1A // what ASCII has for a character that is lost
	firstLead    = 0xC2 // the lowest byte that starts a character of several
	lackedByte   = 0x81 // stands for any byte that a page has no character for
)

// A garbling is the UTF-8 of one character, as a code page shows it.
type garbling struct {
	r       rune // the character, or U+FFFD if one of its bytes was lost
	size    int  // how many bytes of the text show it
	guessed bool // one of its bytes shows as ASCII, or not at all
}

// encode returns the byte that the page shows as r, or 0.
func (p codePage) encode(r rune) byte {
	if b, ok := p.table.EncodeRune(r); ok {
		return b
	}
	// Windows shows a byte that a page lacks as the character of that number.
	// Latin-1 does so wherever it differs from Windows-1252.
	if r <= unicode.MaxLatin1 && (p.table == charmap.Windows1252 || p.lacks(byte(r))) {
		return byte(r)
	}
	return 0
}

// lacks reports whether the page has no character for b.
func (p codePage) lacks(b byte) bool { return p.table.DecodeByte(b) == utf8.RuneError }

// cutQuotes are a closing quote garbled once and twice, without its last byte.
// Windows-1252 lacks that byte, so programs drop it.
var cutQuotes = [...]string{"\u00e2\u20ac", "\u00c3\u00a2\u00e2\u201a\u00ac\u00c2"}

// decode returns the garbling at an offset of text, if there is one.
func (p codePage) decode(text string, at int) (garbling, bool) {
	before, text := text[:at], text[at:]
	for _, cut := range cutQuotes {
		if rest, ok := strings.CutPrefix(text, cut); ok && strings.ContainsRune(" \r\n.,;:!)]*_<", firstRune(rest)) {
			return garbling{r: '”', size: len(cut), guessed: true}, true
		}
	}
	g, ok := p.codePoint(text)
	if ok && utf16.IsSurrogate(g.r) { // CESU-8 encodes the halves of a pair one by one
		low, _ := p.codePoint(text[g.size:])
		g.r, g.size = utf16.DecodeRune(g.r, low.r), g.size+low.size
		ok = g.r != utf8.RuneError
	}
	if ok && g.r == 'à' && g.guessed && swallowedSpace(before, text[g.size:]) {
		g.size--
	}
	return g, ok && isCharacter(g.r)
}

// codePoint reads one UTF-8 sequence, which may encode a surrogate.
func (p codePage) codePoint(text string) (garbling, bool) {
	shown, size := utf8.DecodeRuneInString(text)
	lead := p.encode(shown)
	if lead < firstLead || lead > 0xF4 {
		return garbling{}, false
	}
	length, least := 2, rune(0x80)
	switch {
	case lead >= 0xF0:
		length, least = 4, 0x10000
	case lead >= 0xE0:
		length, least = 3, 0x800
	}
	g, lost := garbling{r: rune(lead & (0x7F >> length)), size: size}, false
	for n := 1; n < length; n++ {
		shown, size = utf8.DecodeRuneInString(text[g.size:])
		b := p.encode(shown)
		switch {
		case shown == ' ' && !g.guessed && p.encode(noBreakSpace) == noBreakSpace:
			b, g.guessed = noBreakSpace, true // many programs make a space of it
		case (shown == utf8.RuneError && size > 1 || shown == substitute || shown == '?' && n > 1) && p.lacks(lackedByte):
			b, lost, g.guessed = lackedByte, true, g.guessed || shown == '?'
		}
		if utf8.RuneStart(b) {
			return garbling{}, false
		}
		g.r, g.size = g.r<<6|rune(b&0x3F), g.size+size
	}
	if lost {
		g.r = utf8.RuneError
	}
	return g, lost || g.r >= least
}

var (
	// stemOfFinalA matches the letters before the à of the common words that end in
	// it: French, Italian, Catalan and Vietnamese.
	stemOfFinalA = regexp.MustCompile(`(?i)^(?:|j|voil|del|hol|gi|pap|catal|dem|nh|ho|[dlmv]|\w{2,}[rt])$`)

	// restOfWord matches what follows an à inside a word, and is no word itself: the
	// end of a Vietnamese syllable, or consonants that start nothing.
	restOfWord = regexp.MustCompile(`^(?:(?:[muy]|n[gh]?)(?:[^\pL'’]|$)|[lnr][cdgst]|ct|m[bp])`)

	// portugueseAfterA matches the rest of the only common words that start with à.
	portugueseAfterA = regexp.MustCompile(`^(?:s|quel[ae]s?|quilo)(?:[ .,;:!?]|$)`)

	// vietnameseVowel is a word in Italian, whose stems are longer.
	vietnameseVowel = regexp.MustCompile(`^[io](?:\PL|$)`)
)

// longestStem bounds the search for the start of a word.
const longestStem = 24

// swallowedSpace reports whether an à whose last byte shows as a space ends its
// word. That one space then stands for two, as some programs join them.
func swallowedSpace(before, after string) bool {
	next := firstRune(after)
	if strings.ContainsRune(" \r\n.,;:!?)]-", next) || portugueseAfterA.MatchString(after) {
		return false
	}
	before = before[max(0, len(before)-longestStem):]
	stem := before[len(strings.TrimRightFunc(before, func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) })):]
	standsAlone := stem == "" && (before == "" || before[len(before)-1] < utf8.RuneSelf)
	if standsAlone || next < utf8.RuneSelf && !unicode.IsLower(next) {
		return true
	}
	return stemOfFinalA.MatchString(stem) && !restOfWord.MatchString(after) && (len(stem) > 2 || !vietnameseVowel.MatchString(after))
}

func isC1(r rune) bool { return 0x80 <= r && r <= 0x9F }

// meantByC1 returns what Windows-1252 has where Latin-1 has the control r, if
// it has anything.
func meantByC1(r rune) (rune, bool) {
	meant := charmap.Windows1252.DecodeByte(byte(r))
	return meant, meant != utf8.RuneError && meant != r
}

func isCharacter(r rune) bool {
	return unicode.IsGraphic(r) || unicode.In(r, unicode.Cf, unicode.Co) || isC1(r) || isEmoji(r)
}

// isEmoji goes by block, since emoji are assigned faster than Go's tables follow.
func isEmoji(r rune) bool { return 0x1F000 <= r && r <= 0x1FAFF }

// firstRune takes the end of a text for the end of a line.
func firstRune(text string) rune {
	if text == "" {
		return '\n'
	}
	r, _ := utf8.DecodeRuneInString(text)
	return r
}
