package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// A round is what the reviewer saw, and what it said.
type round struct {
	history *review.History
	verdict *verdict.Verdict
}

func (w *watcher) review(ctx context.Context, h *review.History) (*round, error) {
	sameHead := w.last != nil && provider.SameCommit(w.last.history.PullRequest.Head, h.PullRequest.Head)
	if sameHead {
		h.Diff, h.WholeDiff = nil, false
	}
	v, err := w.reviewer(ctx, h)
	if err != nil {
		return nil, err
	}

	// A range cannot vouch for the whole change, so it could never lift a block.
	v.Decision = verdict.Comment
	if sameHead {
		v.Summary = cmp.Or(v.Summary, w.last.verdict.Summary)
	}
	for i, a := range v.Actions {
		// Pushback is a reply that waits for news in its thread, so it is no reminder.
		if a.Do == verdict.Reply {
			v.Actions[i].Do = verdict.NeedsOurPushback
		}
	}
	return &round{history: h, verdict: v}, nil
}

// post sends the pending round.
func (w *watcher) post(ctx context.Context) error {
	h, v := w.pending.history, w.pending.verdict
	if len(h.Diff) == 0 && len(v.Findings) == 0 && len(v.Actions) == 0 {
		w.last, w.pending = w.pending, nil
		return nil
	}
	opts := []review.Option{review.WithHead(h.PullRequest.Head)}
	paths, err := reviewedInFull(h)
	if err != nil {
		return err
	}
	if len(paths) > 0 {
		opts = append(opts, review.WithComplete(paths...))
	}
	res, err := w.poster.Post(ctx, w.ref, v, opts...)
	if err != nil {
		return err
	}
	w.log.Printf("%s at %.7s: %s", w.ref, h.PullRequest.Head, res)
	for _, a := range res.Actions {
		w.log.Printf("%s: thread %q, %s: %s %s", w.ref, a.Thread, a.Do, a.Outcome, a.Reason)
	}

	w.last, w.pending = w.pending, nil
	w.listed = w.listed || slices.ContainsFunc(res.Findings, func(f review.FindingResult) bool {
		listed := f.Outcome == review.InSummary || f.Outcome == review.Omitted || f.Reason == review.ReasonInSummary
		return listed && f.Kind != verdict.Praise
	})
	return nil
}

// reviewedInFull returns the files whose every change the reviewer saw. A range
// has none, and even the whole diff lacks the files that the forge held back.
func reviewedInFull(h *review.History) ([]string, error) {
	if !h.WholeDiff {
		return nil, nil
	}
	diff, err := anchor.Parse(h.Diff)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, f := range diff.Files() {
		paths = append(paths, f.Path)
	}
	return paths, nil
}

// hasNews reports whether there has been a push, or someone else's comment or edit.
func hasNews(before, now *review.History) bool {
	var self provider.Account
	if i := slices.IndexFunc(now.Threads, func(t review.Thread) bool { return t.Ours }); i >= 0 {
		self = now.Threads[i].Comments[0].Author
	}
	seen := map[string]string{}
	for _, t := range before.Threads {
		for _, c := range t.Comments {
			seen[c.ID] = c.Body
		}
	}
	isNew := func(c provider.Comment) bool { return !c.Author.Is(self) && seen[c.ID] != c.Body }
	return !provider.SameCommit(before.PullRequest.Head, now.PullRequest.Head) ||
		slices.ContainsFunc(now.Threads, func(t review.Thread) bool { return slices.ContainsFunc(t.Comments, isNew) })
}

func hasOpenFinding(h *review.History) bool {
	return slices.ContainsFunc(h.Threads, func(t review.Thread) bool {
		return isOpen(t) && (t.Kind == verdict.Issue || t.Kind == verdict.Question)
	})
}

func isOpen(t review.Thread) bool { return !t.Resolved && !t.Closed }
