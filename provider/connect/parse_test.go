package connect_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/connect"
)

func show(l connect.Location) string { return fmt.Sprintf("%s %s %s", l.Kind, l.BaseURL, l.Ref) }

// A reading is the addresses that mean one location, given a kind and a server.
type reading struct {
	want   string
	kind   connect.Kind
	server string
	texts  []string
}

func checkReadings(t *testing.T, parse func(string, ...connect.Option) (connect.Location, error), readings []reading) {
	for _, r := range readings {
		for _, text := range r.texts {
			if got, err := parse(text, connect.WithKind(r.kind), connect.WithServer(r.server)); err != nil || show(got) != r.want {
				t.Errorf("%q: got %s, %v; want %s", text, show(got), err, r.want)
			}
		}
	}
}

var pullRequests = []reading{
	{want: "github https://github.com o/r#7", texts: []string{
		"https://github.com/o/r/pull/7", "https://github.com/o/r/pull/7/", "https://github.com/o/r/pull/7/files?w=1#diff-abc",
		"https://github.com/o/r/pull/7/commits/abc123", "https://github.com/o/r/pull/7#issuecomment-9", "github.com/o/r/pull/7#12",
		"HTTP://WWW.GitHub.com/o/r/pull/7", "github.com:443/o/r/pull/7", " <https://github.com/o/r/pull/7>\n", "https://github.com/o/r/pull/7.diff",
		"https://github.com/o/r/pull/7).", "https://me:secret@github.com/o/r/pull/7", "https://api.github.com/repos/o/r/pulls/7",
		"github.com/o/r/pull/7?next=https://example.com", "https://github.com/o/r/pull/7/files/pull/8", "o/r#7", "github.com/o/r#7",
	}},
	{want: "github https://github.com pull/3#7", texts: []string{"https://github.com/pull/3/pull/7"}},
	{want: "github https://github.com repos/r.js#7", texts: []string{"https://github.com/repos/r.js/pull/7", "repos/r.js#7"}},
	{want: "github https://acme.ghe.com o/r#7", texts: []string{"acme.ghe.com/o/r/pull/7", "https://api.acme.ghe.com/repos/o/r/pulls/7"}},
	{want: "github https://git.test:8443 o/r#7", kind: "GitHub", texts: []string{
		"https://git.test:8443/o/r/pull/7", "git.test:8443/o/r/pull/7", "https://git.test:8443/api/v3/repos/o/r/pulls/7",
	}},
	{want: "gitea http://[::1]:3000/code o/r#7", kind: connect.Gitea, texts: []string{"http://[::1]:3000/code/o/r/pulls/7/files"}},
	{want: "gitea http://localhost:3000 o/r#7", kind: connect.Gitea, server: "http://localhost:3000/", texts: []string{"o/r#7", "localhost:3000/o/r/pulls/7"}},
	{want: "gitea https://gitea.com o/r#7", texts: []string{"https://gitea.com/o/r/pulls/7"}},
	{want: "bitbucket https://bitbucket.org w/r#7", texts: []string{
		"https://bitbucket.org/w/r/pull-requests/7/some-title/diff#comment-3", "https://api.bitbucket.org/2.0/repositories/w/r/pullrequests/7",
	}},
	{want: "bitbucket https://bitbucket.org w/r#7", kind: connect.Bitbucket, texts: []string{"w/r#7"}},
	{want: "gitlab https://gitlab.com g/sub/r#7", texts: []string{
		"https://gitlab.com/g/sub/r/-/merge_requests/7/diffs?commit_id=a#note_1", "https://gitlab.com/g/sub/r/merge_requests/7", "g/sub/r!7", "gitlab.com/g/sub/r!7",
	}},
	{want: "gitlab https://gitlab.com first.last/r#7", texts: []string{"first.last/r!7"}},
	{want: "gitlab http://git.test g/r#7", texts: []string{"http://git.test:80/g/r/-/merge_requests/7"}},
	{want: "gitlab https://git.test/gitlab g/r#7", kind: connect.GitLab, server: "git.test/gitlab/api/v4", texts: []string{
		"https://git.test/gitlab/g/r/-/merge_requests/7", "http://git.test/gitlab/g/r/-/merge_requests/7", "g/r!7",
	}},
	{want: "azuredevops https://dev.azure.com/org My Project/My Repo#7", texts: []string{
		"https://dev.azure.com/org/My%20Project/_git/My%20Repo/pullrequest/7?_a=files&path=/a.go",
		"https://org@dev.azure.com/org/My Project/_git/My Repo/pullRequest/7", "dev.azure.com/org/My%20Project/Team/_git/My%20Repo/pullrequest/7",
	}},
	{want: "azuredevops https://dev.azure.com/org r/r#7", texts: []string{"https://dev.azure.com/org/_git/r/pullrequest/7"}},
	{want: "azuredevops https://dev.azure.com/org p/r#7", kind: connect.AzureDevOps, texts: []string{"org/p/r!7"}},
	{want: "azuredevops https://org.visualstudio.com p/r#7", texts: []string{
		"https://org.visualstudio.com/p/_git/r/pullrequest/7", "https://org.visualstudio.com/DefaultCollection/p/_git/r/pullrequest/7",
	}},
	{want: "azuredevops https://org.visualstudio.com r/r#7", texts: []string{"https://org.visualstudio.com/_git/r/pullrequest/7"}},
	{want: "azuredevops http://tfs:8080/tfs/Main r/r#7", texts: []string{
		"http://tfs:8080/tfs/Main/r/_git/r/pullrequest/7", "http://tfs:8080/tfs/Main/_git/r/pullrequest/7",
	}},
	{want: "azuredevops https://ado.test/Main%20One p/r#7", texts: []string{"https://ado.test/Main%20One/p/_git/r/pullrequest/7"}},
}

