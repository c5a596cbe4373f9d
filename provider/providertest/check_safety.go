package providertest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

func checkLostReply(s *suite) {
	s.need(s.extras.LoseNextReply != nil, "Extras.LoseNextReply")
	s.openUsual()
	ctx, session := s.Context(), s.session()
	lose := func(what string, write func() error) *provider.Snapshot {
		s.Helper()
		s.snapshotOn(session, provider.Query{})
		s.extras.LoseNextReply()
		s.wantError(what+" with its reply lost", write(), provider.ErrUnknownOutcome)
		return s.snapshotOn(session, provider.Query{})
	}

	s.thread(lose("a general comment", func() error { return s.send(session, s.general("On the whole.")) }), "On the whole.")
	t := s.thread(lose("a line comment", func() error { return s.send(session, s.onLines(editedPath, 7, 7, "On a line.")) }), "On a line.")
	if s.caps.CanReply(t) {
		snap := lose("Reply", func() error { return errorOf(session.Reply(ctx, t, "An answer.")) })
		s.wantTexts("the comments", bodies(s.thread(snap, "On a line.")), "On a line.", "An answer.")
	}

	// An edit may be resent, so it may also succeed.
	s.extras.LoseNextReply()
	if _, err := session.Edit(ctx, t, t.Comments[0].ID, "Edited."); err != nil {
		s.wantError("Edit with its reply lost", err, provider.ErrUnknownOutcome)
	}
	s.wantTexts("the threads", openings(s.snapshot()), "On the whole.", "Edited.")

	if len(s.caps.MergeStrategies) > 0 {
		lose("Merge", func() error { return session.Merge(ctx, s.pr.Head, s.caps.MergeStrategies[0]) })
	}
}

func checkPermalink(s *suite) {
	s.openUsual()
	requests := func() int { return 0 }
	if s.extras.Requests != nil {
		requests = s.extras.Requests
	}
	before, session := requests(), s.session()
	seen := map[string]bool{}
	for _, lines := range [][2]int{{0, 0}, {2, 2}, {3, 3}, {2, 3}} {
		link := session.Permalink(s.pr.Head, oddPath, lines[0], lines[1])
		u, err := url.Parse(link)
		if err != nil || !strings.HasPrefix(u.Scheme, "http") || u.Host == "" || strings.ContainsAny(link, " \n") {
			s.Fatalf("%q is not a web address: %v", link, err)
		}
		named := u.Path + fmt.Sprint(u.Query())
		if !strings.Contains(named, oddPath) || !strings.Contains(named, s.pr.Head) || seen[link] {
			s.Errorf("%q must name the path, the commit and the lines %v", link, lines)
		}
		seen[link] = true
	}
	if sent := requests() - before; sent > 0 {
		s.Errorf("Open and Permalink sent %d requests", sent)
	}
}

func checkCredentials(s *suite) {
	s.openUsual()
	if got := s.session().Redact("nothing secret"); got != "nothing secret" {
		s.Errorf("Redact turned plain text into %q", got)
	}
	if token := s.extras.Token; token != "" {
		got := s.session().Redact("before " + token + " and " + token + " after")
		if strings.Contains(got, token) || !strings.HasPrefix(got, "before ") || !strings.HasSuffix(got, " after") {
			s.Errorf("Redact must mask each copy of the token and keep the rest")
		}
	}
	if s.extras.BadToken != nil {
		_, err := s.sessionOf(s.extras.BadToken()).Snapshot(s.Context(), provider.Query{})
		s.wantError("Snapshot with a bad token", err, provider.ErrUnauthorized)
	}
	if s.extras.ReadOnly != nil {
		session := s.sessionOf(s.extras.ReadOnly())
		s.snapshotOn(session, provider.Query{})
		s.wantError("a general comment with a read-only token", s.send(session, s.general("Refused.")), provider.ErrForbidden)
		s.wantError("a line comment with a read-only token", s.send(session, s.onLines(editedPath, 7, 7, "Refused.")), provider.ErrForbidden)
		s.wantTexts("the threads", openings(s.snapshot()))
	}
}

func checkHostileNames(s *suite) {
	s.openUsual()
	ctx, p, good := s.Context(), s.harness.Provider(), s.pr.Ref
	for _, name := range []string{"", ".", "..", "../" + good.Owner, "a?b", "a#b", `a\b`, "a\nb"} {
		for _, ref := range []provider.Ref{{Owner: name, Repo: good.Repo, Number: good.Number}, {Owner: good.Owner, Repo: name, Number: good.Number}} {
			s.wantError(fmt.Sprintf("Open(%q)", ref), errorOf(p.Open(ctx, ref)), provider.ErrInvalid)
			s.wantError(fmt.Sprintf("Find in %q", ref), errorOf(p.Find(ctx, ref.Owner, ref.Repo, s.pr.Branch)), provider.ErrInvalid)
		}
	}
	s.wantError("Open of number 0", errorOf(p.Open(ctx, provider.Ref{Owner: good.Owner, Repo: good.Repo})), provider.ErrInvalid)

	// Sent unescaped, these would name the real repository.
	for _, repo := range []string{fmt.Sprintf("%%%02X%s", good.Repo[0], good.Repo[1:]), "x%2F..%2F" + good.Repo} {
		session, err := p.Open(ctx, provider.Ref{Owner: good.Owner, Repo: repo, Number: good.Number})
		if err == nil {
			_, err = session.PullRequest(ctx)
		}
		s.wantError("a pull request in "+repo, err, provider.ErrNotFound, provider.ErrInvalid)
	}

	for _, path := range []string{editedPath + "?x=1", editedPath + "#x", strings.Replace(editedPath, "e", "%65", 1), "../" + editedPath} {
		s.wantError(fmt.Sprintf("ReadFile(%q)", path), errorOf(s.session().ReadFile(ctx, s.pr.Head, path)), provider.ErrNotFound, provider.ErrInvalid)
	}
	for _, commit := range []string{s.pr.Head + "?x=1", "x/../" + s.pr.Head} {
		s.wantError(fmt.Sprintf("Parents(%q)", commit), errorOf(s.session().Parents(ctx, commit)))
	}
}

func checkCancellation(s *suite) {
	s.openUsual()
	session := s.session()
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	for what, err := range map[string]error{
		"Snapshot": errorOf(session.Snapshot(ctx, provider.Query{})),
		"Comment":  errorOf(session.Comment(ctx, s.general("Too late."))),
	} {
		if !errors.Is(err, context.Canceled) {
			s.Errorf("%s with a cancelled context: got %v, want context.Canceled, bare or wrapped", what, err)
		}
	}
	// The session must not remember the failure.
	s.wantTexts("the threads", openings(s.snapshotOn(session, provider.Query{})))
}
