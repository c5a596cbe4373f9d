package review_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

const accented = "The café’s total — 5 € — is naïve."

// unescape undoes a provider's JSON escapes, which no wrong code page would harm.
var unescape = strings.NewReplacer(`\u00e9`, "é", `\u2019`, "’", `\u2014`, "—", `\u20ac`, "€", `\u00ef`, "ï")

// garble has the next times requests that hold the accented text read as CP437.
func (s *scene) garble(times int) (restore func()) {
	var seen atomic.Int64
	return s.behind(func(_ *http.Request, body string, send send) (*http.Response, error) {
		if body = unescape.Replace(body); strings.Contains(body, "café") && seen.Add(1) <= int64(times) {
			var err error
			if body, err = charmap.CodePage437.NewDecoder().String(body); err != nil {
				return nil, err
			}
		}
		return send(body)
	})
}

func TestABodyGarbledInTransit(t *testing.T) {
	inSummary := func(s *scene) *verdict.Verdict {
		v := s.verdict()
		v.Summary = accented
		return v
	}
	toComment := review.WithRule(func(p *review.Proposal) error {
		p.Items[0].ToComment(review.ReasonGeneral)
		return nil
	})
	for name, tc := range map[string]struct {
		verdict func(*scene) *verdict.Verdict
		option  review.Option
	}{
		"line comment":    {func(s *scene) *verdict.Verdict { return s.verdict(at(10, accented)) }, review.Options()},
		"general comment": {func(s *scene) *verdict.Verdict { return s.verdict(at(10, accented)) }, toComment},
		"summary":         {inSummary, review.Options()},
		"review body":     {inSummary, review.WithSummary(review.SummaryInReview)},
		"reply": {func(s *scene) *verdict.Verdict {
			s.pr.Comment(fakeforge.Author, fakeforge.Position{Path: "a.go", Line: 10}, "Why?")
			history, err := s.poster().History(s.Context(), s.pr.Ref())
			s.must(err)
			v := s.verdict()
			v.Actions = []verdict.Action{{Thread: history.Threads[0].ID, Do: verdict.Reply, Body: accented}}
			return v
		}, review.WithOthersThreads()},
	} {
		editable := func(s *scene) bool { return name != "review body" || s.caps().MaxBatch == 0 || s.caps().EditReview }
		t.Run(name+" once", func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				v := tc.verdict(s)
				s.garble(1)
				if !editable(s) {
					_, err := s.try(v, tc.option)
					equal(s, "reason", review.ReasonOf(err), review.ReasonGarbled)
					return
				}
				equal(s, "repairs", len(s.post(v, tc.option).Repairs), 1)
				s.shownOnce(accented)
			})
		})
		t.Run(name+" always", func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				if !editable(s) {
					return
				}
				v := tc.verdict(s)
				restore := s.garble(100)
				for range 2 {
					res, err := s.try(v, tc.option)
					equal(s, "reason", review.ReasonOf(err), review.ReasonGarbled)
					equal(s, "repairs", len(res.Repairs), 0)
					s.shownOnce("The caf")
				}
				restore()
				equal(s, "repairs by a later run", len(s.post(v, tc.option).Repairs) > 0, true)
				s.shownOnce(accented, "The caf")
			})
		})
	}
}
