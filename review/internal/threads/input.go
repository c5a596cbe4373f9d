package threads

import (
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// Input is what [Update] and [Start] read.
type Input struct {
	Wanted   *place.Wanted
	Ledger   *ledger.Ledger
	Board    *match.Board
	Lives    *life.Lives
	Code     *source.Code
	Feedback *step.Feedback
	Renderer *render.Renderer

	DraftInTheWay bool
}

// Settings are the host's part in starting threads.
type Settings struct {
	// MaxThreads caps the threads on code, and also the general ones. MaxBatches
	// caps the general comments that several findings share.
	MaxThreads, MaxBatches int

	// ThumbsUp likes someone else's thread that a finding repeats.
	// ThumbsUpOnOwn likes the account's own too.
	ThumbsUp, ThumbsUpOnOwn bool

	// StrictOrder keeps a thread without lines behind the weightier line comments.
	StrictOrder bool
}

// Limits implements [life.Limits].
type Limits struct {
	Capabilities provider.Capabilities
	Feedback     *step.Feedback

	// Remembered is true when the summary keeps track of all the threads.
	Remembered bool
}

// SummaryRemembers reports whether threads need no edit just to say where they were last reported.
func (l Limits) SummaryRemembers() bool { return l.Remembered }

// CanEnd reports whether the marker of e can be made to say that it has ended.
func (l Limits) CanEnd(e *match.Earlier) bool { return l.Feedback.Allows(step.Close(e.In)) }

// CanReopen reports whether the resolved thread of e can be reopened.
func (l Limits) CanReopen(e *match.Earlier) bool {
	t := e.In.Thread
	return l.Feedback.CanResolve(t, l.Capabilities) && l.Feedback.Allows(step.SetResolved(t, false).ID)
}
