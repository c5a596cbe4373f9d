package match_test

import (
	"fmt"
	"testing"

	"github.com/reviewpost/reviewpost/review/internal/match"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestPair(t *testing.T) {
	ruled := func(line int, body string) verdict.Finding {
		f := st.At(line, body)
		f.Rule = "R1"
		return f
	}
	const said = "Too many returns (8 > 6)."
	for name, c := range map[string]struct {
		old, text string // an edit of a.go
		now       verdict.Finding
		paired    bool
	}{
		"the same":                    {"line(90)", "far()", ruled(10, said), true},
		"moved down":                  {"line(1)\n", "line(1)\nnew()\n", ruled(11, said), true},
		"with its line edited":        {"changed(10)", "edited(10)", ruled(10, said), true},
		"with other numbers":          {"line(90)", "far()", ruled(10, "Too many returns (9 > 6)."), true},
		"on other code":               {"line(90)", "far()", ruled(60, said), false},
		"on identical code elsewhere": {"line(90)", "changed(10)", ruled(90, said), false},
		"in other words":              {"line(90)", "far()", ruled(10, "An unused variable."), false},
	} {
		t.Run(name, func(t *testing.T) {
			pr := st.Open(t)
			pr.Post(st.Linting(ruled(10, said)))
			pr.Edit(c.old, c.text)
			if got := pr.Call(st.Linting(c.now), st.Complete).Board.Rows[0].Thread != nil; got != c.paired {
				t.Errorf("paired = %t", got)
			}
		})
	}
}

func TestAReviewerMayNameTheFindingThatItRepeats(t *testing.T) {
	for path, paired := range map[string]bool{"a.go": true, "other.go": false} {
		pr := st.Open(t)
		pr.Post(st.Saying(st.At(10, "This leaks.")))
		id := pr.Call(st.Saying(), st.Complete).Board.Threads[0].ID
		board := pr.Call(st.Saying(verdict.Finding{Path: path, Line: 1, Body: "Nothing closes it.", SameAs: id}), st.Complete).Board
		if got := board.Rows[0].Thread != nil; got != paired {
			t.Errorf("in %s, paired = %t", path, got)
		}
	}
}

func TestLocate(t *testing.T) {
	for _, c := range []struct{ old, text, want string }{
		{"line(90)", "far()", "a.go:10 false"},
		{"line(1)\n", "", "a.go:9 false"},
		{"changed(10)", "edited()", "a.go:10 true"},
	} {
		pr := st.Open(t)
		pr.Post(st.Saying(st.At(10, "This leaks.")))
		pr.Edit(c.old, c.text)
		call := pr.Call(st.Saying(), st.Complete)
		if got := st.WithFiles(t, call.Remote, func() string { return fmt.Sprint(match.Locate(call.Board.Threads[0], call.Code)) }); got != c.want {
			t.Errorf("after an edit of %q, the place and whether it was edited = %s, want %s", c.old, got, c.want)
		}
	}
}
