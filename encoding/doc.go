// Package encoding repairs mojibake and folds typographic punctuation to ASCII.
//
// Mojibake is UTF-8 that some program read in a single-byte code page, so that
// each character became two to four others. [Repair] undoes that for
// Windows-1252, Latin-1, CP437, CP850, Windows-1250, Windows-1251 and MacRoman,
// whether it happened once or several times, to all of a text or to patches.
//
// Correct text can be valid mojibake by chance: the end of "MARQUÉ…" is also
// the UTF-8 of a rare letter. Leaving such text alone matters more than any
// repair. A stretch is therefore replaced only if it is unlike writing (a
// capital inside a word, mixed scripts, a symbol between letters) and its
// replacement is not, or if it lies among stretches that are. A short word
// garbled into something that could be writing stays as it is. A character that
// also lost a byte on the way becomes U+FFFD.
//
// [RepairMarkdown] and [FoldMarkdown] leave code alone. No function allocates
// for text that holds nothing to replace.
package encoding
