// Package suggest turns a fix into a suggestion that a forge applies with one
// click, or says why it must be shown as plain code.
//
// A [Fix] replaces, inserts or deletes whole lines. A model gives one directly,
// and [FromEdits] makes one from a linter's column or offset edits. [Offer]
// checks it against the diff and the forge's [Dialect]. It returns the fence
// and the lines that the thread must cover, or a [Demotion], in which case
// [Plain] shows the code. [Apply] gives the bytes that a fix intends, to compare
// with what a forge wrote.
//
// # Exact or plain
//
// No forge validates a suggestion, so Offer makes one only when applying it
// gives those bytes. It takes GitHub and GitLab to keep a file's CRLF and its
// lack of a final newline. It demotes as [Inexact]:
//
//   - lines that are not UTF-8, or hold a NUL, a lone CR or a byte order mark
//   - lines whose endings differ from each other or from the line above
//   - a replacement that is one blank line
//   - a fix that adds the file's final newline
//   - on Azure DevOps, more than one new line in a CRLF file
//
// GitHub cannot apply a suggestion whose range spans removed lines, nor GitLab
// one that starts more than 100 lines above its thread. Offer then tries the
// lines that change on their own, before it demotes the fix as [Unsupported].
//
// # Indentation
//
// Text that starts at column 0 in place of indented code has most likely lost
// its indentation. Offer restores it when the old lines leave one way to do so,
// and sets [Suggestion.Reindented]. Otherwise the fix is [LostIndentation]. Text
// with indentation of its own, and an Exact fix, stay as they are.
package suggest
