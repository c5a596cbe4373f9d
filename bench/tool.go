package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
)

// linterName is the source of the findings, and so the name that they are posted under.
const linterName = "lint"

// A tool is a program that posts the rdjsonl on its standard input.
type tool struct {
	name string
	peer bool

	// module is a folder, seen from this one, in which pkg builds the program.
	module, pkg string
	args        []string
}

var (
	reviewpost = &tool{name: "reviewpost", module: "..", pkg: "./examples/post"}
	ownThreads = &tool{name: "reviewpost -own-threads", module: "..", pkg: "./examples/post", args: []string{"-own-threads"}}

	githubPeer = reviewdogCommand("github-pr-review")
	giteaPeer  = reviewdogCommand("gitea-pr-review")

	// reviewdog's Gitea reporter was rewritten after that command's release.
	laterGiteaPeer = &tool{name: "reviewdog v0.21.1", peer: true, module: "giteapeer", pkg: "github.com/reviewpost/reviewpost/bench/giteapeer"}

	peers = map[string][]*tool{github: {githubPeer}, gitea: {giteaPeer, laterGiteaPeer}}
)

func reviewdogCommand(reporter string) *tool {
	return &tool{
		name: "reviewdog v0.20.3", peer: true, module: ".", pkg: "github.com/reviewdog/reviewdog/cmd/reviewdog",
		args: []string{"-f=rdjsonl", "-name=" + linterName, "-reporter=" + reporter},
	}
}

// A workshop is the folder that the tools are built and run in.
type workshop struct {
	dir   string
	built []string
}

func (w *workshop) binary(t *tool) string { return filepath.Join(w.dir, path.Base(t.pkg)) }

func (w *workshop) build(ctx context.Context, t *tool) error {
	if slices.Contains(w.built, t.pkg) {
		return nil
	}
	log.Printf("building %s", t.name)
	if err := execute(exec.CommandContext(ctx, "go", "build", "-C", t.module, "-o", w.dir, t.pkg)); err != nil {
		return fmt.Errorf("building %s (run this as `go run -C bench .`): %w", t.name, err)
	}
	w.built = append(w.built, t.pkg)
	// reviewdog will only run inside a repository.
	return execute(exec.CommandContext(ctx, "git", "init", "--quiet", w.dir))
}

// command runs t against the server at a.origin. It inherits no variable but PATH,
// so that no real token, proxy or CI job can send it anywhere else.
func (b *bench) command(ctx context.Context, t *tool, a address, input []byte) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.binary(t), t.args...)
	cmd.Dir, cmd.Stdin = b.dir, bytes.NewReader(input)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.dir}
	if t.peer {
		cmd.Env = append(cmd.Env,
			"GITHUB_API="+a.origin+"/api/v3/", "REVIEWDOG_GITHUB_API_TOKEN="+a.token,
			"GITEA_ADDRESS="+a.origin, "REVIEWDOG_GITEA_API_TOKEN="+a.token,
			"CI_REPO_OWNER="+a.ref.Owner, "CI_REPO_NAME="+a.ref.Repo, "CI_PULL_REQUEST="+strconv.Itoa(a.ref.Number), "CI_COMMIT="+a.head,
			"REVIEWDOG_SKIP_GIT_FETCH=true")
		return cmd
	}
	cmd.Env = append(cmd.Env, "REVIEWPOST_TOKEN="+a.token)
	cmd.Args = append(cmd.Args, "-forge", a.forge, "-head", a.head, "-format", "rdjsonl", "-name", linterName, "-complete="+strconv.FormatBool(b.complete), "-json", a.origin+a.page, "-")
	return cmd
}

// execute quotes the end of what a command printed, if it fails.
func execute(cmd *exec.Cmd) error {
	const quoted = 2000
	out, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, out[max(0, len(out)-quoted):])
	}
	return nil
}
