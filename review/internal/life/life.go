package life

import (
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// A State is where a finding stands.
type State string

// The states.
const (
	Open State = "open"
	// Retired is no longer reported by a run that covers it.
	Retired State = "retired"
	// Settled was resolved by a person, or conceded by an action.
	Settled State = "settled"
)

// An Event is what a run does to an earlier finding.
type Event int

// The events.
const (
	Unchanged Event = iota
	// Revised is still open, and its comment no longer says the right thing.
	Revised
	// Escalated is reported as weightier than it was, which also reopens it.
	Escalated
	// Returned had been retired, and is reported again.
	Returned
	// Ended is retired by this run.
	Ended
	// Ruled has its marker changed by an action.
	Ruled
)

// A Ruling is what a verdict's action decides about a finding.
type Ruling struct {
	// Verdict is the state that the action gives, or "" to leave it as it is.
	State State

	// InMarker is true when the finding's marker is to record that.
	InMarker bool
}

// A Life is the fate of one earlier finding in this run.
type Life struct {
	*match.Earlier
	State State
	Event Event

	// Next is the record that the finding's marker is to hold.
	Next ledger.Record

	// ByAction is true when an action decides the finding's state in this run.
	ByAction bool
}

// Lives holds one life for each of a board's threads and entries.
type Lives struct {
	Threads, Entries []*Life

	run Run
	of  map[*match.Earlier]*Life
}

// Of returns the life of one of the board's findings.
func (l *Lives) Of(e *match.Earlier) *Life { return l.of[e] }

// Ended counts the threads that this run ends as no longer reported.
func (l *Lives) Ended() (n int) {
	for _, life := range l.Threads {
		if life.Event == Ended {
			n++
		}
	}
	return n
}

// Limits says which changes to a thread can be written. One that cannot is not made.
type Limits interface {
	CanEnd(*match.Earlier) bool
	CanReopen(*match.Earlier) bool
}

// Decide gives each of the board's earlier findings its life.
func Decide(board *match.Board, run Run, rulings map[*match.Earlier]Ruling, limits Limits, code *source.Code) *Lives {
	lives := &Lives{run: run, of: map[*match.Earlier]*Life{}}
	claimed := map[claim]bool{}
	for _, f := range run.Findings {
		if f.Reported() {
			claimed[claim{f.Place().LastLine(), f.Key.Text}] = true
		}
	}
	for _, e := range board.Threads {
		l := asLeft(e)
		ruling, ruled := rulings[e]
		switch {
		case ruled:
			l.obey(ruling, code.Head)
		case e.By != nil || e.RewordedBy != nil:
			l.reportAgain(code.Head)
			if l.Event != Unchanged && e.Resolved() && !limits.CanReopen(e) {
				l.State = Settled
			}
		case e.Open() && run.Covers(e.File) && limits.CanEnd(e) && (run.Verdict.Linter || isFixed(e, claimed, code)):
			l.State, l.Event, l.Next.Closed = Retired, Ended, &ledger.Ending{Head: code.Head, Comments: len(e.In.Thread.Comments)}
		}
		lives.Threads, lives.of[e] = append(lives.Threads, l), l
	}
	for _, e := range board.Entries {
		l := asLeft(e)
		if e.By == nil && run.Covers(e.File) {
			l.State = Retired
		}
		lives.Entries, lives.of[e] = append(lives.Entries, l), l
	}
	return lives
}

// asLeft is the life of a finding that this run does nothing to.
func asLeft(e *match.Earlier) *Life {
	l := &Life{Earlier: e, State: Open, Next: e.Record}
	switch {
	case e.Retired():
		l.State = Retired
	case e.Settled():
		l.State = Settled
	}
	return l
}

func (l *Life) obey(r Ruling, head string) {
	l.ByAction = true
	switch {
	case r.State == "", r.State == Settled && l.State == Retired:
		return
	case r.InMarker && r.State == Open:
		l.Event, l.Next.Closed = Ruled, nil
	case r.InMarker:
		l.Event, l.Next.Closed = Ruled, &ledger.Ending{Settled: true, Head: head, Comments: len(l.In.Thread.Comments)}
	}
	l.State = r.State
}

// reportAgain brings the record up to date with the finding of this verdict. One
// that only moved is left as it is.
func (l *Life) reportAgain(head string) {
	f := l.By
	if f == nil || !f.Live() {
		if l.RewordedBy != nil && l.Retired() {
			l.State, l.Event, l.Next.Closed = Open, Returned, nil
		}
		return
	}

	next := f.Record(head)
	next.Variant, next.Since, next.Intended, next.Promoted, next.Announce = l.Variant, l.Since, l.Intended, l.Promoted, l.Announce
	if next.Key.Code == 0 && l.Key.Code != 0 {
		// Its lines have left the diff, and the old key still knows them.
		next.Key, next.Added = l.Key, l.Added
	}
	edited := l.Key.Code != 0 && next.Key.Code != l.Key.Code
	switch {
	case next.Weight() > l.Weight():
		l.Event = Escalated
		if next.Blocks && !l.Blocks {
			next.Announce = next.Name()
		}
	case l.Retired():
		l.Event = Returned
	case l.Settled(), next.Weight() == l.Weight() && !edited && next.Path == l.Path:
		return
	default:
		l.Event = Revised
	}
	l.State, l.Next = Open, next
}

// A claim is some words said of one line.
type claim struct {
	at   source.Place
	text uint64
}

// isFixed guards against a model that merely overlooks a finding this time.
func isFixed(e *match.Earlier, claimed map[claim]bool, code *source.Code) bool {
	line, unchanged := match.WhereNow(e, code)
	// Code that is reported in the same words, yet was not paired, is a twin of this code.
	return !unchanged || claimed[claim{source.At(e.File, 0, line), e.Key.Text}]
}
