package life

import (
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/verdict"
)

// GateHold says why the findings keep a change from passing a gate at a severity,
// and how many do. It returns "" if they let it pass.
func (l *Lives) GateHold(threshold verdict.Severity, tally Tally) (why outcome.Reason, failing int) {
	reaches := func(kind verdict.Kind, severity verdict.Severity, blocks bool) bool {
		// One that blocks below high was flagged, and a high one that does not was waived.
		if high := severity.Rank() >= verdict.High.Rank(); high != blocks {
			return blocks
		}
		return kind == verdict.Issue && severity.Rank() >= threshold.Rank()
	}
	for _, f := range l.run.Findings {
		row := l.board.Rows[f.Index]
		switch {
		case !f.Reported() || !reaches(f.Kind, f.Severity, f.Blocks()) && !(f.Blocker && f.Blocks()):
		case l.IsSettled(f):
			// A linter is silenced in the code, and a model by resolving its thread.
			if f.Linter {
				failing++
			}
		case !row.Folded(f) || row.Original.Ours == nil:
			failing++
		}
	}
	for _, life := range l.All() {
		stillReported := l.run.AnswersOnly && life.State == Settled && life.Reviewer == ledger.Linter && provider.SameCommit(life.Head, l.run.Verdict.HeadSHA)
		standing := life.State == Open && (!life.Folded() || life.RewordsTheirs())
		if life.By == nil && (standing || stillReported) && reaches(life.Kind, life.Severity, life.Blocks) {
			failing++
		}
	}
	switch {
	case failing > 0 || len(tally.Unlisted) > 0:
		return outcome.ReasonOpenFindings, failing
	case l.run.Failure != "", !l.run.IsReview() && !l.run.AnswersOnly:
		return outcome.ReasonRunFailed, 0
	case l.run.NoFileMatched:
		return outcome.ReasonNoFileMatched, 0
	}
	return "", 0
}
