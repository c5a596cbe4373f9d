package review

import (
	"context"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/pipeline"
	"github.com/reviewpost/reviewpost/review/internal/vote"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Gate says whether a pull request may be merged, as far as this bot is concerned.
// It fails on an open issue that is flagged or reaches the severity, on a linter's
// that a person resolved and is still reported, and on a run that did not finish.
type Gate struct {
	Passes   bool             `json:"passes"`
	Severity verdict.Severity `json:"severity"`

	// Reason says why it fails, and Findings how many findings make it fail.
	Reason   Reason `json:"reason,omitempty"`
	Findings int    `json:"findings,omitempty"`
}

// WithGate fills in [Result.Gate], for findings of this severity and above.
func WithGate(failOn verdict.Severity) Option {
	return func(c *config) { c.Planning.Gate = c.requireSeverity(failOn) }
}

// WithStatus sets a commit status on the reviewed head from the gate, which is at
// [verdict.High] unless [WithGate] says otherwise. Its name is "reviewpost/" and the
// bot's name, or just "reviewpost" for a bot without one. A call in which a write
// fails gives no pass.
func WithStatus() Option { return func(c *config) { c.Planning.Status = true } }

// Pending marks the status of a commit as pending, for the time that a review takes.
// A later [Poster.Post] with [WithStatus] ends that, or [Poster.Unfinished]
// if the review breaks down. A bot that goes by its verdicts' tool must give that name
// here, with [WithBotName].
func (p *Poster) Pending(ctx context.Context, ref provider.Ref, opts ...Option) error {
	return p.setStatus(ctx, ref, provider.StatusPending, "A review is under way", opts)
}

// Unfinished fails the status that [Poster.Pending] set, for a review that broke down
// or could not be posted.
func (p *Poster) Unfinished(ctx context.Context, ref provider.Ref, opts ...Option) error {
	return p.setStatus(ctx, ref, provider.StatusFailure, vote.DidNotFinish, opts)
}

func (p *Poster) setStatus(ctx context.Context, ref provider.Ref, state provider.StatusState, description string, opts []Option) error {
	req, err := p.open(ctx, ref, opts)
	if err != nil {
		return err
	}
	return pipeline.SetStatus(ctx, req, state, description)
}
