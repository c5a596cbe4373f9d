package connect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

func readPullRequest(t *testing.T, p provider.Provider, ref provider.Ref) provider.PullRequest {
	t.Helper()
	session, err := p.Open(t.Context(), ref)
	if err != nil {
		t.Fatal(err)
	}
	pr, err := session.PullRequest(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return pr
}

func TestEachForgeIsReached(t *testing.T) {
	for kind, tt := range map[connect.Kind]struct {
		fake       *fakeforge.Server
		repo, pull string
	}{
		connect.GitHub:      {githubtest.New().Server, "/example/shop", "/pull/2"},
		connect.AzureDevOps: {azuredevopstest.New().Server, "/example/_git/shop", "/pullrequest/2"},
		connect.Bitbucket:   {bitbuckettest.New().Server, "/example/shop", "/pull-requests/2"},
		connect.GitLab:      {gitlabtest.New().Server, "/example/shop", "/-/merge_requests/2"},
		connect.Gitea:       {giteatest.New().Server, "/example/shop", "/pulls/2"},
	} {
		t.Run(string(kind), func(t *testing.T) {
			tt.fake.OpenPR(fakeforge.NewPR{Title: "Another"})
			tt.fake.OpenPR(fakeforge.NewPR{Title: "The one", Branch: "fix"})
			remote := "https://forge.test" + tt.repo
			if kind == connect.AzureDevOps {
				remote = tt.fake.Config().BaseURL + tt.repo
			}
			getenv := env("REVIEWPOST_TOKEN=" + fakeforge.FullToken)
			opts := []connect.Option{connect.WithKind(kind), connect.WithHTTPClient(tt.fake.Client())}

			byURL, err := connect.Open(remote+tt.pull, getenv, opts...)
			if err != nil || len(tt.fake.Requests()) > 0 {
				t.Fatalf("Open sent %v and gave %v", tt.fake.Requests(), err)
			}
			byBranch, err := connect.OpenBranch(t.Context(), remote, "refs/heads/fix", getenv, opts...)
			if err != nil || byBranch.Location != byURL.Location {
				t.Fatalf("OpenBranch gave %+v, %v; want %+v", byBranch, err, byURL.Location)
			}
			pr := readPullRequest(t, byURL.Provider, byURL.Ref)
			if loc, err := connect.Parse(pr.URL, opts...); pr.Title != "The one" || err != nil || loc.Ref != byURL.Ref {
				t.Errorf("read %+v, whose URL gives %+v, %v", pr, loc, err)
			}
		})
	}
}

func TestOpenBranch(t *testing.T) {
	fake := bitbuckettest.New()
	for _, branch := range []string{"fix", "twice", "twice", "other"} {
		fake.OpenPR(fakeforge.NewPR{Ref: provider.Ref{Owner: "w", Repo: "r"}, Branch: branch})
	}
	open := func(remote, branch, variables string) (*connect.Target, error) {
		getenv := env(variables + " BITBUCKET_ACCESS_TOKEN=" + fakeforge.FullToken)
		return connect.OpenBranch(t.Context(), remote, branch, getenv, connect.WithHTTPClient(fake.Client()))
	}
	const remote = "git@bitbucket.org:w/r.git"
	wantError(t, errorOf(open(remote, "none", "")), connect.ErrNoPullRequest, `w/r has no open pull request from the branch "none"`)
	wantError(t, errorOf(open(remote, "twice", "")), provider.ErrInvalid, "[w/r#2 w/r#3]")
	wantError(t, errorOf(open(remote, "", "")), connect.ErrNoPullRequest, "no branch")
	wantError(t, errorOf(open("bitbucket.org/w/missing", "fix", "")), provider.ErrNotFound, "")

	for _, tt := range [][4]string{
		{"", "", pipelines + "BITBUCKET_BRANCH=fix", "w/r#1|head|head|/no/work"},
		{"", "other", pipelines + "BITBUCKET_BRANCH=fix", "w/r#4|||"},
		{"", "", pipelines + "BITBUCKET_BRANCH=twice BITBUCKET_PR_ID=3", "w/r#3|head||/no/work"},
		{remote, "fix", pipelines + "BITBUCKET_PR_ID=1", "w/r#1|head||/no/work"},
	} {
		if target, err := open(tt[0], tt[1], tt[2]); err != nil || !strings.HasSuffix(describe(target), " "+tt[3]) {
			t.Errorf("%q: got %+v, %v", tt, target, err)
		}
	}
}

func TestTheAccountReachesTheProvider(t *testing.T) {
	fake := bitbuckettest.New()
	ref := fake.OpenPR(fakeforge.NewPR{}).Ref()
	target, err := connect.Open("bitbucket.org/"+ref.String(), nil,
		connect.WithToken(fakeforge.NoIdentityToken), connect.WithAccount(fakeforge.Bot.UUID()), connect.WithHTTPClient(fake.Client()))
	if err != nil {
		t.Fatal(err)
	}
	session, err := target.Provider.Open(t.Context(), target.Ref)
	if err != nil {
		t.Fatal(err)
	}
	if snap, err := session.Snapshot(t.Context(), provider.Query{}); err != nil || snap.Self.ID != fmt.Sprintf("{%s}", fakeforge.Bot.UUID()) {
		t.Errorf("got %+v, %v", snap, err)
	}
}
