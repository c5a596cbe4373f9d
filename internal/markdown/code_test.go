package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestFence(t *testing.T) {
	for code, want := range map[string]string{
		"":         "´´´go\n´´´",
		"x":        "´´´go\nx\n´´´",
		"x\n":      "´´´go\nx\n´´´",
		"\n":       "´´´go\n\n´´´",
		"a ´´´´ b": "´´´´´go\na ´´´´ b\n´´´´´",
	} {
		if got := Fence("go", spelled(code)); got != spelled(want) {
			t.Errorf("Fence(%q) = %q", code, got)
		}
	}
}

func TestFencedCodeReadsBackEvenWhenDefused(t *testing.T) {
	for _, code := range jumbles(1000) {
		code = "a\n" + normalize(code) + "b\n"
		fence := Fence("", code)
		for _, text := range []string{fence, Defuse(fence, Policy{})} {
			if got := codeRegions(render(t, text)); !slices.Equal(got, []string{code}) {
				t.Errorf("%q reads back as %q", text, got)
			}
		}
	}
}

func TestHasCommand(t *testing.T) {
	for text, want := range map[string]bool{
		"/lgtm": true, "a\n/CLOSE now": true, "/ok-to-test\r\n": true, "\r/cl\rose": true, "/target_branch x": true,
		"": false, "/": false, "// comment": false, "/* c */": false, "/usr/bin/x": false, "/^a+$/": false,
		"/ab/g": false, " /close": false, "a /close": false, "/2": false,
	} {
		if got := HasCommand(text); got != want {
			t.Errorf("HasCommand(%q) = %v", text, got)
		}
	}
}

func TestMapProseSkipsCode(t *testing.T) {
	for text, want := range map[string]string{
		"a ´b´ c ´´d´e´´ ´f":              "A ´b´ C ´´d´e´´ ´F",
		`\´a´ b´`:                         `\´A´ b´`,
		"a\r\n´´´go\r\nb\r\n´´´\r\nc":     "A\r\n´´´go\r\nb\r\n´´´\r\nC",
		"a\n    b\n\n    c\nd":            "A\n    B\n\n    c\nD",
		"- a\n\n    b\n  > ~~~\n  > c\nd": "- A\n\n    B\n  > ~~~\n  > c\nD",
		"´a\n\nb´":                        "´A\n\nB´",
	} {
		if got := MapProse(spelled(text), strings.ToUpper); got != spelled(want) {
			t.Errorf("MapProse(%q) = %q", text, got)
		}
	}
}
