package sweep

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// TestTheSweepCanFail breaks what reconciliation rests on, from outside, and
// expects the audit to name the invariant.
func TestTheSweepCanFail(t *testing.T) {
	for name, tc := range map[string]struct {
		forge    everyforge.Forge
		scenario scenario
		spoil    func(provider.Session) provider.Session
		fault    fakeforge.Fault
		breach   string
	}{
		"earlier threads are hidden": {everyforge.GitLab, firstRequests, func(s provider.Session) provider.Session { return &forgetful{Session: s} }, fakeforge.Refused, "duplicated"},
		"a review is resent blindly": {everyforge.GitHub, firstRequests, func(s provider.Session) provider.Session { return impatient{s} }, fakeforge.LostReply, "duplicated"},
		"a failed write is believed": {everyforge.GitLab, firstRequests, func(s provider.Session) provider.Session { return credulous{s} }, fakeforge.HangBefore, "result"},
		"a push goes unnoticed":      {everyforge.Bitbucket, firstRequests, func(s provider.Session) provider.Session { return &oblivious{Session: s} }, pushed, "misplaced"},
		"an approval stays":          {everyforge.AzureDevOps, firstApproves, func(s provider.Session) provider.Session { return stubborn{s} }, pushed, "unreviewed"},
		"any draft passes for ours":  {everyforge.Gitea, besideDraft, func(s provider.Session) provider.Session { return careless{s} }, fakeforge.Refused, "draft"},
		"a batch skips its edits":    {everyforge.GitHub, retiring, func(s provider.Session) provider.Session { return hasty{s} }, fakeforge.Refused, "unmarked"},
		"a pass is left standing":    {everyforge.Bitbucket, revoking, func(s provider.Session) provider.Session { return lenient{s} }, fakeforge.Refused, "status"},
		"a write is swallowed":       {everyforge.GitHub, firstRequests, func(s provider.Session) provider.Session { return mute{s} }, fakeforge.Refused, "lost"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sound := setting{tc.forge, noPreset, tc.scenario}
			calm, broken := sound.baseline(t), sound
			broken.forge.NewProvider = func(cfg provider.Config) (provider.Provider, error) {
				p, err := tc.forge.NewProvider(cfg)
				return everyforge.Spoiled{Provider: p, Spoil: tc.spoil}, err
			}
			for _, s := range slices.Backward(everyBlow(calm)) {
				if !s.has(tc.fault) {
					continue
				}
				breaches, _ := broken.endure(t, s, calm)
				if slices.ContainsFunc(breaches, func(b string) bool { return strings.HasPrefix(b, tc.breach+":") }) {
					return
				}
			}
			t.Errorf("no schedule showed the breach %q", tc.breach)
		})
	}
}

// forgetful never shows the threads that the account had when it was opened.
type forgetful struct {
	provider.Session
	earlier map[string]bool
}

func (s *forgetful) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	snap, err := s.Session.Snapshot(ctx, q)
	if err != nil {
		return nil, err
	}
	if s.earlier == nil {
		s.earlier = map[string]bool{}
		for _, t := range snap.Threads {
			s.earlier[t.ID] = t.Comments[0].Author.Is(snap.Self)
		}
	}
	snap.Threads = slices.DeleteFunc(snap.Threads, func(t provider.Thread) bool { return s.earlier[t.ID] })
	return snap, nil
}

// impatient resends a review whose outcome is unknown, and keeps the copies.
type impatient struct{ provider.Session }

func (s impatient) Submit(ctx context.Context, sub provider.Submission) (provider.Review, error) {
	review, err := s.Session.Submit(ctx, sub)
	if errors.Is(err, provider.ErrUnknownOutcome) {
		return s.Session.Submit(ctx, sub)
	}
	return review, err
}

func (impatient) Delete(context.Context, provider.Thread) error { return nil }

// credulous takes an unknown outcome for success.
type credulous struct{ provider.Session }

func (s credulous) Reply(ctx context.Context, t provider.Thread, body string) (provider.Comment, error) {
	c, err := s.Session.Reply(ctx, t, body)
	if errors.Is(err, provider.ErrUnknownOutcome) {
		snap, err := s.Snapshot(ctx, provider.Query{})
		if err != nil {
			return c, err
		}
		return provider.Comment{ID: "imagined", Author: snap.Self, Body: body}, nil
	}
	return c, err
}

// oblivious goes on showing the first head that it saw.
type oblivious struct {
	provider.Session
	head string
}

func (s *oblivious) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	snap, err := s.Session.Snapshot(ctx, q)
	if err != nil {
		return nil, err
	}
	if s.head == "" {
		s.head = snap.PullRequest.Head
	}
	snap.PullRequest.Head = s.head
	return snap, nil
}

// stubborn only pretends to withdraw a vote.
type stubborn struct{ provider.Session }

func (stubborn) Withdraw(context.Context, provider.Vote, string) error { return nil }

// careless discards whatever draft it finds.
type careless struct{ provider.Session }

func (s careless) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	snap, err := s.Session.Snapshot(ctx, q)
	if err != nil || snap.Draft == nil {
		return snap, err
	}
	draft := *snap.Draft
	snap.Draft = nil
	return snap, s.DiscardDraft(ctx, draft)
}

// mute confirms a general comment that it has not sent.
type mute struct{ provider.Session }

func (s mute) Comment(ctx context.Context, c provider.NewComment) (provider.Thread, error) {
	snap, err := s.Snapshot(ctx, provider.Query{})
	if err != nil {
		return provider.Thread{}, err
	}
	if c.Anchor.Path != "" {
		return s.Session.Comment(ctx, c)
	}
	return provider.Thread{ID: "imagined", Comments: []provider.Comment{{ID: "imagined", Author: snap.Self, Body: c.Body}}}, nil
}

// hasty confirms a batch of edits that it has not sent.
type hasty struct{ provider.Session }

func (s hasty) ChangeThreads(ctx context.Context, changes []provider.Change) ([]provider.ChangeResult, error) {
	if changes[len(changes)-1].Kind != provider.ChangeEdit {
		return s.Session.ChangeThreads(ctx, changes)
	}
	results := make([]provider.ChangeResult, len(changes))
	for i, c := range changes {
		results[i].Comment = provider.Comment{ID: c.CommentID, Body: c.Body}
	}
	return results, nil
}

// lenient only pretends to fail a commit.
type lenient struct{ provider.Session }

func (s lenient) SetStatus(ctx context.Context, commit string, status provider.Status) error {
	if status.State == provider.StatusFailure {
		return nil
	}
	return s.Session.SetStatus(ctx, commit, status)
}
