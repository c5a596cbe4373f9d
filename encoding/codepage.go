package encoding

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// A codePage is a single-byte encoding in which UTF-8 may have been read.
type codePage struct {
	name  string
	table *charmap.Charmap
}

// codePages are ordered from the likeliest, which wins a tie.
var codePages = [...]codePage{
	{"windows-1252", charmap.Windows1252},
	{"cp437", charmap.CodePage437},
	{"cp850", charmap.CodePage850},
	{"windows-1250", charmap.Windows1250},
	{"windows-1251", charmap.Windows1251},
	{"macintosh", charmap.Macintosh},
}

const (
	noBreakSpace = 0xA0
	lackedByte   = 0x90 // stands for any byte that Windows-1252 or -1250 lacks
)

// encode returns the byte that the page shows as r, or 0.
func (p codePage) encode(r rune) byte {
	if b, ok := p.table.EncodeRune(r); ok {
		return b
	}
	// Windows shows a byte that a page lacks as the control character of that
	// number. Latin-1 does so wherever it differs from Windows-1252.
	if isC1(r) && (p.table == charmap.Windows1252 || p.lacks(byte(r))) {
		return byte(r)
	}
	return 0
}

// decode returns the character whose UTF-8 the page shows as the start of text,
// and the length of that start, which is 0 if there is none. A character that
// lost a byte on the way comes back as U+FFFD.
func (p codePage) decode(text string) (r rune, size int) {
	var bytes [utf8.UTFMax]byte
	n, lost := 0, false
	for ; !utf8.FullRune(bytes[:n]); n++ {
		shown, width := utf8.DecodeRuneInString(text[size:])
		switch {
		case n == 1 && shown == ' ' && p.encode(noBreakSpace) == noBreakSpace:
			bytes[n] = noBreakSpace // many programs make a space of it
		case (n > 0 && shown == utf8.RuneError && width > 1 || n > 1 && shown == '?') && p.lacks(lackedByte):
			bytes[n], lost = lackedByte, true
		case shown < utf8.RuneSelf:
			return 0, 0
		default:
			bytes[n] = p.encode(shown)
		}
		size += width
	}
	r, width := utf8.DecodeRune(bytes[:n])
	switch {
	case width < 2 || !lost && !isCharacter(r):
		return 0, 0
	case lost:
		return utf8.RuneError, size
	case r == 'à' && text[size-1] == ' ' && unicode.IsLetter(firstRune(text[size:])):
		return r, size - 1 // this letter ends its word, so one space stands for two
	}
	return r, size
}

// lacks reports whether the page has no character for b.
func (p codePage) lacks(b byte) bool { return p.table.DecodeByte(b) == utf8.RuneError }

// explains reports whether all of text could be UTF-8 shown in this page, taking
// a space for a byte that was blanked out.
func (p codePage) explains(text string) bool {
	for i := 0; i < len(text); {
		r, width := utf8.DecodeRuneInString(text[i:])
		_, size := p.decode(text[i:])
		beforeSpace := firstRune(text[i+width:]) == ' ' && utf8.Valid([]byte{p.encode(r), noBreakSpace})
		if r >= utf8.RuneSelf && size == 0 && !beforeSpace {
			return false
		}
		i += max(size, width)
	}
	return true
}

func isC1(r rune) bool { return 0x80 <= r && r <= 0x9F }

func isCharacter(r rune) bool {
	const firstEmoji, lastEmoji = 0x1F000, 0x1FAFF // assigned faster than Go's tables follow
	return unicode.IsGraphic(r) || unicode.Is(unicode.Cf, r) || isC1(r) || firstEmoji <= r && r <= lastEmoji
}

func firstRune(text string) rune {
	if text == "" {
		return '\n'
	}
	r, _ := utf8.DecodeRuneInString(text)
	return r
}
