package realgitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// The target and the source that every pull request is opened with.
const (
	BaseBranch = "main"
	HeadBranch = "topic"
)

// A PullRequest is the only one in a public repository of its own. The methods
// that push must not overlap.
type PullRequest struct {
	Server *Server
	Ref    provider.Ref

	// URL is the pull request's page.
	URL string

	// Base and Head are the tips of the two branches, as last pushed.
	Base, Head string

	target string
	clone  clone
}

// Open pushes base and head to a new repository and opens a pull request from
// one to the other, as the author.
func (s *Server) Open(ctx context.Context, base, head Files) (*PullRequest, error) {
	return s.open(ctx, Author, "Change some files", base, head)
}

func (s *Server) open(ctx context.Context, by User, title string, base, head Files) (*PullRequest, error) {
	ref := provider.Ref{Owner: string(Author), Repo: s.newName("repo"), Number: 1}
	home := s.URL + "/" + ref.Owner + "/" + ref.Repo
	p := &PullRequest{
		Server: s,
		Ref:    ref,
		target: BaseBranch,
		URL:    home + "/pulls/1",
		clone:  clone{dir: filepath.Join(s.dir, "clones", ref.Repo), remote: home + ".git", token: s.Token(Author)},
	}
	if err := p.createRepository(ctx); err != nil {
		return nil, err
	}
	if err := p.pushBoth(ctx, base, head); err != nil {
		return nil, err
	}
	// A repository goes on counting as empty for a moment after its first push.
	request := object{"base": BaseBranch, "head": HeadBranch, "title": title}
	return p, await(ctx, "the pull request to open", func() (bool, error) {
		err := s.API(ctx, by, http.MethodPost, p.repoPath("/pulls"), request, nil)
		if refusal, ok := errors.AsType[*StatusError](err); ok && refusal.Status == http.StatusNotFound {
			return false, nil
		}
		return true, err
	})
}

func (p *PullRequest) createRepository(ctx context.Context) error {
	err := p.Server.API(ctx, Author, http.MethodPost, "/user/repos", object{"name": p.Ref.Repo, "default_branch": BaseBranch}, nil)
	if err != nil {
		return err
	}
	for _, u := range []User{Bot, Reviewer} {
		if err := p.Server.API(ctx, Author, http.MethodPut, p.repoPath("/collaborators/%s", u), object{"permission": "write"}, nil); err != nil {
			return err
		}
	}
	// This hook only guards refs/pull, and starts Gitea's binary for each ref pushed.
	_ = os.Remove(filepath.Join(p.Server.dir, "data", "gitea-repositories", p.Ref.Owner, p.Ref.Repo+".git", "hooks", "update"))

	if err := os.MkdirAll(p.clone.dir, 0o700); err != nil {
		return err
	}
	_, err = p.clone.git(ctx, nil, "init", "--quiet", "--bare")
	return err
}

// Config reaches the server as the bot.
func (p *PullRequest) Config() provider.Config {
	return provider.Config{BaseURL: p.Server.URL, Token: p.Server.Token(Bot)}
}

// Push adds a commit that leaves the head holding exactly files.
func (p *PullRequest) Push(ctx context.Context, message string, files Files) error {
	return p.pushHead(ctx, message, files, p.Head)
}

// ForcePush replaces the pull request's commits by one on the tip of the base.
func (p *PullRequest) ForcePush(ctx context.Context, files Files) error {
	return p.pushHead(ctx, "Rewrite the change", files, p.Base)
}

// PushBase adds a commit to the target branch.
func (p *PullRequest) PushBase(ctx context.Context, files Files) (err error) {
	if p.Base, err = p.clone.commit(ctx, p.target, "Move the base", files, p.Base); err != nil {
		return err
	}
	return p.clone.push(ctx, p.target)
}

// MergeBaseIn adds a commit that merges the target branch, with files as the result.
func (p *PullRequest) MergeBaseIn(ctx context.Context, files Files) error {
	return p.pushHead(ctx, "Merge the base", files, p.Head, p.Base)
}

// Rebase moves the target branch on to base, and replaces the pull request's
// commits by one on top of it. Gitea needs a moment to notice the new merge
// base, and Rebase does not wait for that.
func (p *PullRequest) Rebase(ctx context.Context, base, head Files) error {
	return p.pushBoth(ctx, base, head, p.Base)
}

func (p *PullRequest) pushBoth(ctx context.Context, base, head Files, parents ...string) (err error) {
	if p.Base, err = p.clone.commit(ctx, p.target, "Set the base", base, parents...); err != nil {
		return err
	}
	if p.Head, err = p.clone.commit(ctx, HeadBranch, "Change some files", head, p.Base); err != nil {
		return err
	}
	return p.clone.push(ctx, p.target, HeadBranch)
}

func (p *PullRequest) pushHead(ctx context.Context, message string, files Files, parents ...string) (err error) {
	if p.Head, err = p.clone.commit(ctx, HeadBranch, message, files, parents...); err != nil {
		return err
	}
	return p.clone.push(ctx, HeadBranch)
}

// Retarget makes a new branch at the commit tip, and makes it the target.
func (p *PullRequest) Retarget(ctx context.Context, branch, tip string) error {
	if err := p.Server.API(ctx, Author, http.MethodPost, p.repoPath("/branches"), object{"new_branch_name": branch, "old_ref_name": tip}, nil); err != nil {
		return err
	}
	p.target, p.Base = branch, tip
	return p.Server.API(ctx, Author, http.MethodPatch, p.pullPath(""), object{"base": branch}, nil)
}

// Close closes the pull request unmerged.
func (p *PullRequest) Close(ctx context.Context) error {
	return p.Server.API(ctx, Author, http.MethodPatch, p.pullPath(""), object{"state": "closed"}, nil)
}

// Merge merges the pull request as its author.
func (p *PullRequest) Merge(ctx context.Context) error {
	// A check for conflicts can start again after the pull request reads as mergeable.
	return await(ctx, "the merge", func() (bool, error) {
		err := p.Server.API(ctx, Author, http.MethodPost, p.pullPath("/merge"), object{"Do": "merge"}, nil)
		if err != nil && strings.Contains(err.Error(), "try again later") {
			return false, nil
		}
		return true, err
	})
}

// AwaitMergeable returns once Gitea has checked the latest push and found no conflict.
func (p *PullRequest) AwaitMergeable(ctx context.Context) error {
	return await(ctx, "the pull request to be mergeable", func() (bool, error) {
		var pull struct{ Mergeable bool }
		err := p.Server.API(ctx, Author, http.MethodGet, p.pullPath(""), nil, &pull)
		return pull.Mergeable, err
	})
}

func (p *PullRequest) repoPath(format string, args ...any) string {
	return "/repos/" + p.Ref.Owner + "/" + p.Ref.Repo + fmt.Sprintf(format, args...)
}

func (p *PullRequest) pullPath(format string, args ...any) string {
	return p.repoPath("/pulls/1"+format, args...)
}
