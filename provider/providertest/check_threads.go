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

func checkReactions(s *suite) {
	s.need(s.extras.React != nil, "Extras.React")
	s.openUsual()
	s.need(s.caps.Reactions, "Capabilities.Reactions")
	liked, disliked := s.postBoth(), s.post(s.onLines(editedPath, 8, 8, "Disliked."))[0]
	s.post(s.onLines(editedPath, 6, 6, "Ignored."))
	for _, t := range liked {
		s.extras.React(s.pr, t, true)
	}
	s.extras.React(s.pr, disliked, false)

	snap := s.snapshotOn(s.session(), provider.Query{Reactions: true})
	for opening, up := range map[string]int{"On a line.": 1, "On the whole.": 1, "Disliked.": 0, "Ignored.": 0} {
		// A forge may have no thumbs-down.
		mostDown := 0
		if opening == "Disliked." {
			mostDown = 1
		}
		if c := s.thread(snap, opening).Comments[0]; c.ThumbsUp != up || c.ThumbsDown > mostDown || c.Liked {
			s.Errorf("%q reads as %+v, want %d thumbs up and at most %d down, none of them the account's", opening, c, up, mostDown)
		}
	}
}

func checkMinimize(s *suite) {
	s.openUsual()
	for _, t := range s.postEachKind() {
		for _, minimized := range []bool{true, false} {
			set := func(session provider.Session) error { return session.SetMinimized(s.Context(), t, minimized) }
			if s.caps.Minimize {
				s.twice("SetMinimized", set)
			} else {
				s.wantError("SetMinimized", set(s.session()), provider.ErrUnsupported)
			}
			for _, now := range s.snapshot().Threads {
				if want := now.ID == t.ID && minimized && s.caps.Minimize; now.Minimized != want || now.Resolved {
					s.Errorf("after SetMinimized(%q, %t), a thread reads as %+v", bodies(t), minimized, now)
				}
			}
		}
	}
}

func checkResolvedBy(s *suite) {
	s.openUsual()
	threads := s.post(s.onLines(editedPath, 7, 7, "Ours to resolve."), s.onLines(editedPath, 8, 8, "Theirs to resolve."))
	ours, theirs, self := threads[0], threads[1], s.snapshot().Self
	if s.extras.Resolve != nil {
		s.extras.Resolve(s.pr, theirs)
		if by := s.reread(theirs).ResolvedBy; by != nil && (by.ID == "" || by.Is(self)) {
			s.Errorf("a thread that a person resolved has ResolvedBy %+v", *by)
		}
	}
	if s.caps.CanResolve(ours) {
		s.must("SetResolved", s.session().SetResolved(s.Context(), ours, true))
		if by := s.reread(ours).ResolvedBy; by != nil && !by.Is(self) {
			s.Errorf("a thread that the account resolved has ResolvedBy %+v, want Self", *by)
		}
		s.must("SetResolved", s.session().SetResolved(s.Context(), ours, false))
	}
	if by := s.reread(ours).ResolvedBy; by != nil {
		s.Errorf("an open thread has ResolvedBy %+v", *by)
	}
}

func checkCreated(s *suite) {
	s.openUsual()
	threads := s.postBoth()
	older, newer := threads[0].Comments[0].Created, threads[1].Comments[0].Created
	s.need(!older.IsZero() || !newer.IsZero(), "Comment.Created")
	if older.IsZero() || newer.Before(older) {
		s.Errorf("two comments in a row were created at %v and %v", older, newer)
	}
	if after := s.edit(threads[0], 0, "Edited.", "Edited.").Comments[0].Created; !after.Equal(older) {
		s.Errorf("an edit changed Created from %v to %v", older, after)
	}
}
