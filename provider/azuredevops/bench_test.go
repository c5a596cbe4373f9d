package azuredevops_test

import (
	"fmt"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// bySize times run, the fake's work included, on a small and a large fixture.
func bySize(b *testing.B, setUp func(b *testing.B, n int) *fixture, run func(*fixture)) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			f := setUp(b, n)
			for b.Loop() {
				run(f)
				f.forge.ResetRequests()
			}
		})
	}
}

func withFiles(b *testing.B, n int) *fixture { return newFixture(b, manyFiles(n)) }

func BenchmarkSnapshot(b *testing.B) {
	bySize(b, func(b *testing.B, n int) *fixture {
		f := newFixture(b, fakeforge.NewPR{})
		for range n {
			f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: orders, Line: 2}, "A remark.")
		}
		return f
	}, func(f *fixture) { f.snapshot() })
}

func BenchmarkWholeDiff(b *testing.B) {
	bySize(b, withFiles, func(f *fixture) { must(f.open().Diff(f.Context(), nil)) })
}

func BenchmarkFirstComment(b *testing.B) {
	bySize(b, withFiles, func(f *fixture) {
		must(f.open().Comment(f.Context(), provider.NewComment{Commit: f.pr.Head(), Anchor: anchor.Anchor{Path: orders}, Body: "A remark."}))
	})
}
