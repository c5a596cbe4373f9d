package dedup_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/dedup"
)

func match(t testing.TB, m dedup.Matcher, findings, earlier []dedup.Item) []int {
	t.Helper()
	partners, err := m(t.Context(), findings, earlier)
	if err != nil {
		t.Fatal(err)
	}
	return partners
}

// checkAgreement compares Match with Same over all pairs.
func checkAgreement(t *testing.T, findings, earlier []dedup.Item) {
	t.Helper()
	matched := 0
	for i, j := range match(t, dedup.Match, findings, earlier) {
		same := func(it dedup.Item) bool { return dedup.Same(findings[i], it) }
		if j >= 0 {
			matched++
		}
		if j >= 0 && !same(earlier[j]) || j < 0 && slices.ContainsFunc(earlier, same) {
			t.Errorf("Match gives %d for %+v, and Same disagrees", j, findings[i])
		}
	}
	if matched == 0 || matched == len(findings) {
		t.Errorf("%d of %d findings match, so only one answer was checked", matched, len(findings))
	}
}

// sentence draws n made-up words from a vocabulary, the first ones most often.
func sentence(r *rand.Rand, n int, vocabulary uint64) string {
	zipf := rand.NewZipf(r, 1.1, 8, vocabulary-1)
	words := make([]string, n)
	for i := range words {
		w := zipf.Uint64()
		words[i] = fmt.Sprintf("w%c%c%ck", 'a'+w%26, 'a'+w/26%26, 'a'+w/676%26)
	}
	return strings.Join(words, " ")
}

const filler = "The handler reads the whole request into memory before it looks at the declared length, so a large upload can exhaust the server."

func numbered(n int) string { return fmt.Sprintf("finding number %d. %s", n, filler) }

func TestMatchAgreesWithSame(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	items := func(n int) []dedup.Item {
		all := make([]dedup.Item, n)
		for i := range all {
			all[i] = dedup.Item{Path: []string{"a.go", "b.go"}[r.IntN(2)], Line: r.IntN(4), Body: sentence(r, r.IntN(12), 40)}
		}
		return all
	}
	checkAgreement(t, items(150), items(200))
}

func TestMatchTakesTheBest(t *testing.T) {
	const text = "The response body is never closed, which leaks the connection."
	const reworded = "Connection leak: nothing closes the body of the response."
	for name, c := range map[string]struct {
		earlier []dedup.Item
		want    int
	}{
		"the same words before others": {[]dedup.Item{{"a.go", 50, reworded}, {"a.go", 50, text}}, 1},
		"the nearest of equals":        {[]dedup.Item{{"a.go", 9, reworded}, {"a.go", 53, reworded}, {"a.go", 90, reworded}}, 1},
		"the first of equals":          {[]dedup.Item{{"b.go", 50, text}, {"a.go", 50, text}, {"a.go", 50, text}}, 1},
		"none in the file":             {[]dedup.Item{{"b.go", 50, text}}, -1},
		"none at all":                  {nil, -1},
	} {
		if got := match(t, dedup.Match, []dedup.Item{{"a.go", 50, text}}, c.earlier)[0]; got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestMatchFindsPartnersInACrowdedFile(t *testing.T) {
	for name, item := range map[string]func(n int) dedup.Item{
		"one template without lines": func(n int) dedup.Item { return dedup.Item{Body: numbered(n)} },
		"one message on every line":  func(n int) dedup.Item { return dedup.Item{Line: n + 1, Body: filler} },
	} {
		var findings, earlier []dedup.Item
		for n := range 600 {
			findings = append(findings, item(n))
			if n%2 == 0 {
				earlier = append(earlier, item(n))
			}
		}
		for n, got := range match(t, dedup.Match, findings, earlier) {
			if want := []int{n / 2, -1}[n%2]; got != want {
				t.Fatalf("%s: finding %d matches %d, want %d", name, n, got, want)
			}
		}
	}
}

func TestMatchFindsARewordingInACrowdedFile(t *testing.T) {
	var earlier []dedup.Item
	for n := range 1000 {
		earlier = append(earlier, dedup.Item{Line: 7, Body: fmt.Sprintf("The response of `call%d` has no body.", n)})
	}
	earlier = append(earlier, dedup.Item{Line: 900, Body: "Connection leak: nothing closes the body of the response."})
	finding := dedup.Item{Line: 7, Body: "The response body is never closed, which leaks the connection."}
	if got := match(t, dedup.Match, []dedup.Item{finding}, earlier)[0]; got != 1000 {
		t.Errorf("got %d, want 1000", got)
	}
}

func TestMatchersReadNothingThatHasNoCandidate(t *testing.T) {
	long := strings.Repeat(filler, 1000)
	for _, m := range []dedup.Matcher{dedup.Match, dedup.MatchJaccard} {
		if n := testing.AllocsPerRun(1, func() { match(t, m, []dedup.Item{{"a.go", 1, long}}, []dedup.Item{{"b.go", 1, long}}) }); n > 20 {
			t.Errorf("%v allocations for items in different files", n)
		}
	}
}

func TestMatchersStopWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	items := []dedup.Item{{"a.go", 1, filler}}
	for _, m := range []dedup.Matcher{dedup.Match, dedup.MatchJaccard} {
		if _, err := m(ctx, items, items); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want context.Canceled", err)
		}
	}
}

func TestMatchJaccard(t *testing.T) {
	at := func(line int, body string) dedup.Item { return dedup.Item{Path: "a.go", Line: line, Body: body} }
	for name, c := range map[string]struct {
		finding dedup.Item
		earlier []dedup.Item
		want    int
	}{
		"2 of 5":                           {at(10, "aa bb cc"), []dedup.Item{at(10, "aa bb dd ee")}, 0},
		"3 of 8":                           {at(10, "aa bb cc dd ee"), []dedup.Item{at(10, "aa bb cc ff gg hh")}, -1},
		"five lines above":                 {at(10, "aa"), []dedup.Item{at(4, "aa"), at(5, "aa")}, 1},
		"five lines below":                 {at(10, "aa"), []dedup.Item{at(16, "aa"), at(15, "aa")}, 1},
		"the first, not the best":          {at(10, "aa bb"), []dedup.Item{at(14, "aa bb cc"), at(10, "aa bb"), at(14, "aa bb")}, 0},
		"case and single letters":          {at(10, "AA_1 b c d e"), []dedup.Item{at(10, "aa_1 f g h")}, 0},
		"digits cannot start a token":      {at(10, "404 2nd"), []dedup.Item{at(10, "500 nd")}, 0},
		"no stemming":                      {at(10, "leaks"), []dedup.Item{at(10, "leak")}, -1},
		"no tokens":                        {at(10, "文件未关闭"), []dedup.Item{at(10, "文件未关闭")}, -1},
		"an earlier item with no line":     {at(2, "aa"), []dedup.Item{at(0, "aa")}, -1},
		"a finding with no line":           {at(0, "aa"), []dedup.Item{at(2, "aa")}, -1},
		"a path that differs only in case": {at(10, "aa"), []dedup.Item{{"A.go", 10, "aa"}}, -1},
	} {
		if got := match(t, dedup.MatchJaccard, []dedup.Item{c.finding}, c.earlier)[0]; got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
