package place

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/internal/notebook"
	"github.com/reviewpost/reviewpost/review/internal/caused"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/scope"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// A locator finds the file and lines at the head that a finding is about.
type locator struct {
	code      *source.Code
	scope     scope.Scope
	paths     *pathfind.Finder
	tool      string
	notebooks notebooks
	causes    *caused.Judge

	// namesakes is by a path as it was written and as it was read. Doubted holds those
	// that a finding has failed to tell apart.
	namesakes map[[2]string]*pathfind.Namesakes
	doubted   map[*pathfind.Namesakes]bool
}

func newLocator(in *intake.Input, code *source.Code, s Settings) locator {
	added := func(at source.Place) bool { return scope.Added.Admits(at, code.Diff) }
	l := locator{
		code: code, scope: s.Scope, paths: pathfind.NewFinder(s.Roots, code), tool: in.Tool, notebooks: notebooks{},
		namesakes: map[[2]string]*pathfind.Namesakes{}, doubted: map[*pathfind.Namesakes]bool{},
	}
	if s.Scope == "" {
		// Only the default scope grows by what the pull request caused.
		l.causes = caused.NewJudge(code, added)
	}
	return l
}

// locate leaves f without an outcome when it may get a thread.
func (l locator) locate(f *Finding, quote string) {
	if f.Path == "" {
		l.toSummary(f, outcome.ReasonNoPlace)
		return
	}
	if l.scope = l.scope.OrDefault(f.Linter); f.Fatal {
		// What stopped the analysis is shown wherever it is.
		l.scope = scope.All
	}
	written := f.Path
	file, isNotebook := notebook.File(written)
	if !isNotebook || !f.Linter {
		file, written = written, ""
	}
	found := l.paths.For(f.Tool).Find(file)
	f.Path, f.Unlinked = found.Path, found.Unlinked
	if quote = trimBlank(quote); quote != "" && f.Line > 0 && f.Side != source.OldSide && l.code.Lineage == source.AtHead {
		candidates := l.namesakesOf(file, found).MayQuote(f.Place(), quote)
		if path, ok := fileByQuote(f, quote, candidates, l.code); ok {
			f.Path, f.Unlinked, found.Maybe = path, false, nil
		}
	}
	if len(found.Maybe) > 0 {
		maybe := l.namesakesOf(file, found)
		if l.doubted[maybe] = true; l.code.Lineage != source.AtHead || maybe.AnyInScope(l.scope, f.Place()) {
			l.toSummary(f, outcome.ReasonAmbiguousPath)
			return
		}
	}
	if !l.findLines(f, quote, written) {
		f.Placement = f.MovedTo(outcome.Withheld, outcome.ReasonOutOfScope)
	}
}

func (l locator) namesakesOf(written string, found pathfind.Found) *pathfind.Namesakes {
	key := [2]string{written, found.Path}
	if l.namesakes[key] == nil {
		paths := found.Maybe
		if paths == nil {
			paths = l.paths.EndingIn(found.Path)
		}
		l.namesakes[key] = pathfind.NewNamesakes(paths, l.code.Diff)
	}
	return l.namesakes[key]
}

// doubtedFiles returns the changed files that an ambiguous path may have meant.
func (l locator) doubtedFiles() map[string]bool {
	all := map[string]bool{}
	for n := range l.doubted {
		for _, path := range n.Paths {
			all[path] = true
		}
	}
	return all
}

// findLines takes a finding whose file is known to its lines at the head, and
// reports whether it is in the scope. For a linter's finding in a notebook,
// notebookPath is its path as written.
func (l locator) findLines(f *Finding, quote, notebookPath string) (inScope bool) {
	f.analysedPath = f.Path
	if l.code.Lineage != source.AtHead || f.Side == source.OldSide {
		f.Path = l.code.NewName(f.Path)
	}
	if !l.scope.AdmitsFile(f.Path, l.code.Diff) {
		return false
	}
	if f.Side == source.OldSide {
		return locateOld(f, quote, l.scope, l.code.Diff)
	}
	if notebookPath != "" && f.Line > 0 && l.code.InDiff(f.Path) && l.notebooks.renumber(f, notebookPath, cmp.Or(f.Tool, l.tool), quote, l.code) {
		quote = ""
	}
	if l.code.Lineage != source.AtHead && f.Place().HasLines() {
		switch why := l.carry(f); why {
		case "":
		case outcome.ReasonOutOfScope:
			return false
		default:
			f.Path, f.Commit = f.analysedPath, l.code.Analysed
			l.toSummary(f, why)
			return true
		}
	}

	switch why, line := l.causes.Cause(&f.Finding); why {
	case caused.Earlier:
		return false
	case caused.ByChange, caused.ByDependency:
		if l.scope, f.OfDependency = scope.Files, why == caused.ByDependency; line > 0 {
			f.moveTo(source.At(f.Path, 0, line))
			quote = ""
		}
	}

	// A quote may yet move the finding into the scope.
	quoted := quote != "" && !f.Unlinked
	if !l.scope.Admits(f.Place(), l.code.Diff) && (!quoted || f.Linter && !mayBeInHunks(f, quote, l.code.Diff)) {
		return false
	}
	if f.takeFix(l.code); quoted {
		followQuote(f, quote, l.code)
	}
	return l.scope.Admits(f.Place(), l.code.Diff)
}

func trimBlank(quote string) string {
	if strings.TrimSpace(quote) == "" {
		return ""
	}
	return quote
}

func (l locator) toSummary(f *Finding, why outcome.Reason) {
	f.takeFix(l.code)
	f.Placement = f.MovedTo(outcome.InSummary, why)
}

// carry renumbers f from the analysed commit to the head, or says why it cannot.
func (l locator) carry(f *Finding) outcome.Reason {
	if !l.code.InDiff(f.Path) {
		// A model's finding is fixed by a change since its commit, and a trial merge is
		// none of the pull request's.
		if l.code.Lineage != source.TrialMerge || f.Linter {
			return outcome.ReasonNotInDiff
		}
		now, ok := changeToHead(f, l.code).Carry(f.Place())
		if !ok {
			return outcome.ReasonNotInDiff
		}
		f.moveTo(now)
		return ""
	}
	at, change := f.Place(), changeToHead(f, l.code)
	if change == nil {
		return outcome.ReasonUnreadable
	}
	if now, ok := change.Carry(at); ok {
		f.moveTo(now)
		return ""
	}
	// Lines of a trial merge that the head lacks came from the target branch.
	fromTarget := l.code.Lineage == source.TrialMerge && change.Line(at.Start) == 0 && change.Line(at.End) == 0
	if fromTarget && l.scope.ByLines() {
		return outcome.ReasonOutOfScope
	}
	return outcome.ReasonCodeChanged
}

// fewFiles is how many changed files are cheaper to read one by one.
const fewFiles = 8

// changeToHead leads from a finding's file as it was analysed to the same file at the head.
func changeToHead(f *Finding, code *source.Code) *source.Change {
	if code.Lineage == source.TrialMerge && code.FileCount > fewFiles {
		// One diff tells which files the merge changed, and spares reading the others.
		merged, pending := code.DiffOf(source.Range{Base: code.Head, Commit: code.Analysed})
		switch {
		case pending:
			return nil
		case merged != nil && f.analysedPath == f.Path && !merged.InDiff(f.Path) && !merged.Removes(f.Path):
			return source.NoChange(f.Path)
		}
	}
	return code.Change(source.FileID{Commit: code.Analysed, Path: f.analysedPath}, source.FileID{Commit: code.Head, Path: f.Path})
}
