package azuredevopstest_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A client speaks plain HTTP to one pull request, as a careless bot would.
type client struct {
	*testing.T
	forge *azuredevopstest.Server
	pr    *fakeforge.PR
	token string
}

func newClient(t *testing.T) *client {
	forge := azuredevopstest.New()
	pr := forge.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.cs": "say(\"🙂\");\nend\n"}})
	return &client{T: t, forge: forge, pr: pr, token: fakeforge.FullToken}
}

// expect sends "METHOD /path" below the pull request, and checks the reply,
// with any explanation in its header.
func (c *client) expect(request, body string, status int, holds string) {
	c.Helper()
	method, path, _ := strings.Cut(request, " ")
	url := c.forge.Config().BaseURL + "/EXAMPLE/_apis/git/repositories/Shop/pullrequests/1" + path
	req, err := http.NewRequestWithContext(c.Context(), method, url, strings.NewReader(body))
	if err != nil {
		c.Fatal(err)
	}
	req.SetBasicAuth("", c.token)
	req.Header.Set("Accept", "application/json;api-version=7.1")
	resp, err := c.forge.Client().Do(req)
	if err != nil {
		c.Fatal(err)
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	reply = append(reply, resp.Header.Get("X-TFS-ServiceError")...)
	if err != nil || resp.StatusCode != status || !strings.Contains(string(reply), holds) {
		c.Errorf("%s: got %d %s (%v), want %d and %s", request, resp.StatusCode, reply, err, status, holds)
	}
}

func threadOn(path, span string, trackingID int) string {
	return fmt.Sprintf(`{"status": 1, "comments": [{"content": "~~~suggestion\nnew\n~~~"}],
		"threadContext": {"filePath": %q, %s}, "pullRequestThreadContext": {"changeTrackingId": %d}}`, path, span, trackingID)
}

func spanTo(line, offset int) string {
	return fmt.Sprintf(`"rightFileStart": {"line": 1, "offset": 1}, "rightFileEnd": {"line": %d, "offset": %d}`, line, offset)
}

func TestBadAnchorsAreStored(t *testing.T) {
	for body, want := range map[string]bool{
		threadOn("/a.cs", spanTo(1, 2), 1):                                 false,
		threadOn("a.cs", spanTo(1, 2), 1):                                  true,
		threadOn("/b.cs", spanTo(1, 2), 1):                                 true,
		threadOn("/a.cs", spanTo(1, 2), 0):                                 true,
		threadOn("/a.cs", `"rightFileStart": {"line": 1, "offset": 1}`, 1): true,
	} {
		c := newClient(t)
		c.expect("POST /threads", body, http.StatusOK, `"status":"active"`)
		if got := azuredevopstest.Detached(c.pr.Threads()[0]); got != want {
			t.Errorf("Detached = %v for %s", got, body)
		}
	}
}

func TestASuggestionReplacesOnlyItsRange(t *testing.T) {
	for span, want := range map[string]string{
		spanTo(1, 11): "new\nend\n",
		spanTo(1, 10): "new;\nend\n",
		spanTo(1, 1):  "newsay(\"🙂\");\nend\n",
		spanTo(2, 1):  "newend\n",
		spanTo(1, 7):  "", // inside the emoji
		spanTo(1, 12): "",
	} {
		c := newClient(t)
		c.expect("POST /threads", threadOn("/a.cs", span, 1), http.StatusOK, "")
		_, err := c.pr.ApplySuggestion(c.pr.Threads()[0].ID)
		if got, _ := c.pr.File("a.cs"); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s: got %q (%v), want %q", span, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	c := newClient(t)
	theirs := fmt.Sprintf("/threads/%d", c.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "Mine.").ID)
	c.expect("POST /threads", threadOn("/a.cs", spanTo(0, 1), 1), http.StatusBadRequest, "start at 1")
	c.expect("POST "+theirs+"/comments", `{"content": "`+strings.Repeat("x", 150_001)+`"}`, http.StatusBadRequest, "150000")
	c.expect("PATCH "+theirs+"/comments/1", `{"content": "x"}`, http.StatusForbidden, "author")
	c.expect("PUT /reviewers/"+fakeforge.Reviewer.UUID(), `{"vote": 10}`, http.StatusBadRequest, "TF401186")
	c.expect("DELETE /threads", "", http.StatusMethodNotAllowed, `"value":{"Message":"The requested resource`)
	c.expect("PATCH /threads/1", "", http.StatusNotFound, "\ufeff{")

	c.token = fakeforge.ReadOnlyToken
	c.expect("PATCH "+theirs, `{"status": "fixed"}`, http.StatusForbidden, "TF401027")
	c.token = "unknown"
	c.expect("GET /threads", "", http.StatusNonAuthoritativeInfo, "Sign In")
	c.expect("PATCH "+theirs, `{"status": "fixed"}`, http.StatusUnauthorized, "TF400813")
}

func TestOnlySomePositionsMoveAndOnlyOnRequest(t *testing.T) {
	const ask, asPosted = "GET /threads?$iteration=2&$baseIteration=0", `"rightFileStart":{"line":2,`
	for _, tt := range []struct{ request, pushed, moved string }{
		{"GET /threads?$iteration=2", "//\nsay(\"🙂\");\nend\n", asPosted},
		{ask, "//\nsay(\"🙂\");\nend\n", `"rightFileStart":{"line":3,`},
		{ask, "say(\"🙂\");\n", `"rightFileStart":{"line":0,`},
		{ask, "say(\"🙂\");\nedited\n", asPosted},
	} {
		c := newClient(t)
		c.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.cs", Line: 1}, "Left behind.")
		c.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.cs", Line: 2}, "Tracked.")
		c.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"a.cs": tt.pushed}})
		c.expect(tt.request, "", http.StatusOK, `"rightFileStart":{"line":1,`)
		c.expect(tt.request, "", http.StatusOK, tt.moved)
	}
}

func TestTheTrialMergeLagsAndCompletionIsQueued(t *testing.T) {
	c := newClient(t)
	old := c.pr.Head()
	head := c.pr.Push(fakeforge.Edit{})
	complete := `{"status": "completed", "lastMergeSourceCommit": {"commitId": "` + head + `"}}`
	c.expect("PATCH", complete, http.StatusConflict, "TF401192")
	c.expect("GET", "", http.StatusOK, `"lastMergeSourceCommit":{"commitId":"`+old)

	c.forge.DelayCompletion(1)
	c.expect("PATCH", complete, http.StatusOK, `"mergeStatus":"queued"`)
	c.expect("GET", "", http.StatusOK, `"status":"active"`)
	c.expect("GET", "", http.StatusOK, `"status":"completed"`)
	c.expect("PATCH", complete, http.StatusBadRequest, "TF401181")
}

func TestAVoteReplacesTheReviewer(t *testing.T) {
	c := newClient(t)
	c.forge.RequireReviewer(c.pr, fakeforge.Bot)
	c.expect("PUT /reviewers/"+fakeforge.Bot.UUID(), `{"vote": -10}`, http.StatusOK, `"vote":-10`)
	if c.forge.IsRequired(c.pr, fakeforge.Bot) {
		t.Error("the reviewer is still required")
	}
}
