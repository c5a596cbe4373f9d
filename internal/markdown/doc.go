// Package markdown keeps untrusted text from acting on a forge.
//
// [Defuse] makes Markdown inert and self-contained, and [DefuseLine] does so
// for one line inside other markup. [Escape], [CodeSpan] and [Fence] show
// plain text and code literally. [Cut] shortens a result safely, and
// [MapProse] edits everything but code.
//
// Prose is defused wherever it stands, mostly by a zero-width space. Code must
// copy unchanged, so it is safe only if every forge agrees that it is code.
// Their parsers differ (cmark-gfm, comrak, goldmark, markdown-it and
// Python-Markdown, each with extensions), so syntax that one of them could
// read differently is rewritten to a form that all read alike.
//
// The little HTML that stays is rewritten in the same spirit. A fold's tags stand
// on lines of their own with a blank line after them, since a forge reads no
// Markdown up to that line, and so no code.
//
// goldmark supplies the block structure. Its inline parser is not used: it is
// quadratic on some inputs and knows only its own dialect.
package markdown
