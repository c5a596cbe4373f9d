package markdown

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestCut(t *testing.T) {
	long := strings.Repeat("x", 100)
	for _, c := range []struct {
		name, text string
		limit      int
		want       string
	}{
		{"fits", "a ´ b", 5, "a ´ b"},
		{"no room", "abc", 0, ""},
		{"word", "one two three", 10, "one two"},
		{"character", "日本語", 8, "日本"},
		{"fence", "a\n´´´go\nb\nc\nddd\n´´´", 16, "a\n´´´go\nb\nc\n´´´"},
		{"fence with no room for code", "a\n´´´go\nbbbbb\n´´´", 10, "a"},
		{"nested fence", "> ´´´\n> b\n> cccccccc\n> ´´´", 18, "> ´´´\n> b\n> ´´´"},
		{"long line of code", "´´´\n" + long + long + "\n´´´", 108, "´´´\n" + long + "\n´´´"},
		{"code span", "a ´b @user c´", 11, "a"},
		{"long code span", "´@a " + long + long + "´", 105, "´@a " + long + "´"},
		{"path that would become a command", "/closed/x", 6, "¦/cl"},
		{"words that would become a command", "a\nrecheck the bounds", 10, "a"},
		{"fold", "<details><summary>a</summary>\n\nb c " + long + "\n\n</details>", 48, "<details><summary>a</summary>\n\nb c\n\n</details>"},
		{"fold with no room for its summary", "a\n\n<details><summary>b c d</summary>\n\ne\n\n</details>", 25, "a"},
		{"fence in a quoted fold", "> <details>\n>\n> ´´´\n> a\n> " + long + "\n> ´´´\n> </details>", 50, "> <details>\n>\n> ´´´\n> a\n> ´´´\n>\n> </details>"},
		{"inline tag", "<sub>one two three four</sub>", 19, "<sub>one two</sub>"},
		{"allowed mention and the host's HTML", "<details> @a and more", 14, "<details> @a"},
	} {
		if got := Cut(spelled(c.text), c.limit); got != spelled(c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func checkCut(t *testing.T, text string, limit int, p Policy) {
	t.Helper()
	got := Cut(text, limit)
	if len(got) > max(limit, 0) {
		t.Fatalf("Cut(%q, %d) has %d bytes", text, limit, len(got))
	}
	checkInert(t, got, p)
}

func TestCutAnywhereStaysInert(t *testing.T) {
	for _, text := range jumbles(100) {
		p := Policy{HTML: true}
		text = Defuse(text, p)
		for limit := range len(text) {
			checkCut(t, text, limit, p)
		}
	}
}

func FuzzCut(f *testing.F) {
	addSeeds(func(text string) { f.Add(text, len(text)/2) })
	f.Fuzz(func(t *testing.T, text string, limit int) {
		for _, p := range policies {
			checkCut(t, Defuse(text, p), limit, p)
		}
		if got := Cut(text, limit); len(got) > max(limit, 0) || utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Fatalf("Cut(%q, %d) = %q", text, limit, got)
		}
		if got := MapProse(text, strings.Clone); got != text {
			t.Fatalf("MapProse(%q) = %q", text, got)
		}
	})
}
