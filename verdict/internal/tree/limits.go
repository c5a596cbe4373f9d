package tree

import "fmt"

// Limits bound a document. They are verdict.Limits with the defaults filled in,
// and the messages name that type's fields.
type Limits struct{ InputBytes, Findings, Depth, TextBytes int }

// maxKeys bounds the keys of one mapping, and a list of strings. No format comes
// near it, so it is not adjustable.
const maxKeys = 10_000

func tooWide(path string) *Error {
	return overLimit(path, "there are more keys or strings than the limit of %d", maxKeys)
}

// entries bounds what costs far more in memory than in bytes: the items of one
// list, and the values of a YAML document.
func (l Limits) entries() int { return max(2_000_000, l.Findings*40) }

func (l Limits) tooLarge() *Error {
	return overLimit("", "the input is larger than the limit of %d bytes (Limits.InputBytes)", l.InputBytes)
}

// TooDeep is the error for input that nests past the limit.
func (l Limits) TooDeep() *Error {
	return overLimit("", "the input nests deeper than the limit of %d levels (Limits.Depth)", l.Depth)
}

// TooMany is the error for more findings, or actions, than the limit.
func (l Limits) TooMany(what string) *Error {
	return overLimit("", "there are more %s than the limit of %d (Limits.Findings)", what, l.Findings)
}

// TooLong is the error for an item with more text than the limit.
func (l Limits) TooLong(path string) *Error {
	return overLimit(path, "the text is longer than the limit of %d bytes (Limits.TextBytes)", l.TextBytes)
}

func (l Limits) tooManyEntries(path string) *Error {
	return overLimit(path, "there are more entries than the limit of %d (which grows with Limits.Findings)", l.entries())
}

// ExpandsTooFar is the error for a small input that stands for a huge one.
func (l Limits) ExpandsTooFar() *Error {
	return overLimit("", "aliases or shared text expand the input past the limit of %d bytes (Limits.InputBytes)", l.InputBytes)
}

func overLimit(path, format string, args ...any) *Error {
	return &Error{OverLimit: true, Problems: []Problem{{Path: path, Message: fmt.Sprintf(format, args...)}}}
}
