package review_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
)

// withoutBatches passes everything on to a forge but ChangeThreads.
type withoutBatches struct{ provider.Provider }

type sessionWithoutBatches struct{ provider.Session }

func (p withoutBatches) Open(ctx context.Context, ref provider.Ref) (provider.Session, error) {
	s, err := p.Provider.Open(ctx, ref)
	return sessionWithoutBatches{s}, err
}

func (sessionWithoutBatches) ChangeThreads(ctx context.Context, changes []provider.Change) ([]provider.ChangeResult, error) {
	return provider.Unsupported{}.ChangeThreads(ctx, changes)
}

func TestAWrapperNeedNotPassBatchesOn(t *testing.T) {
	wrapped := everyforge.GitHub
	wrapped.NewProvider = func(cfg provider.Config) (provider.Provider, error) {
		p, err := everyforge.GitHub.NewProvider(cfg)
		return withoutBatches{p}, err
	}
	on(t, wrapped, func(s *scene) { equal(s, "writes", allFixed(false, "mended")(metered(s, 0)).writes, 41) })
}

func TestAThreadWhoseMarkFailsAmongOthersIsNotResolved(t *testing.T) {
	on(t, everyforge.GitLab, func(s *scene) {
		m := metered(s, 0)
		m.costOf(20)
		m.pushEdit("mended")
		var failing atomic.Bool
		failing.Store(true)
		s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
			if body := string(r.Body); failing.Load() && r.Write && strings.Contains(body, "rate3 is never") && strings.Contains(body, " as of `") {
				return fakeforge.ErrorBefore
			}
			return fakeforge.NoFault
		})
		v := s.verdict()
		if _, err := s.try(v, review.WithComplete()); err == nil {
			s.Error("the failed edit is not reported")
		}
		m.wantOpen(1)

		failing.Store(false)
		s.post(v, review.WithComplete())
		m.wantOpen(0)
	})
}
