package review_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestTheSecondLookIsSparedOnlyWhenNothingRidesOnIt(t *testing.T) {
	for name, tc := range map[string]struct {
		decision verdict.Decision
		opt      review.Option
		looks    bool
	}{
		"comments":              {verdict.Comment, review.Options(), false},
		"an approval":           {verdict.Approve, review.WithApproval(), true},
		"a request for changes": {verdict.RequestChanges, review.Options(), true},
		"a slow rule":           {verdict.Comment, whilePlanning(func() {}), true},
	} {
		t.Run(name, func(t *testing.T) {
			on(t, everyforge.GitHub, func(s *scene) {
				_, err := s.try(s.deciding(tc.decision, at(11, "Early.")), tc.opt)
				s.must(err)
				requests := s.server.Requests()
				reads := requests[:slices.IndexFunc(requests, func(r fakeforge.Request) bool { return r.Write })]
				equal(s, "looked", slices.ContainsFunc(reads, func(r fakeforge.Request) bool { return bytes.Contains(r.Body, []byte("query Pull(")) }), tc.looks)
			})
		})
	}
}

// GitHub's diff does not name its head.
func TestAPushBetweenTheSnapshotAndTheDiffMisplacesNothing(t *testing.T) {
	pushBeforeTheDiff := func(s *scene, content string) {
		s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
			if strings.Contains(r.Header.Get("Accept"), "diff") && s.file("a.go") != content {
				time.Sleep(time.Millisecond)
				s.push("a.go", content)
			}
			return fakeforge.NoFault
		})
	}
	t.Run("of another size", func(t *testing.T) {
		on(t, everyforge.GitHub, func(s *scene) {
			pushBeforeTheDiff(s, "inserted()\n"+s.file("a.go"))
			s.refused(review.ReasonHeadAdvanced, s.verdict(at(11, "Late.")))
		})
	})
	t.Run("of the same size", func(t *testing.T) {
		on(t, everyforge.GitHub, func(s *scene) {
			pushBeforeTheDiff(s, strings.Replace(s.file("a.go"), "changed(11)\nchanged(12)", "changed(12)\nchanged(11)", 1))
			res, err := s.try(s.verdict(at(11, "Moved."), at(40, "Unmoved.")))
			s.remedy(err, review.ReviewAgain)
			s.expect(res, "summary:head_advanced_during_post", "inline")
			s.shownOnce("Moved.", "Unmoved.")
		})
	})
}
