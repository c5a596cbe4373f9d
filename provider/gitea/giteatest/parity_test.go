package giteatest_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
)

func TestMain(m *testing.M) { realgitea.Main(m) }

func numbers(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintln(&b, i+1)
	}
	return b.String()
}

var (
	before = map[string]string{"a.txt": numbers(40), "end.txt": "1\n2\n3\n4\n5", "old.txt": numbers(9), "gone.txt": "a\nb\nc\nd\ne\nf\n", "same.txt": "1\n"}
	after  = map[string]string{
		"a.txt":   strings.NewReplacer("\n10\n", "\n1010\n", "\n30\n", "\n").Replace(numbers(40)),
		"end.txt": "1\n2\n3\n4\n55\n6", "new.txt": numbers(9), "same.txt": "1\n",
		"crlf.txt": "1\r\n2\r\n", "long.txt": strings.Repeat("9", 70_000) + "\n2\n",
	}
)

// A step is a request. In its path, P is the pull request, R the repository, and
// $name the id that an earlier step kept under that name.
type step struct{ as, request, body, keep string }

func review(event, body string, places ...string) string {
	var comments []string
	for _, place := range places {
		path, line, _ := strings.Cut(place, ":")
		side := "new"
		if old, ok := strings.CutPrefix(line, "-"); ok {
			side, line = "old", old
		}
		comments = append(comments, fmt.Sprintf(`{"path":%q,"%s_position":%s,"body":%q}`, path, side, line, place))
	}
	return fmt.Sprintf(`{"event":%q,"body":%q,"comments":[%s]}`, event, body, strings.Join(comments, ","))
}

const post, list = "POST P/reviews", "GET P/reviews"

