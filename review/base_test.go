package review_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// postPastTwoMovesOfTheBase cites a file that the target branch also changes, in
// a verdict whose base is neither an ancestor of the head nor the present tip.
func postPastTwoMovesOfTheBase(t *testing.T, forge provider.Provider, ref provider.Ref, head string, moveBase func(files) string) {
	t.Helper()
	middle := moveBase(files{"a.go": numbered(100, 80), "other.go": numbered(20)})
	moveBase(files{"a.go": numbered(100, 80, 90), "other.go": numbered(20)})

	poster, err := review.NewPoster(forge)
	if err != nil {
		t.Fatal(err)
	}
	res, err := poster.Post(t.Context(), ref, &verdict.Verdict{
		HeadSHA: head, BaseSHA: middle,
		Findings: findings{{Path: "a.go", Line: 10, Body: "This overflows."}},
	})
	if err != nil || res.Count(review.Inline) != 1 {
		t.Errorf("got %q and %v, want the finding inline", res, err)
	}
}

func TestTheBaseMayMoveBeforeAndAfterTheVerdict(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		postPastTwoMovesOfTheBase(s.T, s.provider(), s.pr.Ref(), s.pr.Head(), func(tree files) string {
			return s.pr.MoveBase(fakeforge.Edit{Write: tree})
		})
	})
}

func TestTheBaseMayMoveBeforeAndAfterTheVerdictOnRealGitea(t *testing.T) {
	pr := realgitea.NewPullRequest(t, usualBase, usualHead)
	forge, err := gitea.New(pr.Config())
	if err != nil {
		t.Fatal(err)
	}
	postPastTwoMovesOfTheBase(t, forge, pr.Ref, pr.Head, func(tree files) string {
		if err := pr.PushBase(t.Context(), tree); err != nil {
			t.Fatal(err)
		}
		return pr.Base
	})
}
