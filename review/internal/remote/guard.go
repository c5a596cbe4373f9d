package remote

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// Guards say which changes to a pull request refuse a verdict.
type Guards struct {
	// Overrides lists the refusals that the host has lifted.
	Overrides []outcome.Reason

	// StrictBase refuses any move of the base and any change to the diff.
	StrictBase bool
}

// Lifts reports whether the host has lifted the guard that refuses with this reason.
func (g Guards) Lifts(guard outcome.Reason) bool { return slices.Contains(g.Overrides, guard) }

// Lifting returns g with more guards lifted.
func (g Guards) Lifting(guards ...outcome.Reason) Guards {
	g.Overrides = slices.Concat(g.Overrides, guards)
	return g
}

// A Subject is what a verdict was made on.
type Subject struct {
	Head, Base string

	// Cited holds the files that its findings name.
	Cited *pathfind.Set
}

// Admitted is what the guards found out about a verdict that they let through.
type Admitted struct {
	Lineage source.Lineage

	// BaseUnverifiable is true when there was no base to compare.
	BaseUnverifiable bool
}

// GuardState refuses a pull request that is closed or merged.
func GuardState(pr *PR, g Guards) error {
	if state := pr.Ledger.PullRequest.State; state != provider.Open && !g.Lifts(outcome.ReasonPRNotOpen) {
		return outcome.Refuse(outcome.ReasonPRNotOpen, "%s is %s", pr.settings.Ref, state)
	}
	return nil
}

// Guard refuses a verdict that is not about the pull request as it was read.
func Guard(ctx context.Context, pr *PR, s Subject, g Guards) (Admitted, error) {
	if err := GuardState(pr, g); err != nil {
		return Admitted{}, err
	}
	if diffHead := pr.Code.Patch.Head; diffHead != "" && !pr.Code.IsHead(diffHead) {
		return Admitted{}, outcome.Refuse(outcome.ReasonHeadAdvanced, "the head moved between %s and %s while the pull request was being read", pr.Code.Head, diffHead)
	}
	if !pr.Code.IsHead(s.Head) {
		lineage, err := guardHead(ctx, pr, s.Head, g)
		return Admitted{Lineage: lineage, BaseUnverifiable: true}, err
	}
	return guardBase(ctx, pr, s, g)
}

func guardHead(ctx context.Context, pr *PR, analysed string, g Guards) (source.Lineage, error) {
	switch merged, err := IsTrialMerge(ctx, pr, analysed, pr.Code.Head); {
	case err != nil:
		return 0, err
	case merged:
		return source.TrialMerge, nil
	case g.Lifts(outcome.ReasonStale):
		return source.OlderHead, nil
	}
	return 0, outcome.Refuse(outcome.ReasonStale, "the verdict is for %s, but the head of %s is %s; review that commit (in CI, check out the head, not a merge made on the runner)", analysed, pr.settings.Ref, pr.Code.Head)
}

// IsTrialMerge reports whether commit merges head with another commit. One that the
// forge will not show does not, and any other failure to read it is an error.
func IsTrialMerge(ctx context.Context, forge provider.Reader, commit, head string) (bool, error) {
	parents, err := forge.Parents(ctx, commit)
	if outcome.IsAny(err, provider.ErrNotFound, provider.ErrUnsupported, provider.ErrForbidden, provider.ErrRejected) {
		return false, nil
	}
	return len(parents) == 2 && slices.ContainsFunc(parents, source.Revision{Head: head}.IsHead), err
}

