package review

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// numberDiff returns the diff with each line's number before it, for a reader who is to
// cite lines: that in the new file, or for a removed line that in the old.
func numberDiff(d *source.Diff) string {
	var b strings.Builder
	for _, f := range d.Map.Files() {
		fmt.Fprintf(&b, "## %s (%s", f.Path, f.Status)
		if f.OldPath != f.Path {
			b.WriteString(" from " + f.OldPath)
		}
		b.WriteString(")\n")

		// Each removed line goes before the new line that follows it.
		removed := slices.DeleteFunc(slices.Clone(d.HunkLines(source.Place{Path: f.Path, Side: source.OldSide}).Lines), func(l anchor.Line) bool { return !l.Removed })
		writeRemoved := func(before int) {
			for ; len(removed) > 0 && removed[0].New <= before; removed = removed[1:] {
				fmt.Fprintf(&b, "%d - %s\n", removed[0].Number, removed[0].Text)
			}
		}
		last := 0
		for _, l := range d.HunkLines(source.Place{Path: f.Path}).Lines {
			if last > 0 && l.Number > last+1 {
				writeRemoved(last + 1)
				b.WriteString("...\n")
			}
			writeRemoved(l.Number)
			mark := ' '
			if l.Added {
				mark = '+'
			}
			fmt.Fprintf(&b, "%d %c %s\n", l.Number, mark, l.Text)
			last = l.Number
		}
		writeRemoved(math.MaxInt)
	}
	return b.String()
}
