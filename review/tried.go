package review

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// tried is what a run has learnt from its own writes, and could not read off the
// pull request.
type tried struct {
	// existed holds the threads of the first snapshot, and hadSummary is true if
	// our summary was among them.
	existed    map[string]bool
	hadSummary bool

	// threads holds, by finding, what became of starting its thread.
	threads map[int]threadAttempt

	// bodies maps each marker that was sent to the body that it ended.
	bodies map[string]string

	// abandoned holds the steps that will not be tried again, denied the optional
	// kinds that the token may not take, and errs what makes the call a failure.
	abandoned map[string]error
	denied    map[Reason]bool
	errs      []error

	// noThreads is true once starting threads has failed for good, and drafted
	// once the forge has said that a draft is in the way.
	noThreads, drafted bool

	// approved is true once an approval has been sent, whatever came of it.
	approved bool

	// interrupted is a close or a push after the first write, and pushed the new head.
	interrupted *Error
	pushed      string
}

type threadAttempt struct {
	refusals int
	failed   bool

	// sent is the finding as it was in the thread that the forge accepted, and
	// readBack is true once that thread has been looked for.
	sent     *slot
	readBack bool
}

func newTried(snap *provider.Snapshot, l *ledger) tried {
	t := tried{
		existed: make(map[string]bool, len(snap.Threads)), threads: map[int]threadAttempt{}, bodies: map[string]string{},
		abandoned: map[string]error{}, denied: map[Reason]bool{},
		hadSummary: slices.ContainsFunc(l.ours, func(m *marked) bool { return m.Role == roleSummary && m.Page == 1 }),
	}
	for _, thread := range snap.Threads {
		t.existed[thread.ID] = true
	}
	return t
}

func (t *tried) sending(body string) { t.bodies[markerLine(body)] = body }

// intended returns what this run sent in place of a stored body, or "".
func (t *tried) intended(stored string) string { return t.bodies[markerLine(stored)] }

func (t *tried) update(s *step, change func(*threadAttempt, *slot)) {
	for _, slot := range s.slots {
		attempt := t.threads[slot.index]
		change(&attempt, slot)
		t.threads[slot.index] = attempt
	}
}
