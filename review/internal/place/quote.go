package place

import (
	"errors"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/suggest"
)

// followQuote checks the cited lines against the quoted code, and lets the quote win.
func followQuote(f *Finding, quote string, code *source.Code) {
	at := f.Place()
	known := code.HunkLines(at)
	cited, whole := known.At(at)
	if !whole || !anchor.Quotes(cited, quote) {
		if file := code.File(code.Head, at.Path); file.State == source.FilePresent {
			known = file
			cited, whole = known.At(at)
		}
	}
	if whole && anchor.Quotes(cited, quote) {
		checkFixAgainstQuote(f, cited, quote)
		return
	}

	found, err := findQuote(known, at, quote)
	switch {
	case err == nil:
		moveToQuote(f, found)
		cited, _ = known.At(found)
		checkFixAgainstQuote(f, cited, quote)
	case errors.Is(err, anchor.ErrAmbiguous):
		loseLines(f, outcome.ReasonQuoteAmbiguous)
	case known.State == source.FilePresent || len(cited) > 0:
		loseLines(f, outcome.ReasonQuoteNotFound)
	}
}

// findQuote prefers a place that overlaps the cited lines, as when a finding
// quotes several lines and cites one of them.
func findQuote(in *source.Text, cited source.Place, quote string) (source.Place, error) {
	reach := strings.Count(quote, "\n")
	near, _ := in.At(cited.WithLines(cited.Start-reach, cited.End+reach))
	touching := slices.DeleteFunc(anchor.Locate(near, quote), func(s anchor.Span) bool { return !cited.Overlaps(cited.WithLines(s.Start, s.End)) })
	if len(touching) == 1 {
		return cited.WithLines(touching[0].Start, touching[0].End), nil
	}
	span, err := in.Quotes().Find(quote)
	return cited.WithLines(span.Start, span.End), err
}

func moveToQuote(f *Finding, to source.Place) {
	sameLength := f.StartLine == 0 || f.Line-f.StartLine == to.End-to.Start
	f.moveTo(to)
	f.Reason = outcome.ReasonMovedToQuote
	if f.Replacement != nil {
		f.setFix(ReplacementFix(&f.Finding))
	}
	if !sameLength || f.Replacement == nil {
		f.Placement = f.Demoted(suggest.Inexact)
	}
}

func loseLines(f *Finding, why outcome.Reason) {
	f.moveTo(f.Place().WithLines(0, 0))
	f.Reason = why
	if f.Fix != nil {
		f.Fix.Start, f.Fix.End = 0, 0
	}
	f.Placement = f.Demoted(suggest.RangeNarrowed)
}

// checkFixAgainstQuote demotes a replacement that may be meant for just the
// quoted part of its lines: one that does not keep what stands around the quote.
func checkFixAgainstQuote(f *Finding, cited []anchor.Line, quote string) {
	if f.Replacement == nil || f.Insert != "" {
		return
	}
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	var code strings.Builder
	for _, line := range cited {
		code.WriteString(squeeze(line.Text))
	}
	before, after, _ := strings.Cut(code.String(), squeeze(quote))
	if text := squeeze(*f.Replacement); !strings.HasPrefix(text, before) || !strings.HasSuffix(text, after) {
		f.Placement = f.Demoted(suggest.Inexact)
	}
}
