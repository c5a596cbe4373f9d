package main

import (
	"context"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// The forges, as the post example's -forge spells them.
const (
	github      = "github"
	gitea       = "gitea"
	azureDevOps = "azuredevops"
	bitbucket   = "bitbucket"
	gitlab      = "gitlab"
)

var forgeNames = []string{github, gitea, azureDevOps, bitbucket, gitlab}

// A forge is a server on this machine.
type forge interface {
	// open returns a pull request on which the bot has posted nothing.
	open(ctx context.Context, c change, crowded bool) (pullRequest, error)
	stop() error
}

type pullRequest interface {
	address() address
	push(ctx context.Context, head files) error

	// postings leaves out resolved threads: a finding there is no longer on show.
	postings(ctx context.Context) ([]posting, error)
}

// An address is what a CI job knows about its pull request.
type address struct {
	forge, origin, page string
	ref                 provider.Ref
	head, token         string
}

func startForge(ctx context.Context, name string) (forge, error) {
	if name == gitea {
		return startGitea(ctx)
	}
	return startFake(name), nil
}

// lineOf returns line n of content, or "" if there is none.
func lineOf(content string, n int) string {
	if lines := strings.Split(content, "\n"); 1 <= n && n <= len(lines) {
		return lines[n-1]
	}
	return ""
}
