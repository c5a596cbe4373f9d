// Analyzer runs go/analysis passes over some packages, and posts their diagnostics
// to a pull request with their fixes as one-click suggestions.
//
//	analyzer [-forge KIND] [-pr PR_URL] PACKAGE...
//
// Run it in a clean checkout of the pull request. Without -pr, the pull request is
// the CI job's. Only diagnostics on added lines are posted, and a later run resolves
// those that are gone from the files that it analysed.
//
// The token is REVIEWPOST_TOKEN, or else the forge's usual variable.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/modernize"

	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// analyzers have fixes that stand alone. Some others leave an unused import for
// their driver to remove, which a click on a suggestion does not do.
var analyzers = []*analysis.Analyzer{
	modernize.AnyAnalyzer,
	modernize.ForVarAnalyzer,
	modernize.MinMaxAnalyzer,
	modernize.RangeIntAnalyzer,
	modernize.StringsSeqAnalyzer,
}

func main() {
	log.SetFlags(0)
	forge := flag.String("forge", "", "the `kind` of forge, if the URL does not give it away")
	url := flag.String("pr", "", "the pull request's `URL` (default: the CI job's)")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: analyzer [-forge KIND] [-pr PR_URL] PACKAGE...")
	}

	target, err := connect.Open(*url, os.Getenv, connect.WithKind(connect.Kind(*forge)))
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	res, err := run(context.Background(), target, dir, flag.Args())
	if res != nil {
		fmt.Println(res, res.URL)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// run analyses the packages that patterns name from dir, which is absolute.
func run(ctx context.Context, target *connect.Target, dir string, patterns []string) (*review.Result, error) {
	root, head, err := checkout(ctx, dir)
	if err != nil {
		return nil, err
	}
	findings, files, err := analyze(ctx, root, dir, patterns)
	if err != nil {
		return nil, err
	}
	poster, err := review.NewPoster(target.Provider)
	if err != nil {
		return nil, err
	}
	// A linter's format limits findings to added lines, and retires a thread as
	// soon as it is no longer reported.
	v := &verdict.Verdict{Linter: true, Tool: "modernize", HeadSHA: head, Findings: findings}
	return poster.Post(ctx, target.Ref, v, review.WithCompletePaths(files...))
}

// checkout returns the top of the work tree around dir, and its commit.
func checkout(ctx context.Context, dir string) (root, head string, err error) {
	changes, err := git(ctx, dir, "status", "--porcelain", "--untracked-files=no")
	if err != nil {
		return "", "", err
	}
	if changes != "" {
		return "", "", errors.New("the checkout has uncommitted changes, so its lines may not be the pull request's")
	}
	out, err := git(ctx, dir, "rev-parse", "HEAD", "--show-cdup")
	head, up, _ := strings.Cut(out, "\n")
	return filepath.Join(dir, up), head, err
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
