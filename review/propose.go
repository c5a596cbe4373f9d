package review

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// facts is everything that planning depends on. Planning reads it and does no I/O.
type facts struct {
	cfg *config
	in  *input
	bot string

	// head is the pull request's head when the call began.
	head    string
	lineage lineage

	snap   *provider.Snapshot
	ledger *ledger
	src    *sources
	render *renderer

	// proposal and reworded are settled once. Only the pull request and the
	// outcomes of writes change between one round of planning and the next.
	proposal *Proposal
	reworded map[int]original
	tried    tried

	// voteOnly plans the approval and nothing else.
	voteOnly bool
}

// A lineage says how the analysed commit relates to the head.
type lineage int

const (
	atHead lineage = iota
	trialMerge
	olderHead
)

// propose takes the findings through the stages that do not depend on what this
// run goes on to write: locate, scope, merge repeats, place, and the host's rules.
func (f *facts) propose() (*Proposal, error) {
	loc := newLocator(f)
	items := make([]*Item, len(f.in.Findings))
	for i := range items {
		it := &Item{Finding: cloneFinding(&f.in.Findings[i]), index: i, commit: f.head}
		items[i] = it
		loc.locate(it)
		switch {
		case it.Suppressed != "":
			it.outcome, it.reason = Withheld, ReasonSuppressed
		case f.in.rejected[i]:
			it.Withhold(ReasonRejectedInTriage)
		}
	}
	mergeRepeats(items, loc)
	for _, it := range items {
		if it.outcome == "" {
			f.place(it)
		}
		if it.reported() {
			f.identify(it)
		}
	}
	tellApart(items)

	p := &Proposal{
		Verdict: f.in.Verdict, PullRequest: f.snap.PullRequest, Self: f.snap.Self, Diff: f.src.diff, Reviews: f.snap.Reviews,
		MayApprove: f.cfg.approve, Items: items, Vars: map[string]string{},
		Decision: f.in.Decision, Summary: f.in.Summary, Actions: slices.Clone(f.in.Actions), RunID: f.in.RunID,
		doubted: loc.doubted,
		file:    func(path string) *text { return f.src.file(f.head, path) },
	}
	return p, f.applyRules(p)
}

func mergeRepeats(items []*Item, loc *locator) {
	var live []*Item
	var findings []*verdict.Finding
	for _, it := range items {
		if it.Live() {
			live, findings = append(live, it), append(findings, &it.Finding)
		}
	}
	edits := make([][]verdict.Edit, len(live))
	for i, kept := range dedup.Repeats(findings) {
		if i != kept && live[i].commit == live[kept].commit {
			live[i].MergeInto(live[kept])
			edits[kept] = append(edits[kept], live[i].Edits...)
		}
	}
	for kept, more := range edits {
		loc.joinEdits(live[kept], more)
	}
}

// tellApart marks the findings that differ only in what a key leaves out, such as
// a line number in their text. Their threads would pass for copies of each other.
func tellApart(items []*Item) {
	type identity struct {
		key  dedup.Key
		path string
		line int
	}
	seen := map[identity]bool{}
	for _, it := range items {
		if !it.Live() {
			continue
		}
		id := identity{it.key, it.Path, it.Line}
		if seen[id] {
			it.variant = fingerprint(string(it.Kind), it.Title, it.Body, it.Quote, strconv.Itoa(it.StartLine))
		}
		seen[id] = true
	}
}

// identify gives it the key by which later runs will know it.
func (f *facts) identify(it *Item) {
	cited := it.Finding
	if w, edited := f.in.wordings[it.index]; edited {
		cited.Title, cited.Body = w.Title, w.Body
	}
	if it.commit != f.head || it.Line == 0 {
		it.key = dedup.NewKey(&cited, nil)
		return
	}
	shown := f.src.shown(it.Path)
	lines, whole := shown.between(it.FirstLine(), it.Line)
	if !whole {
		cited.StartLine = 0
		lines, _ = shown.between(it.Line, it.Line)
	}
	it.key, it.added = dedup.NewKey(&cited, shown.keys()), anyAdded(lines)
}

func (f *facts) applyRules(proposal *Proposal) error {
	if len(f.cfg.rules) == 0 {
		return nil
	}
	p := newPlanner(f, proposal)
	p.match()
	for _, s := range p.slots {
		switch {
		case s.post != nil:
			s.earlier = s.post.root
		case s.listed != nil:
			s.earlier = s.listed.page
		}
	}
	proposal.Threads = f.describeThreads()
	proposal.Marks = map[string][]string{}
	for _, m := range f.ledger.ours {
		proposal.Marks[m.Run] = append(proposal.Marks[m.Run], m.Tags...)
		for _, rec := range m.Records {
			proposal.Marks[m.Run] = append(proposal.Marks[m.Run], rec.Tags...)
		}
	}

	for _, rule := range f.cfg.rules {
		if err := rule(proposal); err != nil {
			return err
		}
	}
	if !slices.EqualFunc(proposal.Items, p.slots, func(it *Item, s *slot) bool { return it == s.Item }) {
		return refuse(ReasonInvalidArgument, "a rule added, removed or reordered items; to drop one, withhold it")
	}
	proposal.RunID = cmp.Or(proposal.RunID, f.in.RunID)
	return nil
}
