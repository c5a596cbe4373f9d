package providertest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
)

// A suite is the state of one check. It writes through new sessions, which have
// read nothing, because every method must work in any order.
type suite struct {
	testing.TB
	harness Harness
	extras  Extras
	skipped string

	// The rest describes the pull request last opened.
	pr      PR
	head    map[string]string
	caps    provider.Capabilities
	anchors *anchor.Map
}

func newSuite(t testing.TB, h Harness) *suite {
	return &suite{TB: t, harness: h, extras: h.Extras()}
}

// need skips the check unless the harness or the forge has what it needs.
func (s *suite) need(present bool, what string) {
	if !present {
		s.skipped = "needs " + what
		s.Skip(s.skipped)
	}
}

func (s *suite) openUsual() {
	s.Helper()
	s.open(usualFiles())
}

func (s *suite) open(base, head map[string]string) {
	s.Helper()
	s.use(s.harness.OpenPR(title, base, head), head)
}

func (s *suite) use(pr PR, head map[string]string) {
	s.Helper()
	s.pr, s.head = pr, head
	session := s.session()
	s.caps = s.snapshotOn(session, provider.Query{}).Capabilities
	s.anchors = s.parse(s.diffOn(session, nil).Patch)
}

func (s *suite) session() provider.Session {
	s.Helper()
	return s.sessionOf(s.harness.Provider())
}

func (s *suite) sessionOf(p provider.Provider) provider.Session {
	s.Helper()
	session, err := p.Open(s.Context(), s.pr.Ref)
	s.must("Open", err)
	return session
}

func (s *suite) snapshot() *provider.Snapshot {
	s.Helper()
	return s.snapshotOn(s.session(), provider.Query{})
}

// snapshotOn also checks what must hold of every snapshot.
func (s *suite) snapshotOn(session provider.Session, q provider.Query) *provider.Snapshot {
	s.Helper()
	snap, err := session.Snapshot(s.Context(), q)
	s.must("Snapshot", err)
	threads, comments := map[string]bool{"": true}, map[string]bool{"": true}
	for _, t := range snap.Threads {
		if threads[t.ID] || len(t.Comments) == 0 {
			s.Fatalf("a thread needs an id of its own and a comment: %+v", t)
		}
		threads[t.ID] = true
		for _, c := range t.Comments {
			if comments[c.ID] || c.URL == "" || c.Author.ID == "" {
				s.Fatalf("a comment needs an id of its own, a URL and an author: %+v", c)
			}
			comments[c.ID] = true
		}
	}
	return snap
}

func (s *suite) diffOn(session provider.Session, want func(string) bool) *provider.Diff {
	s.Helper()
	d, err := session.Diff(s.Context(), want)
	s.must("Diff", err)
	return d
}

func (s *suite) parse(patch []byte) *anchor.Map {
	s.Helper()
	m, err := anchor.Parse(patch)
	if err != nil {
		s.Fatalf("%v, in the diff:\n%s", err, patch)
	}
	return m
}

// onLines returns a comment on lines of the pull request as it was opened.
func (s *suite) onLines(path string, start, end int, body string) provider.NewComment {
	s.Helper()
	a, err := s.anchors.Resolve(path, start, end)
	s.must("find the lines in the diff", err)
	return provider.NewComment{Commit: s.pr.Head, Anchor: a, Body: body}
}

func (s *suite) general(body string) provider.NewComment {
	return provider.NewComment{Commit: s.pr.Head, Body: body}
}

// send starts a thread in the way that the capabilities call for.
func (s *suite) send(session provider.Session, c provider.NewComment) error {
	if s.caps.MaxBatch > 0 && c.Anchor.End() > 0 {
		_, err := session.Submit(s.Context(), s.submission(provider.EventComment, c))
		return err
	}
	_, err := session.Comment(s.Context(), c)
	return err
}

func (s *suite) submission(event provider.Event, comments ...provider.NewComment) provider.Submission {
	sub := provider.Submission{Commit: s.pr.Head, Event: event, Comments: comments}
	if s.caps.MaxBatch > 0 {
		sub.Body = "A review that says " + string(event) + "."
	}
	return sub
}

// post starts threads and returns them as a snapshot shows them.
func (s *suite) post(comments ...provider.NewComment) []provider.Thread {
	s.Helper()
	for _, c := range comments {
		s.must("post "+firstLine(c.Body), s.send(s.session(), c))
	}
	snap := s.snapshot()
	threads := make([]provider.Thread, len(comments))
	for i, c := range comments {
		threads[i] = s.thread(snap, c.Body)
	}
	return threads
}

