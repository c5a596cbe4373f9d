package connect_test

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

type ciEnv func(*fakeforge.PR, string) (func(string) string, error)

func infallible(f func(*fakeforge.PR, string) func(string) string) ciEnv {
	return func(pr *fakeforge.PR, dir string) (func(string) string, error) { return f(pr, dir), nil }
}

func TestABotRunsInEachFakesCI(t *testing.T) {
	trialMerge := func(pr fakeforge.Info) string { return cmp.Or(pr.TrialMerge, "a trial merge") }
	hub, azure, bucket, lab, tea := githubtest.New(), azuredevopstest.New(), bitbuckettest.New(), gitlabtest.New(), giteatest.New()
	for kind, tt := range map[connect.Kind]struct {
		fake     *fakeforge.Server
		ciEnv    ciEnv
		checkout func(fakeforge.Info) string
	}{
		connect.GitHub:      {hub.Server, hub.CIEnv, trialMerge},
		connect.AzureDevOps: {azure.Server, infallible(azure.CIEnv), trialMerge},
		connect.Bitbucket:   {bucket.Server, infallible(bucket.CIEnv), func(fakeforge.Info) string { return "" }},
		connect.GitLab:      {lab.Server, infallible(lab.CIEnv), trialMerge},
		connect.Gitea:       {tea.Server, tea.CIEnv, func(pr fakeforge.Info) string { return pr.Head }},
	} {
		t.Run(string(kind), func(t *testing.T) {
			dir, other := t.TempDir(), tt.fake.OpenPR(fakeforge.NewPR{})
			pr := tt.fake.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": "package a\n"}})
			pr.MoveBase(fakeforge.Edit{Write: fakeforge.Files{"b.go": "package a\n"}})
			getenv, err := tt.ciEnv(pr, dir)
			if _, laterErr := tt.ciEnv(other, dir); err != nil || laterErr != nil {
				t.Fatal(err, laterErr)
			}

			target, err := connect.Open("", getenv, connect.WithHTTPClient(tt.fake.Client()))
			if err != nil {
				t.Fatal(err)
			}
			if want := tt.checkout(pr.Info()); target.Kind != kind || target.Ref != pr.Ref() ||
				!provider.SameCommit(target.Head, pr.Head()) || target.Checkout != want || target.Workspace != dir {
				t.Errorf("got %+v, want %v at %s, with %q checked out in %s", target, pr.Ref(), pr.Head(), want, dir)
			}

			synctest.Test(t, func(t *testing.T) {
				poster, err := review.NewPoster(target.Provider)
				if err != nil {
					t.Fatal(err)
				}
				v := &verdict.Verdict{HeadSHA: cmp.Or(target.Checkout, target.Head), Findings: []verdict.Finding{{Path: "a.go", Line: 1, Body: "Hm."}}}
				if res, err := poster.Post(t.Context(), target.Ref, v); err != nil || res.Count(review.Inline) != 1 {
					t.Errorf("Post gave %v, %v, and left\n%s", res, err, pr)
				}
			})
		})
	}
}

func TestAFakeWorkflowNeedsAFolderForItsEvent(t *testing.T) {
	hub, tea, missing := githubtest.New(), giteatest.New(), filepath.Join(t.TempDir(), "missing")
	for fake, ciEnv := range map[*fakeforge.Server]ciEnv{hub.Server: hub.CIEnv, tea.Server: tea.CIEnv} {
		if _, err := ciEnv(fake.OpenPR(fakeforge.NewPR{}), missing); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v, want the folder's absence", err)
		}
	}
}

func TestABitbucketAccessTokenIsSetUpFromVariables(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fake := bitbuckettest.New()
		pr := fake.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": "package a\n"}})
		post := func(account string, opts ...connect.Option) error {
			set, job := map[string]string{"BITBUCKET_ACCESS_TOKEN": fakeforge.NoIdentityToken, "REVIEWPOST_ACCOUNT": account}, fake.CIEnv(pr, "/build")
			target, err := connect.Open("", func(name string) string { return cmp.Or(set[name], job(name)) }, append(opts, connect.WithHTTPClient(fake.Client()))...)
			if err != nil {
				t.Fatal(err)
			}
			poster, err := target.NewPoster()
			if err != nil {
				t.Fatal(err)
			}
			_, err = poster.Post(t.Context(), target.Ref, &verdict.Verdict{HeadSHA: pr.Head(), Findings: []verdict.Finding{{Path: "a.go", Line: 1, Body: "Hm."}}})
			return err
		}
		refused := func(says ...string) {
			t.Helper()
			err := post("")
			for _, text := range says {
				if review.ReasonOf(err) != review.ReasonUnknownAccount || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), fakeforge.Reviewer.UUID()) {
					t.Errorf("got %v, want a refusal that says %q and names no person", err, text)
				}
			}
		}
		id := "{" + fakeforge.Bot.UUID() + "}"
		pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "A person's.")
		refused("REVIEWPOST_ACCOUNT", "post any comment", "user.uuid")
		pr.Comment(fakeforge.Bot, fakeforge.Position{}, "Hello.")
		refused("REVIEWPOST_ACCOUNT", `"review-bot" is `+id)

		if err := post(id + "\n"); err != nil || len(fake.Writes()) == 0 {
			t.Fatalf("with the variable, got %v and %d writes", err, len(fake.Writes()))
		}
		fake.ResetRequests()
		if err := post(fakeforge.Reviewer.UUID(), connect.WithAccount(id)); err != nil || len(fake.Writes()) > 0 {
			t.Errorf("with the option over a wrong variable, got %v and the writes %v", err, fake.Writes())
		}
	})
}
