// Package encoding repairs mojibake and folds typographic punctuation to ASCII.
//
// Mojibake is UTF-8 that some program read in a single-byte code page, so that
// each character became two to four others. [Repair] undoes that for the pages
// that [Substitution] lists, whether it happened once or several times, to all
// of a text or to patches. It also mends what often comes with it: a no-break
// space that became a space, the halves of a surrogate pair encoded one by one,
// and C1 controls that stand for Windows-1252 punctuation. A character that lost
// a byte on the way becomes U+FFFD.
//
// Correct text can be valid mojibake by chance: the end of "MARQUÉ…" is also
// the UTF-8 of a rare letter. Leaving such text alone matters more than any
// repair. A stretch is therefore replaced only if it is unlike writing (a
// capital inside a word, mixed scripts, a symbol between letters) and its
// replacement is not, or if it lies among stretches that are. A short word
// garbled into something that could be writing stays as it is.
//
// A text that shows a word both garbled and intact is about the garbling, and
// none of it is changed. The same holds if a garbled character also stands in
// its own code spans, or in the code that a [Repairer] was given, and for one
// garbled letter in a text that is otherwise ASCII with intact dashes or quotes.
// English that says so counts too, as "shows X instead of" or "read as Latin-1".
//
// [RepairMarkdown] and [FoldMarkdown] leave code alone. Time is linear in the
// text, and the functions that repair or fold do not allocate for ordinary text.
package encoding
