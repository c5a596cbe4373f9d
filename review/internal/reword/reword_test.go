package reword_test

import (
	"context"
	"testing"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/reword"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestTheCodeOverrulesTheMatcher(t *testing.T) {
	agrees := func(context.Context, []dedup.Item, []dedup.Item) ([]int, error) { return []int{0}, nil }
	for name, c := range map[string]struct {
		now     verdict.Finding
		rewords bool
	}{
		"nearby":       {verdict.Finding{Line: 11}, true},
		"another rule": {verdict.Finding{Line: 11, Rule: "R2"}, false},
		"on new code":  {verdict.Finding{Line: 14}, false},
	} {
		pr := st.Open(t)
		pr.Post(st.Saying(verdict.Finding{Path: "a.go", Line: 10, Rule: "R1", Body: "This leaks."}))
		pr.Edit("line(14)", "added()")
		c.now.Path, c.now.Body = "a.go", "Nothing closes it."
		call := pr.Call(st.Saying(c.now), st.Complete)
		question := st.WithFiles(t, call.Remote, func() *reword.Question { return reword.Ask(call.Board, call.Wanted.Findings, nil, nil, call.Code) })
		answers, err := question.Judge(t.Context(), agrees)
		if err != nil {
			t.Fatal(err)
		}
		board := st.WithFiles(t, call.Remote, func() *match.Board { return reword.Fold(answers, call.Board, call.Wanted, call.Ledger, call.Code) })
		if got := board.Rows[0].Original != nil; got != c.rewords {
			t.Errorf("%s: rewords = %t", name, got)
		}
	}
}

func TestAMatcherMustAnswerForEachFinding(t *testing.T) {
	pr := st.Open(t)
	pr.Post(st.Saying(st.At(10, "This leaks.")))
	call := pr.Call(st.Saying(st.At(11, "Nothing closes it.")), st.Complete)
	for _, partners := range [][]int{{}, {1}, {0, 0}} {
		matcher := func(context.Context, []dedup.Item, []dedup.Item) ([]int, error) { return partners, nil }
		if _, err := reword.Ask(call.Board, call.Wanted.Findings, nil, nil, call.Code).Judge(t.Context(), matcher); err == nil {
			t.Errorf("%v was taken for an answer", partners)
		}
	}
}
