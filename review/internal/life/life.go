package life

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// A State is where a finding stands.
type State string

// The states, which package review exports and explains.
const (
	Open             State = "open"
	Fixed            State = "fixed"
	NoLongerReported State = "no_longer_reported"
	Settled          State = "settled"
)

// Retired reports whether a finding in this state opens again when it is reported.
func (s State) Retired() bool { return s == Fixed || s == NoLongerReported }

// An Event is what a run does to an earlier finding's comment or entry.
type Event int

// The events.
const (
	Unchanged Event = iota
	// Revised is still open, and its comment no longer says the right thing.
	Revised
	// Escalated is reported as weightier than it was, which also reopens it.
	Escalated
	// Returned had ended, and is reported again.
	Returned
	// Ended is retired by this run's silence.
	Ended
	// Ruled has its state changed by an action.
	Ruled
)

// A Ruling is what a verdict's action decides about a finding.
type Ruling struct {
	// State is the one that the action gives, or "" to leave it as it is.
	State State

	// InMarker is true when the finding's marker is to record that.
	InMarker bool

	// Spares is true for an action that only keeps the run's silence from ending the
	// finding. If the run reports it, the report counts as usual.
	Spares bool
}

// A Life is the fate of one earlier finding in this run.
type Life struct {
	*match.Earlier
	State State
	Event Event

	// Next is the finding's record after this run. For one that is reported again
	// it is at the head, though that alone is no reason to edit its comment.
	Next ledger.Record

	// ByAction is true when an action decides the finding's state in this run.
	ByAction bool

	// MustNoteReport is true for a model's finding that is reported again after its code
	// changed. Unless a marker says so, a later run that overlooks it would call it fixed.
	MustNoteReport bool
}

// Lives holds one life for each of a board's threads and entries.
type Lives struct {
	Threads, Entries []*Life

	run   Run
	board *match.Board
	of    map[*match.Earlier]*Life
}

// Of returns the life of one of the board's findings, or nil for nil.
func (l *Lives) Of(e *match.Earlier) *Life { return l.of[e] }

// All returns the lives of the threads, and then of the entries.
func (l *Lives) All() []*Life { return slices.Concat(l.Threads, l.Entries) }

// Ended counts the findings that this run retires.
func (l *Lives) Ended() (n int) {
	for _, life := range l.All() {
		if life.Event == Ended && !life.Folded() {
			n++
		}
	}
	return n
}

// Limits says which changes to a thread can be written. One that cannot is not made.
type Limits interface {
	CanEnd(*match.Earlier) bool
	CanReopen(*match.Earlier) bool

	// SummaryRemembers reports whether the summary will store [Lives.Updates] whole.
	SummaryRemembers() bool
}

// Decide gives each of the board's earlier findings its life. Where a finding is
// shown makes no difference to that.
func Decide(board *match.Board, run Run, rulings map[*match.Earlier]Ruling, limits Limits, marks *ledger.Ledger, code *source.Code) *Lives {
	lives := &Lives{run: run, board: board, of: map[*match.Earlier]*Life{}}
	silence := newSilence(run, code)
	for i, e := range slices.Concat(board.Threads, board.Entries) {
		l := AsLeft(e)
		ruling, ruled := rulings[e]
		if e.IsReported() || ruling.State == Open {
			l.moveToHead(code)
		}
		if reportDecides := ruling.Spares && e.IsReported(); ruled && !reportDecides {
			l.obey(ruling, code.Head)
		}
		switch endedByAction := l.ByAction && l.State != Open; {
		case e.IsReported() && !endedByAction:
			l.reportAgain(limits, code)
		case !ruled && l.State == Open && (e.Home != match.InThread || limits.CanEnd(e)):
			if state := silence.judge(e); state != Open {
				l.end(state, Ended, code.Head)
			}
		}
		if lives.of[e] = l; i < len(board.Threads) {
			lives.Threads = append(lives.Threads, l)
		} else {
			lives.Entries = append(lives.Entries, l)
		}
	}
	lives.endRewordings(marks, code.Head)
	return lives
}

// AsLeft is the life of a finding that no run does anything to.
func AsLeft(e *match.Earlier) *Life {
	l := &Life{Earlier: e, State: Open, Next: e.Record}
	switch {
	case e.Settled():
		l.State = Settled
	case e.Retired() && e.Closed.CodeUnchanged:
		l.State = NoLongerReported
	case e.Retired():
		l.State = Fixed
	case e.Home == match.InReport && e.IsFromFirstRelease() && e.By == nil && e.Head == e.Stored.Head:
		// The first markers say of a report's entries only which files still block, until
		// a later run notes that one is reported again.
		l.State, l.Next.Closed = NoLongerReported, &ledger.Ending{CodeUnchanged: true}
	}
	return l
}

func (l *Life) end(state State, event Event, head string) {
	ending := &ledger.Ending{Head: head, Settled: state == Settled, CodeUnchanged: state == NoLongerReported, ByAction: event == Ruled}
	if l.Home == match.InThread {
		ending.Comments = len(l.In.Thread.Comments)
	}
	l.State, l.Event, l.Next.Closed = state, event, ending
}

