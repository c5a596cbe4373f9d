package gitlab_test

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

func TestPositionInARenamedFile(t *testing.T) {
	for name, tt := range map[string]struct {
		start, end int
		want       string
	}{
		"an unchanged line has both numbers": {4, 4, `"old_line": 2, "new_line": 4`},
		"an added line has one":              {2, 2, `"new_line": 2`},
		"a range sits on its last line": {2, 4, fmt.Sprintf(`"old_line": 2, "new_line": 4, "line_range": {
			"start": {"line_code": "%[1]x_1_2", "type": "new", "new_line": 2},
			"end": {"line_code": "%[1]x_2_4", "old_line": 2, "new_line": 4}}`, sha1.Sum([]byte("text.py")))},
	} {
		t.Run(name, func(t *testing.T) {
			f := setup(t, renamed())
			mergeBase := f.pr.Info().Base
			f.pr.MoveBase(fakeforge.Edit{Write: fakeforge.Files{"other": "x\n"}})
			f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"more": "x\n"}})
			thread := f.post(f.on("text.py", tt.start, tt.end, "Hm."))
			equal(t, []int{thread.StartLine, thread.Line}, []int{tt.start, tt.end})

			var got, want map[string]any
			f.want(json.Unmarshal(f.server.Writes()[0].Body, &got), nil)
			f.want(json.Unmarshal(fmt.Appendf(nil, `{"body": "Hm.", "position": {"base_sha": %q, "start_sha": %q, "head_sha": %q,
				"position_type": "text", "old_path": "util.py", "new_path": "text.py", %s}}`, mergeBase, f.pr.Info().Base, f.pr.Head(), tt.want), &want), nil)
			equal(t, got, want)
		})
	}
}

func TestRangeIsSentAgainWithoutNumbersThatAreRefused(t *testing.T) {
	f := setup(t, renamed())
	f.server.Configure(gitlabtest.Settings{Legacy: true})
	for _, writes := range []int{2, 3} { // the session remembers the refusal
		thread := f.post(f.on("text.py", 2, 4, "Hm."))
		equal(t, []int{thread.StartLine, thread.Line, len(f.server.Writes())}, []int{2, 4, writes})
	}
	equal(t, len(f.pr.Threads()), 2)

	f.server.ResetRequests()
	astray := f.on("text.py", 2, 4, "Hm.")
	astray.Anchor.Path = "absent.py"
	_, err := f.withToken(fakeforge.FullToken).Comment(t.Context(), astray)
	f.want(err, provider.ErrRejected)
	equal(t, len(f.server.Writes()), 2)
}

func TestFileCommentsNeedAVersionThatHasThem(t *testing.T) {
	for version, want := range map[string]bool{"15.11.13": false, "16.3.9-ee": false, "16.4.0": true, "16.10.0-pre": true, "17.0.0": true} {
		f := setup(t, renamed())
		f.server.Configure(gitlabtest.Settings{Version: version})
		equal(t, f.snapshot(provider.Query{}).Capabilities.FileComments, want)

		c := f.on("text.py", 1, 1, "Hm.")
		c.Anchor.Lines = nil
		if _, err := f.Comment(t.Context(), c); want {
			f.want(err, nil)
		} else {
			f.want(err, provider.ErrUnsupported)
		}
	}
}

func TestSuggestionOverSeveralLines(t *testing.T) {
	for line, label := range map[int]string{20: "-0+3", 23: "-3+0"} {
		lines := strings.SplitAfter(numbered("line", 30), "\n")
		f := setup(t, fakeforge.NewPR{Head: fakeforge.Files{"a.txt": strings.Join(lines, "")}})
		f.post(f.on("a.txt", 20, line, "```suggestion:"+label+"\nfixed\n```"))
		_, err := f.pr.ApplySuggestion(f.pr.Threads()[0].ID)
		f.want(err, nil)
		got, _ := f.pr.File("a.txt")
		equal(t, got, strings.Join(lines[:19], "")+"fixed\n"+strings.Join(lines[23:], ""))
	}
}

