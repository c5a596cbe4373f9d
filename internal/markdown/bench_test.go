package markdown

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkEntryPoints shows as MB/s whether cost stays linear on awkward input.
func BenchmarkEntryPoints(b *testing.B) {
	entryPoints := []struct {
		name string
		call func(string)
	}{
		{"Defuse", func(s string) { Defuse(s, Policy{}) }},
		{"DefuseHTML", func(s string) { Defuse(s, Policy{HTML: true}) }},
		{"DefuseLine", func(s string) { DefuseLine(s, Policy{}) }},
		{"Escape", func(s string) { Escape(s) }},
		{"Cut", func(s string) { Cut(s, len(s)/2) }},
		{"MapProse", func(s string) { MapProse(s, strings.ToUpper) }},
		{"CodeSpan", func(s string) { CodeSpan(s) }},
		{"Fence", func(s string) { Fence("go", s) }},
		{"HasCommand", func(s string) { HasCommand(s) }},
	}
	inputs := []struct{ name, unit string }{
		{"clean", "Check the error from ´rows.Close´ before you return.\n\n´´´go\nreturn err\n´´´\n\n"},
		{"active", "Ask @user about #12 and <b>.\n\n"},
		{"brackets", "["},
		{"links", "[a]("},
		{"quotes", ">"},
		{"lists", "- "},
		{"backticks", "´"},
		{"spans", "´a´´b"},
		{"addresses", "http://"},
		{"emphasis", "*a _b "},
		{"folds", "<details><summary>a</summary>b</details>"},
		{"open folds", "<details>\n"},
		{"tags", "<sub>a</sub><br><kbd>"},
		{"comments", "a <!-- b --> "},
		{"phrases", "ok to "},
		{"table", "´a´|b\n-|-\n"},
	}
	for _, entry := range entryPoints {
		for _, input := range inputs {
			for _, size := range []int{1 << 10, 1 << 20} {
				unit := spelled(input.unit)
				text := strings.Repeat(unit, size/len(unit))
				b.Run(fmt.Sprintf("%s/%s/%d", entry.name, input.name, size), func(b *testing.B) {
					b.SetBytes(int64(len(text)))
					b.ReportAllocs()
					for b.Loop() {
						entry.call(text)
					}
				})
			}
		}
	}
}
