package gitlabtest_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

type object = map[string]any

func send(t *testing.T, s *gitlabtest.Server, method, path string, body object) *httptest.ResponseRecorder {
	t.Helper()
	data, err := json.Marshal(body)
	if err != nil {
		t.Fatal(err)
	}
	req := httptest.NewRequest(method, "/api/v4/projects/example%2Fshop/merge_requests/1"+path, bytes.NewReader(data))
	req.Header.Set("Private-Token", fakeforge.FullToken)
	w := httptest.NewRecorder()
	s.ServeHTTP(w, req)
	return w
}

func TestPositions(t *testing.T) {
	const tail = "c\nd\ne\nf\ng\nh\ni\nj\n"
	unknown := strings.Repeat("a", 40)
	for name, tt := range map[string]struct {
		change         object
		status, stored int
	}{
		"added line":                {object{"new_line": 1}, 201, 1},
		"removed line":              {object{"old_line": 1}, 201, 1},
		"unchanged line":            {object{"old_line": 2, "new_line": 3}, 201, 1},
		"outside the hunks":         {object{"old_line": 9, "new_line": 10}, 201, 1},
		"whole file":                {object{"position_type": "file", "old_path": "before", "new_path": "after"}, 201, 1},
		"wrong base_sha":            {object{"new_line": 1, "base_sha": unknown}, 201, 1},
		"unchanged, one number":     {object{"new_line": 3}, 400, 0},
		"unchanged, equal numbers":  {object{"old_line": 3, "new_line": 3}, 400, 0},
		"added, two numbers":        {object{"old_line": 1, "new_line": 1}, 400, 0},
		"past the end":              {object{"old_line": 10, "new_line": 11}, 400, 0},
		"no line":                   {object{}, 400, 0},
		"no old path":               {object{"new_line": 1, "old_path": ""}, 400, 0},
		"file not in the diff":      {object{"new_line": 1, "old_path": "x", "new_path": "x"}, 400, 0},
		"line of a pure rename":     {object{"old_line": 1, "new_line": 1, "old_path": "before", "new_path": "after"}, 400, 0},
		"wrong head_sha":            {object{"new_line": 1, "head_sha": unknown}, 500, 0},
		"wrong start_sha is stored": {object{"new_line": 1, "start_sha": unknown}, 500, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := gitlabtest.New()
			pr := s.OpenPR(fakeforge.NewPR{
				Base: fakeforge.Files{"f": "old\n" + tail, "before": "same\n"},
				Head: fakeforge.Files{"f": "a\nb\n" + tail, "after": "same\n"},
			})
			info := pr.Info()
			position := object{"base_sha": info.Base, "start_sha": info.Base, "head_sha": info.Head, "position_type": "text", "old_path": "f", "new_path": "f"}
			maps.Copy(position, tt.change)
			w := send(t, s, http.MethodPost, "/discussions", object{"body": "Hm.", "position": position})
			if w.Code != tt.status || len(pr.Threads()) != tt.stored {
				t.Errorf("%d %s, with %d threads stored", w.Code, w.Body, len(pr.Threads()))
			}
		})
	}
}

func TestQuickActions(t *testing.T) {
	for _, tt := range []struct {
		body, stored string // stored is the body unless a command is found
		legacy       bool
	}{
		{body: "a\n/close\nb", stored: "a\nb"},
		{body: "a\r\n\r/CL\rOSE now \r\n", stored: "a"},
		{body: "a\n /close"},
		{body: "a\n\\/close"},
		{body: "a /close"},
		{body: "/closer\n/usr/bin\n/close/x"},
		{body: "> a\n/close"},
		{body: "<div>\n/close\n</div>"},
		{body: "~~~\n/close\n~~~"},
		{body: "```\n/close\n```", legacy: true},
		{body: "~~~\n/close\n~~~", legacy: true, stored: "~~~\n~~~"},
	} {
		t.Run(fmt.Sprintf("%q", tt.body), func(t *testing.T) {
			s := gitlabtest.New()
			s.Configure(gitlabtest.Settings{Legacy: tt.legacy})
			pr := s.OpenPR(fakeforge.NewPR{})
			send(t, s, http.MethodPost, "/notes", object{"body": tt.body})
			stored, actions, state := tt.stored, 1, provider.Closed
			if stored == "" {
				stored, actions, state = tt.body, 0, provider.Open
			}
			if got := pr.Threads()[0].Comments[0].Body; got != stored || len(s.QuickActions()) != actions || pr.Info().State != state {
				t.Errorf("stored %q, ran %v, and the state is %s", got, s.QuickActions(), pr.Info().State)
			}
		})
	}
}

func TestQuickActionsRunInRepliesAndEdits(t *testing.T) {
	s := gitlabtest.New()
	pr := s.OpenPR(fakeforge.NewPR{})
	id := pr.Comment(fakeforge.Bot, fakeforge.Position{}, "Hm.").ID
	send(t, s, http.MethodPost, fmt.Sprintf("/discussions/%040x/notes", id), object{"body": "Yes.\n/approve"})
	send(t, s, http.MethodPut, fmt.Sprint("/notes/", id), object{"body": "No.\n/title Owned"})
	if pr.VoteOf(fakeforge.Bot).Event != provider.EventApprove || pr.Info().Title != "Owned" {
		t.Errorf("the votes are %v and the title is %q", pr.Votes(), pr.Info().Title)
	}
}

func TestMergeActionNeedsTheHeadOnAPlainNote(t *testing.T) {
	s := gitlabtest.New()
	pr := s.OpenPR(fakeforge.NewPR{})
	for _, tt := range []struct {
		path, head string
		want       provider.State
	}{{"/notes", "", provider.Open}, {"/discussions", pr.Head(), provider.Open}, {"/notes", pr.Head(), provider.Merged}} {
		w := send(t, s, http.MethodPost, tt.path, object{"body": "/merge", "merge_request_diff_head_sha": tt.head})
		if w.Code != http.StatusAccepted || len(pr.Threads()) != 0 || pr.Info().State != tt.want {
			t.Errorf("%+v: status %d, state %s", tt, w.Code, pr.Info().State)
		}
	}
}

func TestLargePageOfFilesFails(t *testing.T) {
	s := gitlabtest.New()
	s.OpenPR(fakeforge.NewPR{})
	if w := send(t, s, http.MethodGet, "/diffs?per_page=31", nil); w.Code != http.StatusInternalServerError {
		t.Errorf("status %d", w.Code)
	}
}
