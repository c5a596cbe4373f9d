package azuredevops_test

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops"
	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const jsonType = "application/json"

func TestABadListOfRoutesIsNotRemembered(t *testing.T) {
	for name, bad := range map[string]struct {
		status          int
		mediaType, body string
		want            provider.ErrorKind
	}{
		"empty list":     {200, jsonType, `{"count": 0, "value": []}`, provider.ErrUnavailable},
		"no list":        {200, jsonType, `{}`, provider.ErrUnavailable},
		"no body":        {200, jsonType, ``, provider.ErrUnavailable},
		"no id":          {200, jsonType, `{"value": [{}]}`, provider.ErrUnavailable},
		"no template":    {200, jsonType, `{"value": [{"id": "9946fd70-0d40-406e-b686-b4744cbbcc37"}]}`, provider.ErrUnavailable},
		"cut short":      {200, jsonType, `{"value": [`, provider.ErrUnavailable},
		"gateway's page": {502, "text/html", `<html>`, provider.ErrUnavailable},
		"sign-in page":   {203, "text/html", `<html>`, provider.ErrUnauthorized},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := newFixture(t, fakeforge.NewPR{})
				var left atomic.Int64
				f.intercept(func(r *http.Request) *http.Response {
					if r.Method != http.MethodOptions || left.Add(-1) < 0 {
						return nil
					}
					return response(bad.status, bad.mediaType, bad.body)
				})
				s := f.open()
				left.Store(1000)
				// No write has left yet, so its outcome is known.
				wantKind(t, errOf(s.Comment(t.Context(), provider.NewComment{Body: "x"})), bad.want)

				left.Store(0)
				if bad.want == provider.ErrUnavailable {
					left.Store(1)
				}
				equal(t, "head", must(s.PullRequest(t.Context())).Head, f.pr.Head())
			})
		})
	}
}

func TestASignInPageIsNeverASuccess(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	thread := must(f.open().Comment(t.Context(), f.on(orders, 2, 2)))
	f.cfg.Token = "an-expired-token"
	s := f.open()
	for _, err := range []error{
		errOf(s.Snapshot(t.Context(), provider.Query{})),
		errOf(s.ReadFile(t.Context(), f.pr.Head(), orders)),
		errOf(s.Reply(t.Context(), thread, "x")),
		s.Like(t.Context(), thread),
		s.SetResolved(t.Context(), thread, true),
	} {
		wantKind(t, err, provider.ErrUnauthorized)
	}
}

func TestARedirectToSignInIsABadToken(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.snapshot()
	f.intercept(func(r *http.Request) *http.Response {
		equal(t, "host", r.URL.Host, "forge.test")
		resp := response(http.StatusFound, "text/html", "")
		resp.Header.Set("Location", "https://accounts.test/_signin?realm=forge.test")
		return resp
	})
	wantKind(t, errOf(f.open().PullRequest(t.Context())), provider.ErrUnauthorized)
	wantKind(t, errOf(f.open().Comment(t.Context(), provider.NewComment{Body: "x"})), provider.ErrUnauthorized)
}

func TestRefusalsOfAWrite(t *testing.T) {
	for _, tt := range []struct {
		status          int
		mediaType, body string
		kind            provider.ErrorKind
		says            string
	}{
		{403, jsonType, `{"message": "TF401027: You need a permission."}`, provider.ErrForbidden, "Contribute to pull requests"},
		{401, jsonType, ``, provider.ErrUnauthorized, "vso.code_write"},
		{400, jsonType, "\ufeff" + `{"message": "Too long."}`, provider.ErrRejected, "Too long."},
		{400, jsonType, `{"count": 1, "value": {"Message": "The request is invalid."}}`, provider.ErrRejected, "The request is invalid."},
		{400, jsonType, "\ufeff" + `{"value": {"Message": "TF401186: Not yours."}}`, provider.ErrEventRefused, "Not yours."},
		{400, "text/plain", "\ufeffNo", provider.ErrRejected, "): No"},
		{400, "text/plain", `Bad request`, provider.ErrRejected, "Bad request"},
		{503, "text/html", `<html>`, provider.ErrUnknownOutcome, "HTTP 503"},
		{200, "text/html", `<html>`, provider.ErrUnknownOutcome, "web page"},
		{200, jsonType, `{}`, provider.ErrUnknownOutcome, "no thread"},
		{200, jsonType, `{"status": 1}`, provider.ErrUnknownOutcome, "POST"},
	} {
		f := newFixture(t, fakeforge.NewPR{})
		f.answer(http.MethodPost, "/threads", tt.status, tt.mediaType, tt.body)
		_, err := f.open().Comment(t.Context(), provider.NewComment{Body: "x"})
		wantKind(t, err, tt.kind)
		wantText(t, err, tt.says)
	}
}

