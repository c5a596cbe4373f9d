package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pipeline"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

type rules []Rule

// apply lets the host's rules change what is wanted.
func (all rules) apply(ctx context.Context, req pipeline.Request, pr *remote.PR, want *place.Wanted, board *match.Board) error {
	p, err := remote.WithFiles(ctx, pr, func() (*Proposal, error) {
		p := propose(want, board, pr.Ledger, pr.Code)
		p.MayApprove = req.Planning.MayApprove
		return p, runRules(all, p)
	})
	if ReasonOf(err) == ReasonAlreadyPosted {
		return &alreadyPosted{req.In, p.Vars}
	}
	if err != nil {
		return err
	}

	want.Decision, want.Summary, want.Actions, want.RunID = p.Decision, p.Summary, p.Actions, cmp.Or(p.RunID, want.RunID)
	want.Tags, want.Vars, want.Summarize, want.HoldApproval = p.Tags, p.Vars, p.Summarize, p.HoldApproval
	want.FindingVars, want.ActionVars = map[int]map[string]string{}, p.actionVars
	for i, it := range p.Items {
		f := want.Findings[i]
		if *f = *it.placed(); f.Into != nil {
			f.Into = want.Findings[f.Into.Index]
		}
		want.FindingVars[i] = it.vars
	}
	return nil
}

// propose copies all that a rule may change.
func propose(want *place.Wanted, board *match.Board, l *ledger.Ledger, code *source.Code) *Proposal {
	p := &Proposal{
		Verdict: want.Verdict, PullRequest: l.PullRequest, Self: l.Self, Capabilities: l.Capabilities, Diff: code.Map, Threads: describeThreads(l, board.Threads, code), Reviews: l.Reviews,
		Marks: map[string][]string{}, Items: make([]*Item, len(want.Findings)),
		Decision: want.Decision, Summary: want.Summary, Actions: slices.Clone(want.Actions), RunID: want.RunID, Vars: map[string]string{},
		code: code, board: board, inThread: match.ByThread(board.Threads), threadAt: ledger.ThreadsByID(l.Threads), actionVars: map[int]map[string]string{},
	}
	for _, e := range board.Threads {
		p.threadAt[e.ID] = p.threadAt[e.In.Thread.ID]
	}
	for _, b := range l.Ours {
		p.Marks[b.Run] = append(p.Marks[b.Run], b.AllTags()...)
	}
	for i, f := range want.Findings {
		p.Items[i] = &Item{Finding: intake.Clone(&f.Finding), Anchor: f.Anchor, rest: f.Clone(), earlier: cmp.Or(board.Rows[i].Thread, board.Rows[i].Listed())}
	}
	return p
}

func runRules(rules []Rule, p *Proposal) error {
	items := slices.Clone(p.Items)
	for _, rule := range rules {
		if err := rule(p); err != nil {
			return err
		}
	}
	if !slices.Equal(p.Items, items) {
		return outcome.Refuse(ReasonInvalidArgument, "a rule added, removed or reordered items; to drop one, withhold it")
	}
	return nil
}

// alreadyPosted ends a call whose verdict a rule knows to be on the pull request.
type alreadyPosted struct {
	// in is masked with all that the diff has told.
	in   *intake.Input
	vars map[string]string
}

func (*alreadyPosted) Error() string { return string(ReasonAlreadyPosted) }

func (a *alreadyPosted) result(pr *remote.PR) *Result {
	res := Refused(a.in.Verdict, nil)
	res.Reason, res.Event, res.URL, res.Head, res.Vars = ReasonAlreadyPosted, provider.EventComment, pr.Ledger.PullRequest.URL, pr.Code.Head, a.vars
	for i := range res.Findings {
		res.Findings[i].Outcome, res.Findings[i].Reason = Duplicate, ReasonAlreadyPosted
	}
	return res
}
