package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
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
	return func(c *config) { c.planning.Gate = c.requireSeverity(failOn) }
}

// WithStatus sets a commit status on the reviewed head from the gate, which is at
// [verdict.High] unless [WithGate] says otherwise. Its name is "reviewpost/" and the
// bot's name, or just "reviewpost" for a bot without one. A call in which a write
// fails gives no pass.
func WithStatus() Option { return func(c *config) { c.planning.Status = true } }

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

// setStatus leaves a newer head alone, as its status belongs to another run.
func (p *Poster) setStatus(ctx context.Context, ref provider.Ref, state provider.StatusState, description string, opts []Option) error {
	cfg, err := p.cfg.with(opts)
	if err != nil {
		return err
	}
	session, err := p.open(ctx, ref)
	if err != nil {
		return err
	}
	now, err := session.PullRequest(ctx)
	if err != nil {
		return err
	}
	if state == provider.StatusPending && now.State != provider.Open && !cfg.guards.Lifts(ReasonPRNotOpen) {
		// The post that is to end it would be refused.
		return outcome.Refuse(ReasonPRNotOpen, "%s is %s", ref, now.State)
	}
	if commit := cmp.Or(cfg.head, cfg.checkout); commit != "" && !provider.SameCommit(commit, now.Head) {
		if parents, _ := session.Parents(ctx, commit); len(parents) != 2 || !slices.ContainsFunc(parents, source.Revision{Head: now.Head}.IsHead) {
			return outcome.Refuse(ReasonStale, "%s is to be reviewed, but the head of %s is %s", commit, ref, now.Head)
		}
	}
	return session.SetStatus(ctx, now.Head, provider.Status{Name: vote.StatusName(botName(&cfg, "")), State: state, Description: description})
}
