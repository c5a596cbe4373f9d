package providertest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
)

func checkCapabilities(s *suite) {
	s.openUsual()
	switch c := s.caps; {
	case c.MaxBody < 1 || c.MaxBatch < 0:
		s.Errorf("MaxBody is %d and MaxBatch is %d, want at least 1 and 0", c.MaxBody, c.MaxBatch)
	case !slices.Contains([]string{"", "#", "!"}, c.ReferencePrefix):
		s.Errorf("ReferencePrefix is %q, want #, ! or nothing", c.ReferencePrefix)
	case c.EditReview && c.MaxBatch == 0:
		s.Errorf("EditReview is set on a forge without reviews")
	case c.LiftRequest && !c.RequestChanges:
		s.Errorf("LiftRequest is set without RequestChanges")
	}
}

func checkSnapshot(s *suite) {
	s.openUsual()
	snap := s.snapshot()
	pr := snap.PullRequest
	s.wantCommit("Head", pr.Head, s.pr.Head)
	if pr.Title != title || pr.State != provider.Open || !strings.HasPrefix(pr.URL, "http") || provider.SameCommit(pr.Base, pr.Head) {
		s.Errorf("got %+v, want an open pull request titled %q, with a URL and a base apart from its head", pr, title)
	}
	if len(snap.Threads) > 0 || len(snap.Reviews) > 0 || snap.Vote != (provider.Vote{}) || snap.Draft != nil {
		s.Errorf("a new pull request has a conversation: %+v", snap)
	}
	alone, err := s.session().PullRequest(s.Context())
	s.must("PullRequest", err)
	if !alone.Author.Is(pr.Author) || alone.Head != pr.Head || alone.State != pr.State || alone.URL != pr.URL || alone.Title != pr.Title {
		s.Errorf("PullRequest gives %+v but Snapshot gives %+v", alone, pr)
	}

	s.pr.Ref.Number += 100_000
	_, err = s.session().Snapshot(s.Context(), provider.Query{})
	s.wantError("Snapshot of a missing pull request", err, provider.ErrNotFound)
	_, err = s.session().PullRequest(s.Context())
	s.wantError("PullRequest of a missing pull request", err, provider.ErrNotFound)
}

func checkFreshness(s *suite) {
	s.openUsual()
	session := s.session()
	s.snapshotOn(session, provider.Query{})
	s.diffOn(session, nil)

	head := s.harness.Push(s.pr, map[string]string{"first.txt": "first\n"})
	pr, err := session.PullRequest(s.Context())
	s.must("PullRequest", err)
	s.wantCommit("after a push, PullRequest's head", pr.Head, head)

	head = s.harness.Push(s.pr, map[string]string{"second.txt": "second\n"})
	s.wantCommit("after a push, the head with OnlyNew", s.snapshotOn(session, provider.Query{OnlyNew: true}).PullRequest.Head, head)

	s.harness.Comment(s.pr, "", 0, "Late.")
	s.harness.Close(s.pr)
	snap := s.snapshotOn(session, provider.Query{})
	s.wantTexts("with the forge's own notices left out, the threads", openings(snap), "Late.")
	if got := snap.PullRequest.State; got != provider.Closed {
		s.Errorf("after closing, the state is %q", got)
	}
}

func checkIdentity(s *suite) {
	s.openUsual()
	s.harness.Comment(s.pr, editedPath, 6, "Theirs on a line.")
	s.harness.Comment(s.pr, "", 0, "Theirs on the whole.")
	mine := s.postBoth()
	snap := s.snapshot()
	if author := snap.PullRequest.Author; snap.Self.ID == "" || author.ID == "" || author.Is(snap.Self) {
		s.Fatalf("Self is %+v and the author is %+v, want two known accounts", snap.Self, author)
	}
	for _, t := range mine {
		if c := t.Comments[0]; !c.Author.Is(snap.Self) {
			s.Errorf("%q is by %+v, want Self, %+v", c.Body, c.Author, snap.Self)
		}
	}
	onLine, onWhole := s.thread(snap, "Theirs on a line.").Comments[0].Author, s.thread(snap, "Theirs on the whole.").Comments[0].Author
	if !onLine.Is(onWhole) || onLine.Is(snap.Self) || onLine.Name == "" {
		s.Errorf("one person appears as %+v and %+v, and Self is %+v", onLine, onWhole, snap.Self)
	}
}

func checkOwnPullRequest(s *suite) {
	s.need(s.extras.OpenOwnPR != nil, "Extras.OpenOwnPR")
	base, head := usualFiles()
	s.use(s.extras.OpenOwnPR(title, base, head), head)
	s.postBoth()
	_, err := s.session().Submit(s.Context(), s.submission(provider.EventApprove))
	snap := s.snapshot()
	if !snap.PullRequest.Author.Is(snap.Self) {
		s.Errorf("the author is %+v, want Self, %+v", snap.PullRequest.Author, snap.Self)
	}
	if err != nil {
		s.wantError("approve one's own pull request", err, provider.ErrEventRefused)
	}
	if approved := snap.Vote.Event == provider.EventApprove; approved != (err == nil) || snap.Draft != nil {
		s.Errorf("Submit gave %v, and left the vote %+v and the draft %+v", err, snap.Vote, snap.Draft)
	}
}

// discuss has a person reply to t, where people can, and returns the bodies that
// t must then have.
func (s *suite) discuss(t provider.Thread, replies ...string) []string {
	if s.extras.Reply == nil {
		return bodies(t)
	}
	for _, reply := range replies {
		s.extras.Reply(s.pr, t, reply)
	}
	return append(bodies(t), replies...)
}

