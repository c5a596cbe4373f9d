package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

func threadID(index int) string { return fmt.Sprintf("finding:%d", index) }

// openThreads plans a thread for each finding that is to get one, most severe first.
func (p *planner) openThreads() {
	ranked := p.ranked()
	p.demoteOverlaps(ranked)
	var batch []*slot
	for _, s := range ranked {
		switch {
		case !s.wantsThread() || s.sentAs != nil:
		case s.batched:
			batch = append(batch, s)
		default:
			p.openThread(s)
		}
	}
	p.openBatches(batch)
}

// demoteOverlaps leaves at most one suggestion on any line: one that is posted
// already, or else the most severe.
func (p *planner) demoteOverlaps(ranked []*slot) {
	type line struct {
		path   string
		number int
	}
	taken := map[line]bool{}
	for _, posted := range []bool{true, false} {
		for _, s := range ranked {
			if !s.suggests() || (s.post != nil) != posted {
				continue
			}
			if slices.ContainsFunc(s.anchor.Lines, func(l anchor.Line) bool { return taken[line{s.Path, l.Number}] }) {
				s.demotion = suggest.Overlaps
				continue
			}
			for _, l := range s.anchor.Lines {
				taken[line{s.Path, l.Number}] = true
			}
		}
	}
}

func (p *planner) openThread(s *slot) {
	o := p.openingOf(s)
	s.demotion, s.cut = o.demotion, o.cut
	st := &step{
		Step:   Step{ID: threadID(s.index), Kind: StepComment, Path: s.anchor.Path, Line: s.anchor.End(), Code: o.excerpt, Body: o.body},
		anchor: s.anchor, slots: []*slot{s}, informational: s.Kind == verdict.Praise,
	}
	if len(s.anchor.Lines) > 1 {
		st.StartLine = s.anchor.Start()
	}
	p.addThread(st)
}

// An opening is a new thread's first comment, and what making it fit did to the finding.
type opening struct {
	body, excerpt string
	demotion      suggest.Demotion
	cut           bool
}

// An openingID is all that can change an opening from one round to the next.
type openingID struct {
	item     *Item
	outcome  Outcome
	reason   Reason
	demotion suggest.Demotion
	promoted bool
}

// openingOf renders a thread once, though it may wait through many rounds for its batch.
func (p *planner) openingOf(s *slot) opening {
	id := openingID{s.Item, s.outcome, s.reason, s.demotion, s.listed != nil}
	o, ok := p.render.openings[id]
	if ok {
		return o
	}
	rec := p.record(s)
	rec.Promoted = id.promoted
	if s.outcome == Inline {
		last := s.anchor.Lines[len(s.anchor.Lines)-1]
		rec.Seat = &seat{Line: last.Number, Code: lineFingerprint(last.Text)}
	}
	o.body = p.commentBody(s, p.stamp(roleFindings, rec))
	o.excerpt, o.demotion, o.cut = p.excerpt(s.anchor), s.demotion, s.cut
	if p.err == nil {
		p.render.openings[id] = o
	}
	return o
}

func (p *planner) addThread(st *step) {
	runs := p.add(st)
	for _, s := range st.slots {
		if !runs {
			s.outcome, s.reason = Withheld, ReasonStruck
		}
	}
}

func (f *facts) reviewed() string {
	if f.lineage == olderHead {
		return f.in.HeadSHA
	}
	return f.head
}

// markReviewed lets the last thread say that the run is whole, when no summary will.
func (p *planner) markReviewed() {
	if p.summarized {
		return
	}
	var last *step
	for _, s := range p.steps {
		// Where line comments go out together, they go last.
		if s.Kind == StepComment && !s.Struck && (last == nil || s.onLines() || !last.onLines() || p.caps.MaxBatch == 0) {
			last = s
		}
	}
	if last != nil {
		m := unmark(last.Body)
		m.Reviewed = p.reviewed()
		last.Body = p.seal(m.text, m.stamp)
	}
}

func (p *planner) stamp(r role, records ...record) stamp {
	return stamp{Role: r, Head: p.head, Run: p.want.RunID, Records: records}
}

// openBatches packs findings into as few general comments as will hold them. Past
// the summary's own allowance of comments, they go to the summary.
func (p *planner) openBatches(batch []*slot) {
	used := 0
	for _, m := range withRole(p.ledger.ours, roleFindings) {
		if m.Run == p.want.RunID && m.Page > 0 {
			used = max(used, m.Page)
		}
	}
	for page := used + 1; len(batch) > 0 && page <= 1+p.cfg.summaryPages; page++ {
		compose := func(n int) string {
			st := p.stamp(roleFindings)
			st.Page = page
			views := make([]FindingView, n)
			for i, s := range batch[:n] {
				rec := p.record(s)
				e := p.entryOf(s)
				st.Records, views[i] = append(st.Records, rec), p.entryView(&rec, e)
			}
			return p.seal(execute(p, "batch", views), st)
		}
		n := p.mostThatFit(len(batch), compose)
		if n == 0 {
			break
		}
		p.addThread(&step{Step: Step{ID: fmt.Sprintf("batch:%d", page), Kind: StepComment, Body: compose(n)}, slots: batch[:n]})
		batch = batch[n:]
	}
	for _, s := range batch {
		s.moveTo(InSummary, ReasonOverCap)
	}
}

// excerpt numbers the lines at an anchor and two on each side, for a person who
// reads the plan.
func (p *planner) excerpt(a anchor.Anchor) string {
	if len(a.Lines) == 0 {
		return ""
	}
	const around, most, width = 2, 12, 200
	lines, _ := p.src.shown(a.Path).between(max(a.Start(), a.End()-most)-around, a.End()+around)
	var b strings.Builder
	for _, l := range lines {
		mark := ' '
		if a.Start() <= l.Number && l.Number <= a.End() {
			mark = '>'
		}
		fmt.Fprintf(&b, "%c %4d  %.*s\n", mark, l.Number, width, p.render.redact(l.Text))
	}
	return b.String()
}
