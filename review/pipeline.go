package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/apply"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/internal/threads"
	"github.com/reviewpost/reviewpost/review/internal/vote"
)

// This file wires the stages together: read and guard, place, match, the host's
// rules, plan, and apply.

// post takes a request from the first read to its result.
func post(ctx context.Context, req request) (*Result, error) {
	pr, admitted, err := read(ctx, req)
	var first *planning
	if err == nil {
		first, err = firstPlan(ctx, req, pr, admitted)
	}
	var now provider.PullRequest
	if err == nil && req.cfg.planning.Part != plan.AnswerOnly && remote.NeedsRecheck(pr, first.Steps, req.cfg.guards) {
		now, err = remote.Recheck(ctx, pr, req.subject(), req.cfg.guards)
		if err == nil && now.Base != first.feedback.Base {
			first.feedback.Base = now.Base
			first.Plan, err = remote.WithFiles(ctx, pr, first.again)
		}
	}
	if done, ok := errors.AsType[*alreadyPosted](err); ok {
		return done.result(pr), nil
	}
	if err != nil {
		return refuseAfterReading(ctx, req, pr, now, err)
	}

	report := apply.Converge(ctx, apply.Job{
		PR: pr, Guards: req.cfg.guards, Feedback: first.feedback, Log: req.cfg.log.With("pr", req.ref.String()), Replan: first.again,
	}, first.Plan)
	err = req.mask(report.Err)
	return resultOf(first, report, err), err
}

// read reads the pull request and applies the guards. It returns as much as it read
// beside a refusal.
func read(ctx context.Context, req request) (*remote.PR, remote.Admitted, error) {
	named := map[string]bool{}
	for _, a := range req.in.Actions {
		named[a.Thread] = true
	}
	settings := remote.Settings{
		Ref: req.ref, Bot: botName(&req.cfg, req.in.Tool), Diff: req.cfg.diff, Cited: req.subject().Cited, Named: named,
		Former:   formerName(&req.cfg, req.in.Tool),
		MayEnd:   len(req.cfg.planning.Declared.Coverage) > 0,
		OnlyMine: req.cfg.ownOnly && !req.cfg.planning.OthersThreads, ForeignMarker: req.cfg.foreignMarker,
	}
	if req.cfg.planning.Status {
		settings.StatusOf = vote.StatusName
	}
	answering := req.cfg.planning.Part == plan.AnswerOnly
	if answering && req.cfg.bot == "" {
		settings.Adopt = ownerOf(req.in.Actions[0].Thread)
	}
	if namesNoTool(&req.cfg, req.in.Verdict) {
		settings.Adopt = func(l *ledger.Ledger) (string, bool) {
			names := possibleAuthors(&req.cfg, req.in.Verdict, l.All)
			return strings.Join(names, ""), len(names) == 1
		}
	}
	pr, err := remote.Read(ctx, req.session, settings)
	switch {
	case pr == nil:
		return nil, remote.Admitted{}, err
	case err != nil:
		// A closed pull request may have no diff; its state is the better answer.
		return pr, remote.Admitted{}, cmp.Or(remote.GuardState(pr, req.cfg.guards), err)
	}
	if answering {
		return pr, remote.Admitted{}, nil
	}
	admitted, err := remote.Guard(ctx, pr, req.subject(), req.cfg.guards)
	if err == nil {
		pr.Code.Analysed, pr.Code.Lineage = req.in.HeadSHA, admitted.Lineage
	}
	return pr, admitted, err
}

// A planning is a call's first plan, with what it takes to make the later ones.
type planning struct {
	*plan.Plan
	call     *plan.Call
	pr       *remote.PR
	feedback *step.Feedback

	// These only pass through to the result.
	in       *intake.Input
	vars     rowVars
	admitted remote.Admitted
	unnamed  bool
}

func (p *planning) again() (*plan.Plan, error) {
	return plan.Make(p.call, plan.NewSurvey(p.call.Wanted.Findings, p.pr.Ledger, p.pr.Code, p.feedback, p.call.Settings), p.feedback)
}