// guardBase lets a verdict through a move of the base that leaves its files'
// changes as they were.
func guardBase(ctx context.Context, pr *PR, s Subject, g Guards) (Admitted, error) {
	then, now := s.Base, pr.Ledger.PullRequest.Base
	a := Admitted{BaseUnverifiable: then == "" || now == ""}
	if a.BaseUnverifiable || provider.SameCommit(then, now) || g.Lifts(outcome.ReasonStaleBase) {
		return a, nil
	}
	if g.StrictBase {
		return a, outcome.Refuse(outcome.ReasonStaleBase, "the verdict is for the base %s, which is now %s", then, now)
	}
	text, err := pr.Compare(ctx, then, pr.Code.Head)
	switch {
	case outcome.IsAny(err, provider.ErrUnsupported, provider.ErrTooLarge):
		return Admitted{BaseUnverifiable: true}, nil
	case outcome.IsAny(err, provider.ErrNotFound, provider.ErrRejected):
		return a, outcome.Refuse(outcome.ReasonStaleBase, "the verdict is for the base %s, which the forge does not know; the base is %s", then, now)
	case err != nil:
		return a, err
	}
	reviewed, err := forgesDiff(&provider.Diff{Patch: text})
	if err != nil {
		return a, err
	}
	pr.Code.Remember(source.Range{Base: then, Commit: pr.Code.Head}, reviewed)
	if path, ok := changedDifferently(s.Cited, pr.Code.Diff, reviewed); ok {
		return a, outcome.Refuse(outcome.ReasonStaleBase, "the base moved from %s to %s, and with it the change to %s", then, now, path)
	}
	return a, nil
}

// changedDifferently returns a cited file that the two diffs do not change alike.
func changedDifferently(cited *pathfind.Set, a, b *source.Diff) (string, bool) {
	for _, f := range slices.Concat(a.Map.Files(), b.Map.Files()) {
		known := !a.Withholds(f.Path) && !b.Withholds(f.Path)
		if known && cited.MayName(f.Path) && !maps.Equal(a.NetChange(f.Path), b.NetChange(f.Path)) {
			return f.Path, true
		}
	}
	return "", false
}

// Recheck is the last look before the first write. It returns the pull request as it
// is now, also beside a refusal.
func Recheck(ctx context.Context, pr *PR, s Subject, g Guards) (provider.PullRequest, error) {
	now, err := pr.lookAgain(ctx)
	if err != nil {
		return pr.Ledger.PullRequest, err
	}
	if _, refusal := MovedOn(pr, now, g); refusal != nil {
		return now, refusal
	}
	before := pr.Ledger.PullRequest.Base
	moved := now.Base != before
	switch {
	case moved && g.StrictBase:
		return now, outcome.Refuse(outcome.ReasonBaseAdvanced, "the base moved from %s to %s", before, now.Base)
	case !moved && !g.StrictBase:
		return now, nil
	}
	diff, err := pr.readDiff(ctx)
	if err != nil {
		return now, err
	}
	if path, ok := changedDifferently(s.Cited, pr.Code.Diff, diff); ok && moved {
		return now, outcome.Refuse(outcome.ReasonBaseAdvanced, "the base moved from %s to %s, and with it the change to %s", before, now.Base, path)
	}
	if g.StrictBase && !bytes.Equal(diff.Patch.Patch, pr.Code.Patch.Patch) {
		return now, outcome.Refuse(outcome.ReasonDiffDrifted, "the diff changed after it was read")
	}
	return now, nil
}

// MovedOn returns the refusal for a pull request that was closed or pushed to since
// the call began, and the new head if there is one.
func MovedOn(pr *PR, now provider.PullRequest, g Guards) (pushed string, refusal *outcome.Error) {
	if !pr.Code.IsHead(now.Head) {
		pushed = now.Head
	}
	switch mustBeOpen := !g.Lifts(outcome.ReasonPRNotOpen); {
	case now.State == provider.Merged && mustBeOpen:
		refusal = outcome.Refuse(outcome.ReasonPRMerged, "%s was merged", pr.settings.Ref)
	case now.State == provider.Closed && mustBeOpen:
		refusal = outcome.Refuse(outcome.ReasonPRClosed, "%s was closed", pr.settings.Ref)
	case pushed != "":
		refusal = outcome.Refuse(outcome.ReasonHeadAdvanced, "the head moved from %s to %s", pr.Code.Head, now.Head)
	}
	return pushed, refusal
}
