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
// # A model's slips
//
// Offer reads a fix that is not Exact against the code around it. It mends a slip
// that has one reading, and [Suggestion.Fix] is then the fix that is offered:
//
//   - a fence, backticks, line numbers, a diff's "-" and "+", or `\n` for line
//     breaks come off; otherwise the fix is [Markup]
//   - lines that repeat those around the range are dropped, and the range grows
//     over lines that the text only indents; otherwise [RepeatsNeighbours]
//   - lost indentation is restored, and spaces become tabs or tabs spaces, as
//     the code has them; otherwise [LostIndentation]
//
// Text with a label, a prompt or typeset characters in its code is [Markup] too.
// Text that is cut short or unbalances the brackets is [Incomplete]. Text that may
// be meant for a part of its line is [Inexact], which [Fix.Quote] helps to tell.
// What the file could well hold stays as it is: a fence in Markdown, the marks of
// a patch or a YAML list, `\n` in a string.
//
// The file's name tells its language, and nothing is compiled. So text that is
// cut where a statement or a comment could end, or inside a name that the diff
// does not show, is still offered.
package suggest
