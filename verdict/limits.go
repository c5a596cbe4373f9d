package verdict

import "cmp"

// Limits bound the input. A zero field means its default.
type Limits struct {
	// InputBytes is the size of the input. The default is 64 MiB.
	InputBytes int

	// Findings is the number of findings, and of actions. The default is 50,000.
	Findings int

	// Depth is how deep lists and mappings nest. The default is 200.
	Depth int

	// TextBytes is the size of all the text of one finding, of one action, or of
	// the verdict's own fields. The default is 1 MiB.
	TextBytes int
}

// An Option adjusts reading and validation.
type Option func(*Limits)

// WithLimits replaces the default limits by the non-zero fields of l.
func WithLimits(l Limits) Option { return func(to *Limits) { *to = l } }

func limitsOf(opts []Option) Limits {
	var l Limits
	for _, opt := range opts {
		opt(&l)
	}
	return Limits{
		InputBytes: cmp.Or(l.InputBytes, 64<<20),
		Findings:   cmp.Or(l.Findings, 50_000),
		Depth:      cmp.Or(l.Depth, 200),
		TextBytes:  cmp.Or(l.TextBytes, 1<<20),
	}
}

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

func (l Limits) tooDeep() *Error {
	return overLimit("", "the input nests deeper than the limit of %d levels (Limits.Depth)", l.Depth)
}

func (l Limits) tooMany(what string) *Error {
	return overLimit("", "there are more %s than the limit of %d (Limits.Findings)", what, l.Findings)
}

func (l Limits) tooLong(path string) *Error {
	return overLimit(path, "the text is longer than the limit of %d bytes (Limits.TextBytes)", l.TextBytes)
}

func (l Limits) tooManyEntries(path string) *Error {
	return overLimit(path, "there are more entries than the limit of %d (which grows with Limits.Findings)", l.entries())
}

func (l Limits) expandsTooFar() *Error {
	return overLimit("", "aliases or shared text expand the input past the limit of %d bytes (Limits.InputBytes)", l.InputBytes)
}
