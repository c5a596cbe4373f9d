package giteatest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

var stateOf = map[provider.Event]string{
	provider.EventComment: "COMMENT", provider.EventApprove: "APPROVED", provider.EventRequestChanges: "REQUEST_CHANGES",
}

// A storedReview is a review with its threads.
type storedReview struct {
	fakeforge.Review
	threads []fakeforge.Thread
}

// loneReviews is added to the id of a thread that a person started outside any
// review, to number the review that Gitea wraps it in.
const loneReviews = 1_000_000

func (x *exchange) storedReviews() []storedReview {
	var reviews []storedReview
	threads := map[int64][]fakeforge.Thread{}
	for _, t := range x.pr.AllThreads() {
		switch root := t.Comments[0]; {
		case root.ReviewID != 0:
			threads[root.ReviewID] = append(threads[root.ReviewID], t)
		case t.Path != "":
			lone := fakeforge.Review{ID: loneReviews + t.ID, Author: root.Author, Event: provider.EventComment, Commit: t.Commit, Created: root.Created}
			reviews = append(reviews, storedReview{lone, []fakeforge.Thread{t}})
		}
	}
	for _, r := range x.pr.AllReviews() {
		reviews = append(reviews, storedReview{r, threads[r.ID]})
	}
	slices.SortStableFunc(reviews, func(a, b storedReview) int { return a.Created.Compare(b.Created) })
	return reviews
}

func (x *exchange) hides(r storedReview) bool { return r.Pending && r.Author.ID != x.Account.ID }

func (x *exchange) findReview(id int64) (storedReview, bool) {
	for _, r := range x.storedReviews() {
		if r.ID == id && !x.hides(r) {
			return r, true
		}
	}
	x.notFound()
	return storedReview{}, false
}

func (x *exchange) review(r storedReview) review {
	out := review{
		ID: r.ID, User: userOf(r.Author), State: "PENDING", Body: r.Body, Commit: r.Commit,
		Dismissed: r.Dismissed, Submitted: r.Created,
	}
	for _, t := range r.threads {
		for _, c := range t.Comments {
			if !c.Deleted {
				out.Comments++
			}
		}
	}
	if !r.Pending {
		out.State, out.URL = stateOf[r.Event], x.commentURL(r.entry().ID)
		if x.version.from127() {
			out.URL = fmt.Sprintf("%s#pullrequestreview-%d", x.pageURL(x.pr.Ref()), r.ID)
		}
	}
	return out
}

func (x *exchange) listReviews() {
	stored := x.storedReviews()
	x.w.Header().Set("X-Total-Count", strconv.Itoa(len(stored)))
	if x.URL.Query().Has("page") || x.version.from126() {
		stored = pageOf(x, stored)
	}
	reviews := []review{}
	for _, r := range slices.DeleteFunc(stored, x.hides) {
		reviews = append(reviews, x.review(r))
	}
	x.reply(http.StatusOK, reviews)
}

func (x *exchange) getReview() {
	if r, ok := x.findReview(x.pathID("review")); ok {
		x.reply(http.StatusOK, x.review(r))
	}
}

func (x *exchange) listReviewComments() {
	r, ok := x.findReview(x.pathID("review"))
	if !ok {
		return
	}
	comments := []reviewComment{}
	for _, t := range r.threads {
		for _, c := range t.Comments {
			if !c.Deleted {
				comments = append(comments, x.reviewComment(t, c))
			}
		}
	}
	slices.Reverse(comments) // Gitea's order is random
	x.reply(http.StatusOK, comments)
}

func (x *exchange) reviewComment(t fakeforge.Thread, c fakeforge.Comment) reviewComment {
	out := reviewComment{comment: x.comment(c), ReviewID: cmp.Or(t.Comments[0].ReviewID, loneReviews+t.ID), Path: t.Path, lines: x.linesOf(t.Position)}
	out.DiffHunk, _ = x.snippet(t.Position)
	if t.Resolved && c.ID == t.ID {
		out.Resolver = new(userOf(t.ResolvedBy))
	}
	return out
}

func (x *exchange) deleteReview() {
	r, ok := x.findReview(x.pathID("review"))
	if !ok {
		return
	}
	if r.Author.ID != x.Account.ID {
		x.fail(http.StatusForbidden, "no permission to delete comment")
		return
	}
	for _, t := range r.threads {
		for _, c := range t.Comments {
			x.pr.DeleteComment(c.ID)
		}
	}
	x.pr.DeleteReview(r.ID)
	// An earlier vote counts again, unless it was dismissed.
	for _, vote := range x.ownVotes() {
		x.pr.SetVote(fakeforge.Vote{Account: vote.Author, Event: vote.Event, Commit: vote.Commit, ReviewID: vote.ID})
	}
	x.w.WriteHeader(http.StatusNoContent)
}

// ownVotes returns the caller's undismissed votes, oldest first.
func (x *exchange) ownVotes() []fakeforge.Review {
	return slices.DeleteFunc(x.pr.Reviews(), func(r fakeforge.Review) bool {
		return r.Author.ID != x.Account.ID || r.Dismissed || r.Event == provider.EventComment
	})
}
