package review

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/reviewpost/reviewpost/provider"
)

// A Plan is what a verdict would change on a pull request.
type Plan struct {
	// Steps are in the order that they would be carried out. Only Struck is read
	// back from them.
	Steps []Step

	// Result is the one that applying the plan should give.
	Result *Result

	ref   provider.Ref
	in    *input
	roots roots

	// by made the plan, with these options, in this run. A loaded plan has none of them.
	by   *Poster
	opts []Option
	run  *run
}

// Ref returns the pull request that the plan is for.
func (p *Plan) Ref() provider.Ref { return p.ref }

func (p *Plan) describe(first *planner) {
	for _, s := range first.steps {
		p.Steps = append(p.Steps, s.Step)
	}
	p.predict(first)
}

func (p *Plan) predict(plan *planner) {
	p.Result = account(plan, plan, "")
	p.Result.Reason, p.Result.BaseUnverifiable = ReasonDryRun, p.run.baseUnverifiable
	if len(p.Steps) == 0 {
		p.Result.Reason = ReasonAlreadyPosted
	}
}

// Strike leaves a step out. A finding whose step is struck is withheld, and the
// summary's body follows. A struck blocker still prevents approval, and a struck
// approval leaves a comment. Withdrawing an approval cannot be struck.
func (p *Plan) Strike(id string) error {
	i := slices.IndexFunc(p.Steps, func(s Step) bool { return s.ID == id })
	switch {
	case i < 0:
		return refuse(ReasonInvalidArgument, "the plan has no step %q", id)
	case p.Steps[i].Kind == StepWithdraw:
		return refuse(ReasonInvalidArgument, "an approval that no longer holds must be withdrawn")
	}
	p.Steps[i].Struck = true
	if p.run == nil {
		return nil
	}

	// The steps keep their places, so that a host can strike while it walks them.
	p.in.struck[id] = true
	now, err := p.run.reconcile()
	if err != nil {
		return err
	}
	for _, s := range now.steps {
		if i := slices.IndexFunc(p.Steps, func(old Step) bool { return old.ID == s.ID }); i >= 0 && !s.Struck {
			p.Steps[i].Body = s.Body
		}
	}
	p.predict(now)
	return nil
}

// String lists the steps, each with its code and its body.
func (p *Plan) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Plan for %s: %s\n", p.ref, count(len(p.Steps), "step"))
	for _, s := range p.Steps {
		b.WriteString("\n" + s.String())
	}
	if p.Result != nil {
		fmt.Fprintf(&b, "\n%s\n", printable(p.Result.String()))
	}
	return b.String()
}

// String shows the step for a terminal, without its marker or control characters.
func (s Step) String() string {
	var b strings.Builder
	title := strings.Join(strings.Fields(fmt.Sprintf("[%s] %s %s %s", s.ID, s.Kind, location(s.Path, s.StartLine, s.Line), s.URL)), " ")
	b.WriteString(title)
	if s.Struck {
		b.WriteString(" (struck)")
	}
	b.WriteByte('\n')
	for line := range strings.Lines(s.Code) {
		b.WriteString("  " + line)
	}
	for line := range strings.Lines(withoutMarker(s.Body)) {
		b.WriteString(strings.TrimRight("  | "+line, " \r\n") + "\n")
	}
	return printable(b.String())
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
