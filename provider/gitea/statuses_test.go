package gitea_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
)

func TestRealStatusGatesAProtectedBranch(t *testing.T) {
	pr, s := onReal(t, before, after)
	ctx := t.Context()
	check(t, pr.RequireStatus(ctx, "review"))
	set := func(commit string, state provider.StatusState) {
		check(t, s.SetStatus(ctx, commit, provider.Status{Name: "review", State: state}))
	}
	wantBlocked := func(when string) {
		t.Helper()
		err := pr.Merge(ctx)
		if refusal, ok := errors.AsType[*realgitea.StatusError](err); !ok || refusal.Status != http.StatusMethodNotAllowed {
			t.Fatalf("%s, a person's merge gave %v, want a refusal", when, err)
		}
		wantKind(t, s.Merge(ctx, pr.Head, provider.Squash), provider.ErrNotMergeable)
	}
	wantBlocked("with no status")
	set(pr.Head, provider.StatusPending)
	wantBlocked("while pending")
	set(pr.Head, provider.StatusSuccess)
	set(pr.Head, provider.StatusFailure)
	wantBlocked("after a failure")
	set(pr.Head, provider.StatusSuccess)
	check(t, pr.Push(ctx, "More", realgitea.Files{"a.txt": after["a.txt"], "late.txt": "not reviewed\n"}))
	wantBlocked("after a push")
	set(pr.Head[:12], provider.StatusSuccess)
	check(t, pr.Merge(ctx))
}

func TestTheNewestStatusIsFoundOnAnyPage(t *testing.T) {
	server, pr, s := onFake(t)
	server.SetVersion(giteatest.Version126)
	for i := range 120 {
		status := provider.Status{Name: "build", State: "error", Description: fmt.Sprint(i)}
		if i == 3 || i == 60 {
			status.Name = "review"
		}
		pr.Repo().AddStatus(pr.Head(), fakeforge.Status{Status: status})
	}
	want := provider.Status{Name: "review", State: provider.StatusFailure, Description: "60"}
	if got := must(s.Snapshot(t.Context(), provider.Query{Status: "review"}))(t).Status; got == nil || *got != want {
		t.Errorf("status = %+v, want %+v", got, want)
	}
}
