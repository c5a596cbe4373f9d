package githubtest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

const pull = "/repos/example/shop/pulls/1"

// A client talks to a fake whose pull request changes lines 13 and 33 of a.go,
// so that its hunks are lines 10-16 and 30-36.
type client struct {
	t      *testing.T
	server *githubtest.Server
	pr     *fakeforge.PR
	token  string
}

func setUp(t *testing.T) *client {
	var before strings.Builder
	for i := range 100 {
		fmt.Fprintf(&before, "line %d\n", i+1)
	}
	after := strings.NewReplacer("line 13\n", "new 13\n", "line 33\n", "new 33\n").Replace(before.String())
	server := githubtest.New()
	pr := server.OpenPR(fakeforge.NewPR{Base: fakeforge.Files{"a.go": before.String()}, Head: fakeforge.Files{"a.go": after}})
	return &client{t, server, pr, fakeforge.FullToken}
}

// expect sends a request and checks the status and that the reply holds want.
func (c *client) expect(method, path, body string, status int, want string) http.Header {
	c.t.Helper()
	req, err := http.NewRequestWithContext(c.t.Context(), method, "https://github.test"+path, strings.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	req.Header.Set("Authorization", "Bearer "+c.token)
	req.Header.Set("Accept", "application/vnd.github.squirrel-girl-preview, application/vnd.github.comfort-fade-preview+json")
	resp, err := c.server.Client().Do(req)
	if err != nil {
		c.t.Fatal(err)
	}
	defer resp.Body.Close()
	got, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode != status || !strings.Contains(string(got), want) {
		c.t.Errorf("%s %s %.300s\n got %d %.600s, %v\nwant %d with %s", method, path, body, resp.StatusCode, got, err, status, want)
	}
	return resp.Header
}

func (c *client) graphQL(query, want string) {
	c.t.Helper()
	body, err := json.Marshal(map[string]string{"query": query})
	if err != nil {
		c.t.Fatal(err)
	}
	c.expect("POST", "/graphql", string(body), 200, want)
}

func (c *client) onPull(selection, want string) {
	c.t.Helper()
	c.graphQL(`{ repository(owner: "example", name: "shop") { pullRequest(number: 1) { `+selection+` } } }`, want)
}

var line13 = fakeforge.Position{Path: "a.go", Line: 13}

func TestOneBadCommentRefusesTheWholeReview(t *testing.T) {
	c := setUp(t)
	for bad, want := range map[string]string{
		`"line":90`:                       "Line could not be resolved",
		`"line":13,"side":"right"`:        "Line could not be resolved",
		`"line":13,"path":"b.go"`:         "Path could not be resolved",
		`"line":33,"start_line":13`:       "must be part of the same hunk",
		`"line":13,"start_line":13`:       "must precede the end line",
		`"subject_type":"file"`:           "Field is not defined",
		`"line":13,"body":""`:             "Body can't be blank",
		`"line":13,"body":"` + long + `"`: "Body is too long",
	} {
		c.expect("POST", pull+"/reviews", `{"event":"COMMENT","comments":[{"path":"a.go","body":"x","line":11},{"path":"a.go","body":"x",`+bad+`}]}`, 422, want)
	}
	c.expect("POST", pull+"/reviews", `{"event":"COMMENT"}`, 422, "You need to leave a comment")
	c.expect("POST", pull+"/reviews", `{"event":"APPROVED"}`, 422, "invalid value")
	if n := len(c.pr.Store().AllThreads()) + len(c.pr.Store().AllReviews()); n != 0 {
		t.Errorf("%d things were stored", n)
	}
}

var long = strings.Repeat("x", 65537)

func TestClosedPullRequestsAndOldCommitsTakeReviews(t *testing.T) {
	c := setUp(t)
	old := c.pr.Head()
	c.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"a.go": "rewritten\n"}})
	c.pr.Close()
	c.expect("POST", pull+"/reviews", `{"commit_id":"`+old+`","event":"COMMENT","comments":[{"path":"a.go","body":"x","line":13}]}`, 200, old)
	c.onPull(`reviewThreads(first: 1) { nodes { isOutdated line originalLine } }`, `{"isOutdated":true,"line":null,"originalLine":13}`)
	c.expect("PUT", pull+"/reviews/501", `{"body":"x"}`, 422, "missing body")
	c.expect("PUT", pull+"/reviews/501/dismissals", `{"message":"x"}`, 422, "Can not dismiss a commented")
	c.expect("DELETE", pull+"/reviews/501", "", 422, "non-pending")
}

