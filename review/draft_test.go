package review_test

import (
	"slices"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestAPersonsDraftIsNeitherPublishedNorDeleted(t *testing.T) {
	for _, forge := range []everyforge.Forge{everyforge.GitHub, everyforge.Gitea} {
		for _, late := range []bool{false, true} {
			on(t, forge, func(s *scene) {
				draft := func() { s.pr.StartDraft(fakeforge.Bot, fakeforge.Position{Path: "a.go", Line: 12}, "Half a thought") }
				opt := whilePlanning(draft)
				if !late {
					draft()
					opt = review.Options()
				}
				v := s.deciding(verdict.RequestChanges, at(11, leak))
				res := s.post(v, opt)
				s.expect(res, "summary:draft_exists")
				equal(s, "noted", slices.Contains(res.Notes, review.ReasonDraftExists), true)
				equal(s, "drafts", len(s.pr.Drafts()), 1)
				equal(s, "published", s.shown("Half a thought"), 0)

				s.pr.Store().DeleteReview(s.pr.Drafts()[0].ID)
				s.expect(s.post(v), "inline")
				s.shownOnce(leak)
			})
		}
	}
}

func TestOurOwnDraftIsDiscardedAndNeverCountsAsPosted(t *testing.T) {
	for _, forge := range []everyforge.Forge{everyforge.GitHub, everyforge.Gitea} {
		on(t, forge, func(s *scene) {
			v := s.verdict(at(11, leak))
			s.pr.StartDraft(fakeforge.Bot, fakeforge.Position{Path: "a.go", Line: 11}, s.plan(s.poster(), v).Steps[0].Body)
			s.expect(s.post(v), "inline")
			s.shownOnce(leak)
			equal(s, "drafts", len(s.pr.Drafts()), 0)
		})
	}
}
