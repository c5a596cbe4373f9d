package connect_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/reviewpost/reviewpost/provider/connect"
)

// env reads "A=1 B=2". A name alone is set to "token-of-" and that name.
func env(assignments string) func(string) string {
	values := map[string]string{}
	for field := range strings.FieldsSeq(assignments) {
		name, value, ok := strings.Cut(field, "=")
		if !ok {
			value = "token-of-" + name
		}
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

// A witness refuses every request, and notes where its credential went.
type witness struct {
	mu  sync.Mutex
	saw string
}

func (w *witness) RoundTrip(r *http.Request) (*http.Response, error) {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if user, password, ok := r.BasicAuth(); ok {
		token = strings.TrimPrefix(user+":"+password, ":")
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.saw = strings.Replace(token, "token-of-", "", 1) + " to " + r.URL.Scheme + "://" + r.URL.Host
	reply := httptest.NewRecorder()
	reply.WriteHeader(http.StatusUnauthorized)
	return reply.Result(), nil
}

func TestWhereTokensGo(t *testing.T) {
	const (
		all = "GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITLAB_TOKEN GITEA_TOKEN SYSTEM_ACCESSTOKEN AZURE_DEVOPS_EXT_PAT BITBUCKET_ACCESS_TOKEN "

		github, githubHere = "https://github.com/o/r/pull/1", "https://git.test/o/r/pull/1"
		gitlab, gitlabHere = "https://gitlab.com/g/r/-/merge_requests/1", "https://git.test/g/r/-/merge_requests/1"
		azure, azureHere   = "https://dev.azure.com/org/p/_git/r/pullrequest/1", "https://git.test/Main/p/_git/r/pullrequest/1"
		bitbucket          = "https://bitbucket.org/w/r/pull-requests/1"
		giteaHere          = "https://git.test/o/r/pulls/1"
		workflowHere       = "GITHUB_ACTIONS=true GITHUB_SERVER_URL=https://git.test "
		none               = ""
	)
	for _, tt := range []struct {
		address string
		kind    connect.Kind
		env     string
		want    string
	}{
		{github, "", all + "REVIEWPOST_TOKEN", "REVIEWPOST_TOKEN to https://api.github.com"},
		{github, "", all, "GH_TOKEN to https://api.github.com"},
		{"http://github.com:8080/o/r/pull/1", "", "GITHUB_TOKEN", "GITHUB_TOKEN to https://api.github.com"},
		{github, "", "GH_HOST=git.test GH_ENTERPRISE_TOKEN", none},
		{githubHere, connect.GitHub, all, none},
		{githubHere, connect.GitHub, all + "GH_HOST=other.test GITLAB_HOST=git.test", none},
		{githubHere, connect.GitHub, all + "REVIEWPOST_TOKEN", "REVIEWPOST_TOKEN to https://git.test"},
		{githubHere, "", all + "GH_HOST=git.test", "GH_ENTERPRISE_TOKEN to https://git.test"},
		{"o/r#1", "", all + "GH_HOST=git.test", "GH_ENTERPRISE_TOKEN to https://git.test"},
		{githubHere, "", workflowHere + "GITHUB_TOKEN", "GITHUB_TOKEN to https://git.test"},
		{github, "", workflowHere + "GITHUB_TOKEN", none},
		{githubHere, "", "GITHUB_ACTIONS=true GH_HOST=git.test GITHUB_TOKEN", none},

		{giteaHere, connect.Gitea, all, none},
		{giteaHere, "", all + "GITEA_HOST=https://git.test", "GITEA_TOKEN to https://git.test"},
		{giteaHere, "", workflowHere + "GITEA_ACTIONS=true GITHUB_TOKEN", "GITHUB_TOKEN to https://git.test"},
		{github, "", workflowHere + "GITEA_ACTIONS=true GITHUB_TOKEN", none},
		{"https://gitea.com/o/r/pulls/1", "", "GITHUB_TOKEN", none},

		{gitlab, "", all, "GITLAB_TOKEN to https://gitlab.com"},
		{gitlab, "", all + "GITLAB_HOST=git.test", none},
		{gitlab, "", "GITLAB_CI=true CI_JOB_TOKEN", none},
		{gitlabHere, "", all, none},
		{gitlabHere, "", all + "GITLAB_HOST=git.test", "GITLAB_TOKEN to https://git.test"},
		{gitlabHere, "", all + "GITLAB_HOST=git.test:8443", none},
		{gitlabHere, "", all + "GITLAB_HOST=git.test/gitlab", none},
		{gitlabHere, "", all + "GITLAB_HOST=http://git.test", "GITLAB_TOKEN to https://git.test"},
		{"http://git.test/g/r/-/merge_requests/1", "", all + "GITLAB_HOST=git.test", "GITLAB_TOKEN to https://git.test"},
		{"http://git.test:443/g/r/-/merge_requests/1", "", all + "GITLAB_HOST=git.test", none},
		{"http://git.test/g/r/-/merge_requests/1", "", all + "GITLAB_HOST=http://git.test", "GITLAB_TOKEN to http://git.test"},

		{azure, "", "AZURE_DEVOPS_EXT_PAT", "AZURE_DEVOPS_EXT_PAT to https://dev.azure.com"},
		{azure, "", all + "SYSTEM_COLLECTIONURI=https://org.visualstudio.com/", "SYSTEM_ACCESSTOKEN to https://dev.azure.com"},
		{azure, "", all + "SYSTEM_COLLECTIONURI=https://git.test/Main/", none},
		{azureHere, "", all, none},
		{azureHere, "", all + "SYSTEM_COLLECTIONURI=https://git.test/Main/", "SYSTEM_ACCESSTOKEN to https://git.test"},

		{bitbucket, "", all + "BITBUCKET_USER=me@example.com", "BITBUCKET_ACCESS_TOKEN to https://api.bitbucket.org"},
		{bitbucket, "", "BITBUCKET_PASSWORD BITBUCKET_USER=me@example.com", "me@example.com:BITBUCKET_PASSWORD to https://api.bitbucket.org"},
		{bitbucket, "", "REVIEWPOST_TOKEN REVIEWPOST_USERNAME=me@example.com", "me@example.com:REVIEWPOST_TOKEN to https://api.bitbucket.org"},
		{"https://git.test/w/r/pull-requests/1", connect.Bitbucket, all, none},
	} {
		if got := credentialSent(t, tt.address, tt.env, connect.WithKind(tt.kind)); got != tt.want {
			t.Errorf("%s with %s: sent %q, want %q", tt.address, tt.env, got, tt.want)
		}
	}

	if got := credentialSent(t, giteaHere, all, connect.WithKind(connect.Gitea), connect.WithServer("https://git.test")); got != none {
		t.Errorf("a stated server was sent %s", got)
	}
	if got := credentialSent(t, bitbucket, all+"REVIEWPOST_TOKEN", connect.WithToken("mine"), connect.WithUsername("me")); got != "me:mine to https://api.bitbucket.org" {
		t.Errorf("with a stated token, sent %s", got)
	}
}

// credentialSent returns what a first request carries, or "" if there is no token.
func credentialSent(t *testing.T, address, variables string, opts ...connect.Option) string {
	t.Helper()
	w := &witness{}
	target, err := connect.Open(address, env(variables), append(opts, connect.WithHTTPClient(&http.Client{Transport: w}))...)
	if errors.Is(err, connect.ErrNoToken) {
		return ""
	}
	if err != nil {
		t.Fatalf("%s: %v", address, err)
	}
	if _, err := target.Provider.Find(t.Context(), "o", "r", "topic"); err == nil {
		t.Fatal("the refusal was not reported")
	}
	return w.saw
}

func TestNoTokenNamesTheVariables(t *testing.T) {
	for _, tt := range [][3]string{
		{"o/r#1", "", "no token for github.com: set REVIEWPOST_TOKEN or GH_TOKEN or GITHUB_TOKEN"},
		{"o/r#1", "GITHUB_ACTIONS=true", "secrets.GITHUB_TOKEN"},
		{"g/r!1", "GITLAB_CI=true", "CI_JOB_TOKEN cannot comment"},
		{"git.test/g/r/-/merge_requests/1", "GITLAB_TOKEN", "set REVIEWPOST_TOKEN; GITLAB_TOKEN may be meant for another host"},
	} {
		wantError(t, errorOf(connect.Open(tt[0], env(tt[1]))), connect.ErrNoToken, tt[2])
	}
}
