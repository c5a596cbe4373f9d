package connect_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/connect"
)

const (
	workflow  = "GITHUB_ACTIONS=true GITHUB_SERVER_URL=https://github.com GITHUB_REPOSITORY=o/r GITHUB_WORKSPACE=/no/work GITHUB_SHA=merge "
	pipeline  = "TF_BUILD=True SYSTEM_COLLECTIONURI=https://dev.azure.com/org/ SYSTEM_TEAMPROJECT=p BUILD_REPOSITORY_NAME=r BUILD_REPOSITORY_PROVIDER=TfsGit BUILD_SOURCESDIRECTORY=/no/work BUILD_SOURCEVERSION=merge "
	azurePull = "SYSTEM_PULLREQUEST_PULLREQUESTID=7 SYSTEM_PULLREQUEST_SOURCECOMMITID=head "
	gitlabCI  = "GITLAB_CI=true CI_API_V4_URL=https://git.test/gitlab/api/v4 CI_PROJECT_PATH=g/sub/r CI_PROJECT_DIR=/no/work CI_COMMIT_SHA=head "
	pipelines = "BITBUCKET_BUILD_NUMBER=3 BITBUCKET_WORKSPACE=w BITBUCKET_REPO_SLUG=r BITBUCKET_CLONE_DIR=/no/work BITBUCKET_COMMIT=head "

	pullEvent = `{"pull_request": {"number": 7, "head": {"sha": "head"}}}`
)

