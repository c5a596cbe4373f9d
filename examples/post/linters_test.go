package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/realgitea"
)

// A pipeline runs docs/recipes/linters.sh on each push, as Gitea Actions would.
type pipeline struct {
	*testing.T
	pr                       *realgitea.PullRequest
	files                    realgitea.Files
	program, script, workDir string
}

// newPipeline skips the test without the linters, unless REVIEWPOST_REQUIRE_LINTERS is set.
func newPipeline(t *testing.T, base, change realgitea.Files) *pipeline {
	for _, tool := range []string{"ruff", "golangci-lint", "gofmt"} {
		_, err := exec.LookPath(tool)
		if err != nil && os.Getenv("REVIEWPOST_REQUIRE_LINTERS") == "" {
			t.Skip(err)
		}
		check(t, err)
	}
	script, err := os.ReadFile("../../docs/recipes/linters.sh")
	check(t, err)
	p := &pipeline{T: t, files: maps.Clone(base), program: filepath.Join(t.TempDir(), "post"), script: string(script), workDir: t.TempDir()}
	maps.Copy(p.files, change)
	p.pr = realgitea.NewPullRequest(t, base, p.files)
	p.command(".", "go", "build", "-o", p.program, ".")
	p.command(p.workDir, "git", "init", "--quiet")
	return p
}

