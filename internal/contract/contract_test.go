package contract

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/reviewpost/reviewpost/internal/corpus"
)

// recorder keeps the failures that a Checker reports.
type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Error(args ...any)                 { r.failures = append(r.failures, fmt.Sprint(args...)) }
func (r *recorder) Errorf(format string, args ...any) { r.Error(fmt.Sprintf(format, args...)) }

type canned struct {
	status int
	body   string
}

func (c canned) RoundTrip(*http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(cmp.Or(c.status, http.StatusOK))
	_, _ = w.WriteString(c.body)
	return w.Result(), nil
}

func send(t *testing.T, c *Checker, request, body string) string {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	req := httptest.NewRequest(method, "http://fake.test/prefix"+path, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json;api-version=7.1")
	resp, err := c.RoundTrip(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	reply, _ := io.ReadAll(resp.Body)
	return string(reply)
}

func TestExchanges(t *testing.T) {
	const put, text = "PUT /books/a%2Fb/notes/7", `{"text": "x"}`
	nullLine := Flaw{Match: `/note/line: .*nullable`, Reason: "an outdated note has no line"}
	optionalText := Flaw{Reason: "the text is optional", Fix: func(doc *openapi3.T) {
		doc.Paths.Value("/books/{book}/notes/{id}").Put.RequestBody.Value.Content.Get("application/json").Schema.Value.Required = nil
	}}
	tests := []struct {
		name          string
		spec          Spec
		request, body string
		reply         canned
		want          string // the one failure, in part
	}{
		{name: "conforming", request: put + "?limit=5", body: text, reply: canned{body: `{"note": {"id": 1}}`}},
		{name: "path with slashes", request: "GET /files/a/b.go", reply: canned{body: `{}`}},
		{name: "unlisted failure", request: put, body: text, reply: canned{status: 502}},
		{name: "bad body", request: put, body: `{}`, reply: canned{body: `{}`}, want: `request: /text: property "text" is missing`},
		{name: "bad path value", request: "PUT /books/a/notes/x", body: text, reply: canned{body: `{}`}, want: "parameter id"},
		{name: "bad query value", request: put + "?limit=101", body: text, reply: canned{body: `{}`}, want: "parameter limit"},
		{name: "misspelled query", request: put + "?limti=1", body: text, reply: canned{body: `{}`}, want: "unknown query parameter limti"},
		{name: "unlisted success", request: put, body: text, reply: canned{201, `{}`}, want: "reply 201"},
		{name: "unknown operation", request: "GET /user", want: "no such operation"},
		{name: "undescribed operation", spec: Spec{Undescribed: []string{`^GET .*/user$`}}, request: "GET /user"},
		{name: "fixed flaw", spec: Spec{Flaws: []Flaw{optionalText}}, request: put, body: `{}`, reply: canned{body: `{}`}},
		{
			name: "a flaw hides no neighbour", spec: Spec{Flaws: []Flaw{nullLine}}, request: put, body: text,
			reply: canned{body: `{"note": {"id": "1", "line": null}}`},
			want:  "PUT /books/{book}/notes/{id}: reply 200: /note/id: value must be an integer",
		},
		{name: "swagger", spec: Spec{File: "testdata/swagger.json"}, request: "GET /notebooks", reply: canned{body: `{"id": 1}`}},
		{name: "swagger, bad reply", spec: Spec{File: "testdata/swagger.json"}, request: "GET /notebooks", reply: canned{body: `{"id": "1"}`}, want: "/id: value must be an integer"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			rec := &recorder{TB: t}
			tt.spec.File = cmp.Or(tt.spec.File, "testdata/openapi.json")
			if got := send(t, New(rec, tt.spec, tt.reply), tt.request, tt.body); got != tt.reply.body {
				t.Errorf("the reply became %q", got)
			}
			if len(rec.failures) != min(len(tt.want), 1) || !strings.Contains(strings.Join(rec.failures, ""), tt.want) {
				t.Errorf("failures = %q, want %q", rec.failures, tt.want)
			}
		})
	}
}

func TestRequireCountsOnlySuccesses(t *testing.T) {
	for status, want := range map[int]int{http.StatusOK: 1, http.StatusNotFound: 2} {
		rec := &recorder{TB: t}
		c := New(rec, Spec{File: "testdata/openapi.json"}, canned{status, `{}`})
		send(t, c, "GET /files/a.go", "")
		c.Require("GET /files/{path}", "PUT /notes/{id}")
		if len(rec.failures) != want {
			t.Errorf("after a %d, failures = %q, want %d", status, rec.failures, want)
		}
	}
}

func TestVendorDescriptionsCatchAWrongReply(t *testing.T) {
	for file, request := range map[string]string{
		"github/openapi.json":       "GET /repos/o/r/pulls/7",
		"bitbucket/openapi.json":    "GET /repositories/o/r/pullrequests/7",
		"gitlab/openapi.json":       "GET /api/v4/projects/o%2Fr/merge_requests/7",
		"azure-devops/git-7.1.json": "GET /org/o/_apis/git/repositories/r/pullRequests/7",
	} {
		t.Run(file, func(t *testing.T) {
			rec := &recorder{TB: t}
			send(t, New(rec, Spec{File: corpus.Path(t, "specs/"+file)}, canned{body: `{"title": 7}`}), request, "")
			if got := strings.Join(rec.failures, "\n"); !strings.Contains(got, "reply 200: /title: value must be a string") || strings.Contains(got, "request:") {
				t.Errorf("failures:\n%s", got)
			}
		})
	}
}
