package providertest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/memory"
)

// A mutant is the in-memory provider with one flaw.
type mutant struct {
	// caughtBy names the check that must fail.
	caughtBy, flaw string

	snapshot   func(*provider.Snapshot)
	diff       func(*provider.Diff)
	submission func(*provider.Submission)
	session    func(provider.Session) provider.Session
	lacks      func(*provider.Capabilities)
}

func eachThread(spoil func(*provider.Thread)) func(*provider.Snapshot) {
	return func(s *provider.Snapshot) {
		for i := range s.Threads {
			spoil(&s.Threads[i])
		}
	}
}

func eachComment(spoil func(*provider.NewComment)) func(*provider.Submission) {
	return func(s *provider.Submission) {
		s.Comments = slices.Clone(s.Comments)
		for i := range s.Comments {
			spoil(&s.Comments[i])
		}
	}
}

func replacing(from, to string) func(*provider.Diff) {
	return func(d *provider.Diff) { d.Patch = bytes.ReplaceAll(d.Patch, []byte(from), []byte(to)) }
}

func vague(s provider.Session) provider.Session    { return vagueSession{s} }
func idle(s provider.Session) provider.Session     { return idleSession{s} }
func careless(s provider.Session) provider.Session { return carelessSession{s} }

var mutants = []mutant{
	{caughtBy: "Capabilities", flaw: "a prefix that pings", snapshot: func(s *provider.Snapshot) { s.Capabilities.ReferencePrefix = "@" }},
	{caughtBy: "Snapshot", flaw: "the head is the base", snapshot: func(s *provider.Snapshot) { s.PullRequest.Head = s.PullRequest.Base }},
	{caughtBy: "Freshness", flaw: "never closed", snapshot: func(s *provider.Snapshot) { s.PullRequest.State = provider.Open }},
	{caughtBy: "Identity", flaw: "Self is a login", snapshot: func(s *provider.Snapshot) { s.Self.ID = s.Self.Name }},
	{caughtBy: "OwnPullRequest", flaw: "the author is a login", snapshot: func(s *provider.Snapshot) { s.PullRequest.Author.ID = s.PullRequest.Author.Name }},
	{caughtBy: "PeoplesThreads", flaw: "newest first", snapshot: func(s *provider.Snapshot) { slices.Reverse(s.Threads) }},
	{caughtBy: "PeoplesThreads", flaw: "replies are lost", snapshot: eachThread(func(t *provider.Thread) { t.Comments = t.Comments[:1] })},
	{caughtBy: "PeoplesThreads", flaw: "no threads", snapshot: func(s *provider.Snapshot) { s.Threads = nil }},
	{caughtBy: "Reviews", flaw: "no reviews", snapshot: func(s *provider.Snapshot) { s.Reviews = nil }},
	{caughtBy: "Paging", flaw: "one page", snapshot: func(s *provider.Snapshot) { s.Threads = s.Threads[:min(len(s.Threads), 200)] }},
	{caughtBy: "Paging", flaw: "one page of replies", snapshot: eachThread(func(t *provider.Thread) { t.Comments = t.Comments[:min(len(t.Comments), 20)] })},
	{caughtBy: "Queries", flaw: "OnlyNew counts from any snapshot", session: careless},
	{caughtBy: "Diff", flaw: "CRs are lost", diff: replacing("2\r", "2")},
	{caughtBy: "Diff", flaw: "a rename keeps the old file", diff: replacing("\nrename ", "\ncopy ")},
	{caughtBy: "Diff", flaw: "a removed line is wrong", diff: replacing("-edited line 30", "-edited line 99")},
	{caughtBy: "Diff", flaw: "old line numbers are wrong", diff: replacing("@@ -3,", "@@ -2,")},
	{caughtBy: "Diff", flaw: "a hunk is past the end", diff: replacing(" +30,", " +300,")},
	{caughtBy: "Diff", flaw: "a binary file is lost", diff: replacing(binaryPath, "other.bin")},
	{caughtBy: "History", flaw: "an unknown commit is a passing fault", session: vague},
	{caughtBy: "History", flaw: "Compare is backwards", session: careless},
	{caughtBy: "Placement", flaw: "off by one", snapshot: eachThread(func(t *provider.Thread) { t.Line++ })},
	{caughtBy: "Placement", flaw: "ranges are dropped", submission: eachComment(func(c *provider.NewComment) { c.Anchor.Lines = c.Anchor.Lines[len(c.Anchor.Lines)-1:] })},
	{caughtBy: "FileThreads", flaw: "a file thread is on line 1", snapshot: eachThread(func(t *provider.Thread) { t.Line = max(t.Line, 1) })},
	{
		caughtBy: "PinnedComments", flaw: "pinning is only claimed",
		lacks: func(c *provider.Capabilities) { c.PinsComments = false }, snapshot: func(s *provider.Snapshot) { s.Capabilities.PinsComments = true },
	},
	{caughtBy: "Bodies", flaw: "text is escaped", submission: eachComment(func(c *provider.NewComment) { c.Body = strings.ReplaceAll(c.Body, "<", "&lt;") })},
	{caughtBy: "Bodies", flaw: "MaxBody is too high", snapshot: func(s *provider.Snapshot) { s.Capabilities.MaxBody++ }},
	{caughtBy: "Reply", flaw: "does nothing", session: idle},
	{caughtBy: "Edit", flaw: "does nothing", session: idle},
	{caughtBy: "Delete", flaw: "does nothing", session: idle},
	{caughtBy: "Resolve", flaw: "does nothing", session: idle},
	{caughtBy: "Like", flaw: "does nothing", session: idle},
	{caughtBy: "Like", flaw: "is silently unsupported", session: idle, lacks: func(c *provider.Capabilities) { c.Like = false }},
	{caughtBy: "OldSide", flaw: "reads as a file thread", snapshot: eachThread(func(t *provider.Thread) { t.OldStartLine, t.OldLine = 0, 0 })},
	{caughtBy: "OldSide", flaw: "is sent to the new side", submission: eachComment(func(c *provider.NewComment) { c.Anchor.Old = false })},
	{caughtBy: "OldSide", flaw: "the new side has old lines", snapshot: eachThread(func(t *provider.Thread) { t.OldLine = max(t.OldLine, t.Line) })},
	{caughtBy: "Reactions", flaw: "all are thumbs-up", snapshot: eachThread(func(t *provider.Thread) { t.Comments[0].ThumbsUp += t.Comments[0].ThumbsDown })},
	{caughtBy: "Reactions", flaw: "are not read", snapshot: eachThread(func(t *provider.Thread) { t.Comments[0].ThumbsUp = 0 })},
	{caughtBy: "Minimize", flaw: "does nothing", session: idle},
	{caughtBy: "Minimize", flaw: "is silently unsupported", session: idle, lacks: func(c *provider.Capabilities) { c.Minimize = false }},
	{caughtBy: "ResolvedBy", flaw: "is the author", snapshot: eachThread(func(t *provider.Thread) {
		if t.Resolved {
			t.ResolvedBy = &t.Comments[0].Author
		}
	})},
	{caughtBy: "Created", flaw: "general comments have none", snapshot: eachThread(func(t *provider.Thread) {
		if t.Path == "" {
			t.Comments[0].Created = time.Time{}
		}
	})},
	{caughtBy: "Status", flaw: "does nothing", session: idle},
	{caughtBy: "Status", flaw: "is silently unsupported", session: idle, lacks: func(c *provider.Capabilities) { c.Status = false }},
	{caughtBy: "Status", flaw: "goes on the head", session: careless},
	{caughtBy: "Status", flaw: "the description is cut", snapshot: func(s *provider.Snapshot) {
		if s.Status != nil {
			s.Status.Description = fmt.Sprintf("%.100s", s.Status.Description)
		}
	}},
	{caughtBy: "Reviews", flaw: "the last comment is lost", submission: func(s *provider.Submission) { s.Comments = s.Comments[:max(len(s.Comments)-1, 0)] }},
	{caughtBy: "Approve", flaw: "votes follow the head", snapshot: func(s *provider.Snapshot) {
		if s.Vote.Event != "" {
			s.Vote.Commit = s.PullRequest.Head
		}
	}},
	{caughtBy: "RequestChanges", flaw: "Withdraw does nothing", session: idle},
	{caughtBy: "Drafts", flaw: "a blocking draft is not reported", snapshot: func(s *provider.Snapshot) { s.Draft = nil }},
	{caughtBy: "Merge", flaw: "does nothing", session: idle},
	{caughtBy: "MergeRefused", flaw: "merges any head", session: careless},
	{caughtBy: "Suggestions", flaw: "a blank line is added", submission: eachComment(func(c *provider.NewComment) { c.Body = strings.Replace(c.Body, "\n```\n", "\n\n```\n", 1) })},
	{caughtBy: "LostReply", flaw: "a create is resent", session: careless},
	{caughtBy: "Permalink", flaw: "the path is not escaped", session: careless},
	{caughtBy: "Credentials", flaw: "Redact masks everything", session: careless},
	{caughtBy: "HostileNames", flaw: "a path can carry a query", session: careless},
	{caughtBy: "HostileNames", flaw: "any commit has parents", session: vague},
	{caughtBy: "Cancellation", flaw: "the cause is lost", session: vague},
	{caughtBy: "Cancellation", flaw: "the context is ignored", session: careless},
}

