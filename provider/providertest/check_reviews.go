package providertest

import (
	"fmt"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

func checkReviews(s *suite) {
	s.openUsual()
	if s.caps.MaxBatch == 0 {
		sub := s.submission(provider.EventComment, s.onLines(editedPath, 7, 7, "In a review."))
		s.wantError("Submit with comments", errorOf(s.session().Submit(s.Context(), sub)), provider.ErrUnsupported, provider.ErrInvalid)
		s.wantError("EditReview", errorOf(s.session().EditReview(s.Context(), "1", "Edited.")), provider.ErrUnsupported)
		if snap := s.snapshot(); len(snap.Threads)+len(snap.Reviews) > 0 {
			s.Errorf("refused writes left %+v", snap)
		}
		return
	}

	first, second := s.submission(provider.EventComment), s.submission(provider.EventComment)
	second.Body = "A second review, with no comments."
	for line := 3; line < 3+min(s.caps.MaxBatch, 9); line++ {
		first.Comments = append(first.Comments, s.onLines(editedPath, line, line, fmt.Sprintf("On line %d.", line)))
	}
	older, newer := s.submit(first), s.submit(second)
	snap := s.snapshot()
	for _, c := range first.Comments {
		s.wantPlace(s.thread(snap, c.Body), editedPath, c.Anchor.End(), c.Anchor.End())
	}
	if len(snap.Threads) != len(first.Comments) || snap.Vote != (provider.Vote{}) || snap.Draft != nil {
		s.Errorf("two plain reviews left %+v", snap)
	}
	if reviewIndex(snap, older.ID) > reviewIndex(snap, newer.ID) {
		s.Errorf("the reviews are not oldest first: %+v", snap.Reviews)
	}

	edit := func(session provider.Session) error {
		got, err := session.EditReview(s.Context(), older.ID, "Edited.")
		if err == nil && (got.ID != older.ID || tidy(got.Body) != "Edited.") {
			s.Errorf("EditReview returned %+v", got)
		}
		return err
	}
	if s.caps.EditReview {
		s.twice("EditReview", edit)
		first.Body = "Edited."
	} else {
		s.wantError("EditReview", edit(s.session()), provider.ErrUnsupported)
	}
	s.wantReview(older.ID, first)
}

// submit publishes sub, and checks the review where the forge has them.
func (s *suite) submit(sub provider.Submission) provider.Review {
	s.Helper()
	r, err := s.session().Submit(s.Context(), sub)
	s.must("Submit "+string(sub.Event), err)
	if s.caps.MaxBatch > 0 {
		if r.URL == "" || r.Event != sub.Event || tidy(r.Body) != sub.Body {
			s.Errorf("Submit returned %+v for %+v", r, sub)
		}
		s.wantReview(r.ID, sub)
	}
	return r
}

func (s *suite) wantReview(id string, sub provider.Submission) {
	s.Helper()
	snap := s.snapshot()
	i := reviewIndex(snap, id)
	if i < 0 {
		s.Fatalf("review %q is not among the reviews: %s", id, listed("%+v", snap.Reviews))
	}
	if r := snap.Reviews[i]; r.Event != sub.Event || tidy(r.Body) != sub.Body || r.URL == "" || !r.Author.Is(snap.Self) {
		s.Errorf("the review reads as %+v, want %s by Self with the body %q", r, sub.Event, sub.Body)
	}
}

func reviewIndex(snap *provider.Snapshot, id string) int {
	return slices.IndexFunc(snap.Reviews, func(r provider.Review) bool { return r.ID == id })
}

// wantVote requires the standing vote to be event, on the first head if on any.
func (s *suite) wantVote(event provider.Event) provider.Vote {
	s.Helper()
	v := s.snapshot().Vote
	if v.Event != event || event == "" && v != (provider.Vote{}) {
		s.Fatalf("the vote is %+v, want the event %q", v, event)
	}
	if v.Commit != "" {
		s.wantCommit("the vote's commit", v.Commit, s.pr.Head)
	}
	return v
}

func (s *suite) withdraw(v provider.Vote) {
	s.Helper()
	s.twice("Withdraw", func(session provider.Session) error { return session.Withdraw(s.Context(), v, "Taken back.") })
	s.wantVote("")
}

func checkApprove(s *suite) {
	s.openUsual()
	approval := s.submit(s.submission(provider.EventApprove))
	s.postBoth()
	v := s.wantVote(provider.EventApprove)
	if s.caps.MaxBatch > 0 && v.ReviewID != approval.ID {
		s.Errorf("the vote names review %q, want %q", v.ReviewID, approval.ID)
	}
	s.withdraw(v)
	snap := s.snapshot()
	s.thread(snap, "On a line.")
	s.thread(snap, "On the whole.")

	qualified := s.submission(provider.EventApprove)
	qualified.WithRemarks = true
	s.submit(qualified)
	s.wantVote(provider.EventApprove)

	// A push may clear the vote, but must not pass it off as one on the new head.
	s.pushShift()
	if s.snapshot().Vote != (provider.Vote{}) {
		s.withdraw(s.wantVote(provider.EventApprove))
	}
}

func checkRequestChanges(s *suite) {
	s.openUsual()
	request := s.submission(provider.EventRequestChanges)
	if !s.caps.RequestChanges {
		s.wantError("request changes", errorOf(s.session().Submit(s.Context(), request)), provider.ErrUnsupported)
		s.wantVote("")
		return
	}
	s.submit(s.submission(provider.EventApprove))
	s.submit(request)
	s.postBoth()
	v := s.wantVote(provider.EventRequestChanges)
	if s.caps.LiftRequest {
		s.withdraw(v)
		s.submit(request)
	} else {
		s.wantError("lift the request", s.session().Withdraw(s.Context(), v, "Taken back."), provider.ErrUnsupported)
	}
	s.wantVote(provider.EventRequestChanges)
	s.submit(s.submission(provider.EventApprove))
	s.wantVote(provider.EventApprove)
}

func checkDrafts(s *suite) {
	s.need(s.extras.StartDraft != nil, "Extras.StartDraft")
	s.openUsual()
	s.extras.StartDraft(s.pr, editedPath, 8, "Unpublished.")
	snap := s.snapshot()
	if len(snap.Threads)+len(snap.Reviews) > 0 {
		s.Errorf("a draft reads as published: %+v", snap)
	}
	if d := snap.Draft; d != nil {
		s.wantTexts("the draft's bodies", d.Bodies, "Unpublished.")
		s.twice("DiscardDraft", func(session provider.Session) error { return session.DiscardDraft(s.Context(), *d) })
	}

	// Discarded or never reported, the draft must neither block nor come out.
	s.postBoth()
	s.submit(s.submission(provider.EventApprove))
	snap = s.snapshot()
	s.wantTexts("the threads", openings(snap), "On a line.", "On the whole.")
	if snap.Draft != nil {
		s.Errorf("a draft is left: %+v", snap.Draft)
	}
}

func (s *suite) wantState(want provider.State) {
	s.Helper()
	if got := s.snapshot().PullRequest.State; got != want {
		s.Errorf("the pull request is %s, want %s", got, want)
	}
}

func checkMerge(s *suite) {
	s.openUsual()
	for _, strategy := range []provider.MergeStrategy{provider.MergeCommit, provider.Squash, provider.Rebase, provider.RebaseMerge} {
		if !slices.Contains(s.caps.MergeStrategies, strategy) {
			s.wantError("Merge by "+string(strategy), s.session().Merge(s.Context(), s.pr.Head, strategy), provider.ErrUnsupported)
			s.wantState(provider.Open)
		}
	}
	for i, strategy := range s.caps.MergeStrategies {
		if i > 0 {
			s.openUsual()
		}
		s.must("Merge by "+string(strategy), s.session().Merge(s.Context(), s.snapshot().PullRequest.Head, strategy))
		s.wantState(provider.Merged)
	}
}

func checkMergeRefused(s *suite) {
	s.openUsual()
	s.need(len(s.caps.MergeStrategies) > 0, "a merge strategy")
	session, strategy := s.session(), s.caps.MergeStrategies[0]
	s.snapshotOn(session, provider.Query{})
	head := s.harness.Push(s.pr, map[string]string{"late.txt": "not reviewed\n"})
	s.wantError("Merge of an old head", session.Merge(s.Context(), s.pr.Head, strategy), provider.ErrHeadMoved)
	s.wantState(provider.Open)

	if s.extras.BlockMerge != nil {
		s.extras.BlockMerge(s.pr)
		s.wantError("a blocked Merge", s.session().Merge(s.Context(), head, strategy), provider.ErrNotMergeable)
		s.wantState(provider.Open)
	}
}
