package sweep

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
)

func TestKillsAndLostRepliesOnRealGitea(t *testing.T) {
	for _, sc := range []scenario{laterRequests, firstApproves} {
		t.Run(sc.name, func(t *testing.T) {
			calm := onRealGitea(t, sc).undisturbed()
			for _, b := range calm.blows {
				// Of the reads, those that check a write matter.
				write := calm.requests[b.at].Write
				checks := b.at > 0 && calm.requests[b.at-1].Write
				s := schedule{b}
				if wanted := write && s.has(killedBefore, killedAfter) || (write || checks) && s.has(fakeforge.LostReply); !wanted {
					continue
				}
				t.Run(s.String(), func(t *testing.T) {
					t.Parallel()
					h := onRealGitea(t, sc)
					struck := false
					// On a real clock, overlapping requests arrive in any order and a look may be
					// repeated. So the fault goes to the first of its kind after as many writes.
					h.isTarget = func(b blow, r fakeforge.Request) bool {
						hit := !struck && r.Write == write && countWrites(h.requests) >= countWrites(calm.requests[:b.at])
						struck = struck || hit
						return hit
					}
					if breaches := h.endure(s, calm.call); len(breaches) > 0 {
						t.Errorf("%s\n%s", strings.Join(breaches, "\n"), h.story())
					}
					if !struck {
						t.Errorf("the fault met nothing like %s", calm.requests[b.at])
					}
				})
			}
		})
	}
}

func countWrites(requests []fakeforge.Request) (n int) {
	for _, r := range requests {
		if r.Write {
			n++
		}
	}
	return n
}

// Two processes on one account share Gitea's one draft, which the fake's requests,
// being served one at a time, cannot show.
func TestTwoProcessesRaceOnRealGitea(t *testing.T) {
	calm := onRealGitea(t, firstRequests).undisturbed()
	for _, headStart := range []int{0, 4, 8, 10} {
		h := onRealGitea(t, firstRequests)
		v, behind := h.review(h.decision, h.problems()), make(chan struct{})
		h.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
			if r.Index == headStart {
				close(behind)
			}
			return fakeforge.NoFault
		})
		direct := &host{t: t, setting: h.setting, config: h.pr.(*realPR).pr.Config()}
		var wg sync.WaitGroup
		for _, poster := range []*review.Poster{h.poster(), direct.poster()} {
			wg.Go(func() {
				res, _ := poster.Post(t.Context(), h.pr.Ref(), v) // either may fail
				t.Logf("with a head start of %d requests: %s", headStart, res)
			})
			<-behind
		}
		wg.Wait()

		a := &audit{host: h, calm: calm.call}
		a.check(h.work(), "unsettled: the job does not come to an end")
		a.check(len(h.pr.page().holding(v.Summary)) == 1, "duplicated: the summary")
		if a.outcome(h.pr.page()); len(a.breaches) > 0 {
			t.Errorf("%s\n%s", strings.Join(a.breaches, "\n"), h.story())
		}
	}
}

// onRealGitea puts the fakes' fault injection in a loopback proxy.
func onRealGitea(t *testing.T, sc scenario) *host {
	pr := &realPR{t: t, pr: realgitea.NewPullRequest(t, tree(baseSource), tree(sc.firstSource()))}
	target, err := url.Parse(pr.pr.Server.URL)
	pr.must(err)
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		// A request that has left a killed process arrives all the same.
		r.Out = r.Out.WithContext(context.WithoutCancel(r.Out.Context()))
	}}
	faults := fakeforge.NewServer(fakeforge.Wire{Handler: forward})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		pr.inFlight.RLock()
		defer pr.inFlight.RUnlock()
		faults.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)

	h := &host{t: t, setting: setting{everyforge.Gitea, noPreset, sc}, server: faults, config: pr.pr.Config(), pr: pr}
	h.config.BaseURL = proxy.URL
	h.prepare()
	return h
}

type realPR struct {
	t  *testing.T
	pr *realgitea.PullRequest

	// inFlight makes the audit wait for the requests of a killed process.
	inFlight sync.RWMutex
}

func (r *realPR) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *realPR) Ref() provider.Ref { return r.pr.Ref }
func (r *realPR) Head() string      { return r.pr.Head }

func (r *realPR) push(content string) { r.must(r.pr.Push(r.t.Context(), "Fix", tree(content))) }

func (r *realPR) comment(line int, body string) {
	_, err := r.pr.Review(r.t.Context(), realgitea.Author, "COMMENT", "", realgitea.LineComment{Path: changedFile, Line: line, Body: body})
	r.must(err)
}

func (r *realPR) page() page {
	r.inFlight.Lock()
	defer r.inFlight.Unlock()
	ctx, p := r.t.Context(), page{open: true}

	onLines, err := r.pr.ReviewComments(ctx)
	r.must(err)
	general, err := r.pr.IssueComments(ctx)
	r.must(err)
	for _, c := range append(onLines, general...) {
		p.notes = append(p.notes, note{body: c.Body, path: c.Path, code: c.Code(), resolved: c.Resolver != nil})
	}

	reviews, err := r.pr.Reviews(ctx)
	r.must(err)
	events := map[string]provider.Event{"APPROVED": provider.EventApprove, "REQUEST_CHANGES": provider.EventRequestChanges}
	for _, rev := range reviews {
		if rev.State == "PENDING" {
			p.drafts = append(p.drafts, rev.Body)
			continue
		}
		p.notes = append(p.notes, note{body: rev.Body, review: true})
		if event := events[rev.State]; event != "" && !rev.Dismissed {
			p.vote, p.votedOn = event, rev.Commit
		}
	}
	return p
}