func TestEachFlawIsCaught(t *testing.T) {
	for _, m := range mutants {
		t.Run(m.caughtBy+"/"+m.flaw, func(t *testing.T) {
			c := checks[slices.IndexFunc(checks, func(c check) bool { return c.name == m.caughtBy })]
			if fails(t, c, mutant{lacks: m.lacks}) {
				t.Error("the check fails without the flaw")
			}
			if !fails(t, c, m) {
				t.Error("the check passes")
			}
		})
	}
}

func fails(t *testing.T, c check, m mutant) bool {
	var opts []memory.Option
	if m.lacks != nil {
		opts = append(opts, memory.WithCapabilities(m.lacks))
	}
	r := &recorder{TB: t}
	var wg sync.WaitGroup
	wg.Go(func() { c.run(newSuite(r, mutantHarness{Memory(r, memory.New(opts...)), m})) })
	wg.Wait()
	return r.failed
}

// A recorder takes a check's failures without failing the test.
type recorder struct {
	testing.TB
	failed bool
}

func (r *recorder) Errorf(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if strings.HasSuffix(message, "[]") {
		r.TB.Errorf("a message ends in an empty list: %s", message)
	}
	r.Log(message)
	r.failed = true
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

func (r *recorder) Skip(...any) { runtime.Goexit() }

type mutantHarness struct {
	Harness
	mutant
}

func (h mutantHarness) Provider() provider.Provider {
	return mutantProvider{h.Harness.Provider(), h.mutant}
}

type mutantProvider struct {
	provider.Provider
	mutant
}

func (p mutantProvider) Open(ctx context.Context, ref provider.Ref) (provider.Session, error) {
	s, err := p.Provider.Open(ctx, ref)
	if p.session != nil {
		s = p.session(s)
	}
	return mutantSession{s, p.mutant}, err
}

type mutantSession struct {
	provider.Session
	mutant
}

func (s mutantSession) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	snap, err := s.Session.Snapshot(ctx, q)
	if err == nil && s.snapshot != nil {
		s.snapshot(snap)
	}
	return snap, err
}

