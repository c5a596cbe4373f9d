package place

import (
	"cmp"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/scope"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// Settings are the host's part in placing findings.
type Settings struct {
	Roots pathfind.Roots
	Scope scope.Scope
	scope.Filter
}

// Findings locates each finding, applies the scope, merges repeats, and gives the
// rest a placement and a key.
func Findings(in *intake.Input, code *source.Code, caps provider.Capabilities, s Settings) Located {
	located := Located{Findings: make([]*Finding, len(in.Findings)), Filter: s.Filter}
	loc := newLocator(in, code, s)
	for i := range in.Findings {
		f := &Finding{Finding: intake.Clone(&in.Findings[i]), Index: i, Commit: code.Head}
		located.Findings[i], f.Linter = f, f.Linter || in.Linter
		loc.locate(f, in.Quote(i))
		switch hidden := s.Hides(&f.Finding); {
		case f.Suppressed != "":
			f.Outcome, f.Reason = outcome.Withheld, outcome.ReasonSuppressed
		case hidden != "":
			f.Placement = f.MovedTo(outcome.Withheld, hidden)
		case in.Rejected[i]:
			f.Placement = f.MovedTo(outcome.Withheld, outcome.ReasonRejectedInTriage)
		}
	}
	located.Doubted = loc.doubtedFiles()
	located.NoFileMatched = someToolMatchedNoFile(located.Findings, code, s.Roots.Work)
	mergeRepeats(located.Findings, code)
	for _, f := range located.Findings {
		if f.Outcome == "" {
			f.Placement = choose(f, code.Diff, caps)
			f.Unlinked = f.Unlinked || f.Reason == outcome.ReasonDeletedFile
			f.Placement = offerFix(f, code.Map, caps.Suggestions, in.Redact)
		}
		if f.Shape = shapeOf(f); f.Reported() {
			f.Key, f.Added = identify(f, in.Wordings, code)
			f.Content, f.UnmaskedKey = contentOf(f, in.Wordings), in.UnmaskedKey(f.Index)
		}
	}
	tellApart(located.Findings)
	return located
}

// someToolMatchedNoFile judges each tool of a combined verdict apart, as each may have
// run in another place.
func someToolMatchedNoFile(findings []*Finding, code *source.Code, work pathfind.WorkDir) bool {
	byTool := map[string][]pathfind.Found{}
	for _, f := range findings {
		byTool[f.Tool] = append(byTool[f.Tool], pathfind.Found{Path: f.Path, Unlinked: f.Unlinked})
	}
	unmatched := false
	for _, paths := range byTool {
		// Every tool is asked, so that the files are read together.
		unmatched = pathfind.NoFileMatched(paths, code, work) || unmatched
	}
	return unmatched
}

// CitedCode returns a function that gives the lines of the diff that a finding cites,
// as it cites them.
func CitedCode(code *source.Code, s Settings) func(*verdict.Finding) string {
	paths := pathfind.NewFinder(s.Roots, code)
	return func(f *verdict.Finding) string {
		if f.Line == 0 {
			return ""
		}
		// A secret stands on a line or a few, and a minified line is no use.
		const mostLines, mostBytes = 5, 4 << 10
		at := source.At(paths.For(f.Tool).Find(f.Path).Path, f.StartLine, f.Line).On(f.Side)
		if lines := code.HunkLines(at).Join(at.WithLines(at.Start, min(at.End, at.Start+mostLines))); len(lines) <= mostBytes {
			return lines
		}
		return ""
	}
}

// AnyBlocker reports whether a blocker of the input lies in the scope, with its
// lines taken as they are. It serves a verdict that is too stale to be placed.
func AnyBlocker(in *intake.Input, code *source.Code, s Settings) bool {
	loc := newLocator(in, code, s)
	for i := range in.Findings {
		if f := (&Finding{Finding: in.Findings[i], Commit: code.Head}); f.Blocks() {
			f.Linter = f.Linter || in.Linter
			if loc.locate(f, in.Quote(i)); f.Reported() && !s.Excludes(f.Path) {
				return true
			}
		}
	}
	return false
}

// choose prefers a finding's whole range, then its last line, then its file, then
// the summary.
func choose(f *Finding, diff *source.Diff, caps provider.Capabilities) Placement {
	at := f.Place()
	file, changed := diff.Map.File(at.Path)
	onFile := func(why outcome.Reason) Placement {
		if !caps.FileComments {
			return f.MovedTo(outcome.InSummary, why)
		}
		p := f.MovedTo(outcome.OnFile, why)
		p.Anchor = anchor.Anchor{Path: file.Path, OldPath: file.OldPath}
		return p
	}
	switch {
	case f.General:
		return f.MovedTo(outcome.InSummary, outcome.ReasonGeneral)
	case diff.Withholds(at.Path):
		return f.MovedTo(outcome.InSummary, outcome.ReasonDiffWithheld)
	case !changed:
		return f.MovedTo(outcome.InSummary, outcome.ReasonNotInDiff)
	case at.Side == source.OldSide && !caps.OldSide:
		return onFile(outcome.ReasonRemovedLines)
	case file.Status == anchor.Deleted && at.Side != source.OldSide:
		return onFile(outcome.ReasonDeletedFile)
	case file.Binary:
		return onFile(outcome.ReasonBinaryFile)
	case !at.HasLines():
		return onFile(cmp.Or(f.Reason, outcome.ReasonWholeFile))
	}

	p, resolve := f.Placement, diff.Map.Resolve
	if at.Side == source.OldSide {
		resolve = diff.Map.ResolveOld
	}
	var err error
	if p.Anchor, err = resolve(at.Path, at.Start, at.End); err != nil {
		if p.Anchor, err = resolve(at.Path, at.End, at.End); err != nil {
			return onFile(outcome.ReasonOutsideHunks)
		}
		p.Reason = outcome.ReasonRangeNarrowed
	}
	p.Outcome = outcome.Inline
	return p
}
