package sweep

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// An audit compares a finished job with the same job undisturbed. Each breach
// starts with the name of the invariant that it breaks.
type audit struct {
	*host
	schedule schedule
	calm     call
	breaches []string
}

// endure runs the job under a schedule, and returns the breaches.
func (h *host) endure(s schedule, calm call) []string {
	// A process that starts from a lagging read may repeat a finding, which the next
	// can take out of an edited summary but not out of a preset's report.
	h.lagOutlastsCall = len(s) > 1 && h.preset == noPreset
	h.inject(s)
	a := &audit{host: h, schedule: s, calm: calm}
	a.check(h.work(), "unsettled: the job does not come to an end")
	for _, c := range h.calls {
		a.everyCall(c)
	}
	a.outcome(h.pr.page())
	if len(s) == 1 && !s.has(killedBefore, killedAfter, pushed, closed, merged) {
		a.check(h.calls[0].err == nil && len(h.calls) == 2, "fragile: one passing fault was not survived within the call")
	}
	return a.breaches
}

func (a *audit) check(ok bool, format string, args ...any) {
	if !ok {
		a.breaches = append(a.breaches, fmt.Sprintf(format, args...))
	}
}

// outcome holds once the host has run again.
func (a *audit) outcome(p page) {
	for i, problem := range a.problems() {
		notes := p.holding(problem.word)
		withheld := a.calm.result.Findings[i].Outcome == review.Withheld
		a.check(len(notes) <= 1, "duplicated: %s is shown %d times", problem.word, len(notes))
		a.check(len(notes) > 0 || withheld || !p.open, "lost: %s", problem.word)
		for _, n := range notes {
			placed := n.path == "" || n.path == problem.path && (n.code == "" || n.code == problem.code)
			// Bitbucket does not say which commit a comment is on, so only the call that
			// met the push can tell.
			a.check(placed || a.forge.Name == "bitbucket" && a.killedAndPushed(), "misplaced: %s is on %s", problem.word, n.code)
		}
	}
	a.check(len(p.holding(answer)) <= 1, "duplicated: the reply")
	if !p.open {
		return
	}
	a.check(slices.Equal(p.drafts, a.calm.before.drafts), "draft: %q are left", p.drafts)
	a.check(p.vote == a.calm.after.vote, "vote: %q, and undisturbed %q", p.vote, a.calm.after.vote)
	a.check(p.vote != provider.EventApprove || p.votedOn == a.pr.Head(), "vote: the approval is not for the head")
	status, calmStatus := p.statuses[a.pr.Head()].State, a.calm.after.statuses[a.calm.verdict.HeadSHA].State
	a.check(status == calmStatus, "status: %q, and undisturbed %q", status, calmStatus)
	actions := []string{answer, nitpick}
	// Without an edited summary, a thread that was marked as retired but not yet
	// resolved looks like one that a person has reopened.
	if a.preset == noPreset || !a.killedAndPushed() {
		for _, p := range mendable {
			actions = append(actions, p.word)
		}
	}
	for _, text := range actions {
		got, want := p.holding(text), a.calm.after.holding(text)
		a.check(slices.EqualFunc(got, want, func(a, b note) bool {
			return a.resolved == b.resolved && a.hidden == b.hidden && a.marked() == b.marked()
		}), "action: %q is not as it is undisturbed", text)
	}
	if len(a.schedule) == 1 && !a.schedule.has(pushed) {
		diff := cmp.Diff(a.calm.after.comments(), p.comments())
		a.check(diff == "", "scarred: the comments differ from those of an undisturbed run:\n%s", diff)
	}
}

func (a *audit) killedAndPushed() bool {
	return a.schedule.has(pushed) && a.schedule.has(killedBefore, killedAfter)
}

// everyCall holds whenever a call ends.
func (a *audit) everyCall(c call) {
	a.check(slices.Contains(c.after.drafts, thought) == a.drafted && len(c.after.holding(thought)) == 0, "draft: a person's was published or deleted")
	for _, p := range mendable {
		unmarked := slices.ContainsFunc(c.after.holding(p.word), func(n note) bool { return n.resolved && !n.marked() })
		a.check(!unmarked, "unmarked: %s is resolved as if by a person", p.word)
	}
	for commit, s := range c.after.statuses {
		a.check(a.reviewed[commit], "status: one is on a commit that nobody reviewed")
		blocked := a.decision == verdict.RequestChanges && len(c.after.holding(a.problems()[0].word)) > 0
		a.check(s.State != provider.StatusSuccess || !blocked || commit != a.pr.Head(), "status: the head passes beside a blocker")
	}
	// A lagging read or a second fault can hide things until the next call.
	if c.killed || len(a.schedule) > 1 && c.err != nil || len(a.schedule) > 1 && a.schedule.has(lagging) {
		return
	}
	unreviewed := c.after.vote == provider.EventApprove && c.after.votedOn != c.verdict.HeadSHA && !hasReviews(a.forge)
	a.check(!unreviewed || !c.after.open || a.pushedAfterLastLook(c), "unreviewed: an approval stands on a commit that nobody reviewed")
	a.check(c.after.vote != provider.EventApprove || !hasReviews(a.forge) || a.reviewed[c.after.votedOn], "unreviewed: a review approves a commit that nobody reviewed")
	a.result(c)
}

// pushedAfterLastLook is true when the push came in a call's last reads, and not
// before the first of them. Only the next call can know of it.
func (a *audit) pushedAfterLastLook(c call) bool {
	return c.err == nil && slices.ContainsFunc(a.schedule, func(b blow) bool {
		return b.fault == pushed && c.from < b.at && b.at < c.to &&
			!slices.ContainsFunc(a.requests[b.at-1:c.to], func(r fakeforge.Request) bool { return r.Write })
	})
}

func (a *audit) result(c call) {
	res, p := c.result, c.after
	c.before.open, c.before.votedOn = p.open, p.votedOn
	changed := !reflect.DeepEqual(c.before, p)
	a.check(res.Posted || !changed, "result: the page changed, but nothing is said to be posted")
	a.check(changed || !res.Posted || c.err != nil, "result: posted, but the page is as it was")
	if !res.Posted && c.err != nil {
		return
	}
	for i, row := range res.Findings {
		problem := a.problems()[i]
		shown := func(where func(note) bool) bool { return slices.ContainsFunc(p.holding(problem.word), where) }
		var agrees bool
		switch row.Outcome {
		case review.Inline:
			agrees = shown(func(n note) bool { return n.code == problem.code })
		case review.OnFile:
			agrees = shown(func(n note) bool { return n.path == problem.path && n.code == "" })
		case review.General, review.InSummary:
			agrees = shown(func(n note) bool { return n.path == "" })
		case review.Duplicate:
			agrees = len(p.holding(problem.word)) > 0
		default:
			agrees = len(p.holding(problem.word)) == len(c.before.holding(problem.word))
		}
		a.check(agrees, "result: %s is said to be %s (%s)", problem.word, row.Outcome, row.Reason)
	}
	for _, row := range res.Actions {
		happened := len(p.holding(answer)) > 0
		if row.Do == verdict.Resolve {
			happened = p.holding(nitpick)[0].resolved
		}
		a.check(row.Do == verdict.Leave || happened == strings.HasSuffix(string(row.Outcome), "done"), "result: the %s is said to be %s", row.Do, row.Outcome)
	}
	voted := p.vote != c.before.vote && p.vote != ""
	a.check(res.Event == p.vote || res.Event == provider.EventComment && !voted, "result: the event is said to be %s, and the vote is %q", res.Event, p.vote)
}