func TestAReplyWithoutAListIsNotAnEmptyList(t *testing.T) {
	for _, path := range []string{"/threads", "/iterations", "/pullRequests/1"} {
		f := newFixture(t, fakeforge.NewPR{})
		f.answer(http.MethodGet, path, 200, jsonType, `{}`)
		wantKind(t, errOf(f.open().Snapshot(t.Context(), provider.Query{})), provider.ErrUnavailable)
	}
	f := newFixture(t, fakeforge.NewPR{})
	f.answer(http.MethodGet, "/changes", 200, jsonType, `{}`)
	wantKind(t, errOf(f.open().Diff(t.Context(), nil)), provider.ErrUnavailable)
}

func TestRetryAfterOnASuccessHoldsTheNextRequestBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, fakeforge.NewPR{})
		f.cfg.MaxWait = 1
		s := f.open()
		f.forge.FailNextWrite(azuredevopstest.Delayed)
		must(s.Comment(t.Context(), provider.NewComment{Body: "first"}))
		wantKind(t, errOf(s.Comment(t.Context(), provider.NewComment{Body: "second"})), provider.ErrRateLimited)
		equal(t, "writes", len(f.forge.Writes()), 1)
	})
}

func TestAnExplanationInTheHeaderIsShown(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	thread := must(f.open().Comment(t.Context(), f.on(orders, 2, 2)))
	f.cfg.Token = "an-expired-token"
	wantText(t, f.open().SetResolved(t.Context(), thread, true), "TF400813: The user is not authorized")

	for _, tt := range []struct {
		status                        int
		mediaType, body, header, says string
	}{
		{401, "text/html", "<html>", "Access%20Denied%3A%20The%20token%20has%20expired.", "Access Denied: The token has expired."},
		{203, "text/html", "<html>", "TF401444%3a+Please+sign+in.", "sign-in page: TF401444: Please sign in."},
		{404, "text/plain", "Not found", "100% gone", "100% gone"},
		{403, jsonType, `{"message": "The body says more."}`, "Denied", "The body says more."},
	} {
		f := newFixture(t, fakeforge.NewPR{})
		f.intercept(func(*http.Request) *http.Response {
			resp := response(tt.status, tt.mediaType, tt.body)
			resp.Header.Set("X-TFS-ServiceError", tt.header)
			return resp
		})
		wantText(t, errOf(f.open().PullRequest(t.Context())), tt.says)
	}
}

func TestEveryJSONReplyMayStartWithAByteOrderMark(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	next := f.cfg.HTTPClient.Transport
	f.intercept(func(r *http.Request) *http.Response {
		resp := must(next.RoundTrip(r))
		if strings.HasPrefix(resp.Header.Get("Content-Type"), jsonType) {
			resp.Body, resp.ContentLength = io.NopCloser(io.MultiReader(strings.NewReader("\ufeff"), resp.Body)), -1
		}
		return resp
	})
	post(f, must(azuredevops.New(f.cfg)), 1)
	equal(t, "places", placesOf(f.snapshot()), []place{{orders, 2, 2, false}, {}})
	equal(t, "commits", len(must(f.open().Commits(t.Context()))), 1)
}