var script = []step{
	{request: "GET /user"},
	{request: "GET P"},
	{request: "GET R/pulls?state=open"},
	{request: "GET R/pulls/9"},
	{request: "GET R/issues/9/comments"},
	{request: "GET P/commits?files=false"},
	{request: "GET R/raw/crlf.txt?ref=$head"},
	{request: "GET R/raw/none?ref=$head"},
	{request: "GET R/compare/$head...$base"},
	{as: "stranger", request: "GET P"},
	{as: "reader", request: "GET /user"},
	{as: "reader", request: post, body: review("COMMENT", "b")},
	{as: "reader", request: "POST R/issues/1/comments", body: `{"body":"b"}`},

	// No anchor within a file is refused.
	{request: post, keep: "review", body: review("COMMENT", "", "a.txt:7", "a.txt:10", "a.txt:10", "a.txt:14", "a.txt:20",
		"a.txt:30", "a.txt:-30", "a.txt:-10", "a.txt:-11", "end.txt:-5", "gone.txt:-1", "gone.txt:-6", "new.txt:-2",
		"a.txt:-20", "a.txt:0", "end.txt:5", "end.txt:6", "crlf.txt:2", "new.txt:6", "same.txt:1", "none.txt:1")},
	{request: "GET P/reviews/$review/comments", keep: "comment"},
	{request: "GET R/issues/1/timeline?page=2&limit=10"},
	{request: "GET R/issues/1/timeline?page=2&limit=15&since=1999-01-01T00:00:00%2B01:00"},
	{request: "GET R/issues/1/timeline?page=1&since=2999-01-01T00:00:00Z"},
	{request: "PATCH R/issues/comments/$comment", body: `{"body":" edited\r\n"}`},
	{request: "PATCH R/issues/comments/$comment", body: `{"body":" edited\r\n"}`},
	{request: "POST R/issues/comments/$comment/reactions", body: `{"content":"+1"}`},
	{request: "POST R/issues/comments/$comment/reactions", body: `{"content":"+1"}`},
	{request: "POST R/issues/comments/$comment/reactions", body: `{"content":"nope"}`},
	{as: "author", request: "POST R/issues/comments/$comment/reactions", body: `{"content":"-1"}`},
	{request: "GET R/issues/comments/$comment/reactions"},
	{request: "POST R/pulls/comments/$comment/resolve"},
	{as: "author", request: "POST R/pulls/comments/$comment/resolve"},
	{request: "POST P/comments/$comment/replies", body: `{"body":"b"}`},
	{request: "POST P/comments/$comment/replies", body: `{"body":""}`},
	{request: "GET P/reviews/$review/comments"},
	{request: "POST R/pulls/comments/$comment/unresolve"},
	{request: "POST R/pulls/comments/$comment/unresolve"},
	{request: "GET P/reviews/$review/comments"},
	{request: "POST P/reviews/$review/comments", body: `{"body":"b"}`},
	{request: "DELETE R/issues/comments/$comment"},
	{request: "GET R/issues/comments/$comment/reactions"},
	{request: "DELETE R/issues/comments/$comment"},
	{request: "POST R/pulls/comments/$comment/resolve"},
	{request: "POST P/comments/$comment/replies", body: `{"body":"b"}`},
	{request: "GET P/reviews/$review/comments"},
	{as: "author", request: "DELETE P/reviews/$review"},

	// Whether a line past the end is taken depends on the version.
	{request: post, body: review("COMMENT", "b", "a.txt:39", "a.txt:-999", "a.txt:40")},

	// Leftovers are hidden from others, and published by the next review.
	{request: post, body: review("COMMENT", "b", "a.txt:8", "a.txt:9", "../x:1")},
	{request: post, body: review("COMMENT", "b", "long.txt:2")},
	{request: list},
	{as: "author", request: list},
	{request: post, body: review("COMMENT", "next", "a.txt:11"), keep: "review"},
	{request: "GET P/reviews/$review/comments"},
	{request: post, body: review("APPROVE", "misspelt"), keep: "review"},
	{as: "author", request: "GET P/reviews/$review"},
	{request: "DELETE P/reviews/$review"},
	{request: "DELETE P/reviews/$review"},

	// An unknown commit spoils the draft.
	{request: post, body: `{"event":"COMMENT","commit_id":"1111111111111111111111111111111111111111","comments":[{"path":"a.txt","new_position":8}]}`},
	{request: post, body: review("COMMENT", "b", "a.txt:8")},
	{request: post, body: review("COMMENT", "no comments")},

	// Votes.
	{request: post, body: review("COMMENT", "")},
	{request: post, body: review("REQUEST_CHANGES", "")},
	{request: post, body: review("PENDING", "")},
	{as: "author", request: post, body: review("APPROVED", "b")},
	{as: "author", request: post, body: review("REQUEST_CHANGES", "b", "a.txt:8")},
	{as: "author", request: list},
	{request: post, body: review("APPROVED", "")},
	{request: post, body: review("REQUEST_CHANGES", "with comments", "a.txt:8")},
	{request: list},
	{request: post, body: review("REQUEST_CHANGES", "bare"), keep: "review"},
	{request: "DELETE P/reviews/$review"},
	{request: list},
	{request: list + "?page=2&limit=2"},

	{request: "POST R/issues/1/comments", body: `{"body":""}`},
	{request: "POST R/issues/1/comments", body: `{"body":"general"}`, keep: "comment"},
	{request: "GET R/issues/comments/$comment/reactions"},
	{request: "POST R/pulls/comments/$comment/resolve"},
	{request: "POST P/comments/$comment/replies", body: `{"body":"b"}`},
	{request: "GET R/issues/1/comments?page=2&limit=1"},

	{request: "GET R/statuses/$head"},
	{request: "POST R/statuses/$head", body: `{"state":"pending","context":"gate","description":" padded ","target_url":"https://ci.test/1"}`},
	{request: "POST R/statuses/$head", body: `{"state":"bogus","context":"other"}`},
	{request: "POST R/statuses/$head", body: `{"state":"failure","context":"gate"}`},
	{request: "POST R/statuses/1111111111111111111111111111111111111111", body: `{"state":"failure","context":"gate"}`},
	{as: "reader", request: "POST R/statuses/$head", body: `{"state":"success","context":"gate"}`},
	{request: "GET R/statuses/$head?sort=highestindex&limit=2"},
	{request: "GET R/statuses/$head?sort=highestindex&limit=2&page=2"},
	{request: "GET R/statuses/$base"},

	{request: "POST P/merge", body: `{"Do":"nope"}`},
	{request: "POST P/merge", body: `{"Do":"merge","head_commit_id":"$base"}`},
	{request: "POST P/merge", body: `{"Do":"merge","head_commit_id":"$head"}`},
	{request: "POST P/merge", body: `{"Do":"merge"}`},
	{request: post, body: review("APPROVED", "late", "a.txt:8")},
	{request: list},
}

