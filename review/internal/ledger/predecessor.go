package ledger

import (
	"cmp"
	"slices"
)

// A Predecessor is a default name under which some of a run's tools may have posted,
// before the pipeline went from one file to several, or back.
type Predecessor struct {
	Bot string

	// Tool is the one tool that goes by that name, or "" for a name that several share.
	Tool string

	// Tools are those of the present run.
	Tools []string

	// proven is true once the name is known to be theirs. The edits of one call may
	// rename all the threads that show this before they reach the summary.
	proven bool
}

func (p *Predecessor) owns(tool string, by Reviewer) bool {
	tool = cmp.Or(tool, p.Tool)
	return by != Model && tool != "" && slices.Contains(p.Tools, tool)
}

// weigh reports whether b has findings of the run's tools, and open ones of others.
func (p *Predecessor) weigh(b *Body) (own, others bool) {
	for _, rec := range b.Records {
		owned := p.owns(rec.Tool, rec.Reviewer)
		own, others = own || owned, others || !owned && rec.Closed == nil
	}
	for _, g := range b.Counted {
		owned := p.owns(g.Tool, g.Reviewer)
		own, others = own || owned, others || !owned
	}
	return own || p.Tool != "" && b.Format != "", others || b.Newer
}

// credit names the tool of findings that were posted under its own name.
func (p *Predecessor) credit(body *Parsed) {
	body.Records, body.Counted = slices.Clone(body.Records), slices.Clone(body.Counted)
	for i := range body.Records {
		body.Records[i].Tool = cmp.Or(body.Records[i].Tool, p.Tool)
	}
	for i := range body.Counted {
		body.Counted[i].Tool = cmp.Or(body.Counted[i].Tool, p.Tool)
	}
}

// Succeed makes ours what this run's linters posted under another name: their threads,
// and the rest too unless another tool has open findings there. A body takes the present
// name when it is next edited.
func (l *Ledger) Succeed(p *Predecessor) {
	shared := false
	for _, b := range l.All {
		if b.Bot == p.Bot {
			own, others := p.weigh(b)
			p.proven, shared = p.proven || own, shared || others
		}
	}
	if !p.proven {
		return
	}
	l.takeOver(func(b *Body) bool {
		if b.Bot != p.Bot {
			return false
		}
		own, others := p.weigh(b)
		return !shared || b.Role == RoleFindings && own && !others
	}, p.credit)
}
