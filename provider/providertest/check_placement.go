package providertest

import (
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
)

func checkPlacement(s *suite) {
	s.openUsual()
	comments := []provider.NewComment{
		s.onLines(editedPath, 7, 7, "An added line."),
		s.onLines(editedPath, 33, 33, "A rewritten line."),
		s.onLines(editedPath, 3, 3, "Context above."),
		s.onLines(editedPath, 10, 10, "Context that moved down."),
		s.onLines(editedPath, 6, 8, "A range of added lines."),
		s.onLines(editedPath, 31, 35, "A range across a removed line."),
		s.onLines(movedPath, 10, 10, "A renamed file."),
		s.onLines(movedPath, 12, 12, "Context in a renamed file."),
		s.onLines(oddPath, 4, 4, "An odd path."),
	}
	for i, t := range s.post(comments...) {
		a := comments[i].Anchor
		start := a.Start()
		if !s.caps.Ranges {
			start = a.End()
		}
		s.wantPlace(t, a.Path, start, a.End())
		s.wantCode(t, lineOf(s.head[a.Path], a.End()))
		if t.Outdated || t.Resolved || len(t.Comments) != 1 {
			s.Errorf("a new thread reads as %+v", t)
		}
	}

	// A forge may show two threads on one line as one, but must keep both comments.
	s.must("post on a line that has a thread", s.send(s.session(), s.onLines(oddPath, 4, 4, "Again on that line.")))
	var there []string
	for _, t := range s.snapshot().Threads {
		if t.Path == oddPath && t.Line == 4 {
			there = append(there, bodies(t)...)
		}
	}
	s.wantTexts("the comments on one line", there, "An odd path.", "Again on that line.")

	// Comment returns the thread as a snapshot will show it.
	direct := []provider.NewComment{s.general("General."), {Commit: s.pr.Head, Body: "Informational.", Informational: true}}
	if s.caps.MaxBatch == 0 {
		direct = append(direct, s.onLines(editedPath, 8, 8, "Direct."))
	}
	for _, c := range direct {
		s.wantPlace(s.comment(c), c.Anchor.Path, c.Anchor.Start(), c.Anchor.End())
	}
}

// comment calls Comment and checks its answer against a snapshot.
func (s *suite) comment(c provider.NewComment) provider.Thread {
	s.Helper()
	got, err := s.session().Comment(s.Context(), c)
	s.must("Comment", err)
	stored := s.thread(s.snapshot(), c.Body)
	if got.ID != stored.ID || len(got.Comments) != 1 {
		s.Fatalf("Comment returned %+v, but the snapshot has %+v", got, stored)
	}
	s.wantPlace(got, stored.Path, stored.StartLine, stored.Line)
	s.wantStored("Comment", got.Comments[0], stored.Comments[0])
	return stored
}

func (s *suite) wantStored(method string, got, stored provider.Comment) {
	s.Helper()
	if got.ID != stored.ID || got.URL == "" || !got.Author.Is(stored.Author) || tidy(got.Body) != tidy(stored.Body) {
		s.Errorf("%s returned %+v, but the snapshot has %+v", method, got, stored)
	}
}

func checkFileThreads(s *suite) {
	s.openUsual()
	for _, path := range []string{editedPath, movedPath, deletedPath, oddPath} {
		f, _ := s.anchors.File(path)
		c := provider.NewComment{Commit: s.pr.Head, Anchor: anchor.Anchor{Path: path, OldPath: f.OldPath}, Body: "On all of " + path}
		if !s.caps.FileComments {
			s.wantError("Comment on a file", s.send(s.session(), c), provider.ErrUnsupported)
			s.wantTexts("the threads", openings(s.snapshot()))
			return
		}
		s.wantPlace(s.comment(c), path, 0, 0)
	}
}

