package providertest

import (
	"maps"

	"github.com/reviewpost/reviewpost/provider"
)

func checkDismissedVote(s *suite) {
	s.need(s.extras.DismissVote != nil, "Extras.DismissVote")
	s.openUsual()
	events := []provider.Event{provider.EventApprove}
	if s.caps.RequestChanges {
		events = append(events, provider.EventRequestChanges)
	}
	for _, event := range events {
		// The earlier approval must not come back when the later vote is dismissed.
		s.submit(s.submission(provider.EventApprove))
		s.submit(s.submission(event))
		s.wantVote(event)
		s.extras.DismissVote(s.pr)
		s.wantVote("")
	}
}

func checkModeration(s *suite) {
	s.need(s.extras.EditComment != nil && s.extras.DeleteComment != nil, "Extras.EditComment and Extras.DeleteComment")
	s.openUsual()
	for _, t := range s.postBoth() {
		body := "Moderated: " + t.Comments[0].Body
		s.extras.EditComment(s.pr, t, body)
		snap := s.snapshot()
		edited := s.thread(snap, body)
		if edited.ID != t.ID || !edited.Comments[0].Author.Is(snap.Self) {
			s.Errorf("a person's edit turned %+v into %+v", t, edited)
		}
		s.extras.DeleteComment(s.pr, edited)
	}
	s.wantTexts("the threads after a person deleted them", openings(s.snapshot()))
}

func checkMergeOfTheBase(s *suite) {
	s.need(s.extras.MoveBase != nil && s.extras.MergeBaseIn != nil, "Extras.MoveBase and Extras.MergeBaseIn")
	base, head := usualFiles()
	s.open(base, head)
	const theirs = "somebody else's work\n"
	s.extras.MoveBase(s.pr, map[string]string{untouchedPath: theirs})
	base[untouchedPath], head[untouchedPath] = theirs, theirs
	s.pr.Head = s.extras.MergeBaseIn(s.pr, head)

	s.wantCommit("the head", s.snapshot().PullRequest.Head, s.pr.Head)
	s.wantPatch(s.diffOn(s.session(), nil).Patch, base, head)
	s.wantPlace(s.postBoth()[0], editedPath, 7, 7)
}

func checkRetarget(s *suite) {
	s.need(s.extras.Retarget != nil, "Extras.Retarget")
	base, head := usualFiles()
	s.open(base, head)
	parents, err := s.session().Parents(s.Context(), s.pr.Head)
	s.must("Parents", err)
	first, pushed := s.pr.Head, map[string]string{"stacked.txt": "stacked\n"}
	s.pr.Head = s.harness.Push(s.pr, pushed)
	after := maps.Clone(head)
	maps.Copy(after, pushed)

	s.extras.Retarget(s.pr, "parent", first)
	s.wantPatch(s.diffOn(s.session(), nil).Patch, head, after)
	s.extras.Retarget(s.pr, "release", parents[0])
	s.wantPatch(s.diffOn(s.session(), nil).Patch, base, after)
	s.wantCommit("the head", s.snapshot().PullRequest.Head, s.pr.Head)
	s.wantPlace(s.postBoth()[0], editedPath, 7, 7)
}

func checkForcePush(s *suite) {
	s.need(s.extras.ForcePush != nil, "Extras.ForcePush")
	s.openUsual()
	head := s.extras.ForcePush(s.pr, map[string]string{editedPath: "on top\n" + s.head[editedPath]})
	s.wantCommit("the head", s.snapshot().PullRequest.Head, head)
	if got, err := s.session().ReadFile(s.Context(), s.pr.Head, editedPath); err != nil || string(got) != s.head[editedPath] {
		s.Errorf("ReadFile at the replaced head = %q, %v; want %q", got, err, s.head[editedPath])
	}
}
