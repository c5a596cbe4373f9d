// Package anchor turns a unified diff into the places where a review comment
// can sit.
//
// [Parse] gives a [Map]. [Map.Resolve] checks a range of lines against it, and
// [Map.Find] looks for quoted code. Both return an [Anchor], with the lines'
// text and their numbers on both sides, or an error that says why there is
// none. [Map.ResolveOld] does the same for removed lines, and [Map.Carry]
// follows lines from the old side to the new. Lines count from 1, ranges include
// both ends, and paths are matched exactly.
//
// # Quotes
//
// A quote may come as a model writes one: in backticks or a fence, with line
// numbers or a diff's "+", with other spacing, or with "..." for some of the code.
// [Locate] has the rules. [Index.Follow] weighs a quote against the lines that
// were cited with it.
//
// # Diffs
//
// Parse reads what git diff, git show, git format-patch and diff -u print, with
// any amount of context and with any or no path prefix. The diff may have been
// saved with a byte order mark, as UTF-16, with CRLF or without its final
// newline. Content keeps its bytes and need not be UTF-8, though a diff
// converted to CRLF may no longer tell which of its files had CRLF already.
//
// It refuses text that is no diff, the combined diff of a merge, a series of
// commits that changes a file twice, and a diff that was cut short. It cannot
// see a cut that falls in the last line of a hunk, or between two hunks or files.
//
// A file's hunks are parsed when first asked for, so a large diff costs little
// more than one scan of its lines. Damage inside a file is then an [ErrDamaged]
// from the calls that name that file.
package anchor