func TestParse(t *testing.T) { checkReadings(t, connect.Parse, pullRequests) }

var remotes = []reading{
	{want: "github https://github.com o/r#0", texts: []string{
		"https://github.com/o/r.git", "https://github.com/o/r/", "https://x-access-token:secret@github.com/o/r.git\n", "git@github.com:o/r.git",
		"github.com:o/r", "git@github.com:/o/r", "ssh://git@github.com/o/r.git", "ssh://git@ssh.github.com:443/o/r.git", "git://github.com/o/r.git",
		"git+ssh://git@github.com/o/r", "ssh+git://github.com/o/r", "git+https://github.com/o/r", "github.com/o/r", "me:secret@github.com/o/r", "o/r",
	}},
	{want: "github https://github.com 42/r#0", texts: []string{"git@github.com:42/r.git"}},
	{want: "gitlab https://gitlab.com g/sub/r#0", texts: []string{
		"git@gitlab.com:g/sub/r.git", "ssh://git@altssh.gitlab.com:443/g/sub/r.git", "https://gitlab.com/g/sub/r/-/tree/main",
	}},
	{want: "bitbucket https://bitbucket.org w/r#0", texts: []string{"git@bitbucket.org:w/r.git", "https://me@bitbucket.org/w/r.git"}},
	{want: "azuredevops https://dev.azure.com/org My Project/r#0", texts: []string{
		"git@ssh.dev.azure.com:v3/org/My%20Project/r", "org@vs-ssh.visualstudio.com:v3/org/My%20Project/r", "ssh://git@ssh.dev.azure.com/v3/org/My%20Project/r",
		"https://org@dev.azure.com/org/My%20Project/_git/r", "https://dev.azure.com/org/My%20Project/_git/_optimized/r",
	}},
	{want: "azuredevops https://tfs.test/tfs/Main p/r#0", texts: []string{"ssh://tfs.test:22/tfs/Main/p/_git/r"}},
	{want: "gitea https://git.test o/r#0", kind: connect.Gitea, texts: []string{"ssh://git@git.test:2222/o/r.git"}},
	{want: "gitea http://git.test:3000/code o/r#0", kind: connect.Gitea, server: "http://git.test:3000/code", texts: []string{
		"git@git.test:o/r.git", "http://git.test:3000/code/o/r.git", "o/r",
	}},
	{want: "gitlab https://git.test scm/team/r#0", kind: connect.GitLab, texts: []string{"https://git.test/scm/team/r.git"}},
}

func TestParseRemote(t *testing.T) { checkReadings(t, connect.ParseRemote, remotes) }

