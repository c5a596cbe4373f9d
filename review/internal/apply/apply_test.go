package apply_test

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/apply"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
)

// A failing session answers its first reviews with an error.
type failing struct {
	provider.Session
	kind   provider.ErrorKind
	times  int
	stores bool // even so
}

func (f *failing) Submit(ctx context.Context, s provider.Submission) (provider.Review, error) {
	if f.times--; f.times < 0 {
		return f.Session.Submit(ctx, s)
	}
	var err error
	if f.stores {
		_, err = f.Session.Submit(ctx, s)
	}
	return provider.Review{}, cmp.Or(err, error(&provider.Error{Kind: f.kind}))
}

func TestConverge(t *testing.T) {
	for name, c := range map[string]struct {
		fault   failing
		threads string // where they are; the summary is at ":0"
		reason  outcome.Reason
	}{
		"no fault":             {failing{}, "a.go:10 :0", ""},
		"a lost request":       {failing{kind: provider.ErrUnknownOutcome, times: 1}, "a.go:10 :0", ""},
		"a lost reply":         {failing{kind: provider.ErrUnknownOutcome, times: 1, stores: true}, "a.go:10 :0", ""},
		"a refused line":       {failing{kind: provider.ErrRejected, times: 1}, "a.go:0 :0", ""},
		"a fault that lasts":   {failing{kind: provider.ErrUnknownOutcome, times: 100}, ":0", outcome.ReasonWriteFailed},
		"a token that expired": {failing{kind: provider.ErrUnauthorized, times: 100}, "", outcome.ReasonUnauthorized},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				pr := st.Open(t)
				call := pr.Call(st.Saying(st.At(10, "This leaks.")), st.Complete)
				c.fault.Session, call.Remote.Session = call.Remote.Session, &c.fault
				job := apply.Job{PR: call.Remote, Feedback: call.Feedback, Log: slog.New(slog.DiscardHandler), Replan: call.Replan}
				report := apply.Converge(t.Context(), job, call.Plan())
				var threads []string
				for _, thread := range pr.Threads() {
					threads = append(threads, fmt.Sprint(thread.Path, ":", thread.Line))
				}
				if strings.Join(threads, " ") != c.threads || outcome.ReasonOf(report.Err) != c.reason {
					t.Errorf("the error is %v:\n%s", report.Err, pr)
				}
				if report.Err == nil && len(report.Last.Steps) > 0 {
					t.Errorf("%q is left after a success", st.Kinds(report.Last.Steps))
				}
			})
		})
	}
}
