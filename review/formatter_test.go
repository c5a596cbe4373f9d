package review_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// unformatted pairs code with what a formatter makes of it.
var unformatted = [][2]string{
	{"v%[1]d  =  'é'\n", "v%[1]d = \"é\"\n"},
	{"a%[1]d; b%[1]d\n", "a%[1]d\nb%[1]d\n"},
	{"f%[1]d(\n  x%[1]d)\n", "f%[1]d(x%[1]d)\n"},
	{"  if c%[1]d {\n", "\tif c%[1]d {\n"},
	{"def d%[1]d():\n", "\n\ndef d%[1]d():\n"},
	{"e%[1]d\n\n", "e%[1]d\n"},
	{"t%[1]d = '```'  \n", "t%[1]d = '```'\n"},
}

func TestAFormattersSuggestionsGiveItsBytesOnTheChangedLines(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		var base, head, formatted, want string
		for i := range 12 {
			pair := unformatted[random.IntN(len(unformatted))]
			before, after, kept := fmt.Sprintf(pair[0], i), fmt.Sprintf(pair[1], i), fmt.Sprintf("kept%d\nas%[1]d\nit%[1]d\nis%[1]d\n", i)
			head, formatted = head+kept+before, formatted+kept+after
			if i > 0 && random.IntN(2) == 0 {
				base, want = base+kept+before, want+kept+before
			} else {
				base, want = base+kept, want+kept+after
			}
		}
		v, err := verdict.Parse([]byte(udiff.Unified("a/a.txt", "b/a.txt", head, formatted)))
		if err != nil {
			t.Fatal(err)
		}
		forge := memory.New()
		pr := forge.OpenPR(fakeforge.NewPR{Base: fakeforge.Files{"a.txt": base}, Head: fakeforge.Files{"a.txt": head}})
		poster, err := review.NewPoster(forge, review.WithHead(pr.Head()))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := poster.Post(t.Context(), pr.Ref(), v); err != nil {
			t.Fatal(err)
		}
		threads := slices.DeleteFunc(pr.Threads(), func(th fakeforge.Thread) bool { return th.Line == 0 })
		slices.SortFunc(threads, func(a, b fakeforge.Thread) int { return b.Line - a.Line })
		for _, th := range threads {
			if _, err := pr.ApplySuggestion(th.ID); err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, pr)
			}
		}
		if got, _ := pr.File("a.txt"); got != want {
			t.Fatalf("seed %d:\n%s\n%s", seed, udiff.Unified("want", "got", want, got), pr)
		}
	}
}
