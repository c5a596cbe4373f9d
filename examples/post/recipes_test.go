package main

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

// A recipe is the commands of a pipeline, and the variables that it sets for them.
type recipe struct {
	commands []string
	env      map[string]string
}

// readRecipe reads a workflow file, or the YAML below a heading of the manual.
func readRecipe(t *testing.T, file, heading string) *recipe {
	text, err := os.ReadFile("../../docs/" + file)
	check(t, err)
	if heading != "" {
		text = regexp.MustCompile("(?s)\n## " + heading + "\n.*?```yaml\n(.*?)```").FindSubmatch(text)[1]
	}
	var doc yaml.Node
	check(t, yaml.Unmarshal(text, &doc))
	r := &recipe{env: map[string]string{}}
	r.collect(t, "", &doc)
	return r
}

func (r *recipe) collect(t *testing.T, key string, n *yaml.Node) {
	switch {
	case key == "env":
		check(t, n.Decode(&r.env))
	case n.Kind == yaml.ScalarNode && (key == "run" || key == "script"):
		r.commands = append(r.commands, n.Value)
	case n.Kind == yaml.MappingNode:
		for i := 0; i < len(n.Content); i += 2 {
			r.collect(t, n.Content[i].Value, n.Content[i+1])
		}
	default:
		for _, item := range n.Content {
			r.collect(t, key, item)
		}
	}
}

// standIns hand each `go tool post` to the test, and make git's checkout a detached HEAD.
const standIns = `
go() { [ "$1 $2" = "tool post" ] || exit 99; shift 2; echo "$@"; read -r status; return "$status"; }
git() { [ "$1 $2 $3" = "checkout --force --detach" ] && mkdir -p .git && echo "$HEAD_IN_FULL" > .git/HEAD; }
`

// run runs the commands in a shell that stops at the first to fail, as CI does.
func (r *recipe) run(t *testing.T, head string, getenv func(string) string, client *http.Client) (status int, log string) {
	var out strings.Builder
	sh := exec.CommandContext(t.Context(), "sh", "-ec", standIns+strings.Join(r.commands, "\n"))
	sh.Env = append(os.Environ(), "HEAD_IN_FULL="+head)
	statuses, err := sh.StdinPipe()
	check(t, err)
	calls, err := sh.StdoutPipe()
	check(t, err)
	check(t, sh.Start())
	for lines := bufio.NewScanner(calls); lines.Scan(); {
		fmt.Fprintln(statuses, run(t.Context(), process{strings.Fields(lines.Text()), getenv, nil, &out, &out, false, client}))
	}
	_ = sh.Wait() // the exit status is the answer
	return sh.ProcessState.ExitCode(), out.String()
}

func sarifOf(results string) string {
	return `{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}, "results": [` + results + `]}]}`
}

func resultAt(level string) string {
	return `{"ruleId": "` + level + `", "level": "` + level + `", "message": {"text": "Some ` + level + `."},
		"locations": [{"physicalLocation": {"artifactLocation": {"uri": "a.go"}, "region": {"startLine": 1}}}]}`
}

func writeLinter(t *testing.T, output string, status int) {
	check(t, os.WriteFile("lint.sh", fmt.Appendf(nil, "#!/bin/sh\necho '%s'\nexit %d\n", output, status), 0o700))
}

func TestTheRecipesPostAndGate(t *testing.T) {
	type jobEnv func(*fakeforge.PR, string) (func(string) string, error)
	infallible := func(f func(*fakeforge.PR, string) func(string) string) jobEnv {
		return func(pr *fakeforge.PR, dir string) (func(string) string, error) { return f(pr, dir), nil }
	}
	hub, tea, azure, lab, bucket := githubtest.New(), giteatest.New(), azuredevopstest.New(), gitlabtest.New(), bitbuckettest.New()
	for name, tt := range map[string]struct {
		*recipe
		server *fakeforge.Server
		jobEnv jobEnv

		// token is the variable that holds it, which the recipe must set unless it is a setting.
		token   string
		setting bool
	}{
		"GitHub":           {readRecipe(t, "recipes/github-review.yml", ""), hub.Server, hub.CIEnv, "GITHUB_TOKEN", false},
		"GitHub's excerpt": {readRecipe(t, "ci.md", "GitHub Actions"), hub.Server, hub.CIEnv, "GITHUB_TOKEN", false},
		"Gitea":            {readRecipe(t, "recipes/github-review.yml", ""), tea.Server, tea.CIEnv, "GITHUB_TOKEN", false},
		"Azure":            {readRecipe(t, "ci.md", "Azure Pipelines"), azure.Server, infallible(azure.CIEnv), "SYSTEM_ACCESSTOKEN", false},
		"GitLab":           {readRecipe(t, "ci.md", "GitLab CI"), lab.Server, infallible(lab.CIEnv), "GITLAB_TOKEN", true},
		"Bitbucket":        {readRecipe(t, "ci.md", "Bitbucket Pipelines"), bucket.Server, infallible(bucket.CIEnv), "BITBUCKET_ACCESS_TOKEN", true},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			t.Chdir(dir)
			pr := tt.server.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": "package a\n"}})
			job, err := tt.jobEnv(pr, dir)
			check(t, err)
			getenv := func(name string) string {
				switch {
				case name == tt.token && (tt.setting || tt.env[name] != ""):
					return fakeforge.FullToken
				case strings.HasSuffix(name, "TOKEN"):
					return ""
				}
				return job(name)
			}
			for _, lint := range []struct {
				what, output       string
				exit, want, thread int
				writes             bool
			}{
				{"a warning", sarifOf(resultAt("warning")), 1, 0, 1, true},
				{"an error", sarifOf(resultAt("warning") + "," + resultAt("error")), 1, 4, 2, true},
				{"a crash that exits with 1", "", 1, 2, 2, false},
				{"a crash after an empty report", sarifOf(""), 2, 1, 2, false},
				{"a clean run", sarifOf(""), 0, 0, 2, true},
			} {
				writeLinter(t, lint.output, lint.exit)
				tt.server.ResetRequests()
				status, log := tt.run(t, pr.Head(), getenv, tt.server.Client())
				onLines := 0
				for _, thread := range pr.Threads() {
					if thread.Path == "a.go" {
						onLines++
					}
				}
				if writes := tt.server.Writes(); status != lint.want || onLines != lint.thread || len(writes) > 0 != lint.writes {
					t.Fatalf("after %s: exit status %d, want %d, with the writes %v\n%s\n%s", lint.what, status, lint.want, writes, log, pr)
				}
			}
		})
	}
}

func TestTheForkRecipeUploadsFindingsAndNoCrash(t *testing.T) {
	r := readRecipe(t, "recipes/github-fork-analyse.yml", "")
	t.Chdir(t.TempDir())
	for exit, passes := range []bool{true, true, false} {
		writeLinter(t, sarifOf(""), exit)
		if status, _ := r.run(t, "", nil, nil); status == 0 != passes {
			t.Errorf("the linter exits with %d, and the job with %d", exit, status)
		}
	}
}