type answer struct {
	Status      int
	Total, Link string
	Body        any
}

// A site is the real server or the fake.
type site struct {
	client       *http.Client
	origin, repo string
	tokens, kept map[string]string
}

func (s site) send(t *testing.T, st step) answer {
	t.Helper()
	pairs := []string{" P", " " + s.repo + "/pulls/1", " R", " " + s.repo}
	for name, id := range s.kept {
		pairs = append(pairs, "$"+name, id)
	}
	fill := strings.NewReplacer(pairs...).Replace
	method, path, _ := strings.Cut(fill(st.request), " ")
	req, err := http.NewRequestWithContext(t.Context(), method, s.origin+"/api/v1"+path, strings.NewReader(fill(st.body)))
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("Authorization", "token "+s.tokens[cmp.Or(st.as, "bot")])
	req.Header.Set("Content-Type", "application/json")
	resp, err := s.client.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	raw, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}

	a := answer{Status: resp.StatusCode, Body: string(raw)}
	_ = json.Unmarshal(raw, &a.Body) // anything else stays text
	if strings.HasPrefix(st.request, list) {
		a.Total, a.Link = resp.Header.Get("X-Total-Count"), resp.Header.Get("Link")
	} else if strings.HasPrefix(st.request, "GET R/statuses") {
		a.Total = resp.Header.Get("X-Total-Count")
	}
	first := a.Body
	if items, ok := a.Body.([]any); ok && len(items) > 0 {
		id := func(item any) float64 { n, _ := item.(map[string]any)["id"].(float64); return n }
		slices.SortStableFunc(items, func(a, b any) int { return cmp.Compare(id(a), id(b)) })
		first = items[0]
	}
	if st.keep != "" {
		s.kept[st.keep] = fmt.Sprintf("%.0f", first.(map[string]any)["id"])
	}
	return a
}

// unlike names the fields whose values cannot match between two servers.
var unlike = []string{"id", "repo_id", "pull_request_review_id", "review_id", "url", "html_url", "created_at", "updated_at", "submitted_at"}

// project returns genuine cut down to the fields that fake has. Those whose values
// cannot match need only be there.
func project(genuine, fake any) any {
	switch genuine := genuine.(type) {
	case []any:
		fakes, _ := fake.([]any)
		for i := range min(len(genuine), len(fakes)) {
			genuine[i] = project(genuine[i], fakes[i])
		}
	case map[string]any:
		fakes, _ := fake.(map[string]any)
		out := map[string]any{}
		for name := range fakes {
			if value, ok := genuine[name]; ok && slices.Contains(unlike, name) {
				out[name] = fakes[name]
			} else if ok {
				out[name] = project(value, fakes[name])
			}
		}
		return out
	}
	return genuine
}

