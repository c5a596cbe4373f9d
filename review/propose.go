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
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// rowVars is what rules left for the rows of the result, by index.
type rowVars struct{ findings, actions map[int]map[string]string }

// applyRules lets the host's rules change the located findings, and returns what
// is wanted after that.
func applyRules(ctx context.Context, req request, pr *remote.PR, located place.Located, board *match.Board) (*place.Wanted, rowVars, error) {
	v := req.in.Verdict
	want := &place.Wanted{Verdict: v, Located: located, Decision: v.Decision, Summary: v.Summary, Actions: v.Actions, RunID: v.RunID}
	if len(req.cfg.rules) == 0 {
		return want, rowVars{}, nil
	}
	p, err := remote.WithFiles(ctx, pr, func() (*Proposal, error) {
		p := propose(want, board, pr.Ledger, pr.Code)
		p.MayApprove = req.cfg.planning.MayApprove
		return p, runRules(req.cfg.rules, p)
	})
	if ReasonOf(err) == ReasonAlreadyPosted {
		return nil, rowVars{}, &alreadyPosted{req.in, p.Vars}
	}
	if err != nil {
		return nil, rowVars{}, err
	}

	want.Decision, want.Summary, want.Actions, want.RunID = p.Decision, p.Summary, p.Actions, cmp.Or(p.RunID, v.RunID)
	want.Tags, want.Vars, want.Summarize, want.HoldApproval = p.Tags, p.Vars, p.Summarize, p.HoldApproval
	vars := rowVars{map[int]map[string]string{}, p.actionVars}
	for i, it := range p.Items {
		f := located.Findings[i]
		if *f = *it.placed(); f.Into != nil {
			f.Into = located.Findings[f.Into.Index]
		}
		vars.findings[i] = it.vars
	}
	return want, vars, nil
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
