package apply

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

const (
	maxAttempts = 3

	// After maxFaults failed writes, the findings that are left go to the summary,
	// in one write rather than many. After twice as many, the call stops.
	maxFaults = 6

	// everyPlace is how many places a thread can be refused at: its lines and its file.
	everyPlace = 2
)

// retries decides what follows a failed write, and tells the next plan through the feedback.
type retries struct {
	feedback *step.Feedback
	attempts map[step.ID]attempt
	splitter splitter

	// faults counts the writes that failed through no fault of their content.
	faults int
}

// An attempt is what became of sending one step so far.
type attempt struct {
	count int
	err   error
}

func (r *retries) count(s *step.Step, err error) {
	r.attempts[s.ID] = attempt{r.attempts[s.ID].count + 1, err}
}

// allow reports whether s may be sent, and abandons it if not.
func (r *retries) allow(s *step.Step) bool {
	switch at := r.attempts[s.ID]; {
	case s.Repairs() && at.count > 0 && at.err == nil:
		r.abandon(s, outcome.Refuse(outcome.ReasonGarbled, "%s was stored garbled, and an edit did not mend it", s.URL))
	case at.count < maxAttempts:
		return true
	default:
		r.abandon(s, cmp.Or(at.err, error(outcome.Refuse(outcome.ReasonWriteFailed, "the forge accepts the write but does not show it"))))
	}
	return false
}

// failed takes the failures of writes that were made at once, and returns one if the
// call cannot go on. They count as one fault, since they are likely to have one cause.
func (r *retries) failed(writes []write) (fatal error) {
	var fault error
	for _, w := range writes {
		if outcome.IsAny(w.err, provider.ErrUnauthorized, provider.ErrRateLimited) {
			fatal = w.err
		} else if r.recoverFrom(w.steps, w.err) {
			fault = w.err
		}
	}
	if fatal != nil || fault == nil {
		return fatal
	}
	switch r.faults++; r.faults {
	case maxFaults:
		r.feedback.NoThreads = true
		r.report(fault)
	case 2 * maxFaults:
		return fault
	}
	return nil
}

// recoverFrom decides what follows the failure of one write, and reports whether that
// was a fault.
func (r *retries) recoverFrom(steps []*step.Step, err error) (isFault bool) {
	fb, first, last := r.feedback, steps[0], steps[len(steps)-1]
	switch {
	// The next five are no faults: each narrows what is sent, so they cannot go on for ever.
	case errors.Is(err, provider.ErrRejected) && len(first.Shows) > 0:
		r.rejected(steps, err)
		return false
	case errors.Is(err, provider.ErrUnknownOutcome) && first.OnLines() && len(steps) > 1 && r.attempts[first.ID].count > 0:
		r.failedAgain(steps, err)
		return false
	case errors.Is(err, provider.ErrEventRefused):
		fb.Abandoned[last.ID] = err
		return false
	case first.IfDenied != "" && outcome.IsAny(err, provider.ErrForbidden, provider.ErrLocked, provider.ErrUnsupported):
		fb.Abandoned[first.ID], fb.Denied[first.IfDenied] = err, true
		return false
	case first.Kind == step.KindStatus && errors.Is(err, provider.ErrUnsupported):
		fb.Abandoned[first.ID], fb.Denied[outcome.ReasonCannotSetStatus] = err, true
		return false

	// These are tried again, if the next read still calls for them.
	case outcome.IsAny(err, provider.ErrUnknownOutcome, provider.ErrHeadMoved, provider.ErrDraftExists),
		errors.Is(err, provider.ErrUnsupported) && first.Kind == step.KindReply,
		errors.Is(err, provider.ErrNotFound) && (first.Thread != nil || first.Target != nil):
		// A draft that bars a step twice is one that reads do not show.
		fb.DraftInTheWay = fb.DraftInTheWay || errors.Is(err, provider.ErrDraftExists) && r.attempts[first.ID].count > 0
		for _, s := range steps {
			r.count(s, err)
		}

	default:
		for _, s := range steps {
			// A summary that only shared the request may still get through by itself.
			if s.Kind != step.KindSummary || len(steps) == 1 {
				r.abandon(s, err)
			}
		}
		fb.NoThreads = fb.NoThreads || len(first.Shows) > 0 && outcome.IsAny(err, provider.ErrForbidden, provider.ErrLocked)
	}
	return true
}

// rejected takes the refusal of a new thread, or of a review that holds some.
func (r *retries) rejected(steps []*step.Step, err error) {
	var cause provider.Error
	if e, ok := errors.AsType[*provider.Error](err); ok {
		cause = *e
	}
	comments := lineComments(steps)
	onFile := slices.DeleteFunc(slices.Clone(comments), func(c *step.Step) bool { return c.Anchor.Path != cause.Path })
	switch {
	case cause.WholeFile && len(pathsOf(comments)) == 1:
		r.refuse(comments, everyPlace)
	case len(steps) == 1:
		r.refuse(steps, 1)
	case len(onFile) > 0 && !r.splitter.spent():
		r.refuse(onFile, everyPlace)
	case !r.splitter.suspect(comments, cause.WholeFile):
		r.refuse(comments, everyPlace)
	}
}

// refuse moves the findings of some threads down by so many places.
func (r *retries) refuse(threads []*step.Step, places int) {
	for _, s := range threads {
		r.feedback.UpdateThreads(s, func(t *step.ThreadAttempt, _ place.Placement) { t.Refusals += places })
	}
}

// failedAgain takes a review that was resent, or a part of one, and again was not
// seen to be stored. Some forges answer a bad comment as they do a fault of their
// own, so the review is split. The comment that fails alone has had its last try.
func (r *retries) failedAgain(steps []*step.Step, err error) {
	comments := lineComments(steps)
	worthSplitting := r.splitter.suspect(comments, false)
	for _, c := range comments {
		r.attempts[c.ID] = attempt{maxAttempts - 1, err}
		if !worthSplitting {
			r.abandon(c, err)
		}
	}
}

func lineComments(steps []*step.Step) []*step.Step {
	return slices.DeleteFunc(slices.Clone(steps), func(s *step.Step) bool { return !s.OnLines() })
}

func (r *retries) abandon(s *step.Step, err error) {
	r.feedback.Abandoned[s.ID] = err
	r.feedback.UpdateThreads(s, func(t *step.ThreadAttempt, _ place.Placement) { t.Failed = true })
	r.report(fmt.Errorf("%s: %w", s.ID, err))
}

// report keeps each cause once, however many steps it stopped.
func (r *retries) report(err error) {
	cause := cmp.Or(errors.Unwrap(err), err)
	if !slices.ContainsFunc(r.feedback.Errors, func(known error) bool { return errors.Is(known, cause) }) {
		r.feedback.Errors = append(r.feedback.Errors, err)
	}
}
