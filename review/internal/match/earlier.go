package match

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// A Home says how the pull request shows an earlier finding.
type Home int

// The homes.
const (
	InThread Home = iota
	// InSummary is an entry of the summary that is edited in place, or one that it
	// remembers as ended.
	InSummary
	// InReport is an entry of one run's summary, which is never edited.
	InReport
	// OnlyCounted found no room in a summary. Little more than its file is known.
	OnlyCounted
)

// An Earlier is a finding that an earlier run left.
type Earlier struct {
	// Record has its ID filled in, and is as of the last run that reported the finding.
	ledger.Record
	Home Home

	// Stored is the record as the comment In holds it, at that Position among its records.
	Stored   *ledger.Record
	In       *ledger.Body
	Position int

	// File is the name of its file at the head.
	File string

	// Group and Tag are set for a finding that is only counted. Tag may be 0 for unknown.
	Group *ledger.Counted
	Tag   uint32

	// By is the finding of this verdict that is the same as this one, and
	// RewordedBy one that only resembles it.
	By, RewordedBy *place.Finding

	// Revived is true for a settled finding that the reviewer claims again after its
	// lines were edited.
	Revived bool

	// Stuck is true for a finding that can never open again, as its thread cannot.
	Stuck bool
}

// IsReported reports whether this verdict has the finding, in its own words or others.
func (e *Earlier) IsReported() bool { return e.By != nil || e.RewordedBy != nil }

// IsFromFirstRelease reports whether the finding's marker has no id, nor any field that came with ids.
func (e *Earlier) IsFromFirstRelease() bool { return e.Stored.ID == "" }

// Resolved reports whether the finding's thread is resolved.
func (e *Earlier) Resolved() bool { return e.Home == InThread && e.In.Thread.Resolved }

// Open reports whether the last run, and people since, left the finding standing.
func (e *Earlier) Open() bool { return !e.Resolved() && e.Closed == nil }

// Retired reports whether a run ended the finding as no longer there.
func (e *Earlier) Retired() bool { return e.Closed != nil && !e.Closed.Settled }

// Settled reports whether a person or an action let the finding's code stand.
func (e *Earlier) Settled() bool { return !e.Open() && !e.Retired() }

// Folded reports whether the finding is shown as a rewording that adds nothing urgent.
func (e *Earlier) Folded() bool { return e.Rewording || e.Entry != nil && e.Entry.Folded }

// RewordsTheirs reports whether the finding rewords someone else's thread, so that
// no other finding counts it for this bot.
func (e *Earlier) RewordsTheirs() bool {
	return e.Rewords != "" && !strings.HasPrefix(e.Rewords, ledger.IDPrefix)
}

// IsEcho reports whether the finding is folded into another of ours, which stands for both.
func (e *Earlier) IsEcho() bool { return e.Folded() && !e.RewordsTheirs() }

// HasFile is false for a finding on the whole change, and for one of which only the folder is known.
func (e *Earlier) HasFile() bool { return e.Path != "" && (e.Group == nil || !e.Group.Folder) }

// OffDiff reports whether the finding is on lines that the diff did not show.
func (e *Earlier) OffDiff() bool {
	if e.Group != nil {
		return e.Group.OffDiff
	}
	return e.Stored.Line > 0 && e.Stored.Key.Code == 0 && !e.Stored.Edited
}

// LastPlace is where the finding was at its Head, under the name that its file has now.
func (e *Earlier) LastPlace() source.Place {
	at := e.Place()
	at.Path = e.File
	return at
}

// LastFile names the file as it was when the finding was last reported.
func (e *Earlier) LastFile() source.FileID { return source.FileID{Commit: e.Head, Path: e.Path} }

// ThreadKind returns the outcome that the finding had when it got its thread.
func (e *Earlier) ThreadKind() outcome.Outcome {
	switch {
	case e.In.Thread.Path == "":
		return outcome.General
	case e.Intended == nil:
		return outcome.OnFile
	}
	return outcome.Inline
}

// OwnWords returns the finding's title and body without the layout around them. It
// returns false where no marker says what they are.
func (e *Earlier) OwnWords() (title, body string, ok bool) {
	if e.Entry != nil {
		return e.Entry.Finding.Title, e.Entry.Finding.Body, true
	}
	body, ok = e.Body.In(cmp.Or(e.In.Shrunk, e.In.Visible))
	return e.Title, body, ok
}