func (l *Life) obey(r Ruling, head string) {
	l.ByAction = true
	switch {
	case r.State == "", r.State != Open && l.State.Retired():
	case !r.InMarker:
		l.State = r.State
	case r.State == Open:
		l.State, l.Event, l.Next.Closed = Open, Ruled, nil
	default:
		l.end(r.State, Ruled, head)
	}
}

// moveToHead notes where a finding is that the run reports or reopens. Later runs
// measure from there whether its code has changed.
func (l *Life) moveToHead(code *source.Code) {
	f, commit := l.By, code.Head
	if f != nil {
		commit = f.Commit
	}
	var at source.Place
	switch {
	case f != nil && f.Key.Code == 0 && l.Key.Code != 0:
		// Its lines have left the diff, perhaps because an edit was taken back.
		_, edited := match.Locate(l.Earlier, code)
		at, l.Next.Edited = f.Place(), edited
	case f != nil:
		at = f.Place()
		l.Next.Edited = l.Edited || f.Key.Code != 0 && l.Key.Code != 0 && f.Key.Code != l.Key.Code
	default:
		var edited bool
		at, edited = match.Locate(l.Earlier, code)
		l.Next.Edited = l.Edited || edited && at.HasLines()
	}
	l.Next.Head, l.Next.Path, l.Next.Line = commit, at.Path, at.End
}

// reportAgain decides the life of a finding that this verdict repeats or rewords.
func (l *Life) reportAgain(limits Limits, code *source.Code) {
	l.revise(code.Head, limits.SummaryRemembers())
	if l.Event != Unchanged && l.Resolved() && !limits.CanReopen(l.Earlier) {
		l.State = Settled
	}
	byModel, rewrittenAnyway := !cmp.Or(l.By, l.RewordedBy).Linter, l.Home == match.InSummary || l.Home == match.OnlyCounted
	if l.State != Open || !byModel || rewrittenAnyway || limits.SummaryRemembers() {
		return
	}
	// Code that cannot be compared counts too: no later change could be measured from it.
	change := changedSince(l.Earlier, code)
	l.MustNoteReport = change == source.Different || change == source.Unknown && !l.IsFromFirstRelease()
	if l.MustNoteReport && l.Event == Unchanged && l.Home == match.InThread {
		l.Event = Revised
	}
}

// revise brings the record up to date with the finding of this verdict. One that only
// moved needs no edit.
func (l *Life) revise(head string, summaryRemembers bool) {
	f := l.By
	if f == nil || !f.Live() {
		if l.RewordedBy != nil && l.State.Retired() {
			l.State, l.Event, l.Next.Closed = Open, Returned, nil
		}
		return
	}

	next := f.Record(head)
	next.ID, next.Succeeds, next.Variant, next.Since = l.ID, l.Succeeds, l.Variant, l.Since
	next.Intended, next.Promoted, next.Announce = l.Intended, l.Promoted, l.Announce
	if next.Key.Code == 0 && l.Key.Code != 0 && !l.Next.Edited {
		// Its lines have left the diff, and the old key still knows them.
		next.Key = l.Key
		next.Key.Text = f.Key.Text
	}
	if l.Reviewer != ledger.UnknownReviewer {
		next.Analysis = l.Analysis // Another analysis that finds the same does not take it over.
	}
	switch {
	case next.Weight() > l.Weight() && l.Home != match.OnlyCounted:
		l.Event = Escalated
		if next.Blocks && !l.Blocks {
			next.Announce = next.Name()
		}
	case l.State.Retired(), l.Revived:
		l.Event = Returned
	case l.State == Settled, !l.isStale(next, summaryRemembers):
		return
	default:
		l.Event = Revised
	}
	l.State, l.Next = Open, next
}

// isStale reports whether the finding's comment or marker no longer agrees with next.
func (l *Life) isStale(next ledger.Record, summaryRemembers bool) bool {
	stored := l.Stored
	// Without a fix, a thread reads the same on edited lines, and the summary can note the edit.
	readsTheSame := summaryRemembers && l.Home == match.InThread && l.By.Fix == nil
	otherWeight := next.Weight() != stored.Weight() || next.Flagged != stored.Flagged
	otherFile := next.Path != stored.Path || next.Side != stored.Side
	otherOrigin := next.Analysis != stored.Analysis || next.Tool != stored.Tool || next.Source != stored.Source
	otherCode := stored.Key.Code != 0 && next.Key.Code != stored.Key.Code
	switch {
	case otherWeight, otherFile, otherOrigin, otherCode && !readsTheSame:
		return true
	case next.Key.Twins && !stored.Key.Twins:
		// Its code has been copied. The stored key would match the copy once the original is gone.
		return true
	case l.Home != match.InThread || l.In.Page > 0:
		// Only a comment of the finding's own is written again for its text.
		return false
	case stored.Content == "":
		return next.Key.Text != stored.Key.Text || !showsFix(l.In.Visible, l.By)
	}
	return next.Content != stored.Content
}

// showsFix reports whether a comment whose marker does not say what it shows has
// the fix of f, or no one-click fix if f has none.
func showsFix(comment string, f *place.Finding) bool {
	if f.Fix == nil {
		return !strings.Contains(comment, "```suggestion")
	}
	for line := range strings.Lines(f.Fix.Text) {
		if !strings.Contains(comment, strings.TrimSpace(line)) {
			return false
		}
	}
	return true
}
