package similar_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/dedup/internal/similar"
)

const (
	leak     = "The response body is never closed, so the connection leaks."
	reworded = "Connection leak: nothing closes the response body."
	least    = 0.4
)

func TestScore(t *testing.T) {
	lex := similar.Lexicon{}
	score := func(a, b string) float64 { return similar.Score(lex.Read(a, 7), lex.Read(b, 7), least) }
	if got := score(leak, reworded); got < least || got >= 1 || got != score(reworded, leak) {
		t.Errorf("a rewording scores %v, and %v the other way round", got, score(reworded, leak))
	}
	for _, c := range []struct {
		a, b string
		want float64
	}{
		{leak, "**High** · resources\n\n" + leak + "\n\n```suggestion\ndefer body.Close()\n```", 1},
		{leak, leak + "\n\n**Fix:** Add a deferred call.", 1},
		{leak + "\n~~~\na\n~~~", leak + "\n~~~\nb\n~~~", 0},
		{leak, "The loop skips the first item of the cart.", 0},
		{"`os` imported but unused in this module", "`sys` imported but unused in this module", 0},
		{"Hold the cache lock during the refresh.", "Do not hold the cache lock during the refresh.", 0},
	} {
		if got := score(c.a, c.b); got != c.want {
			t.Errorf("got %v for %+v", got, c)
		}
	}
}

func TestFindTakesTheNearestAcceptedMatch(t *testing.T) {
	lex := similar.Lexicon{}
	x := similar.NewIndex([]*similar.Comment{lex.Read(leak, 90), lex.Read("Rename this constant.", 10), lex.Read(leak, 12)})
	for refused, want := range map[int]int{1: 2, 2: 0} {
		if n, ok := x.Find(lex.Read(reworded, 10), least, func(n int) bool { return n != refused }); !ok || n != want {
			t.Errorf("without %d, got %d, %t; want %d", refused, n, ok, want)
		}
	}
	if n, ok := x.Find(lex.Read("The query is open to injection.", 10), least, func(int) bool { return true }); ok {
		t.Errorf("another problem matches %d", n)
	}
}
