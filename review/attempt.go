package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

const (
	maxAttempts = 3

	// After maxFaults failed writes, the findings that are left go to the summary,
	// in one write rather than many. After twice as many, the call stops.
	maxFaults = 6
)

// An attempt is what became of sending one step so far.
type attempt struct {
	count int
	err   error

	// company is the most steps that may share a request with this one, or 0 for any.
	company int
}

// try makes one write for these steps. When it fails, try records what planning
// must do about that, and returns an error only if the call cannot go on.
func (a *applier) try(ctx context.Context, steps []*step, write func() error) (ok bool, fatal error) {
	if err := a.exhausted(steps[0]); err != nil {
		a.abandon(steps[0], err)
		return false, nil
	}
	if err := write(); err != nil {
		a.cfg.log.Warn("write failed", "pr", a.ref.String(), "step", steps[0].ID, "error", a.mask(err))
		return false, a.recover(ctx, steps, err)
	}
	for _, s := range steps {
		a.count(s, nil)
		a.wrote(s)
		if len(s.slots) > 0 {
			a.accepted = append(a.accepted, s)
		}
	}
	if a.author.ID != "" && !a.author.Is(a.snap.Self) {
		// No read will show these writes as ours, so going on would repeat them.
		return false, refuse(ReasonUnknownAccount, "the token writes as the account %s, not as %s; state the right one", a.author.ID, a.snap.Self.ID)
	}
	return true, nil
}

func (a *applier) count(s *step, err error) {
	at := a.attempts[s.ID]
	at.count++
	if at.err = err; at.count == maxAttempts-1 {
		// Some forges answer a bad comment with a 5xx, so the last try is alone.
		at.company = 1
	}
	a.attempts[s.ID] = at
}

// exhausted says why a step may not be tried again, if so.
func (a *applier) exhausted(s *step) error {
	switch at := a.attempts[s.ID]; {
	case s.repairs && at.count > 0 && at.err == nil:
		return refuse(ReasonGarbled, "%s was stored garbled, and an edit did not mend it", s.URL)
	case at.count < maxAttempts:
		return nil
	default:
		return cmp.Or(at.err, error(refuse(ReasonWriteFailed, "the forge accepts the write but does not show it")))
	}
}

func (a *applier) recover(ctx context.Context, steps []*step, err error) (fatal error) {
	// Many a failure only means that the pull request is no longer as it was read.
	a.unsure = true
	if errors.Is(err, provider.ErrUnknownOutcome) {
		a.doubtful = steps
	}
	first, last := steps[0], steps[len(steps)-1]
	switch {
	case ctx.Err() != nil, isAny(err, provider.ErrUnauthorized, provider.ErrRateLimited):
		return err

	// A refusal is an answer, and each leaves less to refuse.
	case errors.Is(err, provider.ErrRejected) && first.onLines() && len(steps) > 1:
		for _, s := range steps {
			a.attempts[s.ID] = attempt{company: (len(steps) + 1) / 2}
		}
		return nil
	case errors.Is(err, provider.ErrRejected) && len(first.slots) > 0:
		a.tried.update(first, func(t *threadAttempt, _ *slot) { t.refusals++ })
		return nil
	case errors.Is(err, provider.ErrEventRefused):
		a.tried.abandoned[last.ID] = err
		return nil
	case first.optional != "" && isAny(err, provider.ErrForbidden, provider.ErrUnsupported):
		a.tried.abandoned[first.ID], a.tried.denied[first.optional] = err, true
		return nil

	// These are tried again, if the next read still calls for them.
	case isAny(err, provider.ErrUnknownOutcome, provider.ErrHeadMoved, provider.ErrDraftExists),
		errors.Is(err, provider.ErrNotFound) && (first.thread != nil || first.target != nil):
		// A draft that bars a step twice is one that reads do not show.
		a.tried.drafted = a.tried.drafted || errors.Is(err, provider.ErrDraftExists) && a.attempts[first.ID].count > 0
		for _, s := range steps {
			a.count(s, err)
		}

	default:
		for _, s := range steps {
			// A summary that only rode along may still get through by itself.
			if s.Kind != StepSummary || len(steps) == 1 {
				a.abandon(s, err)
			}
		}
		a.tried.noThreads = a.tried.noThreads || len(first.slots) > 0 && errors.Is(err, provider.ErrForbidden)
	}

	switch a.faults++; a.faults {
	case maxFaults:
		a.tried.noThreads = true
		a.fail(err)
	case 2 * maxFaults:
		return err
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
