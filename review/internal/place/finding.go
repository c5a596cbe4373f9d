package place

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Finding is one of the verdict's, at its place in the repository.
type Finding struct {
	verdict.Finding
	Placement

	// Index is the finding's position in the verdict.
	Index int

	// Into is the finding that a merged one is part of.
	Into *Finding

	// Waived is true for a blocker that a host's rule lets pass.
	Waived bool

	// Commit is the one that the lines are numbered in: the head, unless they
	// could not be carried there.
	Commit string

	// Unlinked is true when no link can lead to the path.
	Unlinked bool

	// Key is how later runs know the finding, and Variant tells apart those that
	// share a key and a line. Added is true when the pull request added one of its lines.
	Key     dedup.Key
	Variant string
	Added   bool

	// OfDependency is true for a finding about a package that the pull request added.
	// Its words tell it from all others in its file, on whichever line it is put.
	OfDependency bool

	// Shape and Content are as in a [ledger.Record].
	Shape   uint64
	Content string

	// UnmaskedKey is [intake.Input.UnmaskedKey].
	UnmaskedKey uint64

	// Also holds, as Markdown, what the findings merged into this one say besides.
	Also []string
	said map[string]bool

	// Fix is numbered like the finding.
	Fix *suggest.Fix

	// analysedPath is the file's name in the analysed commit, or "" if that is in doubt.
	analysedPath string
}

// Clone returns a copy that can be merged into without changing f.
func (f *Finding) Clone() Finding {
	c := *f
	c.Also, c.said = slices.Clone(f.Also), maps.Clone(f.said)
	return c
}

// Place returns where the finding is at its Commit.
func (f *Finding) Place() source.Place { return source.Of(&f.Finding) }

func (f *Finding) moveTo(p source.Place) {
	f.Path, f.Side, f.StartLine, f.Line = p.Path, p.Side, p.StartLine(), p.End
}

func (f *Finding) setFix(fix *suggest.Fix) { f.Fix, f.HasFix = fix, fix != nil }

// Blocks reports whether the finding stands in the way of an approval.
func (f *Finding) Blocks() bool { return !f.Waived && f.Finding.Blocks() }

// Weight returns the finding's [ledger.Weight].
func (f *Finding) Weight() int { return ledger.Weight(f.Kind, f.Severity, f.Blocks()) }

// Reported is true for a finding that the reviewer stands by and the scope admits,
// whether or not it is shown.
func (f *Finding) Reported() bool {
	return f.Outcome != outcome.Merged && !f.OutOfScope() && f.Suppressed == ""
}

// OutOfScope reports whether the scope, or an excluded path, withholds the finding.
func (f *Finding) OutOfScope() bool {
	return f.Reason == outcome.ReasonOutOfScope || f.Reason == outcome.ReasonExcluded
}

// Kept follows merges to the finding that stands for this one.
func (f *Finding) Kept() *Finding {
	for f.Into != nil {
		f = f.Into
	}
	return f
}

// MergeInto makes f a repeat of kept, which takes over its severity, blocker flag
// and fix where it lacks them, and shows whatever else f says.
func (f *Finding) MergeInto(kept *Finding) {
	if f == kept || !f.Live() || !kept.Live() {
		return
	}
	at := kept.Place()
	kept.takeWords(f)
	kept.SameAs = cmp.Or(kept.SameAs, f.SameAs)
	dedup.Merge(&kept.Finding, &f.Finding)
	if kept.Outcome != "" {
		// Its anchor and key were made from these lines.
		kept.moveTo(at)
	}
	if kept.Fix == nil && f.Fix != nil && kept.Path == f.Path {
		kept.setFix(f.Fix)
		kept.Demotion = f.Demotion
	}
	f.Placement, f.Into = f.MovedTo(outcome.Merged, outcome.ReasonRepeated), kept
}

// Record describes the finding for a marker, as first shown at head.
func (f *Finding) Record(head string) ledger.Record {
	at := f.Place()
	rec := ledger.Record{
		Shape: f.Shape, Content: f.Content, Rule: ledger.RuleName(f.Rule), Reviewer: ledger.Model, Analysis: f.Analysis, Tool: f.Tool, Source: ledger.SourceName(f.Source),
		Key: f.Key, Variant: f.Variant, Path: at.Path, Side: at.Side, Line: at.End, Head: f.Commit, Since: head, Added: f.Added,
		Above: at.End - at.Start - max(f.Key.Lines-1, 0),
		Kind:  f.Kind, Severity: f.Severity, Blocks: f.Blocks(), Tags: f.Tags,
		Flagged: f.Blocker && f.Blocks() && f.Severity == verdict.High,
	}
	if rec.ID = rec.Identity(); f.Linter {
		rec.Reviewer = ledger.Linter
	}
	return rec
}