func TestDraftBlocksRESTAndSwallowsGraphQLReplies(t *testing.T) {
	c := setUp(t)
	c.pr.Comment(fakeforge.Reviewer, line13, "question")
	c.expect("POST", pull+"/reviews", `{"body":"no event"}`, 200, `"PENDING"`)
	c.expect("POST", pull+"/reviews", `{"body":"x","event":"COMMENT"}`, 422, "one pending review")
	c.expect("POST", pull+"/comments/1001/replies", `{"body":"x"}`, 422, "user_id can only have")

	const thread = "PRRT_301_1_1001"
	c.graphQL(`mutation { addPullRequestReviewThreadReply(input: {pullRequestReviewThreadId: "`+thread+`", body: "x"}) { comment { state } } }`, "PENDING")
	c.onPull(`reviewThreads(first: 1) { nodes { id comments(first: 9) { totalCount } } }`, thread+`","comments":{"totalCount":2}`)
	c.expect("GET", pull+"/comments?per_page=1&page=2", "", 200, "[]")

	c.token = "another"
	c.server.AddToken(c.token, fakeforge.Grant{Account: fakeforge.Reviewer})
	c.onPull(`reviews(first: 9) { totalCount } reviewThreads(first: 1) { nodes { comments(first: 9) { totalCount } } }`,
		`{"totalCount":0},"reviewThreads":{"nodes":[{"comments":{"totalCount":1}`)
}

func TestReviewCommentsOverREST(t *testing.T) {
	c := setUp(t)
	file := `{"commit_id":"` + c.pr.Head() + `","path":"a.go","body":"x","side":"RIGHT","subject_type":"file"`
	c.expect("POST", pull+"/comments", file+`}`, 201, `"line":1,`)
	c.expect("POST", pull+"/comments", file+`,"line":13}`, 201, `"subject_type":"line"`)
	c.expect("POST", pull+"/comments", `{"body":"x","in_reply_to":1001}`, 201, `"in_reply_to_id":1001`)
	c.expect("POST", pull+"/comments/1003/replies", `{"body":"x"}`, 404, "")
	c.expect("POST", "/repos/example/shop/pulls/comments/1001/reactions", `{"content":"+1"}`, 201, "")
	c.expect("POST", "/repos/example/shop/pulls/comments/1001/reactions", `{"content":"+1"}`, 200, "")

	link := c.expect("GET", "/api/v3"+pull+"/comments?per_page=2", "", 200, `"id":1002`).Get("Link")
	if want := `/api/v3` + pull + `/comments?page=2&per_page=2>; rel="next"`; !strings.Contains(link, want) {
		t.Errorf("Link is %s, want it to hold %s", link, want)
	}
	c.expect("DELETE", "/repos/example/shop/issues/comments/1002", "", 404, "")
	c.expect("DELETE", "/repos/example/shop/pulls/comments/1002", "", 204, "")
	c.expect("DELETE", "/repos/example/shop/pulls/comments/1002", "", 404, "")
}

func TestTokens(t *testing.T) {
	c := setUp(t)
	c.expect("GET", "/user", "", 403, "not accessible")
	c.graphQL(`{ viewer { login } }`, `"review-bot[bot]"`)
	c.pr.Comment(fakeforge.Bot, fakeforge.Position{}, "x")
	c.onPull(`comments(last: 1) { nodes { author { __typename login } } }`, `{"__typename":"Bot","login":"review-bot"}`)
	c.token = "wrong"
	c.expect("GET", pull, "", 401, "Bad credentials")
}

func TestGraphQLRefusesWhatItDoesNotUnderstand(t *testing.T) {
	c := setUp(t)
	for selection, want := range map[string]string{
		`nonsense`:                                      "Field 'nonsense' doesn't exist on type 'PullRequest'",
		`title(first: 1)`:                               "argument 'first' is not accepted",
		`title { length }`:                              "takes no selection",
		`author`:                                        "needs a selection",
		`...Missing`:                                    "fragment Missing is not defined",
		`title @skip(if: true)`:                         "@skip is not supported",
		`reviews(first: $n) { totalCount }`:             "variable $n is not declared",
		`reviews(first: "1") { totalCount }`:            "has an invalid value",
		`reviews { totalCount }`:                        "MISSING_PAGINATION_BOUNDARIES",
		`reviews(first: 1, last: 1) { totalCount }`:     "MISSING_PAGINATION_BOUNDARIES",
		`reviews(first: 101) { totalCount }`:            "EXCESSIVE_PAGINATION",
		`reviews(first: 1, after: "7") { totalCount }`:  "INVALID_CURSOR_ARGUMENTS",
		`reviews(first: 1, author: "x") { totalCount }`: "argument 'author' is not accepted",
	} {
		c.onPull(selection, want)
	}
	c.graphQL(`query($n: Int!) { viewer { login } }`, "was provided no value")
	c.graphQL(`{ ...A } fragment A on Query { ...A }`, "uses itself")
	c.graphQL(`{ node(id: "PR_1") { id } }`, `{"data":{"node":null},"errors":[{"type":"NOT_FOUND","path":["node"]`)
}
