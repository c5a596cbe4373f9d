package pipeline

import (
	"cmp"
	"context"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/botname"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/reword"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/internal/threads"
	"github.com/reviewpost/reviewpost/review/internal/vote"
)

// A Planning is a call's first plan, with what it takes to make the later ones.
type Planning struct {
	*plan.Plan
	Call     *plan.Call
	PR       *remote.PR
	Feedback *step.Feedback

	// These only pass through to the result.
	In       *intake.Input
	Admitted remote.Admitted
	unnamed  bool
}

// Again plans from the pull request and the feedback as they are now.
func (p *Planning) Again() (*plan.Plan, error) {
	return plan.Make(p.Call, plan.NewSurvey(p.Call.Wanted.Findings, p.PR.Ledger, p.PR.Code, p.Feedback, p.Call.Settings), p.Feedback)
}

// Plan reads the pull request and makes the first plan. Beside an error it returns
// as much of the pull request as it read.
func Plan(ctx context.Context, req Request) (*Planning, *remote.PR, error) {
	pr, admitted, err := read(ctx, req)
	if err != nil {
		return nil, pr, err
	}
	first, err := firstPlan(ctx, req, pr, admitted)
	return first, pr, err
}

// read reads the pull request and applies the guards. It returns as much as it read
// beside a refusal.
func read(ctx context.Context, req Request) (*remote.PR, remote.Admitted, error) {
	named := map[string]bool{}
	for _, a := range req.In.Actions {
		named[a.Thread] = true
	}
	settings := remote.Settings{
		Ref: req.Ref, Bot: req.namer().For(req.In.Tool), Diff: req.Diff, Cited: req.subject().Cited, Named: named,
		Former:   req.namer().Former(req.In.Tool),
		MayEnd:   len(req.Planning.Declared.Coverage) > 0,
		Rechecks: req.rechecks,
		OnlyMine: req.OwnOnly && !req.Planning.OthersThreads, ForeignMarker: req.ForeignMarker,
	}
	if req.Planning.Status {
		settings.StatusOf = vote.StatusName
	}
	answering := req.Planning.Part == plan.AnswerOnly
	settings.Adopt = func(l *ledger.Ledger) (string, bool) {
		names := req.namer().PossibleAuthors(req.In.Verdict, l.All)
		return strings.Join(names, ""), len(names) == 1
	}
	if !answering {
		settings.Predecessors = req.namer().Predecessors(req.In.Verdict)
	}
	if answering && req.Bot == "" {
		settings.Adopt = botname.OwnerOf(req.In.Actions[0].Thread)
	}
	pr, err := remote.Read(ctx, req.Session, settings)
	switch {
	case pr == nil:
		return nil, remote.Admitted{}, err
	case err != nil:
		// A closed pull request may have no diff; its state is the better answer.
		return pr, remote.Admitted{}, cmp.Or(remote.GuardState(pr, req.Guards), err)
	}
	if answering {
		return pr, remote.Admitted{}, nil
	}
	admitted, err := remote.Guard(ctx, pr, req.subject(), req.Guards)
	if err == nil {
		pr.Code.Analysed, pr.Code.Lineage = req.In.HeadSHA, admitted.Lineage
	}
	return pr, admitted, err
}

func firstPlan(ctx context.Context, req Request, pr *remote.PR, admitted remote.Admitted) (*Planning, error) {
	l, code := pr.Ledger, pr.Code
	feedback := step.NewFeedback(l, req.Struck)
	call := &plan.Call{Settings: req.planning(), Number: req.Ref.Number, Code: code, Cache: threads.Cache{}, Borrowed: l.Bot != req.namer().For(req.In.Tool)}

	req.In = req.In.WithCode(code.Patch.Patch, place.CitedCode(code, req.placing()))
	call.Walkthrough = req.In.Redact(call.Walkthrough)
	located, err := remote.WithFiles(ctx, pr, func() (place.Located, error) {
		return place.Findings(req.In, code, l.Capabilities, req.placing()), nil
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
	v := req.In.Verdict
	call.Wanted = &place.Wanted{Verdict: v, Located: located, Decision: v.Decision, Summary: v.Summary, Actions: v.Actions, RunID: v.RunID}
	if req.Rules != nil {
		if err := req.Rules(ctx, req, pr, call.Wanted, survey.Board); err != nil {
			return nil, err
		}
	}

	if call.Rewordings, err = findRewordings(ctx, req, pr, located.Findings, survey.Board); err != nil {
		return nil, err
	}

	marker := ledger.NewWriter(l, code.Head, call.Wanted.RunID)
	if req.In.Linter {
		marker.Format = req.In.Format
	}
	forge := render.Forge{Permalink: req.Session.Permalink, Redact: req.In.Redact, HTML: l.Capabilities.HTML}
	if call.Renderer, err = render.New(req.Layout, forge, marker, call.Wanted.Vars); err != nil {
		return nil, err
	}
	first, err := remote.WithFiles(ctx, pr, func() (*plan.Plan, error) { return plan.Make(call, survey, feedback) })
	unnamed := len(l.Ours) == 0 && len(req.namer().PossibleAuthors(v, l.All)) > 1
	return &Planning{Plan: first, Call: call, PR: pr, Feedback: feedback, In: req.In, Admitted: admitted, unnamed: unnamed}, err
}

// findRewordings asks the matcher about the findings that are still unpaired.
func findRewordings(ctx context.Context, req Request, pr *remote.PR, findings []*place.Finding, board *match.Board) (reword.Answers, error) {
	var others []*provider.Thread
	if !req.OwnOnly {
		others = reword.OthersThreads(pr.Ledger)
	}
	if req.OpenOnly {
		board = board.WithoutEnded()
	}
	question, err := remote.WithFiles(ctx, pr, func() (*reword.Question, error) {
		return reword.Ask(board, findings, others, req.ForeignLayout, pr.Code), nil
	})
	if err != nil {
		return nil, err
	}
	return question.Judge(ctx, req.Matcher)
}
