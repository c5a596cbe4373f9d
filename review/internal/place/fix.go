package place

import (
	"errors"
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// fixOf turns a replacement or a linter's edits into whole lines. It returns nil
// for edits that cannot be had as lines, which are then shown as they were given.
func fixOf(f *Finding, code *source.Code) (*suggest.Fix, suggest.Demotion) {
	if f.Replacement != nil {
		return ReplacementFix(&f.Finding), ""
	}
	// Reading files outside the change would cost a request each, for fixes that
	// no forge could apply.
	if len(f.Edits) == 0 || f.analysedPath == "" || !code.InDiff(f.Path) {
		return nil, ""
	}

	fix, err := suggest.Fix{}, suggest.ErrNeedSource
	commit := code.Analysed
	if code.Lineage == source.AtHead {
		commit = code.Head
		fix, err = code.HunkLines(f.Place()).Edit(f.Edits)
	}
	if errors.Is(err, suggest.ErrNeedSource) {
		fix, err = code.File(commit, f.analysedPath).Edit(f.Edits)
	}
	switch {
	case err != nil:
		why, _ := errors.AsType[suggest.Demotion](err)
		return nil, why
	case commit != f.Commit:
		return carryFix(fix, changeToHead(f, code)), ""
	}
	return &fix, ""
}

// takeFix gives f its fix, unless it has one.
func (f *Finding) takeFix(code *source.Code) {
	if !f.HasFix {
		fix, why := fixOf(f, code)
		f.setFix(fix)
		f.Demotion = why
	}
}

// joinEdits adds to a finding's fix the edits of its repeats, as a linter gives
// one message for each of several places on a line. Edits that overlap are
// alternatives, and the finding keeps its own.
func joinEdits(f *Finding, more []verdict.Edit, code *source.Code) {
	if len(more) == 0 || f.Replacement != nil {
		return
	}
	joined := *f
	joined.Edits = nil
	seen := map[verdict.Edit]bool{}
	for _, e := range slices.Concat(f.Edits, more) {
		if !seen[e] {
			joined.Edits, seen[e] = append(joined.Edits, e), true
		}
	}
	if f.Fix == nil {
		f.Edits = joined.Edits
	} else if fix, _ := fixOf(&joined, code); fix != nil {
		f.Edits, f.Fix = joined.Edits, fix
	}
}

func carryFix(fix suggest.Fix, change *source.Change) *suggest.Fix {
	// An insertion is carried with the lines on both sides of it.
	then := source.Place{Start: max(min(fix.Start, fix.End), 1), End: max(fix.Start, fix.End)}
	now, ok := change.Carry(then)
	if !ok {
		return nil
	}
	fix.Start += now.Start - then.Start
	fix.End += now.Start - then.Start
	return &fix
}

// ReplacementFix returns the fix of a finding that has a replacement.
func ReplacementFix(f *verdict.Finding) *suggest.Fix {
	fix := &suggest.Fix{Start: f.FirstLine(), End: f.Line, Text: *f.Replacement}
	switch {
	case f.Line == 0:
	case f.Insert == verdict.Before:
		fix.End = fix.Start - 1
	case f.Insert == verdict.After:
		fix.Start = fix.End + 1
	}
	return fix
}

// offerFix returns the placement of f with its fix as a suggestion, anchored where
// that needs it, or else demoted.
func offerFix(f *Finding, diff *anchor.Map, dialect suggest.Dialect, redact func(string) string) Placement {
	p := f.Placement
	if p.Outcome != outcome.Inline || f.Fix == nil || p.Demotion != "" {
		return p
	}
	s, err := suggest.Offer(diff, f.Path, *f.Fix, dialect)
	if why, ok := errors.AsType[suggest.Demotion](err); ok {
		return p.Demoted(why)
	}
	switch {
	case err != nil || redact(s.Fence) != s.Fence:
		return p.Demoted(suggest.Inexact)
	case s.Anchor.End() < f.FirstLine()-1 || f.Line+1 < s.Anchor.Start():
		// The thread belongs with the finding, even when the fix lies elsewhere.
		return p.Demoted(suggest.RangeNarrowed)
	}
	p.Suggestion, p.Anchor = &s, s.Anchor
	return p
}
