package lives

import (
	"fmt"
	"slices"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
)

func TestMain(m *testing.M) { realgitea.Main(m) }

func TestLivesOnRealGitea(t *testing.T) {
	realgitea.Shared(t)
	for seed := range 4 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			live(t, stage{open: openOnRealGitea}, seed).report(seed, "real Gitea")
		})
	}
}

type realPR struct {
	t  *testing.T
	pr *realgitea.PullRequest

	// root is the commit that a stacked pull request is retargeted to.
	root string
}

func openOnRealGitea(t *testing.T, v version) pullRequest {
	if v.base[parentFile] == nil {
		return &realPR{t: t, pr: realgitea.NewPullRequest(t, v.base.texts(), v.head.texts())}
	}
	p := &realPR{t: t, pr: realgitea.NewPullRequest(t, unstacked(v.base).texts(), v.base.texts())}
	parent := p.pr.Head
	p.root = p.pr.Base
	p.must(p.pr.Push(t.Context(), "Stack a change", v.head.texts()))
	p.must(p.pr.Retarget(t.Context(), "parent", parent))
	return p
}

func (p *realPR) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *realPR) advance(_, to version) {
	ctx := p.t.Context()
	switch to.move {
	case pushes:
		p.must(p.pr.Push(ctx, "Edit", to.head.texts()))
	case forcePushes:
		p.must(p.pr.ForcePush(ctx, to.head.texts()))
	case retargets:
		p.must(p.pr.Retarget(ctx, "trunk", p.root))
	case baseMoves:
		p.must(p.pr.PushBase(ctx, to.tip.texts()))
	case rebases:
		p.must(p.pr.Rebase(ctx, to.tip.texts(), to.head.texts()))
	case mergesBase:
		p.must(p.pr.PushBase(ctx, to.tip.texts()))
		p.must(p.pr.MergeBaseIn(ctx, to.head.texts()))
	}
}

func (a *account) onGitea() realgitea.User {
	if a.second {
		return realgitea.Reviewer
	}
	return realgitea.Bot
}

func (p *realPR) connect(a *account) (provider.Provider, error) {
	cfg := p.pr.Config()
	cfg.Token = p.pr.Server.Token(a.onGitea())
	return everyforge.Gitea.NewProvider(cfg)
}

func (p *realPR) allComments() []realgitea.Comment {
	onLines, err := p.pr.ReviewComments(p.t.Context())
	p.must(err)
	general, err := p.pr.IssueComments(p.t.Context())
	p.must(err)
	return append(onLines, general...)
}

func (p *realPR) comments() (all []comment) {
	for _, c := range p.allComments() {
		if c.User.Login != realgitea.Author {
			all = append(all, comment{c.ID, place{c.Path, c.Line}, c.Body, c.Resolver != nil, c.ReviewID})
		}
	}
	return all
}

func (p *realPR) vote(a *account) provider.Event {
	reviews, err := p.pr.Reviews(p.t.Context())
	p.must(err)
	for _, r := range slices.Backward(reviews) {
		event := map[string]provider.Event{"APPROVED": approves, "REQUEST_CHANGES": requests}[r.State]
		if r.User.Login == a.onGitea() && event != noVote && !r.Dismissed {
			return event
		}
	}
	return noVote
}

func (p *realPR) setResolved(id int64, resolved bool) {
	p.must(p.pr.SetResolved(p.t.Context(), realgitea.Author, id, resolved))
}

func (p *realPR) reply(id int64, body string) {
	_, err := p.pr.Reply(p.t.Context(), realgitea.Author, id, body)
	p.must(err)
}

func (p *realPR) say(body string) {
	_, err := p.pr.Comment(p.t.Context(), realgitea.Author, body)
	p.must(err)
}

func (p *realPR) ref() provider.Ref            { return p.pr.Ref }
func (p *realPR) commits() (head, base string) { return p.pr.Head, p.pr.Base }
func (p *realPR) pinsVotes() bool              { return true }
func (p *realPR) edit(id int64, body string)   { p.must(p.pr.EditComment(p.t.Context(), id, body)) }
func (p *realPR) remove(id int64)              { p.must(p.pr.DeleteComment(p.t.Context(), id)) }
func (p *realPR) dismiss(a *account)           { p.must(p.pr.DismissVote(p.t.Context(), a.onGitea())) }
