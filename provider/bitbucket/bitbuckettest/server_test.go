package bitbuckettest_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// send makes a request below the first pull request, and returns its status.
func send(fake *bitbuckettest.Server, method, path, body string) int {
	req, err := http.NewRequest(method, fake.Config().BaseURL+"/repositories/example/shop/pullrequests/1"+path, strings.NewReader(body))
	if err != nil {
		panic(err)
	}
	req.Header.Set("Authorization", "Bearer "+fakeforge.FullToken)
	resp, err := fake.Client().Do(req)
	if err != nil {
		panic(err)
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

func TestAnswers(t *testing.T) {
	fake := bitbuckettest.New()
	pr := fake.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": "package a\n"}})
	pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "General.")
	line := pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.go", Line: 1}, "On a line.")
	pr.Reply(fakeforge.Author, line.ID, "A reply.")
	const text = `{"content": {"raw": "x"}`

	for _, step := range []struct {
		method, path, body string
		want               int
	}{
		{"POST", "/comments", text + `, "inline": {"path": "not-in-the-diff", "to": 99}}`, 201},
		{"POST", "/comments", text + `, "inline": {"path": "a.go", "to": 0}}`, 400},
		{"POST", "/comments", text + `, "inline": {"path": "a.go", "start_to": 2, "to": 1}}`, 400},
		{"POST", "/comments", text + `, "inline": {"to": 1}}`, 400},
		{"POST", "/comments", text + `, "parent": {"id": 1}}`, 400},
		{"POST", "/comments", text + `, "pending": true}`, 201},
		{"POST", "/comments", `{}`, 400},
		{"GET", "/comments?pagelen=101", "", 400},
		{"PUT", "/comments/1001", text + `}`, 403},
		{"DELETE", "/comments/1001", "", 403},
		{"POST", "/comments/1001/resolve", "", 403},
		{"POST", "/comments/1003/resolve", "", 403},
		{"DELETE", "/comments/1002/resolve", "", 404},
		{"POST", "/comments/1002/resolve", "", 200},
		{"POST", "/comments/1002/resolve", "", 409},
		{"DELETE", "/approve", "", 404},
		{"POST", "/approve", "", 200},
		{"POST", "/approve", "", 409},
		{"GET", "/diffstat", "", 200},
		{"POST", "/merge", `{"merge_strategy": "rebase"}`, 400},
		{"POST", "/merge", "", 200},
		{"POST", "/merge", "", 400},
		{"POST", "/request-changes", "", 400},
		{"DELETE", "/approve", "", 400},
	} {
		if got := send(fake, step.method, step.path, step.body); got != step.want {
			t.Errorf("%s %s %s: got %d, want %d", step.method, step.path, step.body, got, step.want)
		}
	}
	if got := len(pr.Threads()); got != 3 {
		t.Errorf("%d threads are published, want 3: the draft is not", got)
	}
	if _, err := pr.ApplySuggestion(line.ID); err == nil {
		t.Error("a suggestion was applied")
	}
}
