package dedup_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/verdict"
)

// bySize runs a benchmark at two sizes, the second ten times the first.
func bySize(b *testing.B, name string, run func(b *testing.B, n int)) {
	for _, n := range []int{1_000, 10_000} {
		b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) { run(b, n) })
	}
}

// byCrowd runs a benchmark on n findings and half as many earlier items, laid out in each way.
func byCrowd(b *testing.B, run func(b *testing.B, findings, earlier []dedup.Item)) {
	for _, crowd := range []struct {
		name string
		item func(r *rand.Rand, i, n int) dedup.Item
	}{
		{"many files", func(r *rand.Rand, i, n int) dedup.Item {
			return dedup.Item{Path: fmt.Sprint(i % (n / 20)), Line: 1 + r.IntN(500), Body: sentence(r, 30, 5000)}
		}},
		{"one file", func(r *rand.Rand, i, _ int) dedup.Item { return dedup.Item{Line: i + 1, Body: sentence(r, 30, 5000)} }},
		{"one line", func(r *rand.Rand, _, _ int) dedup.Item { return dedup.Item{Line: 1, Body: sentence(r, 30, 5000)} }},
		{"no line, few words", func(r *rand.Rand, _, _ int) dedup.Item { return dedup.Item{Body: sentence(r, 12, 50)} }},
		{"no line, one template", func(r *rand.Rand, _, n int) dedup.Item { return dedup.Item{Body: numbered(r.IntN(10 * n))} }},
		{"one message", func(_ *rand.Rand, i, _ int) dedup.Item { return dedup.Item{Line: i + 1, Body: filler} }},
	} {
		bySize(b, crowd.name, func(b *testing.B, n int) {
			r, all := rand.New(rand.NewPCG(1, 2)), make([]dedup.Item, n+n/2)
			for i := range all {
				all[i] = crowd.item(r, i%n, n)
			}
			run(b, all[:n], all[n:])
		})
	}
}

func benchmarkMatcher(b *testing.B, m dedup.Matcher) {
	byCrowd(b, func(b *testing.B, findings, earlier []dedup.Item) {
		for b.Loop() {
			match(b, m, findings, earlier)
		}
	})
}

func BenchmarkMatch(b *testing.B)        { benchmarkMatcher(b, dedup.Match) }
func BenchmarkMatchJaccard(b *testing.B) { benchmarkMatcher(b, dedup.MatchJaccard) }

func BenchmarkRepeats(b *testing.B) {
	byCrowd(b, func(b *testing.B, items, _ []dedup.Item) {
		findings := make([]*verdict.Finding, len(items))
		for i, it := range items {
			findings[i] = &verdict.Finding{Path: it.Path, Line: it.Line, Body: it.Body}
		}
		for b.Loop() {
			dedup.Repeats(findings)
		}
	})
}

func BenchmarkSame(b *testing.B) {
	b.Run("sentence", func(b *testing.B) {
		for b.Loop() {
			dedup.Same(dedup.Item{Body: rewordings[0].a}, dedup.Item{Body: rewordings[0].b})
		}
	})
	for name, unit := range map[string]string{"prose": "the lock leaks ", "open quotes": "“a ‘b ", "markup": "![<a ](", "chinese": "连接没有释放", "one word": "aB"} {
		bySize(b, name, func(b *testing.B, n int) {
			body := strings.Repeat(unit, n)
			for b.Loop() {
				dedup.Same(dedup.Item{Body: body}, dedup.Item{Body: body + "x"})
			}
		})
	}
}

func BenchmarkPair(b *testing.B) {
	bySize(b, "identical lines", func(b *testing.B, n int) {
		findings, earlier := sightings(strings.Repeat("X", n/2)), sightings(strings.Repeat("X", n))
		for b.Loop() {
			dedup.Pair(findings, earlier)
		}
	})
	bySize(b, "one line", func(b *testing.B, n int) {
		findings, earlier := make([]dedup.Sighting, n/2), make([]dedup.Sighting, n)
		for i := range findings {
			findings[i].Line = 100
		}
		for b.Loop() {
			dedup.Pair(findings, earlier)
		}
	})
}

func BenchmarkNewKeyAndFind(b *testing.B) {
	bySize(b, "identical lines", func(b *testing.B, n int) {
		for b.Loop() {
			src := letters(strings.Repeat("X", n))
			for i := range n {
				src.Find(dedup.NewKey(&verdict.Finding{Line: i + 1, Body: filler}, src), i+1)
			}
		}
	})
}

func BenchmarkMarkAndUnmark(b *testing.B) {
	bySize(b, "words", func(b *testing.B, n int) {
		text := posted("Title", sentence(rand.New(rand.NewPCG(1, 2)), n, 5000))
		for b.Loop() {
			if _, _, err := dedup.Unmark(dedup.Mark(text, dedup.Marker{Bot: "bot", Data: []byte(text)}, dedup.HTMLComment)); err != nil {
				b.Fatal(err)
			}
		}
	})
}
