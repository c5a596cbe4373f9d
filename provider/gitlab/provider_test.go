package gitlab_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/gitlab"
)

func TestAddresses(t *testing.T) {
	for base, want := range map[string]string{
		"":                               "https://gitlab.com",
		"https://git.example/":           "https://git.example",
		"https://git.example/api/v4/":    "https://git.example",
		"https://example.test/gitlab":    "https://example.test/gitlab",
		"http://example.test:8/g/api/v4": "http://example.test:8/g",
	} {
		var sent string
		f := setup(t, renamed()).with(func(cfg *provider.Config) {
			cfg.BaseURL, cfg.HTTPClient = base, &http.Client{Transport: roundTrip(func(r *http.Request) (*http.Response, error) {
				sent = r.URL.String()
				return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody}, nil
			})}
		})
		_, err := f.PullRequest(t.Context())
		f.want(err, provider.ErrNotFound)
		equal(t, sent, want+"/api/v4/projects/shop%2Fbackend%2Fcart/merge_requests/7")
		equal(t, f.Permalink("abc1234", "a b/c#(1).go", 3, 5), want+"/shop/backend/cart/-/blob/abc1234/a%20b/c%23%281%29.go#L3-5")
	}
}

func TestErrorBodies(t *testing.T) {
	for _, tt := range []struct {
		status     int
		body, want string
		kind       provider.ErrorKind
	}{
		{400, `{"message": "400 Bad request - Note"}`, "400 Bad request - Note", provider.ErrRejected},
		{400, `{"message": {"note": ["is too long"]}}`, "is too long", provider.ErrRejected},
		{400, `{"error": "body is missing"}`, "body is missing", provider.ErrRejected},
		{401, `{"error": "invalid_token", "error_description": "Token is expired."}`, "Token is expired.", provider.ErrUnauthorized},
		{403, `{"error": "insufficient_scope"}`, "needs the api scope", provider.ErrForbidden},
		{403, `<html>`, "Developer role", provider.ErrForbidden},
		{405, `{"message": "Non GET methods are not allowed for moved projects"}`, "moved projects", provider.ErrInvalid},
	} {
		f := setup(t, renamed()).answering("/discussions", tt.status, tt.body)
		_, err := f.Comment(t.Context(), provider.NewComment{Body: "Hm."})
		if f.want(err, tt.kind); !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%v does not say %q", err, tt.want)
		}
	}
}

func TestFindLeavesOutForks(t *testing.T) {
	const listed = `[{"iid": 8, "source_project_id": 2, "target_project_id": 1}, {"iid": 7, "source_project_id": 1, "target_project_id": 1}]`
	forge, err := gitlab.New(provider.Config{HTTPClient: &http.Client{Transport: roundTrip(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(listed))}, nil
	})}})
	if err != nil {
		t.Fatal(err)
	}
	got, err := forge.Find(t.Context(), "shop", "cart", "fix")
	equal(t, err, nil)
	equal(t, got, []provider.Ref{{Owner: "shop", Repo: "cart", Number: 7}})
}
