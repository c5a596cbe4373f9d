package review

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/suggest"
)

// A locator finds the file and lines at the head that a finding is about.
type locator struct {
	*facts
	scope Scope
	paths *pathFinder

	// doubted holds the changed files that some ambiguous path may have meant.
	doubted map[string]bool
}

func newLocator(f *facts) *locator {
	scope := f.cfg.scope
	if scope == "" {
		scope = ScopeAll
		if f.in.Format.Linter() {
			scope = ScopeAdded
		}
	}
	return &locator{facts: f, scope: scope, paths: newPathFinder(f.cfg.roots, f.head, f.src), doubted: map[string]bool{}}
}

// locate leaves it without an outcome when it may get a thread.
func (l *locator) locate(it *Item) {
	if it.Path == "" {
		l.toSummary(it, ReasonNoPlace)
		return
	}
	found := l.paths.find(it.Path)
	it.Path, it.unlinked = found.path, found.unlinked
	for _, path := range found.maybe {
		l.doubted[path] = true
	}
	if slices.ContainsFunc(found.maybe, func(path string) bool { return l.lineage != atHead || l.inScope(it, path) }) {
		l.toSummary(it, ReasonAmbiguousPath)
		return
	}
	it.analysed = it.Path
	if l.lineage != atHead {
		it.Path = cmp.Or(l.src.renamed[it.Path], it.Path)
	}
	if l.scope != ScopeAll && !l.src.inDiff(it.Path) && !l.src.unseen(it.Path) {
		it.Withhold(ReasonOutOfScope)
		return
	}
	if l.lineage != atHead && !l.carry(it) {
		return
	}

	// A quote may yet move the finding into the scope.
	quoted := it.Quote != "" && !it.unlinked
	if quoted || l.inScope(it, it.Path) {
		l.takeFix(it)
	}
	if quoted {
		l.followQuote(it)
	}
	if !l.inScope(it, it.Path) {
		it.Withhold(ReasonOutOfScope)
	}
}

func (l *locator) toSummary(it *Item, why Reason) {
	l.takeFix(it)
	it.ToSummary(why)
}

func (l *locator) inScope(it *Item, path string) bool {
	if l.scope == ScopeAll || l.scope == ScopeFiles || it.Line == 0 || l.src.unseen(path) {
		return true
	}
	lines, _ := l.src.shown(path).between(it.FirstLine(), it.Line)
	return anyAdded(lines) || l.scope == ScopeHunks && len(lines) > 0
}

// carry renumbers it from the analysed commit to the head. When that cannot be
// done, it settles the finding's outcome and returns false.
func (l *locator) carry(it *Item) bool {
	if it.Line == 0 {
		return true
	}
	reason := ReasonNotInDiff
	if l.src.inDiff(it.Path) {
		change := l.change(it)
		if span, ok := change.carry(it.FirstLine(), it.Line); ok {
			it.moveTo(span)
			return true
		}
		fromTarget := l.lineage == trialMerge && change != nil && change.line(it.FirstLine()) == 0 && change.line(it.Line) == 0
		if fromTarget && (l.scope == ScopeAdded || l.scope == ScopeHunks) {
			it.Withhold(ReasonOutOfScope)
			return false
		}
		reason = ReasonCodeChanged
	}
	it.Path, it.commit = it.analysed, l.in.HeadSHA
	l.toSummary(it, reason)
	return false
}

// change leads from a file as it was analysed to the same file at the head.
func (l *locator) change(it *Item) *change {
	return l.src.change(fileID{l.in.HeadSHA, it.analysed}, fileID{l.head, it.Path})
}

// followQuote checks the cited lines against the quoted code, and lets the quote win.
func (l *locator) followQuote(it *Item) {
	quote := it.Quote
	if original, ok := l.in.quotes[it.index]; ok {
		quote = original
	}
	if strings.TrimSpace(quote) == "" {
		return
	}
	known := l.src.shown(it.Path)
	cited, whole := known.between(it.FirstLine(), it.Line)
	if !whole || !anchor.Quotes(cited, quote) {
		if file := l.src.file(l.head, it.Path); file.state == FilePresent {
			known = file
			cited, whole = known.between(it.FirstLine(), it.Line)
		}
	}
	if whole && anchor.Quotes(cited, quote) {
		checkFixAgainstQuote(it, cited, quote)
		return
	}

	span, err := findQuote(known, it, quote)
	switch {
	case err == nil:
		moveToQuote(it, span)
		cited, _ = known.between(span.Start, span.End)
		checkFixAgainstQuote(it, cited, quote)
	case errors.Is(err, anchor.ErrAmbiguous):
		it.loseLines(ReasonQuoteAmbiguous)
	case known.state == FilePresent || len(cited) > 0:
		it.loseLines(ReasonQuoteNotFound)
	}
}

// findQuote prefers a place that overlaps the cited lines, as when a finding
// quotes several lines and cites one of them.
func findQuote(in *text, it *Item, quote string) (anchor.Span, error) {
	reach := strings.Count(quote, "\n")
	near, _ := in.between(it.FirstLine()-reach, it.Line+reach)
	touching := slices.DeleteFunc(anchor.Locate(near, quote), func(s anchor.Span) bool { return !it.touches(s) })
	if len(touching) == 1 {
		return touching[0], nil
	}
	return in.quotes().Find(quote)
}

func moveToQuote(it *Item, to anchor.Span) {
	sameLength := it.StartLine == 0 || it.Line-it.StartLine == to.End-to.Start
	it.moveTo(to)
	it.reason = ReasonMovedToQuote
	if it.Replacement != nil {
		it.fix = replacementFix(&it.Finding)
	}
	if !sameLength || it.Replacement == nil {
		it.Demote(suggest.Inexact)
	}
}

func (it *Item) loseLines(why Reason) {
	it.StartLine, it.Line, it.reason = 0, 0, why
	if it.fix != nil {
		it.fix.Start, it.fix.End = 0, 0
	}
	it.Demote(suggest.RangeNarrowed)
}

// checkFixAgainstQuote demotes a replacement that may be meant for just the
// quoted part of its lines: one that does not keep what stands around the quote.
func checkFixAgainstQuote(it *Item, cited []anchor.Line, quote string) {
	if it.Replacement == nil || it.Insert != "" {
		return
	}
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	var code strings.Builder
	for _, line := range cited {
		code.WriteString(squeeze(line.Text))
	}
	before, after, _ := strings.Cut(code.String(), squeeze(quote))
	if text := squeeze(*it.Replacement); !strings.HasPrefix(text, before) || !strings.HasSuffix(text, after) {
		it.Demote(suggest.Inexact)
	}
}
