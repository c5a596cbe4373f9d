package life

import (
	"cmp"
	"sync"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// reach is how far from a model's finding a change counts as one to its code.
const reach = 20

// capPerRule is how many findings of one linter golangci-lint shows by default.
const capPerRule = 50

// silence judges the open findings that a run does not report.
type silence struct {
	run  Run
	code *source.Code

	// reports is made on first use, as it covers even the findings out of scope.
	reports func() *reports
}

// reports indexes what a run does report, in scope or not.
type reports struct {
	places   map[remark]bool
	messages map[uint64]bool
	tags     map[uint32]bool
	rules    map[string]int
}

// A remark is some words said of one line.
type remark struct {
	at   source.Place
	text uint64
}

func newSilence(run Run, code *source.Code) silence {
	return silence{run, code, sync.OnceValue(func() *reports {
		s := &reports{map[remark]bool{}, map[uint64]bool{}, map[uint32]bool{}, map[string]int{}}
		for _, f := range run.Findings {
			if f.Outcome == outcome.Merged {
				continue
			}
			rec := ledger.Record{Key: f.Key, Shape: f.Shape}
			if rec.Key.Text == 0 {
				rec.Key = dedup.NewKey(&f.Finding, nil)
			}
			for _, text := range []uint64{rec.Key.Text, cmp.Or(f.Shape, rec.Key.Text)} {
				s.places[remark{f.Place().LastLine(), text}] = true
			}
			if f.Suppressed == "" {
				s.messages[rec.Key.Text], s.tags[ledger.Tag(&rec)] = true, true
				s.rules[ledger.RuleName(f.Rule)]++
			}
		}
		return s
	})}
}

// judge returns the state that the run's silence gives to e. Silence from a run that
// does not cover it, or from a model about code that has not changed, is no evidence.
func (s silence) judge(e *match.Earlier) State {
	if !s.run.coversFinding(e, s.code) {
		return Open
	}
	if s.run.Filter.Excludes(e.File) {
		return NoLongerReported
	}
	if s.isSaidOfItsLine(e) {
		return NoLongerReported
	}
	byLinter := e.Reviewer == ledger.Linter || e.Reviewer == ledger.UnknownReviewer
	linterRan := s.run.Verdict.Linter || e.Reviewer == ledger.Linter && s.run.Verdict.Tools != nil
	if !linterRan || !byLinter || s.run.Borrowed {
		// A model may have overlooked it.
		if changedSince(e, s.code) == source.Different {
			return Fixed
		}
		return Open
	}

	switch {
	case fileChangedSince(e, s.code) == source.Different:
		return Fixed
	case s.mayBeCapped(e):
		return Open
	}
	return NoLongerReported
}

// isSaidOfItsLine reports whether the run has the words of e on its very line,
// though not paired with it: for another thread there, suppressed, or out of scope.
func (s silence) isSaidOfItsLine(e *match.Earlier) bool {
	said := s.reports()
	if e.Home == match.OnlyCounted || len(said.places) == 0 {
		return false
	}
	text := cmp.Or(e.Shape, e.Key.Text)
	saidAnywhere := said.tags[ledger.Tag(&e.Record)] || said.messages[text] || said.places[remark{e.LastPlace().LastLine(), text}]
	if !saidAnywhere || linesAreGone(e, s.code) {
		return false // Both are known without reading its file.
	}
	at, edited := match.Locate(e, s.code)
	return (!edited || !at.HasLines()) && said.places[remark{at.LastLine(), text}]
}

// mayBeCapped reports whether a linter may have left e out as one repeat too many.
func (s silence) mayBeCapped(e *match.Earlier) bool {
	said := s.reports()
	sameMessage := said.messages[e.Key.Text] || said.tags[e.Tag]
	ruleIsAtCap := e.Rule != "" && said.rules[e.Rule] == capPerRule
	return sameMessage || ruleIsAtCap
}

// linesAreGone reports whether lines that the pull request added, and that stood
// once in its diff, are no longer there. It reads no file.
func linesAreGone(e *match.Earlier, code *source.Code) bool {
	if !e.Added || e.Key.Code == 0 || e.Key.Twins || code.IsHead(e.Head) || !code.InDiff(e.File) || code.Removes(e.File) {
		return false
	}
	return !code.HunkLines(e.LastPlace()).Keys().Holds(e.Key)
}

// fileChangedSince tells whether the code of a linter's finding has changed: its
// file, or for one without a file the pull request's own change.
func fileChangedSince(e *match.Earlier, code *source.Code) source.Difference {
	switch {
	case linesAreGone(e, code):
		return source.Different
	case !e.HasFile():
		return code.ChangeSince(e.Head)
	}
	return code.FileSince(e.LastFile(), e.File)
}

// wasOffDiff reports whether e lay outside the diff when it was last reported. Its
// marker may be older than that, so it decides only if that diff cannot be had.
func wasOffDiff(e *match.Earlier, code *source.Code) bool {
	if code.IsHead(e.Head) || e.Added && e.Head == e.Stored.Head {
		return false
	}
	then, _ := code.DiffOf(source.Range{Base: code.Base, Commit: e.Head})
	switch at := e.Place(); {
	case then == nil || then.Withholds(at.Path) || at.Side == source.OldSide:
		return e.OffDiff() || !at.HasLines() && !code.InDiff(e.File)
	case at.HasLines():
		_, shown := then.HunkLines(at).At(at.LastLine())
		return !shown
	default:
		return !then.InDiff(at.Path)
	}
}

// changedSince tells whether the code of a model's finding has changed: something
// near its lines, its file if it has no lines, or the pull request's own change if
// the finding lies outside that.
func changedSince(e *match.Earlier, code *source.Code) source.Difference {
	at := e.LastPlace()
	switch {
	case !e.HasFile() || wasOffDiff(e, code):
		return code.ChangeSince(e.Head)
	case !at.HasLines():
		return code.FileSince(e.LastFile(), e.File)
	case at.Side == source.OldSide:
		return removalChangedSince(e, code)
	}
	// Unless the base has taken the lines over, those that are gone were edited.
	gone := func() bool {
		if !linesAreGone(e, code) {
			return false
		}
		file := code.File(code.Head, e.File)
		return file.State == source.FilePresent && !file.Keys().Holds(e.Key)
	}
	// One line was the pull request's own. In a range, the base may have changed another.
	if at.Start == at.End && gone() {
		return source.Different
	}
	near := code.NearSince(e.LastFile(), at.WithLines(at.Start-e.Above, at.End), reach)
	if near == source.Unknown && gone() {
		return source.Different // The old commit is lost.
	}
	return near
}

// removalChangedSince is changedSince for a finding on removed lines: they are back,
// or something has changed near the gap that they left.
func removalChangedSince(e *match.Earlier, code *source.Code) source.Difference {
	if _, edited := match.Locate(e, code); edited {
		return source.Different
	}
	then, _ := code.DiffOf(source.Range{Base: code.Base, Commit: e.Head})
	if then == nil {
		return source.Unknown
	}
	lines, _ := then.HunkLines(e.Place()).At(e.Place())
	if len(lines) == 0 || code.Removes(e.File) {
		return code.FileSince(e.LastFile(), e.File)
	}
	gap := max(lines[0].New, 1)
	return code.NearSince(e.LastFile(), source.At(e.File, gap, gap), reach)
}
