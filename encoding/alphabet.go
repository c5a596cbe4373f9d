package encoding

import (
	"slices"
	"strings"
	"unicode"
)

// alphabets list the small letters beyond ASCII that one word can hold together.
var alphabets = [...]string{
	"àâæçéèêëîïôœùûüÿ",    // French, Dutch, Albanian
	"áàâãçéêíóôõúü",       // Portuguese
	"áàçéèíìïñóòúùü",      // Spanish, Catalan, Italian
	"äöüß",                // German
	"åäéö",                // Swedish
	"åæéø",                // Danish, Norwegian
	"äõöšüž",              // Finnish, Estonian
	"áæðéíóöøúýþ",         // Icelandic, Faroese
	"áäčďéěíĺľňóôřšťúůýž", // Czech, Slovak
	"ąćęłńóśźż",           // Polish
	"áéíóöőúüű",           // Hungarian
	"ăâîșşțţ",             // Romanian
	"čćđšž",               // Croatian, Slovene
	"âçəğıîöşûüi",         // Turkish, Azerbaijani; i is the small form of İ
	"ąčėęįšūųž",           // Lithuanian
	"āčēģīķļņōšūž",        // Latvian, Māori
	"àáâãăđèéêìíĩòóôõơùúũưýạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹ", // Vietnamese
	"абвгдеёжзіийклмнопрстуўфхцчшщъыьэюя", // Russian, Belarusian, Bulgarian
	"абвгґдеєжзиіїйклмнопрстуфхцчшщьюя",   // Ukrainian
	"абвгдђѓежзѕијклљмнњопрстћќуфхцчџш",   // Serbian, Macedonian
}

// alphabetsOf has a bit for each alphabet that holds a letter, in either case.
var alphabetsOf = func() map[rune]uint32 {
	sets := map[rune]uint32{}
	for i, alphabet := range alphabets {
		for _, r := range alphabet + strings.ToUpper(alphabet) + strings.ToUpperSpecial(unicode.TurkishCase, alphabet) {
			sets[r] |= 1 << i
		}
	}
	return sets
}()

// shareNoAlphabet reports whether a and b are known, but never from one language.
func shareNoAlphabet(a, b rune) bool {
	return alphabetsOf[a] != 0 && alphabetsOf[b] != 0 && alphabetsOf[a]&alphabetsOf[b] == 0
}

// frequent holds the characters that text in any language may have.
var frequent = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x00A0, Hi: 0x00FF, Stride: 1}, // Latin-1
	{Lo: 0x0386, Hi: 0x03CE, Stride: 1}, // Greek
	{Lo: 0x2000, Hi: 0x27BF, Stride: 1}, // punctuation to dingbats
	{Lo: 0x2B00, Hi: 0x2B55, Stride: 1}, // arrows and stars
	{Lo: 0xFB01, Hi: 0xFB02, Stride: 1}, // ligatures
	{Lo: 0xFE0F, Hi: 0xFE0F, Stride: 1}, // emoji presentation
	{Lo: 0xFEFF, Hi: 0xFEFF, Stride: 1}, // byte order mark
}}

// everyday holds the characters of other scripts in wide use.
var everyday = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0561, Hi: 0x0586, Stride: 1}, // Armenian
	{Lo: 0x05D0, Hi: 0x05EA, Stride: 1}, // Hebrew
	{Lo: 0x060C, Hi: 0x064A, Stride: 1}, // Arabic
	{Lo: 0x0900, Hi: 0x10FF, Stride: 1}, // Devanagari to Georgian
	{Lo: 0x3000, Hi: 0x30FF, Stride: 1}, // kana
	{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, // Han
	{Lo: 0xAC00, Hi: 0xD7A3, Stride: 1}, // Hangul
	{Lo: 0xFF01, Hi: 0xFFFD, Stride: 1}, // full-width forms
}}

// rarity is the oddness of r wherever it stands.
func rarity(r rune) int {
	switch {
	case unicode.Is(frequent, r) || isEmoji(r) || alphabetsOf[r] != 0:
		return 0
	case unicode.Is(everyday, r):
		return unusual
	}
	return absurd
}

// scripts are told apart inside a word. All others count as one.
var scripts = [...]*unicode.RangeTable{unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Armenian, unicode.Hebrew, unicode.Arabic}

func mixesScripts(a, b rune) bool {
	script := func(r rune) int {
		return slices.IndexFunc(scripts[:], func(table *unicode.RangeTable) bool { return unicode.Is(table, r) })
	}
	isShared := func(r rune) bool { return unicode.In(r, unicode.Common, unicode.Inherited) }
	return script(a) != script(b) && !isShared(a) && !isShared(b)
}

// isUnspaced reports whether r is of a script that puts no space around a foreign word.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}
