package dedup_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/verdict"
)

// source numbers lines from 1. A line "?" is not known, as between two hunks.
func source(file []string) *dedup.Source {
	var lines []anchor.Line
	for i, text := range file {
		if text != "?" {
			lines = append(lines, anchor.Line{Number: i + 1, Text: text})
		}
	}
	return dedup.NewSource(lines)
}

// letters is a file with one letter on each line.
func letters(s string) *dedup.Source { return source(strings.Split(s, "")) }

var cart = []string{"func total(c *Cart) int {", "\tsum := 0", "\tfor _, it := range c.Items {", "\t\tsum += it.Price", "\t}", "\treturn sum", "}"}

// Keys stand on pull requests. If this fails, every finding there would be posted again.
func TestStoredKeysDoNotChange(t *testing.T) {
	f := &verdict.Finding{StartLine: 3, Line: 4, Rule: "nilness", Fingerprint: "7f", Title: "Nil cart", Body: "`c` may be nil; see line 1 and cart.go:9:2. 空"}
	got, err := json.Marshal(dedup.NewKey(f, source(slices.Concat(cart, cart))))
	const want = `{"text":18064397454952672977,"print":11029197613814363227,"code":17311920031624122784,"lines":2,"top":5814892678804335881,"bottom":2522805405011808623,"around":8695975802389184654,"twins":true}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestKeySurvives(t *testing.T) {
	key := func(path string, line int, file []string) dedup.Key {
		return dedup.NewKey(&verdict.Finding{Path: path, Line: line, Body: "Overflow."}, source(file))
	}
	respaced := make([]string, len(cart))
	for i, line := range cart {
		respaced[i] = "  " + strings.ReplaceAll(line, "\t", "    ") + "\r"
	}
	want := key("a.go", 4, cart)
	for name, got := range map[string]dedup.Key{
		"shifted lines":           key("a.go", 6, slices.Concat([]string{"// New.", ""}, cart)),
		"a rebase on other edits": key("a.go", 5, slices.Concat([]string{"", "func sum(c *Cart) int {"}, cart[1:], []string{"var x int"})),
		"a rename":                key("b.go", 4, cart),
		"re-indentation and CRLF": key("a.go", 4, respaced),
		"seeing only the hunk":    key("a.go", 4, slices.Concat([]string{"?"}, cart[1:6])),
	} {
		if got != want || got.Code == 0 {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestKeyIgnoresOnlyNumbersThatArePositions(t *testing.T) {
	for format, wantSame := range map[string]bool{
		"declared on line %[1]d":            true,
		"Lines %[1]d-%[1]d5 repeat":         true,
		"see lines 1, %[1]d, and %[1]d5":    true,
		"first defined here (line: %[1]d)":  true,
		"duplicate of shop/cart.go:%[1]d:3": true,
		"magic number %[1]d":                false,
		"the deadline %[1]d is too short":   false,
		"buf%[1]d is unused":                false,
	} {
		key := func(n int) dedup.Key { return dedup.NewKey(&verdict.Finding{Body: fmt.Sprintf(format, n)}, nil) }
		if same := key(12) == key(47); same != wantSame {
			t.Errorf("%q: same key is %v", format, same)
		}
	}
}

func TestKeysDiffer(t *testing.T) {
	src, seen := letters("abXcdXef"), map[dedup.Key]verdict.Finding{}
	for _, f := range []verdict.Finding{
		{Body: "m"}, {Body: "m", Line: 1}, {Body: "m", Line: 3}, {Body: "m", Line: 6}, {Body: "m", StartLine: 2, Line: 3},
		{Body: "n"}, {Body: "m", Rule: "r"}, {Body: "m", Title: "r"}, {Body: "r m"}, {Body: "m", Fingerprint: "p"},
	} {
		key := dedup.NewKey(&f, src)
		if other, ok := seen[key]; ok {
			t.Errorf("one key for %+v and %+v", f, other)
		}
		seen[key] = f
	}
}

func TestKeyOfUnknownLinesCoversTheTextAlone(t *testing.T) {
	want := dedup.NewKey(&verdict.Finding{Body: "m"}, nil)
	for _, lines := range [][2]int{{0, 3}, {2, 4}, {5, 6}, {0, 99}, {5, 4}, {0, -1}} {
		if got := dedup.NewKey(&verdict.Finding{Body: "m", StartLine: lines[0], Line: lines[1]}, letters("ab?de")); got != want {
			t.Errorf("lines %v: got %+v", lines, got)
		}
	}
}

func TestFind(t *testing.T) {
	const long = "abcdefghijklmnopqrstuvwxyz"
	for name, c := range map[string]struct {
		before      string
		first, last int
		after       string
		want        int
	}{
		"shifted":                      {"abXYc", 3, 4, "ppabXYc", 6},
		"moved among other lines":      {"abXcd", 3, 3, "pqrstuX", 7},
		"edited":                       {"abXYc", 3, 4, "abXZc", 0},
		"split":                        {"abXYc", 3, 4, "abXpYc", 0},
		"split by unknown lines":       {"abXYc", 3, 4, "abX?Yc", 0},
		"copied":                       {"abXcd", 3, 3, "pqXrsabXcd", 8},
		"its twin fixed":               {"abXcdeXfg", 7, 7, "abcdeXfg", 6},
		"fixed while its twin remains": {"abXcdeXfg", 3, 3, "abcdeXfg", 0},
		"the nearest of equal twins":   {"abXabXabXab", 6, 6, "pabXabXabXab", 7},
		"a long range":                 {long, 2, 25, "PQ" + long, 27},
		"a long range edited":          {long, 2, 25, strings.Replace(long, "m", "M", 1), 0},
		"a key without code":           {"ab", 9, 9, "ab", 0},
	} {
		key := dedup.NewKey(&verdict.Finding{StartLine: c.first, Line: c.last}, letters(c.before))
		if got, ok := letters(c.after).Find(key, c.last); got != c.want || ok != (c.want > 0) {
			t.Errorf("%s: got %d, %v, want %d", name, got, ok, c.want)
		}
	}
}

func TestFindTakesDamagedKeysAndNoSource(t *testing.T) {
	for _, src := range []*dedup.Source{nil, letters(""), letters("abc")} {
		for _, lines := range []int{-1, 0, 1, 1 << 30} {
			if line, ok := src.Find(dedup.Key{Code: 1, Lines: lines}, 1); ok {
				t.Errorf("a key of %d lines is found at %d", lines, line)
			}
		}
	}
}
