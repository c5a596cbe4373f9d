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

const quotedFile = `func load(path string) (*Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	max = 10
	names := map[int]string{
		2: "two",
	}
	sep, none := " ", 0
	sep, none := "", 0
	total = price + tax
	tax
	log.Printf("the configuration was loaded from %s", path)
	return parse(trim(data), args...)
}
`

func TestQuotesWithMarkup(t *testing.T) {
	lines := anchor.Split([]byte(quotedFile))
	none := anchor.Span{}
	for quote, want := range map[string]anchor.Span{
		"+\tdata, err := os.ReadFile(path)":               {2, 2},
		"+ if err != nil {\n+   return nil, err":          {3, 4},
		" if err != nil {\n-\tpanic(err)\n+\treturn nil":  {3, 4},
		"@@ -1 +1 @@\n+max = 10":                          {6, 6},
		"6: max = 10":                                     {6, 6},
		"  6 | max = 10":                                  {6, 6},
		"L6: `max = 10`":                                  {6, 6},
		"6 +\tmax = 10":                                   {6, 6},
		"+6: max = 10":                                    {6, 6},
		"3\tif err != nil {\n4\t\treturn nil, err":        {3, 4},
		`8: 2: "two",`:                                    {8, 8},
		"`os.ReadFile(path)`":                             {2, 2},
		"```go\nmax = 10\n```":                            {6, 6},
		"```diff\n+max = 10\n```":                         {6, 6},
		"data,err:=os.ReadFile( path )":                   {2, 2},
		"max  =\u00a010":                                  {6, 6},
		`if err != nil {\n\t\treturn nil, err`:            {3, 4},
		"data, err := ...":                                {2, 2},
		`log.Printf("the configu…`:                        {14, 14},
		`log.Printf("the configuration was loaded fr`:     {14, 14},
		"log.Pri...ded from %s\", path)":                  {14, 14},
		"log.Printf(..., path)":                           {14, 14},
		"return parse(...)":                               {15, 15},
		"args...)":                                        {15, 15},
		"if err != nil { ... }":                           {3, 5},
		"func load(path string) (*Config, error) {\n…\n}": {1, 16},
		"max = 10\n// ...\ntotal = price + tax":           {6, 12},
		`sep, none := "", 0`:                              {11, 11},
		"+ tax":                                           {13, 13},

		"x = 1":                  none,
		"max = 1":                none,
		`1: "two",`:              none,
		"-\tmax = 10":            none,
		"returnnil, err":         none,
		"...":                    {15, 15},
		"(...)":                  none,
		"data, err ... nil, err": none,
		"tax\n...\nmax = 10":     none,
		"os.ReadFile(...) error": none,
		"```\n```":               none,
		"+":                      {12, 12},
	} {
		if got, _ := anchor.NewIndex(lines).Find(quote); got != want {
			t.Errorf("Find(%q) = %v, want %v", quote, got, want)
		}
		if got := anchor.Quotes(lines, quote); got != (want != none) {
			t.Errorf("Quotes(%q) = %v", quote, got)
		}
	}
}

func TestFollow(t *testing.T) {
	x := anchor.NewIndex(anchor.Split([]byte("a()\nsame()\nb()\nsame()\nc()\nd()\ne()\nf()\ng()\nsame()\nx = 1\nx=1\n")))
	for _, tc := range []struct {
		cited anchor.Span
		quote string
		want  anchor.Span
		err   error
	}{
		{span(2, 2), "+same()", span(2, 2), nil},
		{span(4, 7), "`d()`", span(4, 7), nil},
		{span(5, 5), "same()\nc()", span(4, 5), nil},
		{span(1, 1), "same()", span(2, 2), nil},
		{span(6, 6), "4: same()", span(4, 4), nil},
		{span(4, 4), "same()\n...\nf()", span(4, 8), nil},
		{span(5, 5), "c()\n...\ng()", span(5, 9), nil},
		{span(11, 11), "x=1", span(12, 12), nil},
		{span(90, 90), "g()", span(9, 9), nil},
		{anchor.Span{}, "a()", span(1, 1), nil},
		{span(3, 3), "same()", anchor.Span{}, anchor.ErrAmbiguous},
		{span(7, 7), "same()", anchor.Span{}, anchor.ErrAmbiguous},
		{span(2, 2), "other()", anchor.Span{}, anchor.ErrQuoteNotFound},
		{span(2, 2), " ", anchor.Span{}, anchor.ErrQuoteNotFound},
	} {
		if got, err := x.Follow(tc.cited, tc.quote); got != tc.want || !errors.Is(err, tc.err) {
			t.Errorf("Follow(%v, %q) = %v, %v, want %v, %v", tc.cited, tc.quote, got, err, tc.want, tc.err)
		}
	}
}

func TestCut(t *testing.T) {
	lines := anchor.Split([]byte(quotedFile))
	for quote, want := range map[string]anchor.Excerpt{
		"+max = 10":        {Span: span(6, 6)},
		"`os.ReadFile`":    {Span: span(2, 2), Before: "data,err:=", After: "(path)"},
		"nil {\nreturn":    {Span: span(3, 4), Before: "iferr!=", After: "nil,err"},
		"data, err := ...": {Span: span(2, 2)},
	} {
		if got, ok := anchor.Cut(lines, quote); !ok || got != want {
			t.Errorf("Cut(%q) = %+v, want %+v", quote, got, want)
		}
	}
}

// The file is long enough for an Index to look quotes up, where Locate reads.
func TestAnIndexAgreesWithLocateOnAnyQuote(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	pieces := []string{"a", "b7", " ", "(", ")", "+", "...", "`", "\n", "\n", "7:", "-", `\n`, "\uFEFF", "\x02", "é"}
	text := func(n int) string {
		var b strings.Builder
		for range n {
			b.WriteString(pieces[r.IntN(len(pieces))])
		}
		return b.String()
	}
	lines := slices.DeleteFunc(anchor.Split([]byte(text(6000))), func(anchor.Line) bool { return r.IntN(20) == 0 })
	x := anchor.NewIndex(lines)
	for range 500 {
		quote := text(1 + r.IntN(7))
		spans := anchor.Locate(lines, quote)
		want := []error{anchor.ErrQuoteNotFound, nil, anchor.ErrAmbiguous}[min(len(spans), 2)]
		if got, err := x.Find(quote); !errors.Is(err, want) || err == nil && got != spans[0] {
			t.Fatalf("Find(%q) = %v, %v, but Locate gives %v", quote, got, err, spans)
		}
		for _, cited := range spans[:min(len(spans), 1)] {
			if got, err := x.Follow(cited, quote); got != cited {
				t.Fatalf("Follow(%v, %q) = %v, %v", cited, quote, got, err)
			}
		}
	}
}

func BenchmarkFollow(b *testing.B) {
	const count = 10_000
	for name, separator := range map[string]string{"lines": "\n", "minified": ";"} {
		var content strings.Builder
		for i := range count {
			fmt.Fprintf(&content, "total%d = price(item, %[1]d)%s", i, separator)
		}
		lines := anchor.Split([]byte(content.String()))
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				x := anchor.NewIndex(lines)
				for i := range count {
					if _, err := x.Follow(span(1, 1), fmt.Sprintf("`total%d = price(...)`", i)); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

func span(start, end int) anchor.Span { return anchor.Span{Start: start, End: end} }