func wantError(t *testing.T, err, reason error, text string) {
	t.Helper()
	if !errors.Is(err, reason) || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q with %q in it", err, reason, text)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestRefusals(t *testing.T) {
	for _, tt := range []struct {
		address string
		kind    connect.Kind
		reason  error
		text    string
	}{
		{"", "", provider.ErrInvalid, "owner/repo#N"},
		{"findings.json", "", provider.ErrInvalid, "owner/repo#N"},
		{"https://github.com/o/r", "", provider.ErrInvalid, "/OWNER/REPO/pull/N"},
		{"https://github.com/o/r/issues/7", "", provider.ErrInvalid, "/pull/N"},
		{"https://github.com/o/r/issues/7#8", "", provider.ErrInvalid, "/OWNER/REPO"},
		{"https://github.com/o/r/pull/7x", "", provider.ErrInvalid, "/pull/N"},
		{"https://github.com/o/r/tree/pull/7", "", provider.ErrInvalid, "/pull/N"},
		{"https://github.com/a%2Fb/r/pull/7", "", provider.ErrInvalid, "/pull/N"},
		{"https://github.com/o/r/pull/0", "", provider.ErrInvalid, "not the number"},
		{"https://github.com/o/r/pull/99999999999999999999", "", provider.ErrInvalid, "not the number"},
		{"https://gitlab.com/g/r/-/issues/7#8", "", provider.ErrInvalid, "/-/merge_requests/N"},
		{"https://git.test/a/../g/r/-/merge_requests/7", "", provider.ErrInvalid, "/-/merge_requests/N"},
		{"https://dev.azure.com/_git/r/pullrequest/7", "", provider.ErrInvalid, "ORGANISATION"},
		{"https://github.com/o/r/pull/7", connect.Gitea, provider.ErrInvalid, "runs github, not gitea"},
		{"https://git.test/o/r/pull/7", "svn", provider.ErrInvalid, "gitlab or gitea"},
		{"https://git.test/o/r/pull/7", "", connect.ErrUnknownHost, "git.test runs: pass its kind"},
		{"https://git.test/o/r/pulls/7", "", connect.ErrUnknownHost, "REVIEWPOST_TOKEN"},
		{"https://git.test/g/r/merge_requests/7", "", connect.ErrUnknownHost, ""},
		{"https://github.com.other.test/o/r/pull/7", "", connect.ErrUnknownHost, ""},
		{"https://github.com@other.test/o/r/pull/7", "", connect.ErrUnknownHost, "other.test"},
		{"https://notghe.com/o/r/pull/7", "", connect.ErrUnknownHost, ""},
		{"o/r#7", connect.Gitea, connect.ErrUnknownHost, "whole URL"},
		{"https://git.test/projects/KEY/repos/r/pull-requests/7/overview", "", provider.ErrUnsupported, "Data Center"},
		{"https://git.test/bb/users/me/repos/r/pull-requests/7", connect.Bitbucket, provider.ErrUnsupported, "not supported"},
	} {
		t.Run(tt.address, func(t *testing.T) {
			wantError(t, errorOf(connect.Parse(tt.address, connect.WithKind(tt.kind))), tt.reason, tt.text)
		})
	}
	for remote, reason := range map[string]error{
		"https://git.test/scm/key/r.git": provider.ErrUnsupported, "ssh://git@git.test:7999/key/r.git": provider.ErrUnsupported,
		"git@git.test:o/r.git": connect.ErrUnknownHost, "https://github.com/o": provider.ErrInvalid, "origin": provider.ErrInvalid,
		"/srv/r.git": provider.ErrInvalid, "../r.git": provider.ErrInvalid, "file:///srv/o/r.git": provider.ErrInvalid, "ftp://github.com/o/r": provider.ErrInvalid,
	} {
		t.Run(remote, func(t *testing.T) { wantError(t, errorOf(connect.ParseRemote(remote)), reason, "") })
	}
}

func TestPasswordsAreNeverQuoted(t *testing.T) {
	for _, start := range []string{"https://", "ssh://", "ftp://", ""} {
		for _, user := range []string{"hush", "me:hush", "hush:x", "me:hush/hush", "hush/hush", "hush:1/hush", "hush#hush", "hush?hush", "me:hush%zz", "me:hush@hush", "hush.x/hush"} {
			for _, rest := range []string{"git.test/o/r/pull/7", "git.test/o/r.git", "git.test:o/r.git", "git.test/o/r#7", "git.test/g/r/-/merge_requests/7", "github.com/o", "git.test"} {
				for _, kind := range []connect.Kind{"", connect.GitHub, connect.GitLab} {
					text, opt := start+user+"@"+rest, connect.WithKind(kind)
					out := fmt.Sprint(connect.Parse(text, opt)) + fmt.Sprint(connect.ParseRemote(text, opt)) + fmt.Sprint(errorOf(connect.Open(text, nil, opt)))
					if strings.Contains(out, "hush") {
						t.Errorf("%q as %q gives %s", text, kind, out)
					}
				}
			}
		}
	}
}

// What is read can be connected to, and what is not is refused as invalid.
func FuzzParse(f *testing.F) {
	for _, r := range append(remotes, pullRequests...) {
		for _, text := range r.texts {
			f.Add(text, string(r.kind))
		}
	}
	f.Fuzz(func(t *testing.T, text, kind string) {
		opt := connect.WithKind(connect.Kind(kind))
		if _, err := connect.ParseRemote(text, opt); err != nil && !errors.Is(err, provider.ErrInvalid) {
			t.Errorf("ParseRemote: %v", err)
		}
		loc, err := connect.Parse(text, opt)
		if err != nil {
			wantError(t, err, provider.ErrInvalid, "")
			return
		}
		if err := loc.Ref.Validate(); err != nil || strings.Contains(loc.BaseURL, "@") {
			t.Errorf("got %s: %v", show(loc), err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, depth := range []int{1, 100, 1000} {
		repo := "https://gitlab.com/" + strings.Repeat("group/", depth) + "repo"
		for name, call := range map[string]func() error{
			"Parse":       func() error { return errorOf(connect.Parse(repo + "/-/merge_requests/7")) },
			"ParseRemote": func() error { return errorOf(connect.ParseRemote(repo)) },
			"Open": func() error {
				return errorOf(connect.Open(repo+"/-/merge_requests/7", nil, connect.WithToken("token")))
			},
		} {
			b.Run(fmt.Sprintf("%s/%d", name, depth), func(b *testing.B) {
				for b.Loop() {
					if err := call(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
