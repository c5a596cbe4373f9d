package githubtest

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

var events = map[string]provider.Event{
	"":                provider.EventComment,
	"COMMENT":         provider.EventComment,
	"APPROVE":         provider.EventApprove,
	"REQUEST_CHANGES": provider.EventRequestChanges,
}

func reviewState(r fakeforge.Review) string {
	switch {
	case r.Pending:
		return "PENDING"
	case r.Dismissed:
		return "DISMISSED"
	case r.Event == provider.EventApprove:
		return "APPROVED"
	case r.Event == provider.EventRequestChanges:
		return "CHANGES_REQUESTED"
	}
	return "COMMENTED"
}

// hides reports whether r is someone else's draft.
func (x *exchange) hides(r fakeforge.Review) bool { return r.Pending && r.Author.ID != x.Account.ID }

func (x *exchange) reviews() []fakeforge.Review { return slices.DeleteFunc(x.pr.AllReviews(), x.hides) }

func listReviews(x *exchange) (int, any) { return http.StatusOK, paged(x, x.reviews(), x.reviewJSON) }

type reviewRequest struct {
	CommitID    string `json:"commit_id"`
	Body, Event string
	Comments    []commentRequest
}

func createReview(x *exchange) (int, any) {
	var req reviewRequest
	if x.Decode(&req) != nil {
		return badJSON()
	}
	review, refusal := x.addReview(req)
	if refusal != "" {
		return unprocessable(refusal)
	}
	return http.StatusOK, x.reviewJSON(review)
}

// addReview serves both APIs, which refuse in the same words. One bad comment gets
// the whole review refused.
func (x *exchange) addReview(req reviewRequest) (review fakeforge.Review, refusal string) {
	req.CommitID = cmp.Or(req.CommitID, x.pr.Head())
	if reason := x.refuseReview(req); reason != "" {
		return review, reason
	}
	if x.server.takeInternalError() {
		return review, "An internal error occurred, please try again."
	}
	diff, ok := x.diffAt(req.CommitID)
	if !ok {
		return review, "The commitOID is not part of the pull request"
	}
	var threads []fakeforge.Thread
	for _, c := range req.Comments {
		if c.SubjectType != "" {
			return review, "Variable $threads was provided invalid value (Field is not defined on DraftPullRequestReviewComment)"
		}
		c.CommitID = req.CommitID
		at, f := x.place(c, diff)
		if f != nil {
			return review, f.sentence()
		}
		threads = append(threads, fakeforge.NewThread(x.Account, at, c.Body))
	}
	review = fakeforge.Review{Author: x.Account, Body: req.Body, Event: events[req.Event], Commit: req.CommitID, Pending: req.Event == ""}
	review, _ = x.pr.AddReview(review, threads[:x.Keep(len(threads))]...)
	return review, ""
}

// refuseReview returns why the review is refused whatever its comments, or "".
func (x *exchange) refuseReview(req reviewRequest) string {
	event, known := events[req.Event]
	_, hasDraft := x.pr.DraftOf(x.Account)
	own := x.pr.Info().Author.ID == x.Account.ID
	blank := strings.TrimSpace(req.Body) == ""
	switch {
	case !known:
		return "Variable $event of type PullRequestReviewEvent was provided invalid value"
	case x.Locked:
		return "Issue lock prevents review"
	case hasDraft:
		return "User " + onePending
	case own && event == provider.EventApprove:
		return "Review Can not approve your own pull request"
	case own && event == provider.EventRequestChanges:
		return "Review Can not request changes on your own pull request"
	case x.BotsCannotApprove && x.Account.Bot && event == provider.EventApprove:
		return "GitHub Actions is not permitted to approve pull requests."
	case blank && len(req.Comments) == 0 && req.Event != "" && event != provider.EventApprove:
		return "You need to leave a comment indicating the requested changes."
	}
	if f := checkBody(req.Body); f != nil && !blank {
		return f.sentence()
	}
	return ""
}

func onReview(h func(*exchange, fakeforge.Review) (int, any)) handler {
	return func(x *exchange) (int, any) {
		review, ok := x.pr.FindReview(x.pathID("id"))
		if !ok || x.hides(review) {
			return notFound()
		}
		return h(x, review)
	}
}

func getReview(x *exchange, r fakeforge.Review) (int, any) { return http.StatusOK, x.reviewJSON(r) }

func editReview(x *exchange, r fakeforge.Review) (int, any) {
	var req struct{ Body string }
	if x.Decode(&req) != nil {
		return badJSON()
	}
	if r.Body == "" {
		return unprocessable("Could not edit a review with a missing body.")
	}
	if f := checkBody(req.Body); f != nil {
		return unprocessable(f.sentence())
	}
	r, _ = x.pr.UpdateReview(r.ID, func(r *fakeforge.Review) { r.Body = req.Body })
	return getReview(x, r)
}

func deleteDraft(x *exchange, r fakeforge.Review) (int, any) {
	if !r.Pending {
		return unprocessable("Can not delete a non-pending pull request review")
	}
	x.pr.DeleteReview(r.ID)
	return getReview(x, r)
}

func dismissReview(x *exchange, r fakeforge.Review) (int, any) {
	var req struct{ Message string }
	switch state := reviewState(r); {
	case x.Decode(&req) != nil:
		return badJSON()
	case req.Message == "":
		return unprocessable("A message is required to dismiss a pull request review.")
	case state != "APPROVED" && state != "CHANGES_REQUESTED":
		return unprocessable("Can not dismiss a " + strings.ToLower(state) + " pull request review")
	}
	r, _ = x.pr.UpdateReview(r.ID, func(r *fakeforge.Review) { r.Dismissed = true })
	return getReview(x, r)
}