func checkOldSide(s *suite) {
	base, head := usualFiles()
	s.open(base, head)
	s.need(s.caps.OldSide, "Capabilities.OldSide")
	removed := func(path string, start, end int, body string) provider.NewComment {
		a, err := s.anchors.ResolveOld(path, start, end)
		s.must("find the removed lines in the diff", err)
		return provider.NewComment{Commit: s.pr.Head, Anchor: a, Body: body}
	}
	moved := movedPath
	if f, _ := s.anchors.File(movedPath); f.Status != anchor.Renamed {
		moved = movedFrom
	}
	comments := []provider.NewComment{
		removed(editedPath, 30, 30, "A removed line."),
		removed(moved, 10, 10, "Removed from a renamed file."),
		removed(deletedPath, 1, 1, "A deleted file."),
		removed(deletedPath, 2, 4, "A range of removed lines."),
	}
	want := func(t provider.Thread, a anchor.Anchor) {
		s.Helper()
		start := a.Start()
		if !s.caps.Ranges {
			start = a.End()
		}
		s.wantPlace(t, a.Path, 0, 0)
		if t.OldStartLine != start || t.OldLine != a.End() {
			s.Errorf("%q is on the old lines %d to %d, want %d to %d", bodies(t), t.OldStartLine, t.OldLine, start, a.End())
		}
		s.wantCode(t, lineOf(base[a.OldPath], a.End()))
	}
	threads := s.post(comments...)
	for i, t := range threads {
		if want(t, comments[i].Anchor); t.Outdated {
			s.Errorf("a new thread reads as outdated: %+v", t)
		}
	}

	// The same number on the new side is another place.
	for _, t := range s.post(s.onLines(editedPath, 30, 30, "Unchanged."), s.onLines(editedPath, 33, 33, "Added.")) {
		if t.Line == 0 || t.OldStartLine != 0 || t.OldLine != 0 || len(t.Comments) != 1 {
			s.Errorf("a thread on the new side reads as %+v", t)
		}
	}
	s.pushShift()
	want(s.reread(threads[0]), comments[0].Anchor)
}

const shift = 2

// pushShift moves every line of the edited file down, and rewrites line 33.
func (s *suite) pushShift() {
	content := numbered("shift", 1, shift) + strings.Replace(s.head[editedPath], "rewritten\n", "rewritten again\n", 1)
	s.harness.Push(s.pr, map[string]string{editedPath: content})
}

// wantNear accepts a thread that followed the shift and one that stayed put.
func (s *suite) wantNear(t provider.Thread, line int) {
	s.Helper()
	s.wantCode(t, lineOf(s.head[editedPath], line))
	if t.Line == line+shift {
		line += shift
	}
	s.wantPlace(t, editedPath, line, line)
}

func checkThreadsAfterPush(s *suite) {
	s.openUsual()
	before := s.post(s.onLines(editedPath, 7, 7, "On a line that moves."), s.onLines(editedPath, 33, 33, "On a line that changes."))
	s.pushShift()
	for _, t := range before {
		after := s.reread(t)
		s.wantNear(after, t.Line)
		if after.ID != t.ID {
			s.Errorf("a push changed a thread's id from %q to %q", t.ID, after.ID)
		}
	}
}

func checkPinnedComments(s *suite) {
	s.openUsual()
	s.need(s.caps.PinsComments, "Capabilities.PinsComments")
	s.pushShift()
	s.wantNear(s.post(s.onLines(editedPath, 8, 8, "Written before the push."))[0], 8)
}

func checkBodies(s *suite) {
	const awkward = "\n\n“Größe” 日本語 🙂 <b>&amp;</b> \"quoted\" \\n 100% a+b\n\n```go\n\tif a < b && c {\n\n\t}\n```\n\n" +
		"<!-- hidden -->\n\n[//]: # (marker)"
	s.openUsual()
	comments := []provider.NewComment{s.onLines(editedPath, 7, 7, "On a line."+awkward), s.general("On the whole." + awkward)}
	// Somewhere in these, a character is sure to straddle two of the server's reads.
	wide := strings.Repeat("é変🙂", min(s.caps.MaxBody/10, 4000))
	comments = append(comments, s.onLines(editedPath, 6, 6, "Wide on a line.\n"+wide), s.general("Wide on the whole.\n"+wide))
	const longest = 2 << 20
	for _, c := range []provider.NewComment{s.onLines(editedPath, 8, 8, "Longest on a line.\n"), s.general("Longest on the whole.\n")} {
		c.Body += strings.Repeat("x", max(0, min(s.caps.MaxBody, longest)-len(c.Body)))
		comments = append(comments, c)
	}
	for i, t := range s.post(comments...) {
		if got, want := tidy(t.Comments[0].Body), comments[i].Body; got != want {
			s.Errorf("%d bytes, %.300q, came back as %d bytes, %.300q", len(want), want, len(got), got)
		}
	}
}
