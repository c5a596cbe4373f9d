package giteatest

import (
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// createReview adds the comments to the caller's draft one by one, and then
// publishes the draft. Whatever fails in between leaves the draft behind.
func (x *exchange) createReview() {
	var request newReview
	if !x.decode(&request) {
		return
	}
	var event provider.Event // any other spelling means a draft
	for e, state := range stateOf {
		if state == request.Event {
			event = e
		}
	}
	info := x.pr.Info()
	if refusal := x.refusal(request, event, info); refusal != "" {
		x.fail(http.StatusUnprocessableEntity, refusal)
		return
	}
	request.Commit = cmp.Or(request.Commit, info.Head)

	switch {
	case !x.storeComments(request):
		x.fail(http.StatusInternalServerError, "")
	case isVote(event) && info.State != provider.Open:
		x.fail(http.StatusUnprocessableEntity, "can't submit review for a closed or merged PR")
	default:
		stored, _ := x.findReview(x.submit(request, event))
		x.reply(http.StatusOK, x.review(stored))
	}
}

func isVote(e provider.Event) bool {
	return e == provider.EventApprove || e == provider.EventRequestChanges
}

// refusal returns what Gitea objects to before it stores anything.
func (x *exchange) refusal(request newReview, event provider.Event, info fakeforge.Info) string {
	own, blank := info.Author.ID == x.Account.ID, strings.TrimSpace(request.Body) == ""
	switch {
	case own && event == provider.EventApprove:
		return "approve your own pull is not allowed"
	case own && event == provider.EventRequestChanges:
		return "reject your own pull is not allowed"
	case blank && event == provider.EventComment && len(request.Comments) == 0:
		return "review event COMMENT requires a body or a comment"
	case blank && (event == "" || event == provider.EventRequestChanges):
		return fmt.Sprintf("review event %s requires a body", request.Event)
	}
	return ""
}

// storeComments reports whether all of the comments reached the draft.
func (x *exchange) storeComments(request newReview) bool {
	if len(request.Comments) == 0 {
		return true
	}
	draft, ok := x.pr.DraftOf(x.Account)
	if !ok {
		draft.Review, _ = x.pr.AddReview(fakeforge.Review{Author: x.Account, Commit: request.Commit, Pending: true})
	}
	_, knownCommit := x.repo.Commit(draft.Commit)
	for _, c := range request.Comments[:x.Keep(len(request.Comments))] {
		// Gitea reads lines against the head, whichever commit the review names.
		at := c.position(x.pr.Head())
		if x.version.isForgejo() {
			at.Commit = request.Commit
			if t, ok := x.threadNumbered(draft.ID, c); ok {
				at = t.Position
			}
		}
		if _, readable := x.snippet(at); !readable || !knownCommit || !filepath.IsLocal(c.Path) {
			return false
		}
		if lines, ok := x.fileLines(draft.Commit, c.Path); x.version.from127() && ok && at.Line > len(lines) {
			return false // it takes git blame's complaint for a fault of its own
		}
		t := fakeforge.NewThread(x.Account, at, c.Body)
		t.Comments[0].ReviewID = draft.ID
		x.pr.AddThread(t)
	}
	return x.Fault != fakeforge.PartialBatch
}

func (c newComment) position(commit string) fakeforge.Position {
	if c.OldLine > 0 {
		return fakeforge.Position{Commit: commit, Path: c.Path, OldLine: c.OldLine}
	}
	return fakeforge.Position{Commit: commit, Path: c.Path, Line: c.Line}
}

// submit publishes the caller's draft, or a new review if there is none.
func (x *exchange) submit(request newReview, event provider.Event) (reviewID int64) {
	fill := func(r *fakeforge.Review) {
		r.Author, r.Body, r.Event, r.Commit, r.Pending = x.Account, request.Body, event, request.Commit, event == ""
	}
	if draft, ok := x.pr.DraftOf(x.Account); ok {
		x.pr.UpdateReview(draft.ID, fill)
		return draft.ID
	}
	// Only a vote that never was a draft dismisses the earlier ones.
	if isVote(event) {
		for _, vote := range x.ownVotes() {
			x.pr.UpdateReview(vote.ID, func(r *fakeforge.Review) { r.Dismissed = true })
		}
	}
	var r fakeforge.Review
	fill(&r)
	r, _ = x.pr.AddReview(r)
	return r.ID
}
