package fakeforge

import (
	"fmt"
	"net/http"
	"testing"
)

func bySize(b *testing.B, bench func(b *testing.B, base, head Files)) {
	for _, n := range []int{200, 2000} {
		base, head := Files{}, Files{}
		for i := range n {
			path := fmt.Sprintf("dir/file%d", i)
			base[path], head[path] = lines(1, 50), lines(2, 51)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) { bench(b, base, head) })
	}
}

func BenchmarkDiff(b *testing.B) {
	bySize(b, func(b *testing.B, base, head Files) {
		for b.Loop() {
			openFiles(base, head).Diff()
		}
	})
}

func BenchmarkOpenDiff(b *testing.B) {
	bySize(b, func(b *testing.B, base, head Files) {
		diff := openFiles(base, head).Diff().Patch
		for b.Loop() {
			if _, err := NewForge(nil).OpenDiff(NewPR{}, diff); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// Every file has a thread, and a push has moved them all.
func BenchmarkString(b *testing.B) {
	bySize(b, func(b *testing.B, base, head Files) {
		pr := openFiles(nil, base)
		for path := range base {
			pr.Comment(Bot, Position{Path: path, Line: 20}, "A finding.")
		}
		pr.Push(Edit{Write: head})
		pr.Track(pr.Threads()[0].Position)
		for b.Loop() {
			_ = pr.String()
		}
	})
}

func BenchmarkRequest(b *testing.B) {
	s, _ := newTinyFake()
	for b.Loop() {
		send(b.Context(), s.Client(), http.MethodGet, s.Config().BaseURL)
		s.ResetRequests()
	}
}
