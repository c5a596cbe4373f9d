package lives

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// TestTheOracleCanFail has the host or the provider lie to the library, and expects
// the oracle to name the harm.
func TestTheOracleCanFail(t *testing.T) {
	for name, tc := range map[string]struct {
		stage
		breach string
	}{
		"every run is called complete": {stage{lie: review.WithComplete()}, "result"},
		"threads are hidden":           {stage{spoil: func(s provider.Session) provider.Session { return forgetful{s} }}, "doubled"},
		"comments land a line off":     {stage{lie: review.WithTriage(askew)}, "misplaced"},
		"resolving does nothing":       {stage{spoil: func(s provider.Session) provider.Session { return idle{s} }}, "thread"},
		"a vote is swallowed":          {stage{spoil: func(s provider.Session) provider.Session { return mute{s} }}, "vote"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tc.open = openOnFake(everyforge.AzureDevOps)
			synctest.Test(t, func(t *testing.T) {
				for seed := range 30 {
					if slices.ContainsFunc(live(t, tc.stage, seed).breaches, func(b string) bool { return strings.HasPrefix(b, tc.breach+":") }) {
						return
					}
				}
				t.Errorf("no life showed the breach %q", tc.breach)
			})
		})
	}
}

// forgetful shows no thread on a file, except when new ones are read back.
type forgetful struct{ provider.Session }

func (s forgetful) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	snap, err := s.Session.Snapshot(ctx, q)
	if err == nil && !q.OnlyNew {
		snap.Threads = filter(snap.Threads, func(t provider.Thread) bool { return t.Path == "" })
	}
	return snap, err
}

func askew(_ context.Context, f *verdict.Finding) (bool, error) {
	if f.Line > 1 {
		f.Line--
	}
	return true, nil
}

type idle struct{ provider.Session }

func (idle) SetResolved(context.Context, provider.Thread, bool) error { return nil }

type mute struct{ provider.Session }

func (mute) Submit(context.Context, provider.Submission) (provider.Review, error) {
	return provider.Review{}, nil
}
