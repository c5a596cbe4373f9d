package threads

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/verdict"
)

// Updated is the plan for the threads that exist.
type Updated struct {
	step.List

	// Done holds the keys of the resolves that need never be made again.
	Done []string
}

// Update makes each thread agree with the lives of its findings. It leaves the
// state of the decided threads, by id, to the actions that name them.
func Update(in Input, decided map[string]bool) Updated {
	var u Updated
	caps, fb := in.Ledger.Capabilities, in.Feedback
	for rest := in.Lives.Threads; len(rest) > 0; {
		root := rest[0].In
		group := rest[:len(root.Records)]
		rest = rest[len(group):]

		t := root.Thread
		// Reopening comes first: until the marker is rewritten, the next run knows that
		// there is something to finish.
		if t.Minimized && fb.CanHide(caps) && slices.ContainsFunc(group, hadEndedAndReturns) {
			u.Add(step.On(t, step.KindUnhide), fb)
		}
		if t.Resolved && slices.ContainsFunc(group, opensByReport) {
			u.SetResolved(t, false, caps, fb)
		}
		// A thread is marked before it is resolved, since one that is resolved
		// without a mark looks like a person's doing.
		u.Add(rewrite(group, in), fb)
		u.putAway(group, decided[t.ID], in)
	}
	for _, t := range openedByOurReplies(in.Ledger) {
		if !decided[t.ID] {
			u.SetResolved(t, true, caps, fb)
		}
	}
	return u
}

func hadEndedAndReturns(l *life.Life) bool {
	return l.Event != life.Unchanged && l.Closed != nil && l.Next.Closed == nil
}

// opensByReport is false for a finding that an action reopens, as the action does that itself.
func opensByReport(l *life.Life) bool {
	return !l.ByAction && l.Event != life.Unchanged && l.Next.Closed == nil
}

// putAway resolves a thread whose findings have all ended or, where that is not
// allowed, hides it. It does so once, and not after a person has had a say.
func (u *Updated) putAway(group []*life.Life, decided bool, in Input) {
	if slices.ContainsFunc(group, func(l *life.Life) bool { return l.Next.Closed == nil }) {
		return
	}
	l, fb, t, ending := in.Ledger, in.Feedback, group[0].In.Thread, group[0].Next.Closed
	key := source.Fingerprint("retire", t.ID, ending.Head)
	// One that ends in this run may have ended at this head before, and returned since.
	doneBefore := l.Finished(key) && group[0].Event != life.Ended
	// After a push, only a full list of what was done tells a crash from a person who reopened it.
	mayHaveBeenReopened := !in.Code.IsHead(ending.Head) && !l.KnowsAllFinished()
	if doneBefore || mayHaveBeenReopened {
		return
	}
	hide := func() bool {
		return t.Minimized || !t.Resolved && !fb.CanResolve(t, l.Capabilities) && fb.CanHide(l.Capabilities) && u.Add(step.On(t, step.KindHide), fb)
	}
	var done bool
	switch {
	case ending.ByAction:
		done = decided && hide() // The action resolves it, once.
	case decided, ending.Comments != len(t.Comments), slices.ContainsFunc(group, func(l *life.Life) bool { return !l.State.Retired() }):
	default:
		done = t.Resolved || t.Minimized || u.SetResolved(t, true, l.Capabilities, fb) || hide()
	}
	if done {
		u.Done = append(u.Done, key)
	}
}

// openedByOurReplies returns our informational threads that block a merge only
// because we replied in them, on a forge where a reply does that.
func openedByOurReplies(l *ledger.Ledger) []*provider.Thread {
	if !l.Capabilities.ReplyOpens {
		return nil
	}
	theirs := func(c provider.Comment) bool { return !c.Author.Is(l.Self) }
	var found []*provider.Thread
	for _, b := range l.Ours {
		t := b.Thread
		if t == nil || l.Root(t) != b || t.Path != "" || t.Resolved || len(t.Comments) == 1 {
			continue
		}
		informational := b.Role != ledger.RoleFindings || len(b.Records) == 1 && b.Records[0].Kind == verdict.Praise
		if informational && !slices.ContainsFunc(t.Comments, theirs) {
			found = append(found, t)
		}
	}
	return found
}
