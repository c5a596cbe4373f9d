package life

import (
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// Coverage holds the files and folders that the host declares a verdict to be the
// last word on. "." is all files, and "" the pull request as a whole.
type Coverage map[string]bool

// has reports whether c names file, or a folder that holds it.
func (c Coverage) has(file string) bool {
	for !c[file] && file != "" {
		file = repopath.Parent(file)
	}
	return c[file]
}

// Declared is what the host says about a run. The input can narrow it, and never widen it.
type Declared struct {
	Coverage Coverage

	// Incremental is true for a review of what changed since the last one. It ends
	// findings only by actions, but may lift a block.
	Incremental bool
}

// A Run is one verdict, and how much its silence proves.
type Run struct {
	*place.Wanted
	declared Declared

	// Failure says why the reviewer did not finish, if it did not.
	Failure string

	// AnswersOnly is true for a verdict that only answers threads.
	AnswersOnly bool

	// Borrowed is true when the verdict names no tool, and has taken the bot name of
	// the one linter that has posted. It may yet be another's.
	Borrowed bool
}

// NewRun narrows what the host declared by what the verdict says of itself.
func NewRun(want *place.Wanted, declared Declared) Run {
	v := want.Verdict
	if want.NoFileMatched {
		declared = Declared{}
	}
	r := Run{Wanted: want, declared: declared, Failure: v.Failure, AnswersOnly: answersOnly(v)}
	if r.Failure == "" && slices.ContainsFunc(v.Findings, func(f verdict.Finding) bool { return f.Fatal }) {
		r.Failure = "an error in the code stopped the analysis"
	}
	return r
}

// answersOnly reports whether v has actions, and is no review. An empty list of findings
// or a "leave" shows that the reviewer looked at the code, unless all its actions are replies.
func answersOnly(v *verdict.Verdict) bool {
	if len(v.Actions) == 0 || len(v.Findings) > 0 || v.Summary != "" || v.Decision != verdict.Comment {
		return false
	}
	looked := v.Findings != nil || slices.ContainsFunc(v.Actions, func(a verdict.Action) bool { return a.Do == verdict.Leave })
	return !looked || !slices.ContainsFunc(v.Actions, func(a verdict.Action) bool { return a.Do != verdict.Reply })
}

// IsReview reports whether the reviewer looked at the code, and finished.
func (r Run) IsReview() bool { return r.Failure == "" && !r.AnswersOnly && !r.Verdict.SummaryOnly }

// IsIncremental reports whether the host says that only the latest change was reviewed.
func (r Run) IsIncremental() bool { return r.declared.Incremental }

// tookPart reports whether the tool that found e is among those that made the verdict.
// A part that names no tool is known by its source.
func (r Run) tookPart(e *match.Earlier) bool {
	v := r.Verdict
	if e.Tool == "" && e.Source == "" || e.Tool != "" && (e.Tool == v.Tool || slices.Contains(v.Tools, e.Tool)) {
		return true
	}
	return slices.ContainsFunc(v.NamelessSources(), func(name string) bool { return ledger.SourceName(name) == e.Source })
}

// Covers reports whether the run is the last word on a file.
func (r Run) Covers(file string) bool {
	return r.IsReview() && !r.declared.Incremental && !r.Doubted[file] && r.declared.Coverage.has(file)
}

// coversFinding is Covers, and also asks that the analysis which found e has run.
func (r Run) coversFinding(e *match.Earlier, code *source.Code) bool {
	if !r.tookPart(e) {
		return false
	}
	ran := slices.Contains(r.Verdict.Analyses, e.Analysis) || len(r.Verdict.Analyses) == 0 && e.Analysis == ""
	if !ran && e.Reviewer == ledger.UnknownReviewer && r.Covers(e.File) {
		// The first markers do not say which analysis it was, so take the code's word.
		return changedSince(e, code) == source.Different
	}
	return ran && (r.Covers(e.File) || r.coversFolderOf(e, code))
}

// coversFolderOf reports whether e is known only to be in some changed file of a folder,
// and the host has named each of those.
func (r Run) coversFolderOf(e *match.Earlier, code *source.Code) bool {
	if e.File == "" || e.HasFile() || e.OffDiff() || len(r.declared.Coverage) == 0 {
		return false
	}
	then, _ := code.DiffOf(source.Range{Base: code.Base, Commit: e.Head})
	folder := Coverage{e.File: true}
	return then != nil && !slices.ContainsFunc(then.Map.Files(), func(f anchor.File) bool { return folder.has(f.Path) && !r.Covers(f.Path) })
}

// MayLift reports whether the run is one that can end a request for changes.
func (r Run) MayLift() bool {
	endsFindings := slices.ContainsFunc(r.Actions, func(a verdict.Action) bool { return a.Do.Effect().Ends != verdict.NotEnded })
	if r.Failure != "" || !r.IsReview() && !endsFindings {
		return false
	}
	for file := range r.declared.Coverage {
		if !r.Doubted[file] {
			return true
		}
	}
	return r.declared.Incremental
}