// postBoth starts one thread on a line and one on the pull request.
func (s *suite) postBoth() []provider.Thread {
	s.Helper()
	return s.post(s.onLines(editedPath, 7, 7, "On a line."), s.general("On the whole."))
}

// thread returns the one thread whose first comment starts as body does.
func (s *suite) thread(snap *provider.Snapshot, body string) provider.Thread {
	s.Helper()
	found := threadsStarting(snap, body)
	if len(found) != 1 {
		s.Fatalf("%d threads start with %q, want 1, among the threads: %s", len(found), firstLine(body), listed("%q", openings(snap)))
	}
	return found[0]
}

// reread returns t as it is now.
func (s *suite) reread(t provider.Thread) provider.Thread {
	s.Helper()
	return s.thread(s.snapshot(), t.Comments[0].Body)
}

func threadsStarting(snap *provider.Snapshot, body string) []provider.Thread {
	return slices.DeleteFunc(slices.Clone(snap.Threads), func(t provider.Thread) bool {
		return firstLine(t.Comments[0].Body) != firstLine(body)
	})
}

// openings returns the first line of each thread.
func openings(snap *provider.Snapshot) []string {
	var lines []string
	for _, t := range snap.Threads {
		lines = append(lines, firstLine(t.Comments[0].Body))
	}
	return lines
}

func bodies(t provider.Thread) []string {
	var all []string
	for _, c := range t.Comments {
		all = append(all, tidy(c.Body))
	}
	return all
}

// tidy undoes what a forge may do to a body: trim it, or give it CRLF.
func tidy(body string) string { return strings.TrimSpace(strings.ReplaceAll(body, "\r\n", "\n")) }

func (s *suite) must(what string, err error) {
	s.Helper()
	if err != nil {
		s.Fatalf("%s: %v", what, err)
	}
}

// twice makes a write that must be safe to repeat.
func (s *suite) twice(what string, write func(provider.Session) error) {
	s.Helper()
	s.must(what, write(s.session()))
	s.must(what+", repeated", write(s.session()))
}

// wantError requires a [*provider.Error] of one of the kinds, or of any kind if
// none is given.
func (s *suite) wantError(what string, err error, kinds ...provider.ErrorKind) {
	s.Helper()
	failure, ok := errors.AsType[*provider.Error](err)
	switch {
	case !ok && len(kinds) == 0:
		s.Errorf("%s: got %v (%T), want a *provider.Error", what, err, err)
	case !ok:
		s.Errorf("%s: got %v (%T), want a *provider.Error of the kind %q", what, err, err, kinds)
	case len(kinds) > 0 && !slices.Contains(kinds, failure.Kind):
		s.Errorf("%s: got %q, want the kind %q", what, err, kinds)
	}
}

func (s *suite) wantCommit(what, got, want string) {
	s.Helper()
	if !provider.SameCommit(got, want) {
		s.Errorf("%s is %q, want %q", what, got, want)
	}
}

func (s *suite) wantTexts(what string, got []string, want ...string) {
	s.Helper()
	if !slices.Equal(got, want) {
		s.Errorf("%s are %s, want %s", what, listed("%q", got), listed("%q", want))
	}
}

// listed formats items for a message, in which an empty list would look like a slip.
func listed[T any](format string, items []T) string {
	if len(items) == 0 {
		return "none"
	}
	return fmt.Sprintf(format, items)
}

func (s *suite) wantPlace(t provider.Thread, path string, start, end int) {
	s.Helper()
	if t.Path != path || t.StartLine != start || t.Line != end {
		s.Errorf("%q is at %q, lines %d to %d; want %q, lines %d to %d", firstLine(t.Comments[0].Body), t.Path, t.StartLine, t.Line, path, start, end)
	}
}

// wantCode checks the code under t, as far as the provider and the harness know it.
func (s *suite) wantCode(t provider.Thread, want string) {
	s.Helper()
	if t.Code != "" && t.Code != want {
		s.Errorf("%q has the Code %q, want %q", firstLine(t.Comments[0].Body), t.Code, want)
	}
	if s.extras.Code != nil {
		if got := s.extras.Code(s.pr, t); got != want {
			s.Errorf("the forge shows %q on %q, want it on %q", firstLine(t.Comments[0].Body), got, want)
		}
	}
}
