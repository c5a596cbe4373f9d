package main

import (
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
	if w.last != nil && provider.SameCommit(w.last.history.PullRequest.Head, h.PullRequest.Head) {
		h.DiffSince = ""
	} else if !slices.ContainsFunc(h.Commits, func(c provider.Commit) bool { return provider.SameCommit(c.SHA, h.LastReviewed) }) {
		h.DiffSince = h.Diff // A rewritten history is reviewed afresh.
	}
	v, err := w.reviewer(ctx, h)
	if err != nil {
		return nil, err
	}

	// A range cannot vouch for the whole change, so it could never lift a block.
	v.Decision = verdict.Comment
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
	if h.DiffSince == "" && len(v.Findings) == 0 && len(v.Actions) == 0 {
		w.last, w.pending = w.pending, nil
		return nil
	}
	paths, err := reviewedInFull(h)
	if err != nil {
		return err
	}
	res, err := w.poster.Post(ctx, w.ref, v, review.WithHead(h.PullRequest.Head), review.WithCompletePaths(paths...))
	if err != nil {
		return err
	}
	w.log.Printf("%s at %.7s: %s", w.ref, h.PullRequest.Head, res)
	for _, a := range res.Actions {
		w.log.Printf("%s: thread %q, %s: %s %s", w.ref, a.Thread, a.Do, a.Outcome, a.Reason)
	}

	w.last, w.pending = w.pending, nil
	return nil
}

// reviewedInFull returns the files whose every change the reviewer saw. A range
// has none, and even the whole diff lacks the files that the forge held back.
func reviewedInFull(h *review.History) ([]string, error) {
	if h.DiffSince != h.Diff {
		return nil, nil
	}
	diff, err := anchor.Parse([]byte(h.Diff))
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
	seen := map[string]string{}
	for _, t := range before.Threads {
		for _, c := range t.Comments {
			seen[c.ID] = c.Body
		}
	}
	isNew := func(c provider.Comment) bool { return !c.Author.Is(now.Self) && seen[c.ID] != c.Body }
	return !provider.SameCommit(before.PullRequest.Head, now.PullRequest.Head) ||
		slices.ContainsFunc(now.Threads, func(t review.Thread) bool { return slices.ContainsFunc(t.Comments, isNew) })
}

func hasOpenFinding(h *review.History) bool {
	asks := func(kind verdict.Kind) bool { return kind == verdict.Issue || kind == verdict.Question }
	return slices.ContainsFunc(h.Threads, func(t review.Thread) bool { return t.Open && asks(t.Kind) }) ||
		slices.ContainsFunc(h.Listed, func(f verdict.Finding) bool { return asks(f.Kind) })
}
