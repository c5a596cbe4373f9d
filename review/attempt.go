package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// errRetract tells try that an attempt should not count.
var errRetract = errors.New("retracted")

// try makes one write for these steps. When it fails, try records what planning
// must do about that, and returns an error only if the call cannot go on.
func (a *applier) try(ctx context.Context, steps []*step, write func() error) (ok bool, fatal error) {
	if s := steps[0]; a.attempts[s.ID] >= a.allowance(s) {
		a.abandon(s, a.exhausted(s))
		return false, nil
	}
	err := write()
	if errors.Is(err, errRetract) {
		return false, nil
	}
	for _, s := range steps {
		a.attempts[s.ID]++
	}
	if err == nil {
		return true, nil
	}
	a.cfg.log.Warn("write failed", "pr", a.ref.String(), "step", steps[0].ID, "error", err)
	return false, a.recover(ctx, steps, err)
}

func (a *applier) allowance(s *step) int {
	if s.target != nil && s.ID == repairID(s.target) {
		return 1
	}
	return maxAttempts
}

func (a *applier) exhausted(s *step) error {
	if s.target != nil && s.ID == repairID(s.target) {
		a.repairs = slices.DeleteFunc(a.repairs, func(r Repair) bool { return r.Where == s.URL })
		return refuse(ReasonGarbled, "%s was stored garbled, and an edit did not mend it", s.URL)
	}
	return cmp.Or(a.cause, error(refuse(ReasonWriteFailed, "the forge accepted the step %q but does not show it", s.ID)))
}

func (a *applier) recover(ctx context.Context, steps []*step, err error) (fatal error) {
	s := steps[len(steps)-1]
	switch {
	case ctx.Err() != nil, isAny(err, provider.ErrUnauthorized, provider.ErrRateLimited):
		return err
	case errors.Is(err, provider.ErrUnknownOutcome):
		a.doubtful, a.cause = steps, err
		a.faults++
	case errors.Is(err, provider.ErrDraftExists):
		// If the next read shows no draft, the forge knows of one that we cannot see.
		a.tried.drafted = a.attempts[s.ID] > 1
		return a.reread(ctx, provider.Query{})
	case errors.Is(err, provider.ErrHeadMoved):
		a.cause = err
		return a.reread(ctx, provider.Query{})
	case errors.Is(err, provider.ErrEventRefused):
		a.tried.abandoned[s.ID] = err
		for _, other := range steps {
			a.attempts[other.ID]--
		}
	case s.optional != "" && isAny(err, provider.ErrForbidden, provider.ErrUnsupported):
		a.tried.abandoned[s.ID], a.tried.denied[s.optional] = err, true
	case errors.Is(err, provider.ErrRejected) && len(s.slots) > 0:
		a.tried.update(s, func(t *threadAttempt, _ *slot) { t.refusals++ })
	default:
		a.faults++
		for _, s := range steps {
			if s.Kind != StepSummary || len(steps) == 1 {
				a.abandon(s, err)
			}
		}
		a.tried.noThreads = a.tried.noThreads || len(steps[0].slots) > 0 && errors.Is(err, provider.ErrForbidden)
	}
	if a.faults >= 2*maxFaults {
		return err
	}
	if a.faults >= maxFaults && !a.tried.noThreads {
		// What is left goes to the summary, in one write rather than many.
		a.tried.noThreads = true
		a.fail(err)
	}
	return nil
}

func (a *applier) abandon(s *step, err error) {
	a.tried.abandoned[s.ID] = err
	a.tried.update(s, func(t *threadAttempt, _ *slot) { t.failed = true })
	a.fail(fmt.Errorf("%s: %w", s.ID, err))
}

// fail reports each cause once, however many steps it stopped.
func (a *applier) fail(err error) {
	cause := cmp.Or(errors.Unwrap(err), err)
	if !slices.ContainsFunc(a.tried.errs, func(known error) bool { return errors.Is(known, cause) }) {
		a.tried.errs = append(a.tried.errs, err)
	}
}
