package actions

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// A target is what an action names: a thread, or one finding of ours.
type target struct {
	// id is the thread's or, for a finding that has no thread to itself, the finding's.
	id, url string
	at      source.Place

	// thread is nil for a finding in a summary.
	thread   *provider.Thread
	findings []*match.Earlier

	// answers are those that earlier actions gave, and heard counts the comments of others.
	answers []*ledger.Answer
	heard   int

	// asked is the comment of someone else's that the action names, or else their last.
	asked string
}

// isThread reports whether the target is a whole thread, which can be resolved.
func (t target) isThread() bool { return t.thread != nil && t.thread.ID == t.id }

// targets finds what actions name.
type targets struct {
	in       Input
	threads  map[string]int
	inThread map[string][]*match.Earlier
	findings map[string]*match.Earlier
	answers  map[string][]*ledger.Answer
}

func newTargets(in Input) targets {
	ts := targets{in, ledger.ThreadsByID(in.Ledger.Threads), match.ByThread(in.Board.Threads), map[string]*match.Earlier{}, in.Ledger.Ours.AnswersByThread()}
	for _, e := range slices.Concat(in.Board.Entries, in.Board.Threads) {
		if e.ID != "" {
			ts.findings[e.ID] = e
		}
	}
	return ts
}

// find returns the target with that id, or why there is none to act on.
func (ts targets) find(id string) (t target, refusal outcome.Reason) {
	l, e := ts.in.Ledger, ts.findings[id]
	i, isThread := ts.threads[id]
	switch {
	case e != nil && e.Home != match.InThread:
		return target{id: e.ID, url: e.In.URL, at: e.LastPlace(), findings: []*match.Earlier{e}, answers: ts.answers[e.ID]}, ""
	case e != nil:
		t.thread = e.In.Thread
	case isThread:
		t.thread = &l.Threads[i]
	}
	if t.thread == nil || !ts.in.Feedback.Existed[t.thread.ID] {
		return target{}, outcome.ReasonUnknownThread
	}
	t.id, t.url, t.at = t.thread.ID, t.thread.Comments[0].URL, source.Under(t.thread)
	if t.findings = ts.inThread[t.id]; e != nil && len(t.findings) > 1 {
		t.id, t.findings = e.ID, []*match.Earlier{e}
	}
	t.answers = ts.answers[t.id]
	for _, c := range t.thread.Comments {
		if !c.Author.Is(l.Self) {
			if t.heard++; t.asked != id {
				t.asked = c.ID
			}
		}
	}

	// Another bot name's thread is that bot's to look after.
	if root := l.Root(t.thread); root != nil && root.Bot != l.Bot || root == nil && !ts.in.OthersThreads && !l.Inherits(t.thread.Comments[0]) {
		return t, outcome.ReasonNotAllowed
	}
	return t, ""
}
