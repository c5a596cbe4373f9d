package anchor_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
)

func TestLocate(t *testing.T) {
	lines := anchor.Split([]byte("\uFEFFif ok {\r\n\treturn err \r\n}\r\n\r\nx\nx\nx\nreturn errors.New(a, a)\nhidden\nlast"))
	lines = slices.Delete(lines, 8, 9)
	for quote, want := range map[string][]anchor.Span{
		"if ok {":                       {{1, 1}},
		"\n\n  if ok {\nreturn err\n\n": {{1, 2}},
		"}\r\n\r\nx\r\n":                {{3, 5}},
		"return err":                    {{2, 2}},
		"return":                        {{2, 2}, {8, 8}},
		"a,":                            {{8, 8}},
		"ok {\n  return":                {{1, 2}},
		"x\nx":                          {{5, 6}, {6, 7}},
		"“return err”":                  {{2, 2}},
		"> if ok {\n>   return err":     {{1, 2}},
		"> err":                         nil,
		"last":                          {{10, 10}},
		"return errors.New(a, a)\nlast": nil,
		"}\nx":                          nil,
		"RETURN":                        nil,
		" \n\t":                         nil,
	} {
		if got := anchor.Locate(lines, quote); !slices.Equal(got, want) {
			t.Errorf("Locate(%q) = %v, want %v", quote, got, want)
		}
		if got := anchor.Quotes(lines, quote); got != (want != nil) {
			t.Errorf("Quotes(%q) = %v", quote, got)
		}
	}
}

func TestFind(t *testing.T) {
	m := parse(t, sample(t))
	for quote, want := range map[string]error{
		"sum := 0":                   nil,
		"sum":                        anchor.ErrAmbiguous,
		"for _, it := range items {": anchor.ErrQuoteNotFound,
	} {
		if a, err := m.Find("shop/cart.go", quote); !errors.Is(err, want) || err == nil && a.Start() != 18 {
			t.Errorf("Find(%q) = line %d, %v, want %v", quote, a.Start(), err, want)
		}
	}
}

func TestFindAgreesWithLocate(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	words := []string{"a", "b", "a a a a a", " ab", "c", ""}
	word := func() string { return words[r.IntN(len(words))] }
	for range 2000 {
		var text strings.Builder
		for h := range 3 {
			fmt.Fprintf(&text, "@@ -%d,0 +%d,2 @@\n+%s\n+%s\n", h, 3*h+1, word(), word())
		}
		m := parse(t, gitFile("f", text.String()))
		hunks, _ := m.Hunks("f")
		quote := word() + "\n" + word()
		spans := anchor.Locate(slices.Concat(hunks[0].Lines, hunks[1].Lines, hunks[2].Lines), quote)
		want := []error{anchor.ErrQuoteNotFound, nil, anchor.ErrAmbiguous}[min(len(spans), 2)]
		if a, err := m.Find("f", quote); !errors.Is(err, want) || err == nil && spans[0] != (anchor.Span{Start: a.Start(), End: a.End()}) {
			t.Fatalf("Find(%q) = %v, %v, but Locate gives %v in:\n%s", quote, a, err, spans, text.String())
		}
	}
}
