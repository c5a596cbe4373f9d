package patch

import (
	"slices"
	"strings"
)

// A Run is a stretch of changed lines: the old ones from Start up to End gave way
// to the new ones from NewStart up to NewEnd. Lines count from 1, and either
// stretch may be empty.
type Run struct{ Start, End, NewStart, NewEnd int }

// Runs returns what git's diff of the two texts shows as changed, in order.
func Runs(before, after []byte) []Run {
	lines := func(text []byte) []string { return slices.Collect(strings.Lines(string(text))) }
	edits := compare(lines(before), lines(after))
	runs := make([]Run, len(edits))
	for i, e := range edits {
		runs[i] = Run{e.start + 1, e.end + 1, e.newStart + 1, e.newEnd + 1}
	}
	return runs
}
