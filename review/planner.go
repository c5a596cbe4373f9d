package review

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// A planner works out the difference between what a proposal wants and what is
// on the pull request. A run plans again after each phase of writes, and is done
// when the difference is empty, so a rerun after a crash is no special case.
type planner struct {
	*facts
	want *Proposal
	caps provider.Capabilities

	slots []*slot
	posts []*post

	// listings are the findings that earlier summaries show, and entries those
	// that the summary is to show.
	listings []*listing
	entries  []*listing
	omission omission

	// acted holds the threads that the verdict's actions name, which nothing
	// else may touch, and done the actions that need never be repeated.
	acted map[string]bool
	done  []string

	// drafted is true when someone's unpublished review bars ours.
	drafted bool

	event   provider.Event
	heldBy  Reason
	blocked bool
	stance  stance

	// summaryRides is true when the summary is the body of a review that the run
	// sends anyway, and summarized when some summary will hold the stance.
	summaryRides bool
	summarized   bool

	steps   []*step
	actions []ActionResult
	notes   []Reason
	retired int

	err error
}

func newPlanner(f *facts, want *Proposal) *planner {
	p := &planner{facts: f, want: want, caps: f.snap.Capabilities, acted: map[string]bool{}}
	slots := make([]slot, len(want.Items))
	p.slots = make([]*slot, len(slots))
	for i, it := range want.Items {
		slots[i] = slot{Item: it, outcome: it.outcome, reason: it.reason, anchor: it.Anchor, demotion: it.demotion, sentAs: f.tried.threads[i].sent}
		p.slots[i] = &slots[i]
	}
	p.posts = f.postsIn(f.ledger.ours)
	p.listings = f.readListings()
	return p
}

// reconcile runs the stages that depend on the state of the pull request.
func (f *facts) reconcile() (*planner, error) {
	p := newPlanner(f, f.proposal)
	p.clearDraft()
	if f.voteOnly {
		p.match()
		p.carryListings()
		p.decide()
		p.vote()
		return p, p.err
	}
	p.mend()
	p.match()
	p.matchRewordings()
	p.act()
	p.refresh()
	p.retire()
	p.unblock()
	p.capThreads()
	p.openThreads()
	p.list()
	p.decide()
	p.summarize()
	p.markReviewed()
	p.announce()
	p.vote()
	slices.SortStableFunc(p.steps, func(a, b *step) int { return cmp.Compare(a.phase, b.phase) })
	return p, p.err
}

// add plans a step, and reports whether it will be carried out.
func (p *planner) add(s *step) bool {
	if p.tried.abandoned[s.ID] != nil {
		return false
	}
	s.Struck = p.in.struck[s.ID] && s.Kind != StepWithdraw
	p.steps = append(p.steps, s)
	return !s.Struck
}

// willRun reports whether a step with this id would be carried out.
func (p *planner) willRun(id string) bool { return p.tried.abandoned[id] == nil && !p.in.struck[id] }

func (p *planner) note(r Reason) {
	if !slices.Contains(p.notes, r) {
		p.notes = append(p.notes, r)
	}
}

// pending returns the steps of the earliest phase that has any left.
func (p *planner) pending() []*step {
	var next []*step
	for _, s := range p.steps {
		if !s.Struck && (next == nil || s.phase == next[0].phase) {
			next = append(next, s)
		}
	}
	return next
}

// complete reports whether the verdict is the last word on path. One about an
// older commit never is.
func (p *planner) complete(path string) bool {
	conclusive := p.lineage != olderHead && p.tried.interrupted == nil && !p.voteOnly
	return conclusive && !p.want.doubted[path] && p.cfg.completeOn(path)
}

// ranked returns the live findings, most severe first and otherwise in input order.
func (p *planner) ranked() []*slot {
	live := slices.DeleteFunc(slices.Clone(p.slots), func(s *slot) bool { return !s.live() })
	slices.SortStableFunc(live, func(a, b *slot) int { return cmp.Compare(b.weight(), a.weight()) })
	return live
}

// record describes s as it is at the head.
func (p *planner) record(s *slot) record {
	return record{
		Key: s.key, Variant: s.variant, Path: s.Path, Line: s.Line, Head: s.commit, Since: p.head, Added: s.added,
		Kind: s.Kind, Severity: s.Severity, Blocks: s.Blocks(), Tags: s.Tags,
	}
}
