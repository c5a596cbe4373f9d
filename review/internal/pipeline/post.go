package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/apply"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/internal/vote"
)

// Done is what a post came to.
type Done struct {
	// First is nil when the call was refused, and PR when that was before it read anything.
	First *Planning
	PR    *remote.PR

	apply.Report
}

// lateChanges are the refusals that come from the last look before the first write.
var lateChanges = []outcome.Reason{outcome.ReasonHeadAdvanced, outcome.ReasonBaseAdvanced, outcome.ReasonDiffDrifted}

// Post makes the pull request show the request's verdict. A guard that the host lifts
// does not skip the change that it found: the call starts over, and places the findings
// on the pull request as it is now.
func Post(ctx context.Context, forge provider.Provider, req Request) Done {
	const restarts = 2
	for n := 0; ; n++ {
		done := postOnce(ctx, req)
		reason := outcome.ReasonOf(done.Err)
		if len(done.Written) > 0 || done.InDoubt || n == restarts || !slices.Contains(lateChanges, reason) || !req.Guards.Lifts(reason) {
			return done
		}
		req.Guards = req.Guards.Lifting(outcome.ReasonStaleBase)
		if reason == outcome.ReasonHeadAdvanced {
			req.Guards = req.Guards.Lifting(outcome.ReasonStale)
		}
		var err error
		if req.Session, err = forge.Open(ctx, req.Ref); err != nil {
			return Done{Report: apply.Report{Err: err}}
		}
	}
}

func postOnce(ctx context.Context, req Request) Done {
	req.rechecks = req.Planning.Part != plan.AnswerOnly
	first, pr, err := Plan(ctx, req)
	if pr != nil {
		defer pr.Close()
	}
	var now provider.PullRequest
	if err == nil && req.rechecks && remote.NeedsRecheck(pr, first.Steps, req.Guards) {
		now, err = remote.Recheck(ctx, pr, req.subject(), req.Guards)
		if err == nil && now.Base != first.Feedback.Base {
			first.Feedback.Base = now.Base
			first.Plan, err = remote.WithFiles(ctx, pr, first.Again)
		}
	}
	if err != nil {
		return refuse(ctx, req, pr, now, err)
	}
	report := apply.Converge(ctx, apply.Job{
		PR: pr, Guards: req.Guards, Feedback: first.Feedback, Log: req.Log.With("pr", req.Ref.String()), Replan: first.Again,
	}, first.Plan)
	report.Err = req.Mask(report.Err)
	return Done{first, pr, report}
}

// refuse ends a call before its first write. Now is the pull request at the last look,
// if there was one.
func refuse(ctx context.Context, req Request, pr *remote.PR, now provider.PullRequest, refusal error) Done {
	var written []*step.Step
	reason := outcome.ReasonOf(refusal)
	stale := reason == outcome.ReasonStale || reason == outcome.ReasonStaleBase || slices.Contains(lateChanges, reason) && !req.Guards.Lifts(reason)
	if stale && pr != nil && pr.Code != nil {
		var err error
		written, err = withdrawStale(ctx, req, pr, cmp.Or(now, pr.Ledger.PullRequest))
		refusal = errors.Join(refusal, err)
	}
	return Done{PR: pr, Report: apply.Report{Written: written, Err: refusal}}
}

// withdrawStale takes back an approval although the verdict is stale: a blocker is
// reason enough at any commit, and so is a diff that has grown. A passing status
// goes too, if the verdict is about its commit.
func withdrawStale(ctx context.Context, req Request, pr *remote.PR, now provider.PullRequest) (writes []*step.Step, err error) {
	atHead := source.NewCode(source.Revision{Head: pr.Code.Head}, pr.Code.Diff)
	blocked := place.AnyBlocker(req.In, atHead, req.placing())
	seen := &step.Feedback{Base: now.Base}
	seen.Pushed, _ = remote.MovedOn(pr, now, req.Guards)
	steps, err := remote.WithFiles(ctx, pr, func() (list step.List, _ error) {
		list.Add(vote.Withdrawal(blocked, req.In.BaseSHA, pr.Ledger, pr.Code, seen), seen)
		if pr.Code.IsHead(req.In.HeadSHA) {
			list.Add(vote.Revocation(blocked, req.In.BaseSHA, pr.Ledger, pr.Code, seen), seen)
		}
		return list, nil
	})
	if err != nil {
		return nil, err
	}
	for _, s := range steps.Steps {
		if failure := pr.Write(ctx, s); failure != nil {
			err = errors.Join(err, failure)
		} else {
			writes = append(writes, s)
		}
	}
	return writes, err
}
