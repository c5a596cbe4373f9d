package providertest

import (
	"fmt"
	"sync"

	"github.com/reviewpost/reviewpost/provider"
)

func checkChangeThreads(s *suite) {
	s.openUsual()
	threads := s.postBoth()
	var edits []provider.Change
	for _, t := range threads {
		edits = append(edits, provider.Change{Kind: provider.ChangeEdit, Thread: t, CommentID: t.Comments[0].ID, Body: "Edited: " + tidy(t.Comments[0].Body)})
	}
	if s.caps.MaxChanges == 0 {
		s.wantError("ChangeThreads", errorOf(s.session().ChangeThreads(s.Context(), edits)), provider.ErrUnsupported)
		return
	}
	s.need(s.caps.MaxChanges >= len(edits), "Capabilities.MaxChanges of 2")
	change := func(changes ...provider.Change) []provider.ChangeResult {
		results, err := s.session().ChangeThreads(s.Context(), changes)
		if s.must("ChangeThreads", err); len(results) != len(changes) {
			s.Fatalf("%d changes have the results %+v", len(changes), results)
		}
		return results
	}
	for range 2 {
		for i, r := range change(edits...) {
			s.must("an edit", r.Err)
			s.wantStored("ChangeThreads", r.Comment, s.thread(s.snapshot(), edits[i].Body).Comments[0])
		}
	}

	s.must("Delete", s.session().Delete(s.Context(), threads[0]))
	edits[1].Body = "Edited beside a failure."
	results := change(edits...)
	s.wantError("the edit of a deleted comment", results[0].Err, provider.ErrNotFound)
	s.must("the edit after it", results[1].Err)
	s.wantTexts("the threads", openings(s.snapshot()), edits[1].Body)
}

func checkConcurrentWrites(s *suite) {
	s.need(s.caps.ConcurrentWrites > 1, "Capabilities.ConcurrentWrites")
	s.openUsual()
	session := s.session()
	atOnce := func(what string, write func(i int) error) {
		errs := make([]error, s.caps.ConcurrentWrites)
		var wg sync.WaitGroup
		for i := range errs {
			wg.Go(func() { errs[i] = write(i) })
		}
		wg.Wait()
		for _, err := range errs {
			s.must(what, err)
		}
	}
	comments := make([]provider.NewComment, s.caps.ConcurrentWrites)
	for i := range comments {
		comments[i] = s.onLines(editedPath, 33, 33, fmt.Sprintf("Number %d.", i))
	}
	if s.caps.HasReviews() {
		s.post(comments...)
	} else {
		atOnce("Comment", func(i int) error { return errorOf(session.Comment(s.Context(), comments[i])) })
	}

	before, threads := s.snapshot(), make([]provider.Thread, len(comments))
	for i, c := range comments {
		threads[i] = s.thread(before, c.Body)
	}
	atOnce("Edit", func(i int) error {
		return errorOf(session.Edit(s.Context(), threads[i], threads[i].Comments[0].ID, "Edited: "+comments[i].Body))
	})
	if s.caps.Resolve {
		atOnce("SetResolved", func(i int) error { return session.SetResolved(s.Context(), threads[i], true) })
	}
	after := s.snapshot()
	for i, c := range comments {
		if t := s.thread(after, "Edited: "+c.Body); t.ID != threads[i].ID || t.Resolved != s.caps.Resolve {
			s.Errorf("thread %s has become %+v", threads[i].ID, t)
		}
	}
}
