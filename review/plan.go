package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/terminal"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/apply"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/jobreport"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/pipeline"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Plan is what a verdict would change on a pull request.
type Plan struct {
	// Steps are in the order that they would be carried out. Only Struck is read
	// back from them.
	Steps []Step

	// Result is the one that applying the plan should give.
	Result *Result

	ref   provider.Ref
	in    *intake.Input
	roots pathfind.Roots

	// by made the plan, with these options. A loaded plan has none of the three.
	by       *Poster
	opts     []Option
	planning *pipeline.Planning
}

// Ref returns the pull request that the plan is for.
func (p *Plan) Ref() provider.Ref { return p.ref }

func (p *Plan) describe(first *pipeline.Planning) {
	p.planning, p.in, p.Steps = first, first.In, writtenSteps(first.Steps)
	for i, s := range first.Steps {
		p.Steps[i].Code, p.Steps[i].Body = s.Excerpt, s.Body
	}
	p.predict()
}

func (p *Plan) predict() {
	if p.Result = resultOf(p.planning, apply.Report{Last: p.planning.Plan}); len(p.Steps) > 0 {
		p.Result.Reason = ReasonDryRun
	}
}

// Strike leaves a step out. A finding whose step is struck is withheld, and the
// summary's body follows. A struck blocker still prevents approval, and a struck
// approval leaves a comment. Withdrawing an approval cannot be struck.
func (p *Plan) Strike(id string) error {
	find := func(id string) int { return slices.IndexFunc(p.Steps, func(s Step) bool { return s.ID == id }) }
	i := find(id)
	switch {
	case i < 0:
		return outcome.Refuse(ReasonInvalidArgument, "the plan has no step %q", id)
	case p.Steps[i].Kind == StepWithdraw:
		return outcome.Refuse(ReasonInvalidArgument, "an approval that no longer holds must be withdrawn")
	}
	p.Steps[i].Struck = true
	if p.planning == nil {
		return nil
	}

	// The steps keep their places, so that a host can strike while it walks them.
	p.planning.Feedback.Struck[step.ID(id)] = true
	now, err := p.planning.Again()
	if err != nil {
		return err
	}
	for _, s := range now.Steps {
		if i := find(string(s.ID)); i >= 0 {
			p.Steps[i].Body = s.Body
		}
	}
	p.planning.Plan = now
	p.predict()
	return nil
}

// String lists the steps, each with its code and its body.
func (p *Plan) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Plan for %s: %s\n", p.ref, render.Count(len(p.Steps), "step"))
	for _, s := range p.Steps {
		b.WriteString("\n" + s.String())
	}
	if p.Result != nil {
		fmt.Fprintf(&b, "\n%s\n", terminal.Printable(p.Result.String()))
	}
	return b.String()
}

// Markdown shows the plan's findings as one inert document, for a job summary
// when the token may not post. It keeps within GitHub's limit of 1 MiB for those.
func (p *Plan) Markdown() string {
	return jobreport.Markdown(p.in.Verdict, p.shown(), p.Result.Count(Withheld))
}

// Annotations shows the plan's findings as GitHub Actions workflow commands, one
// to a line, for a job to print. They come most severe first, because GitHub shows
// only the first ten of each level.
func (p *Plan) Annotations() string { return jobreport.Annotations(p.shown()) }

// shown returns the findings that the plan would show, at their places and most
// severe first.
func (p *Plan) shown() []verdict.Finding {
	struck := map[string]bool{}
	for _, s := range p.Steps {
		struck[s.ID] = s.Struck
	}
	var findings []verdict.Finding
	for i, row := range p.Result.Findings {
		if row.Outcome != Withheld && row.Outcome != Merged && !struck[string(step.Finding(i))] {
			f := p.in.Findings[i]
			f.Path, f.Side, f.StartLine, f.Line, f.Severity, f.Blocker = row.Path, row.Side, row.StartLine, row.Line, row.Severity, row.Blocker
			f.SetDefaults()
			findings = append(findings, f)
		}
	}
	slices.SortStableFunc(findings, func(a, b verdict.Finding) int {
		return cmp.Compare(ledger.Weight(b.Kind, b.Severity, b.Blocks()), ledger.Weight(a.Kind, a.Severity, a.Blocks()))
	})
	return findings
}
