package pipeline_test

import (
	"context"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pipeline"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestOneFindingThroughEachCall(t *testing.T) {
	forge := memory.New()
	pr := forge.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": "one()\n"}})
	v := &verdict.Verdict{HeadSHA: pr.Head(), Findings: []verdict.Finding{{Path: "a.go", Line: 1, Body: "It leaks."}}}
	request := func() pipeline.Request {
		session, err := forge.Open(t.Context(), pr.Ref())
		if err != nil {
			t.Fatal(err)
		}
		req, err := pipeline.Request{Settings: pipeline.Defaults(), Ref: pr.Ref(), Session: session}.WithVerdict(v)
		if err != nil {
			t.Fatal(err)
		}
		return req
	}

	for _, want := range []outcome.Outcome{outcome.Inline, outcome.Duplicate} {
		done := pipeline.Post(t.Context(), forge, request())
		if done.Err != nil {
			t.Fatal(done.Err)
		}
		if fate := done.First.Fates(done.Last, "")[0]; fate.Outcome != want || fate.URL == "" || fate.Key == "" {
			t.Errorf("the fate is %+v, want %s with an address and an id", fate, want)
		}
	}

	pr.Push(fakeforge.Edit{Write: fakeforge.Files{"a.go": "one()\ntwo()\n"}})
	if done := pipeline.Post(t.Context(), forge, request()); done.First != nil || outcome.ReasonOf(done.Err) != outcome.ReasonStale {
		t.Errorf("after a push the same verdict gives %v, want it refused as stale", done.Err)
	}
	past, err := pipeline.Recall(t.Context(), request())
	if since := string(past.DiffSince); err != nil || past.LastReviewed != v.HeadSHA || !strings.Contains(since, "\n one()\n+two()") {
		t.Errorf("the last review was of %q, and since then: %v\n%s", past.LastReviewed, err, since)
	}
}

// noParents fails to read a commit.
type noParents struct {
	provider.Session
	failure provider.ErrorKind
}

func (s noParents) Parents(context.Context, string) ([]string, error) {
	return nil, &provider.Error{Kind: s.failure}
}

func TestAStatusTellsAnOutageFromAStaleCommit(t *testing.T) {
	forge := memory.New()
	pr := forge.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": "one()\n"}})
	session, err := forge.Open(t.Context(), pr.Ref())
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		session provider.Session
		want    outcome.Reason
	}{
		"a trial merge":     {session, ""},
		"an unknown commit": {noParents{session, provider.ErrNotFound}, outcome.ReasonStale},
		"an outage":         {noParents{session, provider.ErrUnavailable}, outcome.ReasonUnavailable},
	} {
		req := pipeline.Request{Settings: pipeline.Defaults(), Ref: pr.Ref(), Session: c.session}
		req.Head = pr.TrialMerge()
		if err := pipeline.SetStatus(t.Context(), req, provider.StatusPending, "Reviewing."); outcome.ReasonOf(err) != c.want {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
