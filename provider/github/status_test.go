package github_test

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

var (
	gate     = provider.Status{Name: "review/gate", State: provider.StatusFailure, Description: "1 blocker"}
	withGate = provider.Query{Status: gate.Name}
)

func TestStatusAndReactionsComeInTheOneQuery(t *testing.T) {
	f := setUp(t)
	for _, at := range []fakeforge.Position{line13, {}} {
		id := f.crowd(1, at)[0]
		f.pr.Like(fakeforge.Author, id)
		f.pr.Like(fakeforge.Bot, id)
		f.pr.Dislike(fakeforge.Reviewer, id)
	}
	f.ok(f.SetStatus(f.ctx, f.pr.Head(), gate))
	f.sent()

	for _, asked := range []bool{true, false} {
		q, status, up, down := everything, (*provider.Status)(nil), 0, 0
		if asked {
			q, status, up, down = provider.Query{Status: "Review/Gate", Reactions: true}, &gate, 2, 1
		}
		s := f.snapshot(q)
		same(t, "requests", f.sent(), 1)
		same(t, "status", s.Status, status)
		same(t, "threads", len(s.Threads), 2)
		for _, thread := range s.Threads {
			same(t, "thumbs", []int{thread.Comments[0].ThumbsUp, thread.Comments[0].ThumbsDown}, []int{up, down})
		}
	}
	same(t, "status with only what is new", f.snapshot(provider.Query{OnlyNew: true, Status: gate.Name}).Status, &gate)
	same(t, "requests", f.sent(), 1)
}

func TestReactionsAreCountedOnLaterPages(t *testing.T) {
	for _, at := range []fakeforge.Position{line13, {}} {
		f := setUp(t)
		f.pr.Dislike(fakeforge.Author, f.crowd(101, at)[100])
		same(t, "thumbs down", f.snapshot(provider.Query{Reactions: true}).Threads[100].Comments[0].ThumbsDown, 1)
	}
}

func TestStatusIsTheHeadsWhenTheListOfCommitsIsCutOff(t *testing.T) {
	f := setUp(t)
	passed := provider.Status{Name: gate.Name, State: provider.StatusSuccess}
	for i := range 251 {
		f.pr.Repo().AddStatus(f.pr.Head(), fakeforge.Status{Status: passed})
		f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"n": fmt.Sprint(i)}})
	}
	same(t, "status of a new head", f.snapshot(withGate).Status, nil)
	f.ok(f.SetStatus(f.ctx, f.pr.Head(), gate))
	same(t, "status", f.snapshot(withGate).Status, &gate)
}

func TestGitHubsOwnStatesNeverReadAsSuccess(t *testing.T) {
	f := setUp(t)
	for state, want := range map[string]provider.StatusState{"error": provider.StatusFailure, "expected": provider.StatusPending} {
		f.pr.Repo().AddStatus(f.pr.Head(), fakeforge.Status{Status: gate, Extra: state})
		same(t, state, f.snapshot(withGate).Status.State, want)
	}
}

func TestATokenWithoutStatusesStillGetsItsSnapshot(t *testing.T) {
	f := setUp(t)
	want := f.crowd(1, line13)
	f.server.Configure(githubtest.Settings{NoStatuses: true})
	s := f.snapshot(withGate)
	same(t, "threads", threadIDs(s), want)
	same(t, "status", s.Status, nil)
	same(t, "requests", f.sent(), 1)
	same(t, "permission", f.fails(f.SetStatus(f.ctx, f.pr.Head(), gate), provider.ErrForbidden).Permission, "statuses=write")
}

func TestHidingTakesNoRightToResolve(t *testing.T) {
	f := setUp(t)
	f.crowd(1, line13)
	f.crowd(1, fakeforge.Position{})
	f.connect(func(cfg *provider.Config) { cfg.Token = fakeforge.NoResolveToken })
	for i, thread := range f.snapshot(everything).Threads {
		f.sent()
		f.ok(f.SetMinimized(f.ctx, thread, true))
		same(t, "hidden as outdated", bytes.Contains(f.server.Requests()[0].Body, []byte("OUTDATED")), true)
		same(t, "requests", f.sent(), 1)
		same(t, "hidden", f.pr.Threads()[i].Comments[0].Minimized, true)
	}

	f.server.Configure(githubtest.Settings{NoMinimizing: true})
	err := f.SetMinimized(f.ctx, f.snapshot(everything).Threads[0], false)
	same(t, "permission", f.fails(err, provider.ErrForbidden).Permission, "pull_requests=write")
}

func TestEveryRefusalToHideIsForbidden(t *testing.T) {
	for _, reply := range []string{
		`{"data":{"change":null},"errors":[{"type":"UNPROCESSABLE","message":"Could not minimize comment."}]}`,
		`{"data":{"change":{"subject":{"flag":false}}}}`,
	} {
		f := setUp(t)
		f.crowd(1, line13)
		f.through(f.pr.Ref(), func(req *http.Request) (*http.Response, error) {
			if f.sent() > 0 { // The snapshot has been read.
				return canned(http.StatusOK, reply), nil
			}
			return f.server.Client().Transport.RoundTrip(req)
		})
		f.fails(f.SetMinimized(f.ctx, f.snapshot(everything).Threads[0], true), provider.ErrForbidden)
	}
}