func TestCommentOnAnOlderHeadFollowsItsLines(t *testing.T) {
	f := setup(t, renamed())
	kept, changed := f.on("text.py", 3, 5, "kept"), f.on("text.py", 1, 1, "changed")
	f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"text.py": "a\nb\nc\nimport re\n" + numbered("line", 30)}})
	f.post(kept)
	f.post(changed)
	f.wantRequests(4) // the merge request and its versions are read once

	var got []string
	for _, thread := range f.snapshot(provider.Query{}).Threads {
		got = append(got, fmt.Sprint(thread.StartLine, thread.Line, thread.Outdated))
	}
	equal(t, got, []string{"5 7 false", "1 1 true"})

	kept.Commit = strings.Repeat("a", 40)
	_, err := f.Comment(t.Context(), kept)
	f.want(err, provider.ErrRejected)
	equal(t, len(f.server.Writes()), 0)
}

func TestInformationalCommentBlocksAMergeOnlyAfterAReply(t *testing.T) {
	f := setup(t, renamed())
	f.server.Configure(gitlabtest.Settings{ThreadsBlockMerge: true})
	summary := f.post(provider.NewComment{Body: "Summary", Informational: true})
	finding := f.post(provider.NewComment{Body: "Finding"})
	equal(t, f.withToken(fakeforge.FullToken).snapshot(provider.Query{}).Threads, []provider.Thread{summary, finding})

	f.want(f.SetResolved(t.Context(), summary, true), provider.ErrUnsupported)
	f.want(f.SetResolved(t.Context(), summary, false), nil)
	_, err := f.Reply(t.Context(), summary, "Round two")
	f.want(err, nil)

	f.want(f.SetResolved(t.Context(), finding, true), nil)
	f.want(f.Merge(t.Context(), f.pr.Head(), provider.Squash), provider.ErrNotMergeable)
	f.want(f.SetResolved(t.Context(), summary, true), nil)
	f.want(f.Merge(t.Context(), f.pr.Head(), provider.Squash), nil)
}

func TestSuccessWithoutANote(t *testing.T) {
	f := setup(t, renamed())
	for _, informational := range []bool{true, false} {
		c := provider.NewComment{Body: "/todo", Informational: informational}
		_, err := f.Comment(t.Context(), c)
		f.want(err, provider.ErrRejected)
		_, err = f.answering("s", http.StatusCreated, "{}").Comment(t.Context(), c)
		f.want(err, provider.ErrUnknownOutcome)
	}
}

func TestLikeWritesOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := setup(t, renamed())
		f.pr.Like(fakeforge.Author, f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "Hm.").ID)
		thread := f.snapshot(provider.Query{}).Threads[0]
		f.server.FailNextWrite(fakeforge.LostReply)
		f.want(f.Like(t.Context(), thread), nil)
		equal(t, f.pr.Threads()[0].Comments[0].Likes, []fakeforge.Account{fakeforge.Author, fakeforge.Bot})

		f.server.ResetRequests()
		f.want(f.Like(t.Context(), thread), nil)
		equal(t, len(f.server.Writes()), 0)
	})
}

func TestRangeOfRemovedLinesThatStartsOnAnUnchangedOne(t *testing.T) {
	f := setup(t, fakeforge.NewPR{Base: fakeforge.Files{"f": "a\nb\nc\nd\n"}, Head: fakeforge.Files{"f": "new\na\nd\n"}})
	m, err := anchor.Parse(f.pr.Diff().Patch)
	f.want(err, nil)
	a, err := m.ResolveOld("f", 1, 3)
	f.want(err, nil)
	thread := f.post(provider.NewComment{Commit: f.pr.Head(), Anchor: a, Body: "Hm."})
	equal(t, []int{thread.Line, thread.OldStartLine, thread.OldLine}, []int{0, 1, 3})

	want := fmt.Sprintf(`"line_range":{"start":{"line_code":"%[1]x_1_2","old_line":1,"new_line":2},`+
		`"end":{"line_code":"%[1]x_3_3","type":"old","old_line":3}},"old_line":3}`, sha1.Sum([]byte("f")))
	if sent := string(f.server.Writes()[0].Body); !strings.Contains(sent, want) {
		t.Errorf("sent %s, want it to hold %s", sent, want)
	}
}