func firstPlan(ctx context.Context, req request, pr *remote.PR, admitted remote.Admitted) (*planning, error) {
	cfg, l, code := &req.cfg, pr.Ledger, pr.Code
	feedback := step.NewFeedback(l, req.struck)
	call := &plan.Call{Settings: cfg.planSettings(), Number: req.ref.Number, Code: code, Cache: threads.Cache{}, Borrowed: l.Bot != botName(cfg, req.in.Tool)}

	req.in = req.in.WithCode(code.Patch.Patch, place.CitedCode(code, req.placeSettings()))
	call.Walkthrough = req.in.Redact(call.Walkthrough)
	located, err := remote.WithFiles(ctx, pr, func() (place.Located, error) {
		return place.Findings(req.in, code, l.Capabilities, req.placeSettings()), nil
	})
	if err != nil {
		return nil, err
	}
	survey, err := remote.WithFiles(ctx, pr, func() (plan.Survey, error) {
		return plan.NewSurvey(located.Findings, l, code, feedback, call.Settings), nil
	})
	if err != nil {
		return nil, err
	}
	var vars rowVars
	if call.Wanted, vars, err = applyRules(ctx, req, pr, located, survey.Board); err != nil {
		return nil, err
	}

	var others []*provider.Thread
	if !cfg.ownOnly {
		others = match.OthersThreads(l)
	}
	candidates := survey.Board
	if cfg.openOnly {
		candidates = candidates.WithoutEnded()
	}
	question, err := remote.WithFiles(ctx, pr, func() (*match.Question, error) {
		return candidates.Ask(located.Findings, others, cfg.foreignLayout, code), nil
	})
	if err != nil {
		return nil, err
	}
	if call.Rewordings, err = question.Judge(ctx, cfg.matcher); err != nil {
		return nil, err
	}

	marker := ledger.NewWriter(l, code.Head, call.Wanted.RunID)
	if req.in.Linter {
		marker.Format = req.in.Format
	}
	forge := render.Forge{Permalink: req.session.Permalink, Redact: req.in.Redact, HTML: l.Capabilities.HTML}
	if call.Renderer, err = render.New(cfg.layout, forge, marker, call.Wanted.Vars); err != nil {
		return nil, err
	}
	first, err := remote.WithFiles(ctx, pr, func() (*plan.Plan, error) { return plan.Make(call, survey, feedback) })
	unnamed := namesNoTool(cfg, req.in.Verdict) && len(l.Ours) == 0 && len(possibleAuthors(cfg, req.in.Verdict, l.All)) > 1
	return &planning{Plan: first, unnamed: unnamed, call: call, pr: pr, feedback: feedback, in: req.in, vars: vars, admitted: admitted}, err
}

// refuseAfterReading ends a call before its first write. Now is the pull request at
// the last look, if there was one.
func refuseAfterReading(ctx context.Context, req request, pr *remote.PR, now provider.PullRequest, refusal error) (*Result, error) {
	var writes []Step
	reason := ReasonOf(refusal)
	stale := reason == ReasonStale || reason == ReasonStaleBase || slices.Contains(lateChanges, reason) && !req.cfg.guards.Lifts(reason)
	if stale && pr != nil && pr.Code != nil {
		var err error
		writes, err = withdrawStale(ctx, req, pr, cmp.Or(now, pr.Ledger.PullRequest))
		refusal = errors.Join(refusal, err)
	}
	res, err := req.refused(refusal)
	if res.Posted, res.Writes = len(writes) > 0, writes; pr != nil {
		res.URL, res.Head = pr.Ledger.PullRequest.URL, pr.Ledger.PullRequest.Head
	}
	return res, err
}

// withdrawStale takes back an approval although the verdict is stale: a blocker is
// reason enough at any commit, and so is a diff that has grown. A passing status
// goes too, if the verdict is about its commit.
func withdrawStale(ctx context.Context, req request, pr *remote.PR, now provider.PullRequest) (writes []Step, err error) {
	atHead := source.NewCode(source.Revision{Head: pr.Code.Head}, pr.Code.Diff)
	blocked := place.AnyBlocker(req.in, atHead, req.placeSettings())
	seen := &step.Feedback{Base: now.Base}
	seen.Pushed, _ = remote.MovedOn(pr, now, req.cfg.guards)
	steps, err := remote.WithFiles(ctx, pr, func() (list step.List, _ error) {
		list.Add(vote.Withdrawal(blocked, req.in.BaseSHA, pr.Ledger, pr.Code, seen), seen)
		if pr.Code.IsHead(req.in.HeadSHA) {
			list.Add(vote.Revocation(blocked, req.in.BaseSHA, pr.Ledger, pr.Code, seen), seen)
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
			writes = append(writes, writtenStep(s))
		}
	}
	return writes, err
}
