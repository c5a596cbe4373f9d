package remote

import (
	"bytes"
	"slices"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// moment is how long after the first read began a second look would tell little more.
const moment = 2 * time.Second

// harmlessAfterAPush lists the steps that say nothing of the change as a whole.
var harmlessAfterAPush = []step.Kind{
	step.KindComment, step.KindEdit, step.KindReply, step.KindResolve, step.KindReopen, step.KindHide, step.KindUnhide,
	step.KindLike, step.KindSummary, step.KindAnnounce,
}

// NeedsRecheck reports whether these steps must wait for [Recheck]. They need not
// when comments are pinned to their commit, no vote is at stake and the read was a
// moment ago: a push since then is no different from one just after the writes.
func NeedsRecheck(pr *PR, steps []*step.Step, g Guards) bool {
	if len(steps) == 0 {
		return false
	}
	votes := pr.Ledger.Vote.Event == provider.EventApprove ||
		slices.ContainsFunc(steps, func(s *step.Step) bool { return !slices.Contains(harmlessAfterAPush, s.Kind) })
	hostAsks := g.StrictBase || g.Lifts(outcome.ReasonHeadAdvanced)
	return !pr.Ledger.Capabilities.PinsComments || votes || hostAsks || time.Since(pr.readAt) > moment || !pr.diffFitsSnapshot()
}

// diffFitsSnapshot reports whether there is evidence that no push came between the
// snapshot and the diff, which were read at the same time.
func (pr *PR) diffFitsSnapshot() bool {
	diff := pr.Code.Patch
	notRead := len(diff.Patch) == 0 && !diff.Whole
	if diff.Head != "" || pr.settings.Diff != nil || notRead {
		return true
	}
	return pr.seen.DiffStat != nil && *pr.seen.DiffStat == statOf(diff.Patch)
}

// statOf takes a line of code that looks like a file's header for one. The count
// is then wrong, which only costs the second look.
func statOf(patch []byte) provider.DiffStat {
	lines := func(prefix string) int { return bytes.Count(patch, []byte("\n"+prefix)) }
	return provider.DiffStat{Added: lines("+") - lines("+++ "), Removed: lines("-") - lines("--- ")}
}
