package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// capThreads moves down the ladder the findings that cannot have the thread they
// want, and then those that rank below the cap.
func (p *planner) capThreads() {
	// Threads that stay count against the cap, and win ties, so that neither a
	// rerun nor a push releases more.
	var standing []int
	for _, po := range p.posts {
		if po.onCode() && (po.open() || po.by != nil || po.reworded) {
			standing = append(standing, po.weight())
		}
	}
	slices.SortFunc(standing, func(a, b int) int { return cmp.Compare(b, a) })

	onCode, general := 0, 0
	for _, s := range p.ranked() {
		if s.wantsThread() {
			p.fallBack(s)
		}
		for len(standing) > 0 && standing[0] >= s.weight() {
			standing = standing[1:]
			onCode++
		}
		count := &onCode
		switch {
		case s.outcome == General && !s.batched:
			count = &general
		case !s.wantsThread() || s.batched:
			continue
		}
		if *count++; *count > p.cfg.maxThreads && s.post == nil {
			s.moveTo(InSummary, ReasonOverCap)
		}
	}
}

// fallBack applies what this run, or the last one at this head, has learnt about
// where the forge will take s.
func (p *planner) fallBack(s *slot) {
	t := p.tried.threads[s.index]
	if t.refusals > 0 && s.outcome == Inline && p.caps.FileComments {
		s.moveTo(OnFile, ReasonRefusedByForge)
		t.refusals--
	}
	switch before := s.listed; {
	case t.sent != nil && !t.readBack:
	case t.sent != nil && p.tried.pushed != "":
		s.moveTo(InSummary, ReasonHeadAdvancedDuringPost)
	case t.sent != nil:
		s.moveTo(InSummary, ReasonNotConfirmed)
	case t.refusals > 0:
		s.moveTo(InSummary, ReasonRefusedByForge)
	case before != nil && before.Entry == nil && s.weight() <= before.weight():
		// A report is never edited, so a thread would show the finding a second time.
		s.moveTo(InSummary, ReasonInSummary)
	case before != nil && before.turnedAway(p.head):
		s.moveTo(InSummary, before.Entry.Reason)
	case t.failed || p.tried.noThreads:
		s.moveTo(InSummary, ReasonWriteFailed)
	case s.outcome == General:
	case p.tried.interrupted != nil:
		s.moveTo(InSummary, p.tried.interrupted.Reason)
	case p.drafted:
		s.moveTo(InSummary, ReasonDraftExists)
	}
}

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
	rec := p.record(s)
	rec.Promoted = s.listed != nil
	if s.outcome == Inline {
		last := s.anchor.Lines[len(s.anchor.Lines)-1]
		rec.Seat = &seat{Line: last.Number, Code: lineFingerprint(last.Text)}
	}
	st := &step{
		Step:   Step{ID: threadID(s.index), Kind: StepComment, Path: s.anchor.Path, Line: s.anchor.End(), Code: p.excerpt(s.anchor)},
		anchor: s.anchor, slots: []*slot{s}, informational: s.Kind == verdict.Praise,
	}
	if len(s.anchor.Lines) > 1 {
		st.StartLine = s.anchor.Start()
	}
	st.Body = p.commentBody(s, p.stamp(roleFindings, rec))
	p.addThread(st)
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