func (p *pipeline) command(dir, name string, args ...string) string {
	p.Helper()
	cmd := exec.CommandContext(p.Context(), name, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func (p *pipeline) push(message string, change realgitea.Files) {
	p.Helper()
	maps.Copy(p.files, change)
	check(p.T, p.pr.Push(p.Context(), message, p.files))
}

// job runs the recipe on the head, and checks how it and the status end.
func (p *pipeline) job(wantExit int, wantState, wantWords string) {
	p.Helper()
	server, repo := p.pr.Server.URL, p.pr.Ref.Owner+"/"+p.pr.Ref.Repo
	p.command(p.workDir, "git", "fetch", "--quiet", server+"/"+repo+".git", "+refs/heads/*:refs/remotes/origin/*")
	p.command(p.workDir, "git", "checkout", "--quiet", "--detach", p.pr.Head)

	sh := exec.CommandContext(p.Context(), "sh", "-c", `go() { shift 2; "$POST" "$@"; }`+"\n"+p.script)
	sh.Dir = p.workDir
	sh.Env = append(os.Environ(), "POST="+p.program, "TMPDIR="+p.TempDir(), "GOWORK=off", "GOLANGCI_LINT_CACHE="+filepath.Join(filepath.Dir(p.program), "cache"),
		"GITEA_ACTIONS=true", "GITHUB_SERVER_URL="+server, "GITHUB_REPOSITORY="+repo, "GITHUB_WORKSPACE="+p.workDir, "GITHUB_EVENT_PATH=", "GITHUB_STEP_SUMMARY=",
		"GITHUB_EVENT_NAME=pull_request", fmt.Sprintf("GITHUB_REF=refs/pull/%d/head", p.pr.Ref.Number), "GITHUB_SHA="+p.pr.Head, "REVIEWPOST_TOKEN="+p.pr.Config().Token)
	log, _ := sh.CombinedOutput()
	statuses, err := p.pr.Statuses(p.Context(), p.pr.Head)
	check(p.T, err)
	got := statuses["reviewpost/lint"]
	if sh.ProcessState.ExitCode() != wantExit || len(statuses) != 1 || got.State != wantState || !strings.Contains(got.Description, wantWords) {
		p.Fatalf("the job ended with %s and %+v, want %d and %s with %q\n%s", sh.ProcessState, statuses, wantExit, wantState, wantWords, log)
	}
}

// threads checks how many threads there are, and on which code those that have not ended stand.
func (p *pipeline) threads(total int, open ...string) []realgitea.Comment {
	p.Helper()
	comments, err := p.pr.ReviewComments(p.Context())
	check(p.T, err)
	var got []string
	for _, c := range comments {
		if !strings.Contains(c.Body, "** as of ") {
			got = append(got, strings.TrimSpace(c.Code()))
		}
	}
	slices.Sort(got)
	if len(comments) != total || !slices.Equal(got, slices.Sorted(slices.Values(open))) {
		p.Fatalf("%d threads, open on %q; want %d, open on %q\n%+v", len(comments), got, total, open, comments)
	}
	return comments
}

func (p *pipeline) mergeIsBlocked() {
	p.Helper()
	check(p.T, p.pr.AwaitMergeable(p.Context()))
	err := p.pr.Merge(p.Context())
	if err == nil || !strings.Contains(err.Error(), "status checks") {
		p.Fatalf("merging gave %v, want a refusal for the status", err)
	}
}

// oldFaults has a finding for each linter, which no pull request is to be blamed for.
var oldFaults = realgitea.Files{
	"go.mod":        "module example.com/shop\n\ngo 1.24\n",
	"ruff.toml":     "[lint]\nselect = [\"E7\", \"F\"]\n",
	".golangci.yml": "version: \"2\"\nrun:\n  allow-parallel-runners: true\nlinters:\n  default: none\n  enable: [errcheck, ineffassign]\n",
	"old.py":        "import sys\n",
	"old.go":        "package shop\n\nfunc save() error { return nil }\n\nfunc Old()  {\n\tsave()\n}\n",
}

func TestThreeRealLintersGateAMergeOnRealGitea(t *testing.T) {
	const (
		python   = "import os\n\n\ndef total(items):\n    return sum(items)\n"
		goSource = "package shop\n\nfunc Checkout(n int) int {\n\tsave()\n\treturn n  +1\n}\n"
	)
	p := newPipeline(t, oldFaults, realgitea.Files{"report.py": python, "cart.go": goSource})
	check(t, p.pr.RequireStatus(t.Context(), "reviewpost/lint"))

	p.job(4, "failure", "3 findings")
	comments := p.threads(3, "import os", "save()", "return n  +1")
	p.mergeIsBlocked()
	for code, tool := range map[string]string{"import os": "ruff", "\tsave()": "golangci-lint", "\treturn n  +1": "gofmt"} {
		c := comments[slices.IndexFunc(comments, func(c realgitea.Comment) bool { return c.Code() == code })]
		if heading, _, _ := strings.Cut(c.Body, "\n"); !strings.Contains(heading, tool) {
			t.Errorf("the thread on %q does not name %s:\n%s", code, tool, c.Body)
		}
		if tool != "gofmt" {
			continue
		}
		_, fix, _ := strings.Cut(c.Body, "```go\n")
		fix, _, _ = strings.Cut(fix, "```")
		if got, want := strings.Replace(goSource, code+"\n", fix, 1), p.command(p.workDir, "gofmt", "cart.go"); got != want {
			t.Errorf("the suggestion gives\n%s\nand gofmt\n%s\n%s", got, want, c.Body)
		}
	}

	shifted := "// Package shop sells.\n" + goSource
	p.push("Shift every finding, and add one", realgitea.Files{"report.py": "\"\"\"Reports.\"\"\"\n\n" + python + "\n\nprint(totl([]))\n", "cart.go": shifted})
	p.job(4, "failure", "4 findings")
	p.threads(4, "import os", "print(totl([]))", "save()", "return n  +1")

	p.push("Crash ruff", realgitea.Files{"ruff.toml": "[lint\n"})
	p.job(2, "failure", "The review did not finish")
	p.threads(4, "import os", "print(totl([]))", "save()", "return n  +1")
	p.mergeIsBlocked()

	p.push("Leave ruff nothing to say", realgitea.Files{"ruff.toml": oldFaults["ruff.toml"], "old.py": "", "report.py": strings.TrimPrefix(python, "import os\n\n\n")})
	p.job(4, "failure", "2 findings")
	p.threads(4, "save()", "return n  +1")
	p.mergeIsBlocked()

	// The error hides the other findings from both Go tools, which proves none fixed.
	p.push("Break the syntax", realgitea.Files{"cart.go": shifted + "func {\n"})
	p.job(4, "failure", "5 findings")
	p.threads(7, "save()", "return n  +1", "func {", "func {", "// Package shop sells.")

	p.push("Mend the rest", realgitea.Files{"cart.go": strings.NewReplacer("save()", "_ = save()", "n  +1", "n + 1").Replace(shifted)})
	p.job(0, "success", "No open finding")
	p.threads(7)
	check(t, p.pr.Merge(t.Context()))
}
