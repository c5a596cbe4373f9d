package preset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// nearHunk is how many lines from a hunk a thread may be and still count as fixed.
const nearHunk = 5

// verifyActions leaves alone each thread whose resolving or reopening the pull
// request does not bear out, and flags the threads that the verdict omits.
func (cfg ADKConfig) verifyActions(p *review.Proposal) error {
	named := namedThreads(p)
	for i, a := range p.Actions {
		t := p.Thread(a.Thread)
		if t == nil {
			if a.Do == verdict.Reopen {
				holdForReopening(p)
			}
			continue
		}
		if a.Do != verdict.Resolve && a.Do != verdict.Reopen {
			continue
		}
		why := doubt(p, t, a.Do)
		if why == "" && a.Do == verdict.Reopen {
			holdForReopening(p)
		}
		switch {
		case why != "":
		case t.Open == (a.Do == verdict.Reopen):
			why = ReasonAlreadySo
		case cfg.LeaveThreads:
			why = review.ReasonLeft
		default:
			continue
		}
		p.Actions[i] = verdict.Action{Thread: a.Thread, Do: verdict.Leave}
		p.SetActionVar(i, varLeft, string(why))
	}

	var omitted []string
	for _, t := range p.Threads {
		if earlier := t.Kind != "" && t.Kind != verdict.Praise && t.RunID != p.RunID; !named[t.ID] && (earlier || !t.Ours) {
			omitted = append(omitted, t.ID)
		}
	}
	if len(omitted) > 0 {
		p.Vars[varOmitted] = strings.Join(omitted, "\n")
	}
	return nil
}

// holdForReopening keeps back the approval, whether or not this run can reopen the thread.
func holdForReopening(p *review.Proposal) {
	p.HoldApproval, p.Vars[varReopens] = ReasonOpenThread, "true"
}

// doubt returns what speaks against an action, or "".
func doubt(p *review.Proposal, t *review.Thread, do verdict.Verb) review.Reason {
	settles := func(c provider.Comment) bool { return !c.Author.Is(p.Self) && AcceptableReply(c.Body) != "" }
	file, _ := p.Diff.File(t.Path)
	switch {
	case t.Comments[0].Author.Bot && !t.Ours:
		return ReasonByBot
	case slices.ContainsFunc(t.Comments[1:], settles):
		return ReasonAcceptableReply
	case do == verdict.Reopen, t.Outdated, t.CodeChanged, file.Status == anchor.Deleted, isNearHunk(p.Diff, t):
		return ""
	}
	return ReasonUnverified
}

func isNearHunk(diff *anchor.Map, t *review.Thread) bool {
	hunks, _ := diff.Hunks(t.Path) // a file that is not there has none
	return t.Line > 0 && slices.ContainsFunc(hunks, func(h anchor.Hunk) bool {
		return h.Start-nearHunk <= t.Line && cmp.Or(t.StartLine, t.Line) < h.Start+len(h.Lines)+nearHunk
	})
}
