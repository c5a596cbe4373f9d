package providertest

import (
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
)

// A Server is any fake that embeds a [fakeforge.Server].
type Server interface {
	forge
	Config() provider.Config
	Requests() []fakeforge.Request
	FailNextWrite(fakeforge.Fault)
}

type forge interface {
	OpenPR(fakeforge.NewPR) *fakeforge.PR
	PR(provider.Ref) (*fakeforge.PR, bool)
}

// RunFake runs the suite on a fake and its provider. Each subtest has a new
// server and a testing/synctest bubble, so no wait takes real time.
func RunFake[S Server, P provider.Provider](t *testing.T, newServer func() S, newProvider func(provider.Config) (P, error)) {
	for _, c := range checks {
		t.Run(c.name, func(t *testing.T) {
			var skipped string
			synctest.Test(t, func(t *testing.T) {
				s := newSuite(t, newFakeHarness(t, newServer(), newProvider))
				defer func() { skipped = s.skipped }()
				c.run(s)
			})
			// A skip inside the bubble does not mark the subtest.
			if skipped != "" {
				t.Skip(skipped)
			}
		})
	}
}

// newFakeHarness returns the harness of a fake and its provider, with every extra.
func newFakeHarness[P provider.Provider](t testing.TB, server Server, newProvider func(provider.Config) (P, error)) Harness {
	withToken := func(token string) func() provider.Provider {
		return func() provider.Provider {
			cfg := server.Config()
			cfg.Token = token
			p, err := newProvider(cfg)
			if err != nil {
				t.Fatalf("make the provider: %v", err)
			}
			return p
		}
	}
	h := newForgeHarness(t, server, withToken(server.Config().Token))
	h.extras.Token = server.Config().Token
	h.extras.ReadOnly, h.extras.BadToken = withToken(fakeforge.ReadOnlyToken), withToken("fake-token-that-nobody-issued")
	h.extras.Requests = func() int { return len(server.Requests()) }
	h.extras.LoseNextReply = func() { server.FailNextWrite(fakeforge.LostReply) }
	return h
}

// Memory returns the harness of an in-memory provider, whose interceptor it
// takes over. To test a wrapper, embed the harness and replace its Provider method.
func Memory(t testing.TB, p *memory.Provider) Harness {
	var lose atomic.Bool
	p.Intercept(func(c memory.Call, run func() error) error {
		err := run()
		if c.Write && lose.Swap(false) {
			return &provider.Error{Kind: provider.ErrUnknownOutcome, Message: "the reply was lost"}
		}
		return err
	})
	h := newForgeHarness(t, p, func() provider.Provider { return p })
	h.extras.LoseNextReply = func() { lose.Store(true) }
	return h
}

type forgeHarness struct {
	t        testing.TB
	forge    forge
	provider func() provider.Provider
	extras   Extras
}

