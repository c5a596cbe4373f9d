// Package markdown keeps untrusted text from acting on a forge.
//
// [Defuse] makes Markdown inert and self-contained, and [DefuseLine] does so
// for one line inside other markup. [Escape], [CodeSpan] and [Fence] show
// plain text and code literally. [Cut] shortens a result safely, and
// [MapProse] edits everything but code.
package markdown
