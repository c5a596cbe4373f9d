package review

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
)

// guard refuses a verdict that is not about the pull request as it stands.
func (r *run) guard(ctx context.Context) error {
	if err := r.guardState(); err != nil {
		return err
	}
	if diffHead := r.src.patch.Head; diffHead != "" && !provider.SameCommit(diffHead, r.head) {
		return refuse(ReasonHeadAdvanced, "the head moved between %s and %s while the pull request was being read", r.head, diffHead)
	}
	if !provider.SameCommit(r.in.HeadSHA, r.head) {
		return r.guardHead(ctx)
	}
	return r.guardBase(ctx)
}

func (r *run) guardState() error {
	if state := r.snap.PullRequest.State; state != provider.Open && !r.cfg.lifts(ReasonPRNotOpen) {
		return refuse(ReasonPRNotOpen, "%s is %s", r.ref, state)
	}
	return nil
}

func (r *run) guardHead(ctx context.Context) error {
	parents, err := r.session.Parents(ctx, r.in.HeadSHA)
	if err != nil && !isAny(err, provider.ErrNotFound, provider.ErrUnsupported, provider.ErrForbidden, provider.ErrRejected) {
		return err
	}
	switch {
	case len(parents) == 2 && slices.ContainsFunc(parents, func(sha string) bool { return provider.SameCommit(sha, r.head) }):
		r.lineage = trialMerge
	case r.cfg.lifts(ReasonStale):
		r.lineage = olderHead
	default:
		return refuse(ReasonStale, "the verdict is for %s, but the head of %s is %s; review that commit (in CI, check out the head, not a merge made on the runner)", r.in.HeadSHA, r.ref, r.head)
	}
	r.baseUnverifiable = true
	return nil
}

// guardBase lets a verdict through a move of the base that leaves its files'
// changes as they were.
func (r *run) guardBase(ctx context.Context) error {
	then, now := r.in.BaseSHA, r.snap.PullRequest.Base
	r.baseUnverifiable = then == "" || now == ""
	if r.baseUnverifiable || provider.SameCommit(then, now) || r.cfg.lifts(ReasonStaleBase) {
		return nil
	}
	if r.cfg.strictBase {
		return refuse(ReasonStaleBase, "the verdict is for the base %s, which is now %s", then, now)
	}
	patch, err := r.session.Compare(ctx, then, r.head)
	switch {
	case isAny(err, provider.ErrUnsupported, provider.ErrTooLarge):
		r.baseUnverifiable = true
		return nil
	case isAny(err, provider.ErrNotFound, provider.ErrRejected):
		return refuse(ReasonStaleBase, "the verdict is for the base %s, which the forge does not know; the base is %s", then, now)
	case err != nil:
		return err
	}
	reviewed, err := newSources(&provider.Diff{Patch: patch})
	if err != nil {
		return err
	}
	if path, ok := r.citedChange(reviewed); ok {
		return refuse(ReasonStaleBase, "the base moved from %s to %s, and with it the change to %s", then, now, path)
	}
	return nil
}

// citedChange returns a cited file that the two diffs change differently.
func (r *run) citedChange(other *sources) (string, bool) {
	cited := newPathSet()
	for i := range r.in.Findings {
		cited.addWritten(r.cfg.roots, r.in.Findings[i].Path)
	}
	for _, f := range slices.Concat(r.src.diff.Files(), other.diff.Files()) {
		known := !r.src.unseen(f.Path) && !other.unseen(f.Path)
		if known && cited.mayName(f.Path) && !maps.Equal(netChange(r.src.diff, f.Path), netChange(other.diff, f.Path)) {
			return f.Path, true
		}
	}
	return "", false
}

// netChange counts how often each line is added, less how often it is removed.
// Unlike hunks, that does not depend on which algorithm made the diff.
func netChange(diff *anchor.Map, path string) map[string]int {
	net := map[string]int{}
	hunks, _ := diff.Hunks(path) // a file that is not there has none
	for _, h := range hunks {
		for _, l := range h.Lines {
			if l.Added {
				net[l.Text]++
			}
		}
		for _, text := range h.Removed {
			net[text]--
		}
	}
	maps.DeleteFunc(net, func(_ string, n int) bool { return n == 0 })
	return net
}

// recheck is the last look before the first write.
func (r *run) recheck(ctx context.Context) error {
	pr, err := r.session.PullRequest(ctx)
	if err != nil {
		return err
	}
	if change := r.changeIn(pr); change != nil {
		return change
	}
	before := r.snap.PullRequest.Base
	moved := pr.Base != before
	if moved && r.cfg.strictBase {
		return refuse(ReasonBaseAdvanced, "the base moved from %s to %s", before, pr.Base)
	}
	if !moved && !r.cfg.strictBase {
		return nil
	}
	now, err := r.readDiff(ctx)
	if err != nil {
		return err
	}
	if path, ok := r.citedChange(now); ok && moved {
		return refuse(ReasonBaseAdvanced, "the base moved from %s to %s, and with it the change to %s", before, pr.Base, path)
	}
	if r.cfg.strictBase && !bytes.Equal(now.patch.Patch, r.src.patch.Patch) {
		return refuse(ReasonDiffDrifted, "the diff changed after it was read")
	}
	return nil
}

// changeIn returns the refusal for a pull request that was closed or pushed to
// since the call began, and notes the new head.
func (r *run) changeIn(pr provider.PullRequest) *Error {
	if !provider.SameCommit(pr.Head, r.head) {
		r.tried.pushed = pr.Head
	}
	switch {
	case pr.State == provider.Merged && !r.cfg.lifts(ReasonPRNotOpen):
		return refuse(ReasonPRMerged, "%s was merged", r.ref)
	case pr.State == provider.Closed && !r.cfg.lifts(ReasonPRNotOpen):
		return refuse(ReasonPRClosed, "%s was closed", r.ref)
	case !provider.SameCommit(pr.Head, r.head):
		return refuse(ReasonHeadAdvanced, "the head moved from %s to %s", r.head, pr.Head)
	}
	return nil
}

// observe notes a change that came after the first write, too late to refuse.
func (r *run) observe(pr provider.PullRequest) {
	change := r.changeIn(pr)
	if change != nil && change.Reason == ReasonHeadAdvanced {
		change.Reason = ReasonHeadAdvancedDuringPost
	}
	if change != nil {
		r.tried.interrupted = change
	}
}

// withdrawOnRefusal takes back an approval although the verdict is stale. A
// blocker is reason enough at any commit.
func (r *run) withdrawOnRefusal(ctx context.Context) error {
	if r.snap == nil || r.src == nil {
		return nil
	}
	r.lineage = atHead
	loc := newLocator(&r.facts)
	blocked := false
	for i := range r.in.Findings {
		it := &Item{Finding: r.in.Findings[i], index: i, commit: r.head}
		if !blocked && it.Blocks() {
			loc.locate(it)
			blocked = it.reported()
		}
	}
	s := r.withdrawal(blocked)
	if s == nil {
		return nil
	}
	err := r.write(ctx, s)
	if err == nil {
		r.wrote(s)
	}
	return err
}
