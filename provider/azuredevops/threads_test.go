package azuredevops_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops"
	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func TestAPathIsSentRootedAndAWrongOneNotAtAll(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	s := f.open()
	c := f.on(orders, 2, 3)
	equal(t, "path read back", must(s.Comment(t.Context(), c)).Path, orders)
	c.Anchor.Path = "api/Order.cs"
	wantKind(t, errOf(s.Comment(t.Context(), c)), provider.ErrRejected)

	equal(t, "writes", len(f.forge.Writes()), 1)
	var sent struct{ ThreadContext, PullRequestThreadContext json.RawMessage }
	check(json.Unmarshal(f.forge.Writes()[0].Body, &sent))
	equal(t, "place", string(sent.ThreadContext),
		`{"filePath":"/api/Orders.cs","rightFileEnd":{"line":3,"offset":6},"rightFileStart":{"line":2,"offset":1}}`)
	equal(t, "context", string(sent.PullRequestThreadContext),
		`{"changeTrackingId":1,"iterationContext":{"firstComparingIteration":1,"secondComparingIteration":1}}`)
}

func TestASuggestionReplacesItsWholeLines(t *testing.T) {
	seven := strings.Repeat("//\n", 7)
	for name, tt := range map[string]struct {
		file               string
		start, end, offset int
		want               string
	}{
		"emoji":            {seven + "say(\"hi 🙂\");\nend\n", 8, 8, 14, seven + "say();\nend\n"},
		"CRLF":             {"a\r\nbé\r\nc\r\n", 2, 2, 3, "a\r\nsay();\r\nc\r\n"},
		"range":            {"a\nlong line\nb\nc\n", 2, 3, 2, "a\nsay();\nc\n"},
		"no final newline": {"a\nlast", 2, 2, 5, "a\nsay();"},
		"blank line":       {"a\n\nb\n", 2, 2, 1, "a\nsay();\nb\n"},
		"byte order mark":  {"\ufeffabc\n", 1, 1, 4, "\ufeffsay();\n"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, fakeforge.NewPR{Head: fakeforge.Files{orders: tt.file}})
			c := f.on(orders, tt.start, tt.end)
			c.Body = "```suggestion\nsay();\n```"
			must(f.open().Comment(t.Context(), c))
			stored := f.pr.Threads()[0]
			equal(t, "range", [4]int{stored.StartLine, stored.StartColumn, stored.Line, stored.EndColumn}, [4]int{tt.start, 1, tt.end, tt.offset})

			must(f.pr.ApplySuggestion(stored.ID))
			got, _ := f.pr.File(orders)
			equal(t, "file", got, tt.want)
		})
	}
}

func TestAThreadIsPinnedToTheReviewedCommit(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	s := f.open()
	must(s.Snapshot(t.Context(), provider.Query{}))
	old := f.on(orders, 2, 3)
	f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{orders: "zero\n" + ordersText, "new.cs": "new\n"}})
	must(s.Comment(t.Context(), old))
	must(s.Comment(t.Context(), f.on("new.cs", 1, 1)))

	for i, want := range []string{"three", "new"} {
		equal(t, "code", f.pr.Threads()[i].Code, want)
		equal(t, "detached", azuredevopstest.Detached(f.pr.Threads()[i]), false)
	}
	old.Commit = f.pr.Info().Base
	wantKind(t, errOf(s.Comment(t.Context(), old)), provider.ErrRejected)
}

func TestNoticesAndDeletedCommentsAreLeftOut(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.pr.DeleteComment(f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "gone").ID)
	answered := f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "gone too")
	f.pr.Reply(fakeforge.Author, answered.ID, "reply")
	f.pr.DeleteComment(answered.ID)
	f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "kept")

	bodies := map[string]string{}
	for _, thread := range f.snapshot().Threads {
		for _, c := range thread.Comments {
			bodies[c.ID] = c.Body
		}
	}
	equal(t, "bodies by ID", bodies, map[string]string{"1002.2": "reply", "1004.1": "kept"})
}

func TestOnlyFindingsBlockAMergeByDefault(t *testing.T) {
	summary := provider.NewComment{Body: "Nothing to report.", Informational: true}
	finding := provider.NewComment{Body: "The change needs a test."}
	for name, tt := range map[string]struct {
		comment provider.NewComment
		opts    []azuredevops.Option
		status  string
		blocks  bool
	}{
		"summary":         {summary, nil, "closed", false},
		"finding":         {finding, nil, "active", true},
		"active summary":  {summary, []azuredevops.Option{azuredevops.WithInformationalStatus(azuredevops.Active)}, "active", true},
		"pending finding": {finding, []azuredevops.Option{azuredevops.WithFindingStatus(azuredevops.Pending)}, "pending", true},
		"closed finding":  {finding, []azuredevops.Option{azuredevops.WithFindingStatus(azuredevops.Closed)}, "closed", false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, fakeforge.NewPR{})
			f.forge.RequireResolvedThreads(true)
			s := f.open(tt.opts...)
			thread := must(s.Comment(t.Context(), tt.comment))
			equal(t, "status", azuredevopstest.Status(f.pr.Threads()[0]), tt.status)
			if tt.blocks {
				wantKind(t, s.Merge(t.Context(), f.pr.Head(), provider.Squash), provider.ErrNotMergeable)
				check(s.SetResolved(t.Context(), thread, true))
			}
			check(s.Merge(t.Context(), f.pr.Head(), provider.Squash))
		})
	}
}

func TestAThreadReopensToAnOpenStatus(t *testing.T) {
	for status, want := range map[azuredevops.ThreadStatus]string{azuredevops.Pending: "pending", azuredevops.WontFix: "active"} {
		f := newFixture(t, fakeforge.NewPR{})
		s := f.open(azuredevops.WithFindingStatus(status))
		thread := must(s.Comment(t.Context(), f.on(orders, 2, 2)))
		check(s.SetResolved(t.Context(), thread, true))
		equal(t, "resolved status", azuredevopstest.Status(f.pr.Threads()[0]), "fixed")
		check(s.SetResolved(t.Context(), thread, false))
		equal(t, "reopened status", azuredevopstest.Status(f.pr.Threads()[0]), want)
	}
}
