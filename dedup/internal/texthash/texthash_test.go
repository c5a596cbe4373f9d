package texthash_test

import (
	"hash/fnv"
	"testing"

	"github.com/reviewpost/reviewpost/dedup/internal/texthash"
)

func TestSumHashesWordsAndKeepsPartsApart(t *testing.T) {
	h := fnv.New64a()
	_, _ = h.Write([]byte("a b \x00c \x00"))
	if got, want := texthash.Sum(" a\n\tb", "c"), h.Sum64()|1; got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
	if texthash.Sum("a b", "c") == texthash.Sum("a", "b c") {
		t.Error("a word that moves to another part keeps the sum")
	}
}

func TestWithoutPositions(t *testing.T) {
	for text, want := range map[string]string{
		"declared on line 12.":  "declared on line .",
		"Lines 3-4 and 9 leak":  "Lines  leak",
		"see cart.go:49:3 here": "see cart.go: here",
		"8 > 6 at 12:30":        "8 > 6 at 12:30",
	} {
		if got := texthash.WithoutPositions(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
