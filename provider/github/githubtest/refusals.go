package githubtest

import (
	"bytes"
	"net/http"
	"strconv"
	"time"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest/internal/graphql"
)

const (
	maxPage = 100

	notAccessible = "Resource not accessible by integration"
	archived      = "Repository was archived so is read-only."
	offAllowList  = "Although you appear to have the correct authorization credentials, the organization has an IP allow list enabled, and your IP address is not permitted to access this resource."
	onePending    = "can only have one pending review per pull request"
	tooQuickly    = "was submitted too quickly"
	primaryText   = "API rate limit exceeded for installation ID 1."
	secondaryText = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
)

func problem(status int, message string) fields {
	return fields{"message": message, "documentation_url": "https://docs.github.com/rest", "status": strconv.Itoa(status)}
}

func refusal(status int, message string) (int, any) { return status, problem(status, message) }

func notFound() (int, any) { return refusal(http.StatusNotFound, "Not Found") }

func badJSON() (int, any) { return refusal(http.StatusBadRequest, "Problems parsing JSON") }

// unprocessable is the 422 of the review endpoints.
func unprocessable(sentence string) (int, any) {
	body := problem(http.StatusUnprocessableEntity, "Unprocessable Entity")
	body["errors"] = []string{sentence}
	return http.StatusUnprocessableEntity, body
}

// A fault is what is wrong with one field of a comment.
type fault struct{ field, message string }

// invalid is the 422 of the comment endpoints.
func (f *fault) invalid() (int, any) {
	body := problem(http.StatusUnprocessableEntity, "Validation Failed")
	body["errors"] = []fields{{"resource": "PullRequestReviewComment", "code": "custom", "field": f.field, "message": f.message}}
	return http.StatusUnprocessableEntity, body
}

const (
	remainingHeader = "X-RateLimit-Remaining"
	hourlyBudget    = 5000

	// shortWait is how long a limit that names its end lasts.
	shortWait = 2 * time.Second
)

func setBudget(w http.ResponseWriter, remaining int, reset time.Duration) {
	w.Header().Set("X-RateLimit-Limit", strconv.Itoa(hourlyBudget))
	w.Header().Set(remainingHeader, strconv.Itoa(remaining))
	w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(reset).Unix(), 10))
}

var rateLimits = []fakeforge.RateLimit{
	{Fault: "rate limit: primary, 403", Serve: primaryLimit(http.StatusForbidden)},
	{Fault: "rate limit: primary, 429", Serve: primaryLimit(http.StatusTooManyRequests)},
	{Fault: "rate limit: secondary, 403 with Retry-After", Serve: secondaryLimit(http.StatusForbidden, shortWait)},
	{Fault: "rate limit: secondary, 429 with Retry-After", Serve: secondaryLimit(http.StatusTooManyRequests, shortWait)},
	{Fault: "rate limit: secondary, with no time to retry", Serve: secondaryLimit(http.StatusForbidden, 0)},
	{Fault: "rate limit: submitted too quickly", Serve: throttle},
	{Fault: "rate limit: last request of the hour", Serve: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		setBudget(w, 0, shortWait)
		next.ServeHTTP(w, r)
	}},
}

// quotas are the secondary limits on writes: on requests that create content, and
// on the points of each API, of which a write takes five.
var quotas = []fakeforge.Quota{
	writeQuota(80, time.Minute, createsContent),
	writeQuota(500, time.Hour, createsContent),
	writeQuota(900/5, time.Minute, func(r fakeforge.Request) bool { return !isGraphQLPath(r.URL.Path) }),
	writeQuota(2000/5, time.Minute, func(r fakeforge.Request) bool { return isGraphQLPath(r.URL.Path) }),
}

func createsContent(r fakeforge.Request) bool {
	return r.Method == http.MethodPost && (!isGraphQLPath(r.URL.Path) || bytes.Contains(r.Body, []byte("addPullRequest")))
}

func writeQuota(most int, per time.Duration, counts func(fakeforge.Request) bool) fakeforge.Quota {
	return fakeforge.Quota{
		Most:   most,
		Per:    per,
		Counts: func(r fakeforge.Request) bool { return r.Write && counts(r) },
		Refuse: func(w http.ResponseWriter, r *http.Request, wait time.Duration) {
			secondaryLimit(http.StatusForbidden, wait)(w, r, nil)
		},
	}
}

type signal = func(http.ResponseWriter, *http.Request, http.Handler)

func primaryLimit(status int) signal {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		setBudget(w, 0, shortWait)
		if isGraphQL(r) {
			graphQLError(w, "RATE_LIMITED", primaryText)
			return
		}
		fakeforge.WriteJSON(w, status, problem(status, primaryText))
	}
}

// secondaryLimit sends the primary budget's headers too, which do not say when
// this limit ends.
func secondaryLimit(status int, wait time.Duration) signal {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		setBudget(w, hourlyBudget-1, time.Hour)
		if wait > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
		} else if isGraphQL(r) {
			graphQLError(w, "", secondaryText)
			return
		}
		body := problem(status, secondaryText)
		body["documentation_url"] = "https://docs.github.com/rest/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits"
		fakeforge.WriteJSON(w, status, body)
	}
}

// throttle refuses only writes, and dresses the refusal as bad input.
func throttle(w http.ResponseWriter, r *http.Request, next http.Handler) {
	switch {
	case !fakeforge.CallOf(r).Write:
		next.ServeHTTP(w, r)
	case isGraphQL(r):
		graphQLError(w, "UNPROCESSABLE", tooQuickly)
	default:
		status, body := unprocessable("Review " + tooQuickly)
		fakeforge.WriteJSON(w, status, body)
	}
}

func graphQLError(w http.ResponseWriter, kind, message string) {
	fakeforge.WriteJSON(w, http.StatusOK, graphql.Reply{Errors: []graphql.Error{{Type: kind, Message: message}}})
}