func (s mutantSession) Diff(ctx context.Context, want func(string) bool) (*provider.Diff, error) {
	d, err := s.Session.Diff(ctx, want)
	if err == nil && s.diff != nil {
		s.diff(d)
	}
	return d, err
}

func (s mutantSession) Submit(ctx context.Context, sub provider.Submission) (provider.Review, error) {
	if s.submission != nil {
		s.submission(&sub)
	}
	return s.Session.Submit(ctx, sub)
}

// An idleSession reports success for writes that it never makes.
type idleSession struct{ provider.Session }

func (idleSession) Delete(context.Context, provider.Thread) error               { return nil }
func (idleSession) SetResolved(context.Context, provider.Thread, bool) error    { return nil }
func (idleSession) SetMinimized(context.Context, provider.Thread, bool) error   { return nil }
func (idleSession) SetStatus(context.Context, string, provider.Status) error    { return nil }
func (idleSession) Like(context.Context, provider.Thread) error                 { return nil }
func (idleSession) Withdraw(context.Context, provider.Vote, string) error       { return nil }
func (idleSession) Merge(context.Context, string, provider.MergeStrategy) error { return nil }

func (idleSession) Reply(_ context.Context, t provider.Thread, _ string) (provider.Comment, error) {
	return t.Comments[0], nil
}

func (idleSession) Edit(_ context.Context, t provider.Thread, _, _ string) (provider.Comment, error) {
	return t.Comments[0], nil
}

// A vagueSession does not say why a call failed.
type vagueSession struct{ provider.Session }

func unexplained[T any](v T, err error) (T, error) {
	if err != nil {
		err = &provider.Error{Kind: provider.ErrUnavailable}
	}
	return v, err
}

func (s vagueSession) Compare(ctx context.Context, from, to string) ([]byte, error) {
	return unexplained(s.Session.Compare(ctx, from, to))
}

func (s vagueSession) Comment(ctx context.Context, c provider.NewComment) (provider.Thread, error) {
	return unexplained(s.Session.Comment(ctx, c))
}

func (s vagueSession) Parents(ctx context.Context, commit string) ([]string, error) {
	parents, err := s.Session.Parents(ctx, commit)
	if strings.Contains(commit, "?") {
		err = nil
	}
	return parents, err
}

// A carelessSession gets one thing wrong in each method.
type carelessSession struct{ provider.Session }

func (s carelessSession) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	ctx = context.WithoutCancel(ctx)
	snap, err := s.Session.Snapshot(ctx, q)
	_, _ = s.Session.Snapshot(ctx, provider.Query{})
	return snap, err
}

func (s carelessSession) Compare(ctx context.Context, from, to string) ([]byte, error) {
	return s.Session.Compare(ctx, to, from)
}

func (s carelessSession) ReadFile(ctx context.Context, commit, path string) ([]byte, error) {
	path, _, _ = strings.Cut(path, "?")
	return s.Session.ReadFile(ctx, commit, path)
}

func (s carelessSession) Comment(ctx context.Context, c provider.NewComment) (provider.Thread, error) {
	t, err := s.Session.Comment(ctx, c)
	if errors.Is(err, provider.ErrUnknownOutcome) {
		_, _ = s.Session.Comment(ctx, c)
	}
	return t, err
}

func (s carelessSession) Merge(ctx context.Context, _ string, strategy provider.MergeStrategy) error {
	pr, _ := s.PullRequest(ctx)
	return s.Session.Merge(ctx, pr.Head, strategy)
}

func (s carelessSession) SetStatus(ctx context.Context, _ string, status provider.Status) error {
	pr, _ := s.PullRequest(ctx)
	return s.Session.SetStatus(ctx, pr.Head, status)
}

func (carelessSession) Permalink(commit, path string, _, _ int) string {
	return "https://forge.test/" + commit + "/" + path
}

func (carelessSession) Redact(string) string { return "" }
