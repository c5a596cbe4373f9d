package console

import (
	"cmp"
	"iter"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

// An Account says what the lines that are not diagnostics amount to.
type Account struct {
	// Unread is the most telling line that was not understood, or nil.
	Unread *Line

	// Skipped is the first such line that is in no diagnostic's details either, or nil.
	Skipped *Line

	// Problems says that the tool reports having found something, and Total how many
	// diagnostics it claims at least. Unplaced warnings are no findings, but may be among them.
	Problems        bool
	Total, Unplaced int

	// allClear says that the tool reports having found nothing.
	allClear bool

	// alarmed says that an unread line may be a crash or a finding, and doubtful
	// that one might, if nothing else shows that the tool worked.
	alarmed, doubtful bool

	// The last line that was unknown, that showed the tool at work, and that counted to zero.
	lastUnknown, progress, lastZero int

	citations []Line

	// preface is the first heading or advice.
	preface *Line
}

// A Line is a line of the input. Number counts from 1.
type Line struct {
	Number int
	Text   string
}

var (
	// doubt matches words that are too weak to fail a run with findings.
	doubt = lazyregexp.New(`(?i)\b(no|not|none|nothing|only|empty|missing|unknown|skip\w*|ignor\w+|disabled|warn\w*|errors|but)\b|n't\b`)

	warning = lazyregexp.New(`(?i)^(\S+: )?\W?warning[:\]]`)
	zero    = lazyregexp.New(`\b0\b`)
)

func (k kind) isUnderstood() bool { return k >= problems }

// Judge adds a line that is no diagnostic to the account.
func (a *Account) Judge(number int, line string) {
	if line != "" && !a.alarmed {
		a.record(classify(line), Line{number, line})
	}
}

func (a *Account) record(k kind, line Line) {
	switch k {
	case alarming:
		a.MarkUnread(line.Number, line.Text)
	case citing:
		a.citations = append(a.citations, line)
	case unknown:
		a.markUnknown(line.Number, line.Text)
		a.Skipped = cmp.Or(a.Skipped, &line)
	case problems:
		a.Problems, a.Total = true, max(a.Total, tallyOf(line.Text).listed)
	case allClear:
		if a.allClear = true; zero.MatchString(line.Text) {
			a.lastZero = line.Number
		}
	case heading, advising:
		a.preface = cmp.Or(a.preface, &line)
	case harmless:
		if warning.MatchString(line.Text) {
			a.Unplaced, a.Skipped = a.Unplaced+1, cmp.Or(a.Skipped, &line)
		}
	}
}

// MarkUnread records a line that may be a crash or a finding, unless an earlier one is.
func (a *Account) MarkUnread(number int, text string) {
	if !a.alarmed || number < a.Unread.Number {
		a.Unread, a.alarmed = &Line{number, text}, true
	}
}

// Alarmed reports whether a line may be a crash or a finding.
func (a *Account) Alarmed() bool { return a.alarmed }

func (a *Account) markUnknown(number int, text string) {
	a.Unread, a.lastUnknown = cmp.Or(a.Unread, &Line{number, text}), number
	a.doubtful = a.doubtful || doubt.MatchString(text)
}

// MarkProgress records that the tool was still reporting at a line.
func (a *Account) MarkProgress(number int) { a.progress = max(a.progress, number) }

// MarkClean records that a report shows the run to be clean, whatever talk surrounds it.
func (a *Account) MarkClean() { a.allClear, a.Unread = true, nil }

// CheckCitations takes a line for a lost finding if it cites a place that was not read.
func (a *Account) CheckCitations(read iter.Seq[Place]) {
	if len(a.citations) == 0 {
		return
	}
	known := map[Place]bool{}
	for p := range read {
		known[p.Short()] = true
	}
	for _, line := range a.citations {
		if p := citedPlace(line.Text); p.Path == "" || !known[p.Short()] {
			a.MarkUnread(line.Number, line.Text)
			return
		}
	}
}

// CarriedOn reports whether the unread lines are mere talk: none is like a crash or a
// finding, and the tool went on to report more, or gave its totals.
func (a *Account) CarriedOn() bool { return !a.alarmed && (a.progress > a.lastUnknown || a.Problems) }

// Obstacle returns the line that keeps output with no findings from being a clean run, or nil.
func (a *Account) Obstacle() *Line {
	switch {
	case a.IsClean():
		return nil
	case a.allClear || a.Problems:
		return a.Unread
	}
	return cmp.Or(a.Unread, a.preface)
}

// IsClean reports whether the tool says that it found nothing, and no other line casts
// doubt on that. Only a count of zero outweighs unknown lines before it: words could be anyone's.
func (a *Account) IsClean() bool {
	return a.allClear && !a.Problems && !a.alarmed && len(a.citations) == 0 && (a.Unread == nil || !a.doubtful && a.lastZero > a.lastUnknown)
}
