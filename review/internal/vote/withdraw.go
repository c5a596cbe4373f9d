package vote

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// reviewedBase is the base of the diff that the verdict was made on.
// One that only answers threads rests on the last review.
func reviewedBase(in Input) string {
	if last := in.Ledger.Stance().ReviewedBase; in.Run.AnswersOnly && last != "" {
		return last
	}
	return cmp.Or(in.Run.Verdict.BaseSHA, in.Code.Base)
}

// baseToStore keeps the base that was stored with a head while that still serves, so
// that a target branch which merely advances causes no write.
func baseToStore(head, base string, in Input) string {
	if in.Code.IsHead(head) && base != "" && in.Code.Grew(base, in.Feedback.Base) == source.Same {
		return base
	}
	return reviewedBase(in)
}

// Outgrown reports whether our approval of the head was for a smaller diff than it
// has against base. An approval whose marker names no base is taken to be for ifUnknown.
func Outgrown(l *ledger.Ledger, code *source.Code, base, ifUnknown string) bool {
	var approved []string
	for _, b := range slices.Backward(l.All) {
		if s := b.Stance; s != nil && code.IsHead(s.Approved) && !slices.Contains(approved, cmp.Or(s.ApprovedBase, ifUnknown)) {
			approved = append(approved, cmp.Or(s.ApprovedBase, ifUnknown))
		}
	}
	return len(approved) > 0 && !slices.ContainsFunc(approved, func(then string) bool { return code.Grew(then, base) != source.Different })
}

// stanceWasDeleted reports whether the account's vote may be that of a bot whose summary
// a person has deleted. On a forge without reviews nothing else records a vote. The bot's
// threads show that it had a summary, as otherwise one of them would name the reviewed commit.
func stanceWasDeleted(l *ledger.Ledger, fb *step.Feedback) bool {
	if l.Capabilities.HasReviews() {
		return false
	}
	for _, bodies := range l.All.ByBot() {
		hadThreads := slices.ContainsFunc(bodies.Openers(), func(b *ledger.Body) bool { return fb.Existed[b.Thread.ID] })
		if hadThreads && !slices.ContainsFunc(bodies, func(b *ledger.Body) bool { return b.Stance != nil || b.Reviewed != "" }) {
			return true
		}
	}
	return false
}

// Withdrawal returns the step that takes back a standing approval, or nil if that
// may stay. It must go when there is a blocker, when the forge lets it stand on a
// commit that it was not given for, and when the diff has grown since. The verdict
// was made on verdictBase, if that is not empty.
func Withdrawal(blocked bool, verdictBase string, l *ledger.Ledger, code *source.Code, fb *step.Feedback) *step.Step {
	if l.Vote.Event != provider.EventApprove || l.PullRequest.State != provider.Open {
		return nil
	}
	s := &step.Step{ID: step.Withdraw, Kind: step.KindWithdraw, Vote: l.Vote}
	ours := l.All.AnyStance(func(s *ledger.Stance) bool { return s.Approved != "" }) || stanceWasDeleted(l, fb)
	overtakenByPush := fb.Pushed != "" && fb.ApprovalSent
	outlivedItsCommit := l.Vote.Commit == "" && ours && (fb.Pushed != "" || !l.Approves(code.Head))
	switch {
	case blocked:
		s.Body = "A finding now blocks this change."
	case overtakenByPush, outlivedItsCommit:
		s.Body = "The change has moved on since it was approved."
	case Outgrown(l, code, fb.Base, verdictBase):
		s.Body = "The change has grown since it was approved, as its base is another."
	default:
		return nil
	}
	return s
}
