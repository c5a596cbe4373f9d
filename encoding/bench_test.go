package encoding

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkEntryPoints(b *testing.B) {
	entryPoints := []struct {
		name string
		call func(string)
	}{
		{"Repair", func(s string) { Repair(s) }},
		{"RepairMarkdown", func(s string) { RepairMarkdown(s) }},
		{"Fold", func(s string) { Fold(s) }},
		{"FoldMarkdown", func(s string) { FoldMarkdown(s) }},
	}
	const english = "It doesn’t close `rows` — check the error first.\n"
	inputs := []struct{ name, unit string }{
		{"ascii", Fold(english)},
		{"english", english},
		{"russian", "Проверьте ошибку перед закрытием файла.\n"},
		{"garbled", windows(english)},
		{"unbroken", windows(windows("日本語"))},
	}
	for _, entry := range entryPoints {
		for _, input := range inputs {
			for _, size := range []int{1 << 10, 1 << 20} {
				text := strings.Repeat(input.unit, size/len(input.unit))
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
