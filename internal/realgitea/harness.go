package realgitea

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/providertest"
)

// NewHarness returns the conformance suite's harness for the shared server.
func NewHarness[P provider.Provider](t testing.TB, newProvider func(provider.Config) (P, error)) providertest.Harness {
	return &harness{
		t: t, server: Shared(t), opened: map[provider.Ref]*trees{},
		newProvider: func(cfg provider.Config) (provider.Provider, error) { return newProvider(cfg) },
	}
}

type harness struct {
	t           testing.TB
	server      *Server
	newProvider func(provider.Config) (provider.Provider, error)
	opened      map[provider.Ref]*trees
}

// trees is a pull request with the files of its two branches.
type trees struct {
	*PullRequest
	base, head Files
}

func (h *harness) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *harness) Provider() provider.Provider { return h.withToken(h.server.Token(Bot)) }

func (h *harness) withToken(token string) provider.Provider {
	p, err := h.newProvider(provider.Config{BaseURL: h.server.URL, Token: token})
	h.check(err)
	return p
}

func (h *harness) OpenPR(title string, base, head Files) providertest.PR {
	return h.open(Author, title, base, head)
}

func (h *harness) open(by User, title string, base, head Files) providertest.PR {
	p, err := h.server.open(h.t.Context(), by, title, base, head)
	h.check(err)
	h.opened[p.Ref] = &trees{p, maps.Clone(base), maps.Clone(head)}
	return providertest.PR{Ref: p.Ref, Branch: HeadBranch, Head: p.Head}
}

func (h *harness) Push(pr providertest.PR, files Files) string {
	p := h.opened[pr.Ref]
	maps.Copy(p.head, files)
	h.check(p.Push(h.t.Context(), "Change more", p.head))
	return p.Head
}

func (h *harness) Close(pr providertest.PR) { h.check(h.opened[pr.Ref].Close(h.t.Context())) }

func (h *harness) Comment(pr providertest.PR, path string, line int, body string) {
	var err error
	if path == "" {
		_, err = h.opened[pr.Ref].Comment(h.t.Context(), Author, body)
	} else {
		_, err = h.opened[pr.Ref].Review(h.t.Context(), Author, "COMMENT", "", LineComment{path, line, body})
	}
	h.check(err)
}

func (h *harness) Reply(pr providertest.PR, t provider.Thread, body string) {
	_, err := h.opened[pr.Ref].Reply(h.t.Context(), Author, h.root(pr, t).ID, body)
	h.check(err)
}

// root finds the first comment of t by its text, so as not to trust the provider's ids.
func (h *harness) root(pr providertest.PR, t provider.Thread) Comment {
	p, ctx := h.opened[pr.Ref], h.t.Context()
	match := func(c Comment) bool { return strings.TrimSpace(c.Body) == strings.TrimSpace(t.Comments[0].Body) }
	general, err := p.IssueComments(ctx)
	h.check(err)
	if i := slices.IndexFunc(general, match); i >= 0 {
		return general[i]
	}
	c, err := p.findComment(ctx, match)
	h.check(err)
	return c
}

func (h *harness) Extras() providertest.Extras {
	ctx := h.t.Context()
	return providertest.Extras{
		Token:    h.server.Token(Bot),
		BadToken: func() provider.Provider { return h.withToken("a-token-that-nobody-issued") },
		ReadOnly: func() provider.Provider {
			token, err := h.server.NewToken(ctx, Bot, "read:repository", "read:issue", "read:user")
			h.check(err)
			return h.withToken(token)
		},
		OpenOwnPR: func(title string, base, head Files) providertest.PR { return h.open(Bot, title, base, head) },
		MoveBase: func(pr providertest.PR, files Files) string {
			p := h.opened[pr.Ref]
			maps.Copy(p.base, files)
			h.check(p.PushBase(ctx, p.base))
			return p.Base
		},
		BlockMerge: func(pr providertest.PR) {
			h.check(h.opened[pr.Ref].protect(ctx, object{"required_approvals": 2}))
		},
		MergeBaseIn: func(pr providertest.PR, files Files) string {
			p := h.opened[pr.Ref]
			p.head = maps.Clone(files)
			h.check(p.MergeBaseIn(ctx, files))
			return p.Head
		},
		Retarget: func(pr providertest.PR, branch, commit string) {
			h.check(h.opened[pr.Ref].Retarget(ctx, branch, commit))
		},
		ForcePush: func(pr providertest.PR, files Files) string {
			p := h.opened[pr.Ref]
			maps.Copy(p.head, files)
			h.check(p.ForcePush(ctx, p.head))
			return p.Head
		},
		EditComment: func(pr providertest.PR, t provider.Thread, body string) {
			h.check(h.opened[pr.Ref].EditComment(ctx, h.root(pr, t).ID, body))
		},
		DeleteComment: func(pr providertest.PR, t provider.Thread) {
			h.check(h.opened[pr.Ref].DeleteComment(ctx, h.root(pr, t).ID))
		},
		DismissVote: func(pr providertest.PR) { h.check(h.opened[pr.Ref].DismissVote(ctx, Bot)) },
		Reply:       h.Reply,
		Resolve: func(pr providertest.PR, t provider.Thread) {
			h.check(h.opened[pr.Ref].SetResolved(ctx, Reviewer, h.root(pr, t).ID, true))
		},
		StartDraft: func(pr providertest.PR, path string, line int, body string) {
			h.check(h.opened[pr.Ref].StartDraft(ctx, Bot, LineComment{path, line, body}))
		},
		Code: func(pr providertest.PR, t provider.Thread) string {
			c := h.root(pr, t)
			if c.OldLine == 0 {
				return c.Code()
			}
			// A renamed file has no snippet of its old side.
			code, err := h.opened[pr.Ref].codeInFilesTab(ctx, c)
			h.check(err)
			return code
		},
		React: func(pr providertest.PR, t provider.Thread, up bool) {
			h.check(h.opened[pr.Ref].React(ctx, Author, h.root(pr, t).ID, map[bool]string{true: "+1", false: "-1"}[up]))
		},
		Status: func(pr providertest.PR, commit, name string) provider.StatusState {
			statuses, err := h.opened[pr.Ref].Statuses(ctx, commit)
			h.check(err)
			return provider.StatusState(statuses[name].State)
		},
		Liked: func(pr providertest.PR, t provider.Thread) bool {
			var reactions []struct{ Content string }
			path := h.opened[pr.Ref].repoPath("/issues/comments/%d/reactions", h.root(pr, t).ID)
			h.check(h.server.API(ctx, Author, http.MethodGet, path, nil, &reactions))
			return len(reactions) == 1 && reactions[0].Content == "+1"
		},
	}
}
