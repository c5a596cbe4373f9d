package place

import (
	"errors"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/scope"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// locateOld settles a finding that counts lines in the merge base, and reports
// whether it is in the scope. One that turns out to cite unchanged lines moves to
// the new side, where every forge takes a thread.
func locateOld(f *Finding, quote string, within scope.Scope, diff *source.Diff) (inScope bool) {
	at := f.Place()
	shown := diff.HunkLines(source.Place{Path: at.Path, Side: source.OldSide})
	at.Side = source.OldSide
	if f.Replacement != nil || len(f.Edits) > 0 {
		// What was removed cannot be replaced.
		unplaceFix(f, suggest.Unsupported)
	}
	if quote != "" {
		switch found, err := followOld(shown, at, quote); {
		case errors.Is(err, anchor.ErrAmbiguous):
			loseLines(f, outcome.ReasonQuoteAmbiguous)
		case err != nil:
			loseLines(f, outcome.ReasonQuoteNotFound)
		case found != at:
			f.moveTo(found)
			f.Reason = outcome.ReasonMovedToQuote
		}
	}
	at = f.Place()
	lines, whole := shown.At(at)
	// A thread on the old side ends on a removed line.
	last := len(lines) - 1
	for last >= 0 && !lines[last].Removed {
		last--
	}
	switch {
	case !at.HasLines():
		f.Side = verdict.NewSide
	case last >= 0:
		f.moveTo(at.WithLines(min(at.Start, lines[last].Number), lines[last].Number))
	case whole:
		f.moveTo(source.At(at.Path, lines[0].New, lines[len(lines)-1].New))
		return within.Admits(f.Place(), diff)
	}
	return last >= 0 || !at.HasLines() || !within.ByLines()
}

// moveToRemoved takes a finding to the removed lines that its quote stands on, if
// it stands on some and on no others.
func moveToRemoved(f *Finding, quote string, diff *source.Diff) bool {
	old := source.Place{Path: f.Path, Side: source.OldSide, Start: f.FirstLine(), End: f.Line}
	found, err := followOld(diff.HunkLines(old), old, quote)
	if lines, _ := diff.HunkLines(old).At(found); err != nil || !source.AnyChanged(lines) {
		return false
	}
	f.moveTo(found)
	locateOld(f, "", scope.All, diff)
	f.Reason = outcome.ReasonMovedToQuote
	return true
}

// followOld finds a quote on the old side, also one that was copied from the diff
// with its signs.
func followOld(old *source.Text, at source.Place, quote string) (source.Place, error) {
	found, err := old.Follow(at, quote)
	if !errors.Is(err, anchor.ErrQuoteNotFound) {
		return found, err
	}
	var before strings.Builder
	for line := range strings.Lines(quote) {
		if !strings.HasPrefix(line, "+") {
			before.WriteString(strings.TrimPrefix(line, "-"))
		}
	}
	if text := trimBlank(before.String()); text != "" && text != quote {
		return old.Follow(at, text)
	}
	return found, err
}