func checkPeoplesThreads(s *suite) {
	s.openUsual()
	s.harness.Comment(s.pr, editedPath, 33, "First.")
	s.harness.Comment(s.pr, "", 0, "Second.")
	s.harness.Comment(s.pr, oddPath, 2, "Third.")
	first := s.thread(s.snapshot(), "First.")
	talk := s.discuss(first, "One reply.", "Another.")

	snap := s.snapshot()
	s.wantTexts("oldest first, the threads", openings(snap), "First.", "Second.", "Third.")
	s.wantPlace(s.thread(snap, "Second."), "", 0, 0)
	s.wantPlace(s.thread(snap, "Third."), oddPath, 2, 2)
	again := s.thread(snap, "First.")
	s.wantPlace(again, editedPath, 33, 33)
	s.wantTexts("the comments", bodies(again), talk...)
	if again.ID != first.ID || again.Resolved || again.Outdated {
		s.Errorf("read again, thread %s is %+v", first.ID, again)
	}

	if s.extras.Resolve != nil {
		s.extras.Resolve(s.pr, first)
		if snap = s.snapshot(); !s.thread(snap, "First.").Resolved || s.thread(snap, "Third.").Resolved {
			s.Errorf("after a person resolved the first thread, got %+v", snap.Threads)
		}
	}
}

func checkPaging(s *suite) {
	pastOnePage := cmp.Or(s.extras.PageSize, 100) + 5
	s.open(map[string]string{untouchedPath: "x\n"}, map[string]string{untouchedPath: "x\n", "long.txt": numbered("long", 1, pastOnePage+1)})
	var want []string
	for n := 1; n <= pastOnePage; n++ {
		onLine, onWhole := fmt.Sprintf("Line %d.", n), fmt.Sprintf("General %d.", n)
		s.harness.Comment(s.pr, "long.txt", n, onLine)
		s.harness.Comment(s.pr, "", 0, onWhole)
		want = append(want, onLine, onWhole)
	}
	var replies []string
	for n := range min(pastOnePage, 25) {
		replies = append(replies, fmt.Sprintf("Reply %d.", n))
	}
	talk := s.discuss(s.thread(s.snapshot(), want[0]), replies...)

	session := s.session()
	snap := s.snapshotOn(session, provider.Query{})
	s.wantTexts("the threads", openings(snap), want...)
	s.wantTexts("the comments of a long thread", bodies(s.thread(snap, want[0])), talk...)

	s.must("post", s.send(session, s.onLines("long.txt", pastOnePage+1, pastOnePage+1, "Ours, on the last page.")))
	s.thread(s.snapshotOn(session, provider.Query{OnlyNew: true}), "Ours, on the last page.")
}

func checkQueries(s *suite) {
	s.openUsual()
	s.harness.Comment(s.pr, editedPath, 6, "Theirs.")
	talk := s.discuss(s.postBoth()[0], "Their reply.")

	session := s.session()
	mine := s.snapshotOn(session, provider.Query{OnlyMine: true})
	s.wantTexts("with OnlyMine, the comments", bodies(s.thread(mine, "On a line.")), talk...)
	s.thread(mine, "On the whole.")

	s.snapshotOn(session, provider.Query{})
	s.must("post on a line", s.send(session, s.onLines(editedPath, 8, 8, "New on a line.")))
	s.must("post on the whole", s.send(session, s.general("New on the whole.")))
	s.harness.Comment(s.pr, editedPath, 33, "New of theirs.")
	_, err := session.Submit(s.Context(), s.submission(provider.EventApprove))
	s.must("approve", err)

	// OnlyNew counts from the last full snapshot, not from the last of its own kind.
	for range 2 {
		snap := s.snapshotOn(session, provider.Query{OnlyNew: true})
		s.wantPlace(s.thread(snap, "New on a line."), editedPath, 8, 8)
		s.thread(snap, "New on the whole.")
		s.thread(snap, "New of theirs.")
		if !snap.Self.Is(mine.Self) || snap.Vote.Event != provider.EventApprove || snap.Capabilities.MaxBody != s.caps.MaxBody {
			s.Errorf("with OnlyNew, the other fields are incomplete: %+v", snap)
		}
		if s.caps.MaxBatch > 0 && !slices.ContainsFunc(snap.Reviews, func(r provider.Review) bool { return r.Event == provider.EventApprove }) {
			s.Errorf("with OnlyNew, the new approval is not among the reviews: %s", listed("%+v", snap.Reviews))
		}
	}
	s.thread(s.snapshotOn(s.session(), provider.Query{OnlyNew: true}), "Theirs.")

	// An old vote is not among the new reviews, but still stands.
	s.snapshotOn(session, provider.Query{})
	if got := s.snapshotOn(session, provider.Query{OnlyNew: true}).Vote; got.Event != provider.EventApprove {
		s.Errorf("with OnlyNew, an earlier approval reads as %+v", got)
	}
}

// checkOverlappingReads gives the race detector something to look at.
func checkOverlappingReads(s *suite) {
	s.openUsual()
	ctx, session := s.Context(), s.session()
	var reads errgroup.Group
	for range 2 {
		reads.Go(func() error { return errorOf(session.Snapshot(ctx, provider.Query{})) })
		reads.Go(func() error { return errorOf(session.Diff(ctx, nil)) })
		reads.Go(func() error { return errorOf(session.PullRequest(ctx)) })
		reads.Go(func() error { return errorOf(session.Commits(ctx)) })
		reads.Go(func() error { return errorOf(session.ReadFile(ctx, s.pr.Head, editedPath)) })
	}
	s.must("overlapping reads", reads.Wait())
}

func errorOf[T any](_ T, err error) error { return err }
