package lives

import (
	"maps"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A pullRequest is reached around the provider, so what it shows is independent
// evidence.
type pullRequest interface {
	ref() provider.Ref
	connect(a *account) (provider.Provider, error)
	commits() (head, base string)
	advance(from, to version)

	// comments lists the bots' comments that start a thread.
	comments() []comment
	vote(a *account) provider.Event
	pinsVotes() bool

	// These are what people do.
	setResolved(id int64, resolved bool)
	reply(id int64, body string)
	say(body string)
	edit(id int64, body string)
	remove(id int64)
	dismiss(a *account)
}

// A comment starts a thread. Its place is the one that it was posted at.
type comment struct {
	id int64
	place
	body     string
	resolved bool

	// review is set on Gitea, which shows a review's comments on one line as one
	// conversation, for people to resolve as a whole.
	review int64
}

const secondToken = "fake-token-of-the-second-bot"

var secondBot = fakeforge.Account{ID: 150, Login: "second-bot", Bot: true}

type fakePR struct {
	forge  everyforge.Forge
	server *fakeforge.Server
	pr     *fakeforge.PR

	// root is the commit that a stacked pull request is retargeted to.
	root string
}

func openOnFake(forge everyforge.Forge) func(*testing.T, version) pullRequest {
	return func(_ *testing.T, v version) pullRequest {
		p := &fakePR{forge: forge, server: forge.NewServer()}
		p.server.AddToken(secondToken, fakeforge.Grant{Account: secondBot})
		if v.base[parentFile] == nil {
			p.pr = p.server.OpenPR(fakeforge.NewPR{Base: v.base.texts(), Head: v.head.texts()})
			return p
		}
		p.pr = p.server.OpenPR(fakeforge.NewPR{Base: unstacked(v.base).texts(), Head: v.base.texts()})
		parent := p.pr.Info()
		p.root = parent.Base
		p.pr.Push(editTo(v.base, v.head))
		p.pr.Retarget("parent", parent.Head)
		return p
	}
}

func unstacked(base tree) tree {
	root := maps.Clone(base)
	delete(root, parentFile)
	return root
}

func editTo(from, to tree) fakeforge.Edit {
	return fakeforge.Edit{Write: to.texts(), Delete: filter(from.paths(), func(path string) bool { return to[path] == nil })}
}

func (p *fakePR) advance(from, to version) {
	switch to.move {
	case pushes:
		p.pr.Push(editTo(from.head, to.head))
	case forcePushes:
		p.pr.ForcePush(editTo(from.head, to.head))
	case retargets:
		p.pr.Retarget("main", p.root)
	case baseMoves:
		p.pr.MoveBase(editTo(from.tip, to.tip))
	case rebases, mergesBase:
		p.pr.MoveBase(editTo(from.tip, to.tip))
		if to.move == rebases {
			p.pr.Rebase()
		} else {
			p.pr.MergeBaseIn()
		}
		p.mendConflicts(to)
	}
}

// mendConflicts pushes the author's own merge where the fake's differs.
func (p *fakePR) mendConflicts(to version) {
	edit := editTo(to.base, to.head)
	differs := false
	for _, path := range append(to.head.paths(), edit.Delete...) {
		text, _ := p.pr.File(path)
		differs = differs || text != edit.Write[path]
	}
	if differs {
		p.pr.Push(edit)
	}
}

func (p *fakePR) connect(a *account) (provider.Provider, error) {
	cfg := p.server.Config()
	if a.second {
		cfg.Token = secondToken
	}
	return p.forge.NewProvider(cfg)
}

func (a *account) onFake() fakeforge.Account {
	if a.second {
		return secondBot
	}
	return fakeforge.Bot
}

func (p *fakePR) comments() (all []comment) {
	for _, t := range p.pr.Threads() {
		if first := t.Comments[0]; first.Author.Bot && first.ID == t.ID {
			c := comment{id: t.ID, place: place{t.Path, t.Line}, body: first.Body, resolved: t.Resolved}
			if p.forge.Name == everyforge.Gitea.Name {
				c.review = first.ReviewID
			}
			all = append(all, c)
		}
	}
	return all
}

func (p *fakePR) setResolved(id int64, resolved bool) {
	if resolved {
		p.pr.Resolve(fakeforge.Author, id)
	} else {
		p.pr.Reopen(id)
	}
}

func (p *fakePR) ref() provider.Ref              { return p.pr.Ref() }
func (p *fakePR) commits() (head, base string)   { return p.pr.Head(), p.pr.Info().Base }
func (p *fakePR) vote(a *account) provider.Event { return p.pr.VoteOf(a.onFake()).Event }
func (p *fakePR) pinsVotes() bool                { return p.forge.Name == "github" || p.forge.Name == "gitea" }
func (p *fakePR) reply(id int64, body string)    { p.pr.Reply(fakeforge.Author, id, body) }
func (p *fakePR) say(body string)                { p.pr.Comment(fakeforge.Author, fakeforge.Position{}, body) }
func (p *fakePR) edit(id int64, body string)     { p.pr.EditComment(id, body) }
func (p *fakePR) remove(id int64)                { p.pr.DeleteThread(id) }
func (p *fakePR) dismiss(a *account)             { p.pr.DismissVote(a.onFake()) }
