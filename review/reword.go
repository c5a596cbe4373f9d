package review

import (
	"context"
	"fmt"
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
)

// An original is what a finding may reword.
type original struct {
	// thread is empty for an entry of the summary.
	thread string
	url    string

	// weight and key are those of our own finding, and zero for someone else's.
	weight int
	key    dedup.Key
}

// rewordings is the question for the matcher: the findings that match no key,
// and the threads and entries that no finding has claimed.
type rewordings struct {
	indexes           []int
	findings, earlier []dedup.Item
	originals         []original
}

func (f *facts) listRewordings() (*rewordings, error) {
	p := newPlanner(f, f.proposal)
	p.mend()
	p.match()

	r := &rewordings{}
	for _, s := range p.slots {
		if s.live() && s.post == nil {
			r.indexes = append(r.indexes, s.index)
			r.findings = append(r.findings, dedup.Item{Path: s.Path, Line: s.Line, Body: dedup.Text(&s.Finding)})
		}
	}
	if len(r.findings) == 0 {
		return r, nil
	}
	add := func(o original, item dedup.Item) {
		r.originals, r.earlier = append(r.originals, o), append(r.earlier, item)
	}
	for _, po := range p.posts {
		if po.by == nil && len(po.root.Records) == 1 {
			line := p.sighting(&po.trace).Line
			add(original{thread: po.root.thread.ID, url: po.url()}, dedup.Item{Path: po.path, Line: line, Body: withoutNote(po)})
		}
	}
	for _, l := range p.listings {
		if l.by == nil && l.Entry != nil && !l.Entry.Folded && !p.complete(l.path) {
			line := p.sighting(&l.trace).Line
			add(original{url: l.page.url, weight: l.weight(), key: l.Key}, dedup.Item{Path: l.path, Line: line, Body: dedup.Text(&l.Entry.Finding)})
		}
	}
	for _, t := range f.snap.Threads {
		if root := f.ledger.roots[t.ID]; !f.cfg.ownOnly && !t.Resolved && (root == nil || root.bot != f.bot && isOpenFinding(root)) {
			first := t.Comments[0]
			add(original{thread: t.ID, url: first.URL}, dedup.Item{Path: t.Path, Line: t.Line, Body: withoutMarker(first.Body)})
		}
	}
	return r, nil
}

func isOpenFinding(m *marked) bool {
	return m.Role == roleFindings && len(m.Records) == 1 && m.Records[0].Closed == nil
}

func withoutMarker(body string) string {
	text, _, _ := dedup.Unmark(body)
	return text
}

func (r *rewordings) judge(ctx context.Context, match dedup.Matcher) (map[int]original, error) {
	found := map[int]original{}
	if len(r.earlier) == 0 {
		return found, nil
	}
	partners, err := match(ctx, r.findings, r.earlier)
	if err != nil {
		return nil, fmt.Errorf("matching findings with threads: %w", err)
	}
	if len(partners) != len(r.findings) || slices.Max(partners) >= len(r.earlier) {
		return nil, refuse(ReasonInvalidArgument, "the matcher must return, for each of %d findings, an index below %d or -1", len(r.findings), len(r.earlier))
	}
	for i, j := range partners {
		if j >= 0 {
			found[r.indexes[i]] = r.originals[j]
		}
	}
	return found, nil
}

// matchRewordings sends to the summary the findings that repeat a thread in other
// words. They are kept there because similarity can be wrong.
func (p *planner) matchRewordings() {
	if len(p.reworded) == 0 {
		return
	}
	posts := byThread(p.posts)
	threads := make(map[string]*provider.Thread, len(p.snap.Threads))
	for i, t := range p.snap.Threads {
		threads[t.ID] = &p.snap.Threads[i]
	}
	for _, s := range p.slots {
		o, ok := p.reworded[s.index]
		if !ok || s.post != nil || o.thread == "" || threads[o.thread] == nil {
			continue
		}
		if po := posts[o.thread]; po != nil {
			if !p.mayReword(s, po.Key) || !po.open() && !p.sameCode(po, s.key) {
				continue
			}
			po.reworded = true
			o.weight = po.weight()
		} else {
			p.like(s, threads[o.thread])
		}
		s.original = &o
		s.moveTo(InSummary, ReasonReworded)
	}
}

// mayReword overrules the matcher, which sees no code, on a finding of our own.
func (p *planner) mayReword(s *slot, earlier dedup.Key) bool {
	otherCode := s.key.Code != earlier.Code
	if otherCode && p.in.Format.Linter() {
		// A linter that says the same of other code has found something else.
		return false
	}
	// Pairing has placed the same words elsewhere, unless their code was rewritten.
	rewritten := otherCode && s.key.Code != 0 && earlier.Code != 0
	return s.key.Text != earlier.Text || rewritten
}

// like gives someone's thread a thumbs-up, unless the summary shows that an
// earlier run met it already.
func (p *planner) like(s *slot, t *provider.Thread) {
	first := t.Comments[0]
	like := threadStep(StepLike, t)
	switch {
	case !p.cfg.thumbsUp || first.Liked || first.Author.Is(p.snap.Self) || p.acted[like.ID]:
	case s.listed != nil && (s.listed.Entry == nil || s.listed.Entry.RepeatOf == first.URL):
	case !p.caps.Like:
		p.note(ReasonCannotLike)
	default:
		p.acted[like.ID] = true
		p.add(like)
	}
}