// inJob adds a token to the variables, and a file that holds the event, if any.
func inJob(t *testing.T, variables, event string) func(string) string {
	path := filepath.Join(t.TempDir(), "event.json")
	if event != "" {
		if err := os.WriteFile(path, []byte(event), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return with(env(variables+" REVIEWPOST_TOKEN"), "GITHUB_EVENT_PATH", path)
}

func with(getenv func(string) string, name, value string) func(string) string {
	return func(asked string) string {
		if asked == name {
			return value
		}
		return getenv(asked)
	}
}

func describe(t *connect.Target) string {
	return strings.Join([]string{show(t.Location), t.Head, t.Checkout, t.Workspace}, "|")
}

func TestJobs(t *testing.T) {
	const onGitHub = "github https://github.com o/r#7"
	for name, tt := range map[string]struct{ address, env, event, want string }{
		"pull_request":        {"", workflow + "GITHUB_EVENT_NAME=pull_request", pullEvent, onGitHub + "|head|merge|/no/work"},
		"pull_request_review": {"", workflow + "GITHUB_EVENT_NAME=pull_request_review", pullEvent, onGitHub + "|head|merge|/no/work"},
		"pull_request_target": {"", workflow + "GITHUB_EVENT_NAME=pull_request_target", pullEvent, onGitHub + "|head||/no/work"},
		"issue_comment":       {"", workflow + "GITHUB_EVENT_NAME=issue_comment", `{"issue": {"number": 7, "pull_request": {}}}`, onGitHub + "|||/no/work"},
		"check_suite":         {"", workflow + "GITHUB_EVENT_NAME=check_suite", `{"check_suite": {"pull_requests": [{"number": 7, "head": {"sha": "head"}}]}}`, onGitHub + "|head||/no/work"},
		"workflow_run": {"", workflow + "GITHUB_EVENT_NAME=workflow_run", `{"repository": {"id": 1}, "workflow_run": {"pull_requests": [
			{"number": 3, "base": {"repo": {"id": 2}}}, {"number": 7, "base": {"repo": {"id": 1}}}]}}`, onGitHub + "|||/no/work"},
		"no event file":       {"", workflow + "GITHUB_EVENT_NAME=pull_request GITHUB_REF=refs/pull/7/merge", "", onGitHub + "||merge|/no/work"},
		"the job's own URL":   {"github.com/O/R/pull/7/files", workflow + "GITHUB_EVENT_NAME=pull_request", pullEvent, "github https://github.com O/R#7|head|merge|/no/work"},
		"another number":      {"o/r#8", workflow + "GITHUB_EVENT_NAME=pull_request", pullEvent, "github https://github.com o/r#8|||"},
		"another server":      {"acme.ghe.com/o/r/pull/7", workflow + "GITHUB_EVENT_NAME=pull_request", pullEvent, "github https://acme.ghe.com o/r#7|||"},
		"a URL in a push job": {"o/r#7", workflow + "GITHUB_EVENT_NAME=push", "{", onGitHub + "|||"},
		"Gitea Actions": {"", workflow + "GITEA_ACTIONS=true GITHUB_SERVER_URL=http://gitea:3000 GITHUB_EVENT_NAME=pull_request GITHUB_SHA=head", pullEvent,
			"gitea http://gitea:3000 o/r#7|head|head|/no/work"},

		"Azure Repos":       {"", pipeline + azurePull, "", "azuredevops https://dev.azure.com/org p/r#7|head|merge|/no/work"},
		"another project":   {"", pipeline + azurePull + "BUILD_REPOSITORY_URI=https://org@dev.azure.com/org/q/_git/r", "", "azuredevops https://dev.azure.com/org q/r#7|head|merge|/no/work"},
		"the older domain":  {"org.visualstudio.com/p/_git/r/pullrequest/7", pipeline + azurePull, "", "azuredevops https://org.visualstudio.com p/r#7|head|merge|/no/work"},
		"a short reference": {"p/r!8", pipeline + azurePull, "", "azuredevops https://dev.azure.com/org p/r#8|||"},
		"on premises":       {"", pipeline + azurePull + "SYSTEM_COLLECTIONURI=http://tfs:8080/a/Main/", "", "azuredevops http://tfs:8080/a/Main p/r#7|head|merge|/no/work"},
		"Azure for GitHub": {"", pipeline + azurePull + "BUILD_REPOSITORY_PROVIDER=GitHub BUILD_REPOSITORY_NAME=o/r SYSTEM_PULLREQUEST_PULLREQUESTID=98765 SYSTEM_PULLREQUEST_PULLREQUESTNUMBER=7", "",
			onGitHub + "|head|merge|/no/work"},
		"Azure for Enterprise Server": {"", pipeline + azurePull + "BUILD_REPOSITORY_PROVIDER=GitHubEnterprise BUILD_REPOSITORY_NAME=o/r BUILD_REPOSITORY_URI=https://git.test/o/r.git", "",
			"github https://git.test o/r#7|head|merge|/no/work"},

		"Bitbucket Pipelines": {"", pipelines + "BITBUCKET_PR_ID=7", "", "bitbucket https://bitbucket.org w/r#7|head||/no/work"},
		"GitLab CI":           {"", gitlabCI + "CI_MERGE_REQUEST_IID=7", "", "gitlab https://git.test/gitlab g/sub/r#7|head|head|/no/work"},
		"merged results from a fork": {"", gitlabCI + "CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_PROJECT_PATH=up/r CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=head CI_COMMIT_SHA=merge", "",
			"gitlab https://git.test/gitlab up/r#7|head|merge|/no/work"},
	} {
		t.Run(name, func(t *testing.T) {
			target, err := connect.Open(tt.address, inJob(t, tt.env, tt.event))
			if err != nil {
				t.Fatal(err)
			}
			if got := describe(target); got != tt.want {
				t.Errorf("got  %s\nwant %s", got, tt.want)
			}
		})
	}
}

func TestJobsWithoutAPullRequest(t *testing.T) {
	for _, tt := range []struct {
		env, event string
		reason     error
		text       string
	}{
		{"", "", connect.ErrNoPullRequest, "no address was given"},
		{workflow, `{}`, connect.ErrNoPullRequest, "`pull_request`"},
		{workflow, `{"issue": {"number": 7, "pull_request": null}}`, connect.ErrNoPullRequest, "`pull_request`"},
		{workflow, `{"check_run": {"pull_requests": [{"number": 1}, {"number": 2}]}}`, connect.ErrNoPullRequest, "several"},
		{workflow, `{`, connect.ErrNoPullRequest, "GITHUB_EVENT_PATH"},
		{pipeline, "", connect.ErrNoPullRequest, "build validation"},
		{pipelines, "", connect.ErrNoPullRequest, "pull-requests:"},
		{gitlabCI, "", connect.ErrNoPullRequest, "merge_request_event"},
		{gitlabCI + "CI_MERGE_REQUEST_IID=x", "", provider.ErrInvalid, "not the number"},
		{"GITHUB_ACTIONS=true", pullEvent, provider.ErrInvalid, "name no repository"},
		{pipeline + azurePull + "BUILD_REPOSITORY_PROVIDER=Svn", "", provider.ErrInvalid, "supported forge"},
	} {
		wantError(t, errorOf(connect.Open("", inJob(t, tt.env, tt.event))), tt.reason, tt.text)
	}
}

func TestTheWorkspaceSaysWhatWasCheckedOut(t *testing.T) {
	dir := t.TempDir()
	git := func(args ...string) string {
		t.Helper()
		cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	commit := func(message string) string {
		git("commit", "--allow-empty", "-m", message)
		return git("rev-parse", "HEAD")
	}
	git("init")
	root, base := commit("root"), commit("base")
	git("checkout", "-b", "topic", root)
	head := commit("head")
	git("checkout", "--detach", base)
	git("merge", "--no-edit", head)
	merge := git("rev-parse", "HEAD")

	event := strings.Replace(pullEvent, `"head"}`, `"`+head+`"}`, 1)
	onPull := workflow + "GITHUB_EVENT_NAME=pull_request GITHUB_SHA=" + merge
	onTarget := workflow + "GITHUB_EVENT_NAME=pull_request_target GITHUB_SHA=" + base
	onBitbucket := pipelines + "BITBUCKET_PR_ID=7 BITBUCKET_COMMIT=" + head[:12]
	want := func(variables, checkout string) {
		t.Helper()
		target, err := connect.Open("", with(with(inJob(t, variables, event), "GITHUB_WORKSPACE", dir), "BITBUCKET_CLONE_DIR", dir))
		if err != nil || target.Checkout != checkout {
			t.Errorf("got %+v, %v; want the checkout %q", target, err, checkout)
		}
	}
	want(onPull, merge)
	want(onBitbucket, "")

	git("checkout", base)
	want(onPull, "")
	want(onTarget, "")

	git("checkout", "topic")
	want(onPull, head)
	want(onTarget, head)
	want(onBitbucket, head)

	git("merge", "--no-commit", base)
	want(onBitbucket, "")
}
