package review_test

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestAForeignMarkerCountsOnlyOnOurAccount(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		v := s.verdict()
		for _, by := range []fakeforge.Account{fakeforge.Bot, fakeforge.Reviewer} {
			thread := s.pr.Comment(by, fakeforge.Position{Path: "a.go", Line: 11}, "Leaks. <!-- old -->")
			v.Actions = append(v.Actions, verdict.Action{Thread: strconv.FormatInt(thread.ID, 10), Do: verdict.Resolve})
		}
		resolved := func() string { return fmt.Sprint(s.pr.Threads()[0].Resolved, s.pr.Threads()[1].Resolved) }
		s.post(v)
		equal(s, "by default", resolved(), "false false")
		s.post(v, review.WithForeignMarker(regexp.MustCompile(`<!-- old -->$`)))
		equal(s, "with the marker", resolved(), "true false")
	})
}

func TestStrictOrderMarksTheReviewWholeOnlyInItsLastWrite(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		v := s.verdict(rated(verdict.Low, at(0, "Too long.")), rated(verdict.Medium, at(11, "Leaks.")))
		opts := []review.Option{review.WithStrictOrder(), review.WithSummary(review.SummaryIfNeeded)}
		lastReviewed := func() string {
			h, err := s.poster().History(s.Context(), s.pr.Ref())
			s.must(err)
			return h.LastReviewed
		}
		s.server.OnRequest(func(fakeforge.Request) fakeforge.Fault {
			if len(s.pr.Threads()) > 0 {
				return fakeforge.Refused
			}
			return ""
		})
		_, err := s.try(v, opts...)
		equal(s, "cut short", err != nil, true)
		s.server.OnRequest(func(fakeforge.Request) fakeforge.Fault { return "" })
		s.holds(s.pr.Threads()[0].Comments[0].Body, "Leaks.")
		equal(s, "reviewed after the first write", lastReviewed(), "")
		s.post(v, opts...)
		equal(s, "reviewed after the last", lastReviewed(), s.pr.Head())
	})
}

func TestOpenThreadsOnlyGivesARewordingOfAResolvedThreadItsOwn(t *testing.T) {
	for want, opt := range map[string]review.Option{"duplicate": review.Options(), "inline": review.WithOpenThreadsOnly()} {
		on(t, everyforge.GitHub, func(s *scene) {
			s.post(s.verdict(at(11, "An expired coupon is still accepted at checkout.")))
			s.pr.Resolve(fakeforge.Author, s.thread("coupon").ID)
			s.expect(s.post(s.verdict(at(11, "At checkout, an expired coupon is still accepted.")), opt), want)
		})
	}
}
