package memory

import (
	"context"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func (s *session) Comment(ctx context.Context, c provider.NewComment) (provider.Thread, error) {
	return call(ctx, s, Call{Method: "Comment", Write: true}, func(pr fakeforge.Store) (provider.Thread, error) {
		if c.Anchor.End() > 0 && s.forge.caps.MaxBatch > 0 {
			return provider.Thread{}, fail(provider.ErrUnsupported, "comments on lines go through Submit")
		}
		t, err := s.newThread(pr, c)
		if err != nil {
			return provider.Thread{}, err
		}
		return s.thread(pr, pr.AddThread(t)), nil
	})
}

func (s *session) Reply(ctx context.Context, t provider.Thread, body string) (provider.Comment, error) {
	return call(ctx, s, Call{Method: "Reply", Write: true}, func(pr fakeforge.Store) (provider.Comment, error) {
		if !s.forge.caps.CanReply(t) {
			return provider.Comment{}, fail(provider.ErrUnsupported, "thread %s takes no replies", t.ID)
		}
		if err := s.checkBody(body); err != nil {
			return provider.Comment{}, err
		}
		stored, err := findThread(pr, t)
		if err != nil {
			return provider.Comment{}, err
		}
		c, _ := pr.Reply(s.self(), stored.ID, body)
		return s.comment(c), nil
	})
}

func (s *session) Edit(ctx context.Context, t provider.Thread, commentID, body string) (provider.Comment, error) {
	return call(ctx, s, Call{Method: "Edit", Write: true}, func(pr fakeforge.Store) (provider.Comment, error) {
		if err := s.checkBody(body); err != nil {
			return provider.Comment{}, err
		}
		parent, c, ok := pr.FindComment(parseID(commentID))
		switch {
		case !ok || parent.ID != parseID(t.ID):
			return provider.Comment{}, fail(provider.ErrNotFound, "no comment %q in thread %q", commentID, t.ID)
		case c.Author != s.self():
			return provider.Comment{}, fail(provider.ErrForbidden, "comment %s is another account's", commentID)
		}
		c, _ = pr.EditComment(c.ID, body)
		return s.comment(c), nil
	})
}

func (s *session) Delete(ctx context.Context, t provider.Thread) error {
	return s.write(ctx, "Delete", func(pr fakeforge.Store) error {
		stored, ok := liveThread(pr, t)
		switch {
		case !ok:
			return nil
		case len(stored.Comments) > 1:
			return fail(provider.ErrRejected, "thread %s has replies", t.ID)
		case stored.Comments[0].Author != s.self():
			return fail(provider.ErrForbidden, "thread %s is another account's", t.ID)
		}
		pr.DeleteComment(stored.Comments[0].ID)
		return nil
	})
}

func (s *session) SetResolved(ctx context.Context, t provider.Thread, resolved bool) error {
	return s.write(ctx, "SetResolved", func(pr fakeforge.Store) error {
		switch {
		case !s.forge.caps.CanResolve(t):
			return fail(provider.ErrUnsupported, "thread %s cannot be resolved", t.ID)
		case s.forge.grant.NoResolve:
			return &provider.Error{Kind: provider.ErrForbidden, Permission: "the right to resolve threads"}
		}
		stored, err := findThread(pr, t)
		switch {
		case err != nil || stored.Resolved == resolved:
		case resolved:
			pr.Resolve(s.self(), stored.ID)
		default:
			pr.Reopen(stored.ID)
		}
		return err
	})
}

func (s *session) SetMinimized(ctx context.Context, t provider.Thread, minimized bool) error {
	return s.write(ctx, "SetMinimized", func(pr fakeforge.Store) error {
		if !s.forge.caps.Minimize {
			return fail(provider.ErrUnsupported, "comments cannot be hidden")
		}
		stored, err := findThread(pr, t)
		if err == nil {
			pr.SetMinimized(stored.Comments[0].ID, minimized)
		}
		return err
	})
}

func (s *session) Like(ctx context.Context, t provider.Thread) error {
	return s.write(ctx, "Like", func(pr fakeforge.Store) error {
		if !s.forge.caps.Like {
			return fail(provider.ErrUnsupported, "comments cannot be liked")
		}
		stored, err := findThread(pr, t)
		if err == nil {
			pr.Like(s.self(), stored.Comments[0].ID)
		}
		return err
	})
}

func (s *session) write(ctx context.Context, method string, work func(fakeforge.Store) error) error {
	_, err := call(ctx, s, Call{Method: method, Write: true}, func(pr fakeforge.Store) (struct{}, error) {
		return struct{}{}, work(pr)
	})
	return err
}

// liveThread returns t as it is stored now, without its deleted comments.
func liveThread(pr fakeforge.Store, t provider.Thread) (fakeforge.Thread, bool) {
	stored, _ := pr.Thread(parseID(t.ID))
	stored.Comments = slices.DeleteFunc(stored.Comments, func(c fakeforge.Comment) bool { return c.Deleted })
	return stored, len(stored.Comments) > 0
}

func findThread(pr fakeforge.Store, t provider.Thread) (fakeforge.Thread, error) {
	stored, ok := liveThread(pr, t)
	if !ok {
		return stored, fail(provider.ErrNotFound, "no thread %q", t.ID)
	}
	return stored, nil
}

func (s *session) checkBody(body string) error {
	switch limit := s.forge.caps.MaxBody; {
	case strings.TrimSpace(body) == "":
		return fail(provider.ErrRejected, "the body is empty")
	case len(body) > limit:
		return fail(provider.ErrRejected, "the body has %d bytes and the limit is %d", len(body), limit)
	}
	return nil
}

func (s *session) newThread(pr fakeforge.Store, c provider.NewComment) (fakeforge.Thread, error) {
	at, err := s.place(pr, c)
	if err != nil {
		return fakeforge.Thread{}, err
	}
	t := fakeforge.NewThread(s.self(), at, c.Body)
	t.Informational = c.Informational
	return t, s.checkBody(c.Body)
}

// place checks c's anchor against the diff that the forge reads it in: the
// reviewed commit's if it pins comments, and otherwise the head's.
func (s *session) place(pr fakeforge.Store, c provider.NewComment) (fakeforge.Position, error) {
	at := fakeforge.Position{Path: c.Anchor.Path, StartLine: c.Anchor.Start(), Line: c.Anchor.End()}
	switch {
	case at.Path == "":
		return fakeforge.Position{}, nil
	case at.Line == 0 && !s.forge.caps.FileComments:
		return at, fail(provider.ErrUnsupported, "a thread cannot sit on a whole file")
	case c.Anchor.Old && !s.forge.caps.OldSide:
		return at, fail(provider.ErrUnsupported, "a thread cannot sit on removed lines")
	case !s.forge.caps.Ranges:
		at.StartLine = at.Line
	}

	v, err := s.version(pr, c.Commit)
	if err != nil {
		return at, err
	}
	diff, err := pr.Repo().Diff(v.MergeBase, v.Head)
	if err != nil {
		return at, fail(provider.ErrRejected, "commit %s is gone", v.Head)
	}
	file, ok := diff.File(at.Path)
	if !ok {
		return at, fail(provider.ErrRejected, "%q is not in the diff", at.Path)
	}
	line := file.Line
	if c.Anchor.Old {
		line = file.OldLine
	}
	first, hasFirst := line(at.StartLine)
	last, hasLast := line(at.Line)
	if at.Line > 0 && (!hasFirst || !hasLast || first.Hunk != last.Hunk || at.StartLine > at.Line) {
		return at, fail(provider.ErrRejected, "%v is not in one hunk of the diff", at)
	}
	if c.Anchor.Old && at.Line > 0 {
		if !last.Removed {
			return at, fail(provider.ErrRejected, "%v does not end on a removed line", at)
		}
		at = fakeforge.Position{Path: at.Path, OldStartLine: at.StartLine, OldLine: at.Line}
	}
	at.Commit = v.Head
	return at, nil
}

func (s *session) version(pr fakeforge.Store, commit string) (fakeforge.Version, error) {
	for _, v := range slices.Backward(pr.Versions()) {
		if !s.forge.caps.PinsComments || v.Head == commit || provider.SameCommit(v.Head, commit) {
			return v, nil
		}
	}
	return fakeforge.Version{}, fail(provider.ErrRejected, "commit %q was never the head of the pull request", commit)
}
