package review

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// takeFix turns a replacement or a linter's edits into whole lines. Edits are left
// as they are when the file that was analysed cannot be had.
func (l *locator) takeFix(it *Item) {
	if it.Replacement != nil {
		it.fix = replacementFix(&it.Finding)
		return
	}
	// Reading files outside the change would cost a request each, for fixes that
	// no forge could apply.
	if len(it.Edits) == 0 || it.analysed == "" || !l.src.inDiff(it.Path) {
		return
	}

	fix, err := suggest.Fix{}, suggest.ErrNeedSource
	if l.lineage == atHead {
		fix, err = suggest.FromEdits(l.src.shown(it.Path).lines, it.Edits)
	}
	if errors.Is(err, suggest.ErrNeedSource) {
		commit := l.head
		if l.lineage != atHead {
			commit = l.in.HeadSHA
		}
		fix, err = suggest.FromEdits(l.src.file(commit, it.analysed).lines, it.Edits)
	}
	moved := l.lineage != atHead && it.commit == l.head
	if err == nil && (!moved || carryFix(&fix, l.change(it))) {
		it.fix = &fix
	}
}

// joinEdits adds to a finding's fix the edits of its repeats, as a linter gives
// one message for each of several places on a line. Edits that overlap are
// alternatives, and the finding keeps its own.
func (l *locator) joinEdits(it *Item, more []verdict.Edit) {
	if len(more) == 0 || it.Replacement != nil {
		return
	}
	joined := *it
	joined.Edits, joined.fix = nil, nil
	seen := map[verdict.Edit]bool{}
	for _, e := range slices.Concat(it.Edits, more) {
		if !seen[e] {
			joined.Edits, seen[e] = append(joined.Edits, e), true
		}
	}
	if it.fix != nil {
		l.takeFix(&joined)
	}
	if it.fix == nil || joined.fix != nil {
		it.Edits, it.fix = joined.Edits, joined.fix
	}
}

func carryFix(fix *suggest.Fix, c *change) bool {
	// An insertion is carried with the lines on both sides of it.
	start, end := max(min(fix.Start, fix.End), 1), max(fix.Start, fix.End)
	span, ok := c.carry(start, end)
	fix.Start += span.Start - start
	fix.End += span.Start - start
	return ok
}

func replacementFix(f *verdict.Finding) *suggest.Fix {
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

// offerFix makes the item's fix a suggestion, and moves its anchor to where that needs it.
func (f *facts) offerFix(it *Item) {
	if it.fix == nil || it.demotion != "" {
		return
	}
	s, err := suggest.Offer(f.src.diff, it.Path, *it.fix, f.snap.Capabilities.Suggestions)
	if why, ok := errors.AsType[suggest.Demotion](err); ok {
		it.Demote(why)
		return
	}
	switch {
	case err != nil || f.render.redact(s.Fence) != s.Fence:
		it.Demote(suggest.Inexact)
	case s.Anchor.End() < it.FirstLine()-1 || it.Line+1 < s.Anchor.Start():
		// The thread belongs with the finding, even when the fix lies elsewhere.
		it.Demote(suggest.RangeNarrowed)
	default:
		it.offer, it.Anchor = &s, s.Anchor
	}
}

// plainFix shows the item's fix as ordinary Markdown, which is still to be made inert.
func plainFix(it *Item) string {
	fix := it.fix
	switch {
	case fix == nil:
		return describeEdits(it.Edits, it.Path)
	case fix.Start == 0 && fix.Text == "":
		return "Suggested change: delete this code."
	case fix.Start == 0:
		return "Suggested change:\n\n" + suggest.Plain(fix.Text, it.Path)
	case fix.End < fix.Start:
		return fmt.Sprintf("Suggested addition before line %d:\n\n%s", fix.Start, suggest.Plain(fix.Text, it.Path))
	case fix.Text == "":
		return fmt.Sprintf("Suggested change: delete %s.", lineRange(fix.Start, fix.End))
	}
	return fmt.Sprintf("Suggested change to %s:\n\n%s", lineRange(fix.Start, fix.End), suggest.Plain(fix.Text, it.Path))
}

func lineRange(start, end int) string {
	if start == 0 || start == end {
		return fmt.Sprintf("line %d", end)
	}
	return fmt.Sprintf("lines %d-%d", start, end)
}

// describeEdits spells out edits whose lines could not be had.
func describeEdits(edits []verdict.Edit, path string) string {
	point := func(p verdict.Position) string {
		switch {
		case p.Line == 0:
			return fmt.Sprintf("offset %d", p.Offset)
		case p.Column == 0:
			return fmt.Sprintf("the end of line %d", p.Line)
		}
		return fmt.Sprintf("line %d, column %d", p.Line, p.Column)
	}
	parts := make([]string, len(edits))
	for i, e := range edits {
		switch {
		case e.Text == "":
			parts[i] = fmt.Sprintf("Suggested change: delete from %s to %s.", point(e.Start), point(e.End))
		case e.Start == e.End:
			parts[i] = fmt.Sprintf("Suggested addition at %s:\n\n%s", point(e.Start), suggest.Plain(e.Text, path))
		default:
			parts[i] = fmt.Sprintf("Suggested change from %s to %s:\n\n%s", point(e.Start), point(e.End), suggest.Plain(e.Text, path))
		}
	}
	return strings.Join(parts, "\n\n")
}
