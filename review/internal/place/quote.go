package place

import (
	"errors"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/suggest"
)

// followQuote checks the cited lines against the quoted code, and lets the quote win.
func followQuote(f *Finding, quote string, code *source.Code) {
	at := f.Place()
	known := code.HunkLines(at)
	found, err := known.Follow(at, quote)
	if err != nil || found != at {
		if file := code.File(code.Head, at.Path); file.State == source.FilePresent {
			known = file
			found, err = known.Follow(at, quote)
		}
	}
	cited, _ := known.At(at)
	switch {
	case err == nil && found != at:
		moveToQuote(f, found)
	case errors.Is(err, anchor.ErrAmbiguous):
		loseLines(f, outcome.ReasonQuoteAmbiguous)
	case err != nil && !f.Linter && moveToRemoved(f, quote, code.Diff):
		return
	case err != nil && (known.State == source.FilePresent || len(cited) > 0):
		loseLines(f, outcome.ReasonQuoteNotFound)
	}
	if f.Fix != nil && f.Replacement != nil && f.Insert == "" {
		f.Fix.Quote = quote
	}
}

// mayBeInHunks reports whether a quote could take a finding to lines that the diff shows.
func mayBeInHunks(f *Finding, quote string, diff *source.Diff) bool {
	_, err := diff.HunkLines(f.Place()).Follow(f.Place(), quote)
	return !errors.Is(err, anchor.ErrQuoteNotFound)
}

// fileByQuote returns the one changed file, of those whose path ends in the finding's,
// that has the quote on the cited lines while the file that it names does not. A
// scan of a subfolder writes such paths.
func fileByQuote(f *Finding, quote string, candidates []string, code *source.Code) (path string, ok bool) {
	holds := func(in *source.Text, at source.Place) bool {
		found, err := in.Follow(at, quote)
		return err == nil && found == at
	}
	at := f.Place()
	for _, candidate := range candidates {
		if there := source.At(candidate, at.Start, at.End); holds(code.HunkLines(there), there) {
			if path != "" {
				return "", false
			}
			path = candidate
		}
	}
	if path == "" || holds(code.HunkLines(at), at) {
		return "", false
	}
	named := code.File(code.Head, at.Path)
	return path, !holds(named, at) && (named.State != source.FileUnknown || f.Unlinked)
}

func moveToQuote(f *Finding, to source.Place) {
	sameLength := f.StartLine == 0 || f.Line-f.StartLine == to.End-to.Start
	f.moveTo(to)
	f.Reason = outcome.ReasonMovedToQuote
	if f.Replacement == nil {
		unplaceFix(f, suggest.Inexact)
		return
	}
	if f.setFix(ReplacementFix(&f.Finding)); !sameLength {
		f.Placement = f.Demoted(suggest.Inexact)
	}
}

func loseLines(f *Finding, why outcome.Reason) {
	f.moveTo(f.Place().WithLines(0, 0))
	f.Reason = why
	unplaceFix(f, suggest.RangeNarrowed)
}

// unplaceFix keeps only the new text of a fix whose positions turn out to be of other code.
func unplaceFix(f *Finding, why suggest.Demotion) {
	switch {
	case f.Replacement != nil:
		f.setFix(&suggest.Fix{Text: *f.Replacement})
	case len(f.Edits) > 0:
		// Edits that only delete have nothing left to show.
		if f.Fix, f.HasFix = nil, true; intake.EditTexts(f.Edits) != "" {
			f.Fix = &suggest.Fix{Text: intake.EditTexts(f.Edits)}
		}
		f.Edits = nil
	}
	f.Placement = f.Demoted(why)
}
