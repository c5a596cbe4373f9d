package anchor_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/reviewpost/reviewpost/anchor"
)

func syntheticDiff(files, hunks int) []byte {
	var diff []byte
	for f := range files {
		diff = append(diff, gitFile(fmt.Sprintf("pkg/file%d.go", f), "")...)
		for h := range hunks {
			diff = fmt.Appendf(diff, "@@ -%d,7 +%[1]d,7 @@\n%s-\treturn before(%[3]d)\n+\treturn after(%[3]d)\n%[2]s",
				10*h+1, strings.Repeat(" \tcount += len(unchanged.context)\n", 3), h)
		}
	}
	return diff
}

// BenchmarkParse sets Parse and 60 look-ups in 20 files beside a full parse by
// go-gitdiff. REVIEWPOST_BENCH_DIFF names a real diff to measure as well.
func BenchmarkParse(b *testing.B) {
	benchmarkParse(b, "small", []byte(sample(b)))
	benchmarkParse(b, "large", syntheticDiff(2000, 40))
	if name := os.Getenv("REVIEWPOST_BENCH_DIFF"); name != "" {
		diff, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		benchmarkParse(b, "real", diff)
	}
}

func benchmarkParse(b *testing.B, name string, diff []byte) {
	files := parse(b, string(diff)).Files()
	b.Run(name+"/anchor", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			m, _ := anchor.Parse(diff)
			for i := range 60 {
				_, _ = m.Resolve(files[i%20*len(files)/20].Path, i+1, i+1)
			}
		}
	})
	b.Run(name+"/gitdiff", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, _, err := gitdiff.Parse(bytes.NewReader(diff)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkLookUp(b *testing.B) {
	const path = "pkg/file0.go"
	for _, hunks := range []int{10, 10_000} {
		m := parse(b, string(syntheticDiff(1, hunks)))
		content := bytes.Repeat([]byte("\tx++\n"), 7*hunks)
		lines, middle := anchor.Split(content), 5*hunks+1
		quote, repeated := fmt.Sprintf("return after(%d)", hunks/2), strings.Repeat("x++\n", 50)
		run := func(name string, call func()) {
			b.Run(fmt.Sprintf("%s/hunks=%d", name, hunks), func(b *testing.B) {
				for b.Loop() {
					call()
				}
			})
		}
		run("Resolve", func() { _, _ = m.Resolve(path, middle, middle) })
		run("Carry", func() { _, _, _ = m.Carry(path, middle, middle) })
		run("Find", func() { _, _ = m.Find(path, quote) })
		run("Split", func() { anchor.Split(content) })
		run("Locate", func() { anchor.Locate(lines, repeated) })
		run("Quotes", func() { anchor.Quotes(lines, quote) })
	}
}
