package providertest

import "github.com/reviewpost/reviewpost/provider"

// postEachKind starts a thread of each kind that the forge has.
func (s *suite) postEachKind() []provider.Thread {
	s.Helper()
	threads := s.postBoth()
	if s.caps.FileComments {
		onFile := s.onLines(movedPath, 10, 10, "On a file.")
		onFile.Anchor.Lines = nil
		threads = append(threads, s.post(onFile)...)
	}
	return threads
}

func checkReply(s *suite) {
	s.openUsual()
	s.harness.Comment(s.pr, editedPath, 33, "Theirs.")
	s.postEachKind()
	before := s.snapshot()
	for _, t := range before.Threads {
		opening := tidy(t.Comments[0].Body)
		reply, err := s.session().Reply(s.Context(), t, "An answer.")
		if !s.caps.CanReply(t) {
			s.wantError("Reply to "+opening, err, provider.ErrUnsupported)
			s.wantTexts("the comments", bodies(s.reread(t)), opening)
			continue
		}
		s.must("Reply to "+opening, err)
		after := s.reread(t)
		s.wantTexts("the comments", bodies(after), opening, "An answer.")
		s.wantStored("Reply", reply, after.Comments[len(after.Comments)-1])
		if !reply.Author.Is(before.Self) {
			s.Errorf("the reply is by %+v, want Self", reply.Author)
		}
	}
	s.wantTexts("after replies, the threads", openings(s.snapshot()), openings(before)...)
}

func checkEdit(s *suite) {
	s.openUsual()
	for _, t := range s.postEachKind() {
		body := "Edited: " + tidy(t.Comments[0].Body)
		s.wantTexts("the comments", bodies(s.edit(t, 0, body, body)), body)
	}

	if t := s.snapshot().Threads[0]; s.caps.CanReply(t) {
		s.must("Reply", errorOf(s.session().Reply(s.Context(), t, "An answer.")))
		opening := tidy(t.Comments[0].Body)
		s.wantTexts("the comments", bodies(s.edit(s.reread(t), 1, "Edited answer.", opening)), opening, "Edited answer.")
	}
}

// edit changes comment i of t, and returns the thread, which now starts with opening.
func (s *suite) edit(t provider.Thread, i int, body, opening string) provider.Thread {
	s.Helper()
	if i >= len(t.Comments) {
		s.Fatalf("thread %+v has no comment %d to edit", t, i)
	}
	var got provider.Comment
	s.twice("Edit", func(session provider.Session) (err error) {
		got, err = session.Edit(s.Context(), t, t.Comments[i].ID, body)
		return err
	})
	after := s.thread(s.snapshot(), opening)
	if after.ID != t.ID || len(after.Comments) != len(t.Comments) {
		s.Fatalf("an edit turned %+v into %+v", t, after)
	}
	s.wantPlace(after, t.Path, t.StartLine, t.Line)
	s.wantStored("Edit", got, after.Comments[i])
	return after
}

func checkDelete(s *suite) {
	s.openUsual()
	s.post(s.onLines(editedPath, 8, 8, "Kept."))
	for _, t := range s.postEachKind() {
		s.twice("Delete", func(session provider.Session) error { return session.Delete(s.Context(), t) })
	}
	s.wantTexts("the threads", openings(s.snapshot()), "Kept.")
}

func checkResolve(s *suite) {
	s.openUsual()
	for _, t := range s.postEachKind() {
		for _, resolved := range []bool{true, false} {
			set := func(session provider.Session) error { return session.SetResolved(s.Context(), t, resolved) }
			if s.caps.CanResolve(t) {
				s.twice("SetResolved", set)
			} else {
				s.wantError("SetResolved", set(s.session()), provider.ErrUnsupported)
			}
			for _, now := range s.snapshot().Threads {
				if want := now.ID == t.ID && resolved && s.caps.CanResolve(t); now.Resolved != want {
					s.Errorf("after SetResolved(%q, %t), %q has Resolved %t", bodies(t), resolved, bodies(now), now.Resolved)
				}
			}
		}
	}
}

func checkLike(s *suite) {
	s.openUsual()
	s.harness.Comment(s.pr, editedPath, 7, "On a line.")
	s.harness.Comment(s.pr, "", 0, "On the whole.")
	s.harness.Comment(s.pr, editedPath, 8, "Not liked.")
	snap := s.snapshot()
	for _, t := range []provider.Thread{s.thread(snap, "On a line."), s.thread(snap, "On the whole.")} {
		like := func(session provider.Session) error { return session.Like(s.Context(), t) }
		if s.caps.Like {
			s.twice("Like", like)
		} else {
			s.wantError("Like", like(s.session()), provider.ErrUnsupported)
		}
		// A forge need not list likes, so only the harness can miss one.
		if s.extras.Liked != nil && s.extras.Liked(s.pr, t) != s.caps.Like {
			s.Errorf("after Like, the forge showing a thumbs-up on %q should be %t", bodies(t), s.caps.Like)
		}
	}
	if s.thread(s.snapshot(), "Not liked.").Comments[0].Liked {
		s.Errorf("a comment that nobody liked has Liked set")
	}
}