func TestAnswersMatchRealGitea(t *testing.T) {
	pr := realgitea.NewPullRequest(t, before, after)
	reader, err := pr.Server.NewToken(t.Context(), realgitea.Bot, "read:issue", "read:repository")
	if err != nil {
		t.Fatal(err)
	}
	tokens := map[string]string{
		"bot": pr.Server.Token(realgitea.Bot), "author": pr.Server.Token(realgitea.Author), "reader": reader, "stranger": "wrong",
	}

	forge, bot := giteatest.New(), fakeforge.Account{ID: 2, Login: "bot"}
	forge.SetVersion(giteatest.Version(pr.Server.Version))
	forge.AddToken(tokens["bot"], fakeforge.Grant{Account: bot})
	forge.AddToken(tokens["author"], fakeforge.Grant{Account: fakeforge.Author})
	forge.AddToken(reader, fakeforge.Grant{Account: bot, ReadOnly: true, NoIdentity: true})
	forge.OpenPR(fakeforge.NewPR{
		Ref: pr.Ref, Base: before, Head: after, BaseSHA: pr.Base, HeadSHA: pr.Head,
		Title: "Change some files", Branch: realgitea.HeadBranch, Public: true,
	})

	newSite := func(client *http.Client) site {
		return site{client, pr.Server.URL, "/repos/author/" + pr.Ref.Repo, tokens, map[string]string{"base": pr.Base, "head": pr.Head}}
	}
	genuine, fake := newSite(&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}), newSite(forge.Client())
	for i, st := range script {
		want, got := genuine.send(t, st), fake.send(t, st)
		// Gitea may start a check for conflicts at any time, and refuses a merge meanwhile.
		for tries := 0; tries < 20 && strings.Contains(fmt.Sprint(want.Body), "Please try again later"); tries++ {
			if err := pr.AwaitMergeable(t.Context()); err != nil {
				t.Fatal(err)
			}
			want = genuine.send(t, st)
		}
		if want.Status == http.StatusNotFound || strings.HasPrefix(st.request, "DELETE") { // the wording varies, and says nothing
			want.Body, got.Body = nil, nil
		}
		want.Body = project(want.Body, got.Body)
		if diff := gocmp.Diff(want, got); diff != "" {
			t.Errorf("step %d, %s %.80s (-real +fake):\n%s", i, st.request, st.body, diff)
		}
	}
}

func TestRawLongTextIsDamagedBefore127(t *testing.T) {
	const times = 9000
	check := func(t *testing.T, s site, mended bool) {
		for sent, wantWhole := range map[string]bool{"é変🙂": mended, `\u00e9\u5909\ud83d\ude42`: true} {
			whole := true
			for _, shift := range []string{"", "x", "xx"} {
				a := s.send(t, step{request: "POST R/issues/1/comments", body: `{"body":"` + shift + strings.Repeat(sent, times) + `"}`})
				whole = whole && a.Body.(map[string]any)["body"] == shift+strings.Repeat("é変🙂", times)
			}
			if whole != wantWhole {
				t.Errorf("sent as %s: arrived whole = %t, want %t", sent, whole, wantWhole)
			}
		}
	}
	for version, mended := range map[giteatest.Version]bool{giteatest.Version125: false, giteatest.Version127: true} {
		t.Run("fake "+string(version), func(t *testing.T) {
			server := giteatest.New()
			server.SetVersion(version)
			ref := server.OpenPR(fakeforge.NewPR{}).Ref()
			check(t, site{
				client: server.Client(), origin: strings.TrimSuffix(server.Config().BaseURL, "/api/v1"), repo: "/repos/" + ref.Owner + "/" + ref.Repo,
				tokens: map[string]string{"bot": fakeforge.FullToken},
			}, mended)
		})
	}
	t.Run("real", func(t *testing.T) {
		pr := realgitea.NewPullRequest(t, before, after)
		check(t, site{
			client: http.DefaultClient, origin: pr.Server.URL, repo: "/repos/" + pr.Ref.Owner + "/" + pr.Ref.Repo,
			tokens: map[string]string{"bot": pr.Config().Token},
		}, pr.Server.AtLeast("1.27"))
	})
}
