package fakeforge

import (
	"testing"

	"github.com/reviewpost/reviewpost/provider"
)

func TestDraftsStayHiddenUntilPublished(t *testing.T) {
	pr := openFiles(nil, Files{"a": "one\r\n"})
	theirs := pr.Comment(Reviewer, Position{}, "theirs")
	draft := pr.StartDraft(Bot, Position{Path: "a", Line: 1}, "mine")
	pr.Store().AddComment(theirs.ID, Comment{Author: Bot, Body: "pending reply", ReviewID: draft.ID})
	equal(t, "threads", pr.Threads(), []Thread{theirs})
	equal(t, "reviews", len(pr.Reviews()), 0)
	equal(t, "comments in the draft", len(pr.Drafts()[0].Comments), 2)

	pr.Store().UpdateReview(draft.ID, func(r *Review) { r.Pending, r.Event = false, provider.EventRequestChanges })
	equal(t, "the code under the published thread", pr.Threads()[1].Code, "one")
	equal(t, "the vote", pr.VoteOf(Bot), Vote{Account: Bot, Event: provider.EventRequestChanges, Commit: pr.Head(), ReviewID: draft.ID})

	pr.Store().DeleteReview(draft.ID)
	equal(t, "what is left", pr.Store().AllThreads(), []Thread{theirs})
	equal(t, "votes", len(pr.Votes()), 0)
}

func TestVotesReplaceEachOtherAndEndWithDismissal(t *testing.T) {
	pr := openFiles(nil, nil)
	request := pr.Review(Reviewer, provider.EventRequestChanges, "no")
	approval := pr.Review(Reviewer, provider.EventApprove, "yes")
	pr.Review(Reviewer, provider.EventComment, "by the way")
	dismiss := func(r *Review) { r.Dismissed = true }
	pr.Store().UpdateReview(request.ID, dismiss)
	equal(t, "the vote's review", pr.VoteOf(Reviewer).ReviewID, approval.ID)
	pr.Store().UpdateReview(approval.ID, dismiss)
	equal(t, "the vote", pr.VoteOf(Reviewer), Vote{})
}

func TestReadsAreCopiesAndUnknownIDsAreReported(t *testing.T) {
	pr := openFiles(nil, nil)
	id := pr.Comment(Reviewer, Position{}, "kept").ID
	pr.Threads()[0].Comments[0].Body = "scribbled"
	equal(t, "the body", pr.Threads()[0].Comments[0].Body, "kept")
	equal(t, "two deletions, a like and a resolve", []bool{pr.DeleteComment(id), pr.DeleteComment(id), pr.Like(Bot, id), pr.Resolve(Bot, 1)}, []bool{true, false, false, false})
	equal(t, "threads", len(pr.Threads()), 0)
}

func TestApplyWholeLines(t *testing.T) {
	for _, c := range []struct {
		name, file, body string
		start, end       int
		want             string
	}{
		{"range", "a\nb\nc\n", "```suggestion\nx\n```", 1, 2, "x\nc\n"},
		{"delete", "a\nb\n", "```suggestion\n```", 1, 1, "b\n"},
		{"blank line", "a\nb\n", "```suggestion\n\n```", 1, 1, "\nb\n"},
		{"CRLF", "a\r\nb", "```suggestion\r\nx\r\ny\r\n```", 2, 2, "a\r\nx\r\ny"},
		{"delete an unended line", "a\nb", "```suggestion\n```", 2, 2, "a"},
		{"tabs and inner fence", "a\n", "````suggestion\n\t```\n````", 1, 1, "\t```\n"},
		{"tildes in a quote", "a\n", "> ~~~suggestion\n> x\n> ~~~", 1, 1, "x\n"},
		{"only shown as code", "a\n", "````\n```suggestion\nx\n```\n````", 1, 1, ""},
		{"past the end", "a\n", "```suggestion\nx\n```", 1, 2, ""},
	} {
		got, err := ApplyWholeLines(c.file, NewThread(Bot, Position{StartLine: c.start, Line: c.end}, c.body))
		if got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestApplySuggestionRefusals(t *testing.T) {
	const body = "```suggestion\nx\n```"
	pr := openFiles(nil, Files{"a": "1\n2\n"})
	ids := map[string]int64{
		"unknown":  1,
		"outdated": pr.Comment(Bot, Position{Path: "a", Line: 1}, body).ID,
		"file":     pr.Comment(Bot, Position{Path: "a"}, body).ID,
		"draft":    pr.StartDraft(Bot, Position{Path: "a", Line: 2}, body).Comments[0].ID,
	}
	pr.Push(Edit{Write: Files{"a": "one\n2\n"}})
	for name, id := range ids {
		if _, err := pr.ApplySuggestion(id); err == nil {
			t.Errorf("%s: the suggestion was applied", name)
		}
	}
}

func TestString(t *testing.T) {
	pr := openFiles(nil, Files{"a": lines(1, 9)})
	pr.Review(Bot, provider.EventRequestChanges, "Two faults.\n\n[//]: # (marker)")
	pr.Store().SetVote(Vote{Account: Reviewer, Event: provider.EventApprove})
	id := pr.Comment(Bot, Position{Path: "a", StartLine: 8, Line: 9}, "```\n<!-- code -->\n```\n<!-- marker -->").ID
	pr.Resolve(Author, id)
	pr.Like(Author, id)
	pr.Comment(Author, Position{}, "\x1b[2J")
	pr.StartDraft(Bot, Position{}, "unseen")
	pr.Push(Edit{Write: Files{"a": lines(1, 8)}, SHA: "abcdef012"})
	equal(t, "the page", pr.String(), `example/shop#1: A change (open, at abcdef0)

review-bot requested changes:
    Two faults.

reviewer approved

--- a:8-9 (outdated) (resolved)
     6 | line 6
     7 | line 7
>    8 | line 8
>    9 | line 9
review-bot (+1):
    `+"```\n    <!-- code -->\n    ```"+`

--- general
author:
    �[2J
`)
}

func TestStringShowsStatusesRemovedLinesAndHiddenComments(t *testing.T) {
	pr := NewForge(nil).OpenPR(NewPR{Base: Files{"a": lines(1, 2)}, HeadSHA: "abcdef012"})
	for _, state := range []provider.StatusState{provider.StatusPending, provider.StatusFailure} {
		pr.Repo().AddStatus(pr.Head(), Status{Status: provider.Status{Name: "review", State: state, Description: "1 blocker"}})
	}
	id := pr.Comment(Bot, Position{Path: "a", OldLine: 2}, "Still needed.").ID
	pr.Dislike(Author, id)
	pr.Dislike(Author, id)
	pr.SetMinimized(id, true)
	equal(t, "the page", pr.String(), `example/shop#1: A change (open, at abcdef0)
status review (failure) 1 blocker

--- a (removed line 2)
-    2 | line 2
review-bot (-1) (hidden):
    Still needed.
`)
}