func newForgeHarness(t testing.TB, f forge, newProvider func() provider.Provider) *forgeHarness {
	h := &forgeHarness{t: t, forge: f, provider: newProvider}
	h.extras = Extras{
		OpenOwnPR: func(title string, base, head map[string]string) PR {
			return h.open(fakeforge.NewPR{Title: title, Base: base, Head: head, Author: fakeforge.Bot})
		},
		MoveBase:      func(pr PR, files map[string]string) string { return h.pr(pr).MoveBase(fakeforge.Edit{Write: files}) },
		MergeBaseIn:   func(pr PR, _ map[string]string) string { return h.pr(pr).MergeBaseIn() },
		Retarget:      func(pr PR, branch, commit string) { h.pr(pr).Retarget(branch, commit) },
		ForcePush:     func(pr PR, files map[string]string) string { return h.pr(pr).ForcePush(fakeforge.Edit{Write: files}) },
		EditComment:   func(pr PR, t provider.Thread, body string) { h.pr(pr).EditComment(h.thread(pr, t).ID, body) },
		DeleteComment: func(pr PR, t provider.Thread) { h.pr(pr).DeleteComment(h.thread(pr, t).ID) },
		DismissVote:   func(pr PR) { h.pr(pr).DismissVote(fakeforge.Bot) },
		TrialMerge:    func(pr PR) string { return h.pr(pr).TrialMerge() },
		BlockMerge:    func(pr PR) { h.pr(pr).BlockMerge(true) },
		Reply:         h.reply,
		Resolve:       func(pr PR, t provider.Thread) { h.pr(pr).Resolve(fakeforge.Reviewer, h.thread(pr, t).ID) },
		StartDraft: func(pr PR, path string, line int, body string) {
			h.pr(pr).StartDraft(fakeforge.Bot, fakeforge.Position{Path: path, Line: line}, body)
		},
		Code:            func(pr PR, t provider.Thread) string { return h.thread(pr, t).Code },
		Liked:           func(pr PR, t provider.Thread) bool { return len(h.thread(pr, t).Comments[0].Likes) > 0 },
		React:           h.react,
		Status:          h.status,
		ApplySuggestion: h.applySuggestion,
	}
	return h
}

func (h *forgeHarness) Provider() provider.Provider { return h.provider() }

func (h *forgeHarness) Extras() Extras { return h.extras }

func (h *forgeHarness) OpenPR(title string, base, head map[string]string) PR {
	return h.open(fakeforge.NewPR{Title: title, Base: base, Head: head})
}

func (h *forgeHarness) Push(pr PR, files map[string]string) string {
	return h.pr(pr).Push(fakeforge.Edit{Write: files})
}

func (h *forgeHarness) Close(pr PR) { h.pr(pr).Close() }

func (h *forgeHarness) Comment(pr PR, path string, line int, body string) {
	h.pr(pr).Comment(fakeforge.Author, fakeforge.Position{Path: path, Line: line}, body)
}

func (h *forgeHarness) reply(pr PR, t provider.Thread, body string) {
	h.pr(pr).Reply(fakeforge.Author, h.thread(pr, t).ID, body)
}

func (h *forgeHarness) react(pr PR, t provider.Thread, up bool) {
	if id := h.thread(pr, t).ID; up {
		h.pr(pr).Like(fakeforge.Author, id)
	} else {
		h.pr(pr).Dislike(fakeforge.Author, id)
	}
}

func (h *forgeHarness) status(pr PR, commit, name string) provider.StatusState {
	for _, s := range fakeforge.Newest(h.pr(pr).Statuses(commit)) {
		if s.Name == name {
			return s.State
		}
	}
	return ""
}

func (h *forgeHarness) applySuggestion(pr PR, t provider.Thread) string {
	head, err := h.pr(pr).ApplySuggestion(h.thread(pr, t).ID)
	if err != nil {
		h.t.Fatalf("apply the suggestion on %s: %v", t.Path, err)
	}
	return head
}

func (h *forgeHarness) open(p fakeforge.NewPR) PR {
	info := h.forge.OpenPR(p).Info()
	return PR{Ref: info.Ref, Branch: info.Branch, Head: info.Head}
}

func (h *forgeHarness) pr(pr PR) *fakeforge.PR {
	found, ok := h.forge.PR(pr.Ref)
	if !ok {
		h.t.Fatalf("the forge has no pull request %v", pr.Ref)
	}
	return found
}

// thread goes by the first line of the body, since only the provider knows how
// its thread ids map to the forge's.
func (h *forgeHarness) thread(pr PR, t provider.Thread) fakeforge.Thread {
	want := firstLine(t.Comments[0].Body)
	for _, stored := range h.pr(pr).Threads() {
		if firstLine(stored.Comments[0].Body) == want {
			return stored
		}
	}
	h.t.Fatalf("the forge has no thread that starts with %q", want)
	return fakeforge.Thread{}
}

func firstLine(body string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(body), "\n")
	return strings.TrimSpace(line)
}
