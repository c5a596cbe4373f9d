package sweep

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

const noPreset = "default"

// A setting is a schedule without its faults.
type setting struct {
	forge  everyforge.Forge
	preset string
	scenario
}

func (s setting) String() string { return s.forge.Name + "/" + s.preset + "/" + s.name }

// hasReviews is true for the forges with drafts and with votes tied to a commit.
func hasReviews(f everyforge.Forge) bool { return f.Name == "github" || f.Name == "gitea" }

// A host is a job queue that reviews one pull request.
type host struct {
	t *testing.T
	setting
	server *fakeforge.Server
	config provider.Config
	pr     pullRequest

	// mu guards what follows from the server's hook.
	mu       sync.Mutex
	content  string
	kill     context.CancelFunc
	killed   bool
	requests []fakeforge.Request
	reviewed map[string]bool

	// isTarget reports whether a blow is for the request that is arriving.
	isTarget func(blow, fakeforge.Request) bool

	// lagOutlastsCall lets the next process start from a read that lags.
	lagOutlastsCall bool

	actions []verdict.Action
	calls   []call
}

// A call is one attempt at the job, and the page before and after it.
type call struct {
	verdict       *verdict.Verdict
	result        *review.Result
	err           error
	killed        bool
	before, after page

	// The call made the host's requests[from:to].
	from, to int
}

func onFake(t *testing.T, s setting) *host {
	server := s.forge.NewServer()
	pr := server.OpenPR(fakeforge.NewPR{Base: tree(baseSource), Head: tree(s.firstSource())})
	h := &host{t: t, setting: s, server: server, config: server.Config(), pr: fakePR{pr, hasReviews(s.forge)}}
	if s.hides {
		h.config.Token = fakeforge.NoResolveToken
	}
	h.prepare()
	if s.drafted {
		pr.StartDraft(fakeforge.Bot, fakeforge.Position{Path: changedFile, Line: 41}, thought)
	}
	return h
}

func (sc scenario) firstSource() string {
	switch {
	case sc.later:
		return earlierSource
	case sc.retires, sc.returns:
		return brokenSource
	}
	return headSource
}

// prepare brings the pull request to where the scenario starts.
func (h *host) prepare() {
	h.content, h.reviewed = h.firstSource(), map[string]bool{}
	postThenPush := func(problems []problem, content string) {
		_, err := h.poster().Post(h.t.Context(), h.pr.Ref(), h.review(verdict.Comment, problems))
		h.must(err)
		h.push(content)
	}
	switch {
	case h.later:
		postThenPush(earlierProblems, headSource)
	case h.retires:
		postThenPush(beforeMending, headSource)
	case h.returns:
		postThenPush(beforeMending, headSource)
		postThenPush(retiring.problems(), brokenSource)
	case h.passed:
		_, err := h.poster().Post(h.t.Context(), h.pr.Ref(), &verdict.Verdict{HeadSHA: h.pr.Head()})
		h.must(err)
	}
	h.pr.comment(13, question)
	h.pr.comment(14, nitpick)

	session, err := h.provider().Open(h.t.Context(), h.pr.Ref())
	h.must(err)
	snap, err := session.Snapshot(h.t.Context(), provider.Query{})
	h.must(err)
	for _, t := range snap.Threads {
		switch t.Comments[0].Body {
		case question:
			h.actions = append(h.actions, verdict.Action{Thread: t.ID, Do: verdict.Reply, Body: answer})
		case nitpick:
			h.actions = append(h.actions, verdict.Action{Thread: t.ID, Do: verdict.Resolve})
		}
	}
	h.server.ResetRequests()
}

func (h *host) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatalf("%s: %v", h.setting, err)
	}
}

func (h *host) push(content string) {
	h.content = content
	h.pr.push(content)
}

func (h *host) provider() provider.Provider {
	forge, err := h.forge.NewProvider(h.config)
	h.must(err)
	return forge
}

// poster is that of a new process.
func (h *host) poster() *review.Poster {
	opts := []review.Option{review.WithComplete(), review.WithApproval(), review.WithOthersThreads()}
	if h.gates {
		opts = append(opts, review.WithStatus())
	}
	if h.preset != noPreset {
		workflow, err := preset.Named(h.preset)
		h.must(err)
		opts = append(opts, workflow)
	}
	poster, err := review.NewPoster(h.provider(), opts...)
	h.must(err)
	return poster
}

// review makes a verdict on the present head.
func (h *host) review(d verdict.Decision, problems []problem) *verdict.Verdict {
	v := &verdict.Verdict{HeadSHA: h.pr.Head(), Decision: d, Summary: "The change was read in full.", Actions: h.actions}
	for _, p := range problems {
		v.Findings = append(v.Findings, p.finding(h.content))
	}
	if d == verdict.RequestChanges {
		v.Findings[0].Severity = verdict.High
	}
	h.reviewed[v.HeadSHA] = true
	return v
}

func (h *host) post(v *verdict.Verdict) call {
	ctx, cancel := context.WithCancel(h.t.Context())
	defer cancel()
	c := call{verdict: v, before: h.pr.page()}
	h.mu.Lock()
	h.kill, h.killed, c.from = cancel, false, len(h.requests)
	h.mu.Unlock()

	c.result, c.err = h.poster().Post(ctx, h.pr.Ref(), v)

	c.after = h.pr.page()
	h.mu.Lock()
	defer h.mu.Unlock()
	c.killed, c.to = h.killed, len(h.requests)
	if !h.lagOutlastsCall {
		h.server.Lag(0)
	}
	h.calls = append(h.calls, c)
	return c
}

// work runs the job as its errors advise, until a call has nothing to do or the
// pull request is closed. It reports whether that happened.
func (h *host) work() bool {
	const mostCalls = 12
	v := h.review(h.decision, h.problems())
	for range mostCalls {
		c := h.post(v)
		switch remedy, at := review.RemedyOf(c.err); {
		case c.killed, remedy == review.Retry:
		case remedy == review.RetryAfter:
			time.Sleep(time.Until(at))
		case remedy == review.ReviewAgain:
			v = h.review(h.decision, h.problems())
		case remedy == review.GiveUp:
			return !c.after.open
		case c.err != nil:
			return false
		case c.result.Posted || len(h.calls) == 1 || v.HeadSHA != h.pr.Head():
		case h.lagOutlastsCall:
			// The last word goes to a call whose first read is up to date.
			h.lagOutlastsCall = false
			h.server.Lag(0)
		default:
			return true
		}
	}
	return false
}

// story tells what happened, for a failure's message.
func (h *host) story() string {
	var b strings.Builder
	for i, c := range h.calls {
		for n, r := range h.requests[c.from:c.to] {
			if r.Write {
				fmt.Fprintf(&b, "    %d %s\n", c.from+n, r)
			}
		}
		fmt.Fprintf(&b, "  call %d, killed=%t: %s: %v\n", i, c.killed, c.result, c.err)
	}
	return b.String() + h.pr.page().String()
}
