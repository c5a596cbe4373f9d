package life

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/verdict"
)

// GateHold says why the findings keep a change from passing a gate at a severity,
// and how many do. It returns "" if they let it pass.
func (l *Lives) GateHold(threshold verdict.Severity, tally Tally) (why outcome.Reason, failing int) {
	for _, f := range l.run.Findings {
		if l.fails(f, threshold) {
			failing++
		}
	}
	for _, life := range l.All() {
		// Under a verdict that only answers, a linter still reports what it last did at this head.
		stillReported := l.run.AnswersOnly && life.State == Settled && life.Reviewer == ledger.Linter && provider.SameCommit(life.Head, l.run.Verdict.HeadSHA)
		open := life.State == Open && !life.IsEcho()
		severe := life.Flagged || reaches(threshold, life.Kind, life.Severity, life.Blocks)
		if life.By == nil && (open || stillReported) && severe {
			failing++
		}
	}
	if failing > 0 || len(tally.Unlisted) > 0 {
		return outcome.ReasonOpenFindings, failing
	}
	return l.runHold(), 0
}

// UnseenGateHold is the part of GateHold that leaves no finding on the pull request.
func (l *Lives) UnseenGateHold(threshold verdict.Severity, placements []place.Placement) outcome.Reason {
	if slices.ContainsFunc(l.run.Findings, func(f *place.Finding) bool {
		earlier := l.Of(l.board.Rows[f.Index].Earlier())
		return !placements[f.Index].Live() && (earlier == nil || earlier.State.Retired()) && l.fails(f, threshold)
	}) {
		return outcome.ReasonOpenFindings
	}
	return l.runHold()
}

// runHold says why the run is no evidence that nothing is wrong.
func (l *Lives) runHold() outcome.Reason {
	switch {
	case l.run.Failure != "", !l.run.IsReview() && !l.run.AnswersOnly:
		return outcome.ReasonRunFailed
	case l.run.NoFileMatched:
		return outcome.ReasonNoFileMatched
	}
	return ""
}

// fails reports whether a finding of this verdict fails the gate.
func (l *Lives) fails(f *place.Finding, threshold verdict.Severity) bool {
	flagged, row := f.Blocker && f.Blocks(), l.board.Rows[f.Index]
	switch {
	case !f.Reported(), !flagged && !reaches(threshold, f.Kind, f.Severity, f.Blocks()):
		return false
	case l.IsSettled(f):
		// A linter is silenced in the code, and a model by resolving its thread.
		return f.Linter
	}
	return !row.Folded(f) || row.Original.Ours == nil
}

func reaches(threshold verdict.Severity, kind verdict.Kind, severity verdict.Severity, blocks bool) bool {
	// One that blocks below high was flagged, and a high one that does not was waived.
	if high := severity.Rank() >= verdict.High.Rank(); high != blocks {
		return blocks
	}
	return kind == verdict.Issue && severity.Rank() >= threshold.Rank()
}
