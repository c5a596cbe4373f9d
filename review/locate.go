package review

import (
	"bytes"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/suggest"
)

// A locator finds the file and lines at the head that a finding is about.
type locator struct {
	*facts
	scope   Scope
	paths   *pathFinder
	renamed map[string]string

	// moves holds, by path, the change from the analysed commit to the head.
	moves map[string]*anchor.Map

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
	return &locator{f, scope, newPathFinder(f.cfg.roots, f.head, f.src), renames(f.src.diff), map[string]*anchor.Map{}, map[string]bool{}}
}

// locate leaves it without an outcome when it may get a thread.
func (l *locator) locate(it *Item) {
	if it.Path == "" {
		l.takeFix(it, "")
		it.ToSummary(ReasonNoPlace)
		return
	}
	found := l.paths.find(it.Path)
	it.Path, it.unlinked = found.path, found.unlinked
	for _, path := range found.maybe {
		l.doubted[path] = true
	}
	analysed := it.Path
	if name, ok := l.renamed[it.Path]; ok && l.lineage != atHead {
		it.Path = name
	}

	switch {
	case slices.ContainsFunc(found.maybe, func(path string) bool { return l.lineage != atHead || l.inScope(it, path) }):
		l.takeFix(it, "")
		it.ToSummary(ReasonAmbiguousPath)
	case l.scope != ScopeAll && !l.src.inDiff(it.Path) && !l.src.unseen(it.Path):
		it.Withhold(ReasonOutOfScope)
	case l.lineage != atHead && !l.carry(it, analysed):
	case it.Quote != "" && !it.unlinked:
		l.takeFix(it, analysed)
		l.followQuote(it)
		if !l.inScope(it, it.Path) {
			it.Withhold(ReasonOutOfScope)
		}
	case l.inScope(it, it.Path):
		l.takeFix(it, analysed)
	default:
		it.Withhold(ReasonOutOfScope)
	}
}

func (l *locator) inScope(it *Item, path string) bool {
	if l.scope == ScopeAll || l.scope == ScopeFiles || it.Line == 0 || l.src.unseen(path) {
		return true
	}
	lines, _ := l.src.shown(path).between(it.firstLine(), it.Line)
	return anyAdded(lines) || l.scope == ScopeHunks && len(lines) > 0
}

// carry renumbers it from the analysed commit to the head. When that cannot be
// done, it settles the finding's outcome and returns false.
func (l *locator) carry(it *Item, analysed string) bool {
	if it.Line == 0 {
		return true
	}
	if l.src.inDiff(it.Path) {
		if span, ok := l.carried(analysed, it.Path, it.firstLine(), it.Line); ok {
			it.moveTo(span)
			return true
		}
		_, firstOurs := l.carried(analysed, it.Path, it.firstLine(), it.firstLine())
		_, lastOurs := l.carried(analysed, it.Path, it.Line, it.Line)
		fromTarget := l.lineage == trialMerge && l.moves[analysed] != nil && !firstOurs && !lastOurs
		if fromTarget && (l.scope == ScopeAdded || l.scope == ScopeHunks) {
			it.Withhold(ReasonOutOfScope)
			return false
		}
	}
	reason := ReasonCodeChanged
	if !l.src.inDiff(it.Path) {
		reason = ReasonNotInDiff
	}
	it.Path, it.commit = analysed, l.in.HeadSHA
	l.takeFix(it, analysed)
	it.ToSummary(reason)
	return false
}

func (l *locator) carried(from, to string, start, end int) (anchor.Span, bool) {
	moves, ok := l.moves[from]
	if !ok {
		before, after := l.src.file(l.in.HeadSHA, from), l.src.file(l.head, to)
		if before.state == FilePresent && after.state == FilePresent {
			var diff bytes.Buffer
			patch.Write(&diff, patch.Change{OldPath: from, NewPath: from, Old: before.content, New: after.content})
			moves, _ = anchor.Parse(diff.Bytes()) // without it, nothing is carried
		}
		l.moves[from] = moves
	}
	if moves == nil {
		return anchor.Span{}, false
	}
	_, span, err := moves.Carry(from, start, end)
	return span, err == nil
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
	cited, whole := known.between(it.firstLine(), it.Line)
	if !whole || !anchor.Quotes(cited, quote) {
		if file := l.src.file(l.head, it.Path); file.state == FilePresent {
			known = file
			cited, whole = known.between(it.firstLine(), it.Line)
		}
	}
	if whole && anchor.Quotes(cited, quote) {
		checkFixAgainstQuote(it, cited, quote)
		return
	}

	spans := anchor.Locate(known.lines, quote)
	touching := slices.DeleteFunc(slices.Clone(spans), func(s anchor.Span) bool { return s.End < it.firstLine() || it.Line < s.Start })
	if len(touching) == 1 {
		spans = touching
	}
	switch {
	case len(spans) == 1:
		moveToQuote(it, spans[0])
		cited, _ = known.between(spans[0].Start, spans[0].End)
		checkFixAgainstQuote(it, cited, quote)
	case len(spans) > 1:
		it.loseLines(ReasonQuoteAmbiguous)
	case known.state == FilePresent || len(cited) > 0:
		it.loseLines(ReasonQuoteNotFound)
	}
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
