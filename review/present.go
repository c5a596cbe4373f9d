package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// commentBody renders a thread's first comment, shortening the finding until it
// fits. A suggestion is whole or plain, never cut.
func (p *planner) commentBody(s *slot, st stamp) string {
	rec := &st.Records[0]
	for limit := p.caps.MaxBody; ; limit = limit * 2 / 3 {
		if s.suggests() && len(s.offer.Fence) > limit {
			s.demotion = suggest.Unsupported
		}
		e := p.shorten(s, limit)
		v := p.entryView(rec, e)
		v.Outcome = s.outcome
		if s.suggests() {
			v.Fix, v.OneClick = s.offer.Fence, true
		}
		exact := s.anchor.End() == s.Line && s.anchor.Start() == s.firstLine() && (p.caps.Ranges || s.StartLine == 0)
		if s.Line > 0 && !exact && !v.OneClick && (s.outcome != Inline || s.StartLine > 0) {
			v.Lines = lineRange(s.StartLine, s.Line)
		}
		s.cut = e.Cut
		text := execute(p, "comment", v)
		if body := p.mark(text, st); len(body) <= p.room() {
			return body
		}
		if limit < minText {
			return p.seal(text, st)
		}
	}
}

// minText is the length below which cutting a finding's text cannot be what helps.
const minText = 64

// entryOf cuts s so that one entry, which is stored as well as shown, fits a page.
func (p *planner) entryOf(s *slot) *entry {
	e := p.shorten(s, p.caps.MaxBody/3)
	if f := &e.Finding; len(f.Body)+len(f.Impact)+len(f.Advice)+len(e.Fix) > p.caps.MaxBody/3 {
		e = p.shorten(s, p.caps.MaxBody/12)
	}
	s.cut = e.Cut
	return e
}

// shorten copies what is shown of s, with each text at most limit bytes long.
func (p *planner) shorten(s *slot, limit int) *entry {
	e := &entry{Finding: s.Finding, Reason: s.reason, Unlinked: s.unlinked, Folded: s.folded()}
	if s.original != nil {
		e.RepeatOf = s.original.url
	}
	if !s.suggests() {
		e.Fix = p.render.redact(plainFix(s.Item))
	}
	f := &e.Finding
	f.Replacement, f.Insert, f.Edits, f.Quote, f.Fingerprint, f.Tags = nil, "", nil, "", "", nil
	cut := func(text *string, limit int) {
		short := markdown.Cut(*text, limit)
		*text, e.Cut = short, e.Cut || len(*text) > limit
	}
	for _, text := range []*string{&f.Body, &f.Impact, &f.Advice, &e.Fix} {
		cut(text, limit)
	}
	for _, text := range []*string{&f.ID, &f.Title, &f.Category, &f.Group, &f.Rule} {
		cut(text, min(limit, 500))
	}
	if len(f.HelpURL) > 2000 {
		f.HelpURL = ""
	}
	if len(f.Labels) > 0 {
		f.Labels = make(map[verdict.Label]string, len(s.Labels))
		for name, text := range s.Labels {
			cut(&text, min(limit, 2000))
			f.Labels[name] = text
		}
	}
	return e
}

// entryView shows a finding with its text.
func (p *planner) entryView(rec *record, e *entry) FindingView {
	f, r := &e.Finding, p.render
	v := p.spanView(rec, f.StartLine, e.Unlinked)
	v.ID, v.Title, v.Category, v.Group = r.escape(f.ID), r.line(f.Title), r.line(f.Category), r.line(f.Group)
	v.Body, v.Impact, v.Advice, v.Fix = r.text(f.Body), r.text(f.Impact), r.text(f.Advice), r.text(e.Fix)
	v.Rule = r.rule(f.Rule, f.HelpURL)
	if len(f.Labels) > 0 {
		v.Labels = make(map[string]string, len(f.Labels))
		for name, text := range f.Labels {
			v.Labels[string(name)] = text
		}
	}
	v.Cut, v.Outcome, v.Reason, v.URL, v.Folded, v.Raw = e.Cut, InSummary, e.Reason, e.RepeatOf, e.Folded, f
	return v
}

// recordView shows what a marker knows of a finding: its weight and its place.
func (p *planner) recordView(rec *record, unlinked bool) FindingView {
	start := 0
	if rec.Key.Lines > 1 {
		start = rec.Line - rec.Key.Lines + 1
	}
	return p.spanView(rec, start, unlinked)
}

func (p *planner) spanView(rec *record, start int, unlinked bool) FindingView {
	v := FindingView{
		Kind: rec.Kind, Severity: rec.Severity, Blocks: rec.Blocks, Label: label(rec),
		Line: rec.Line, Vars: p.want.Vars,
		Raw: &verdict.Finding{Path: rec.Path, StartLine: start, Line: rec.Line},
	}
	if rec.Path == "" {
		return v
	}
	v.Location = markdown.CodeSpan(location(markdown.Cut(rec.Path, 1000), start, rec.Line))
	v.Link = v.Location
	if !unlinked && len(rec.Path) <= 1000 {
		v.Link = link(v.Location, p.render.permalink(rec.Head, rec.Path, cmp.Or(start, rec.Line), rec.Line))
	}
	return v
}

func location(path string, start, end int) string {
	switch {
	case end == 0:
		return path
	case start == 0 || start == end:
		return fmt.Sprintf("%s:%d", path, end)
	}
	return fmt.Sprintf("%s:%d-%d", path, start, end)
}

func label(rec *record) string {
	word := string(rec.Severity)
	switch {
	case rec.Kind != verdict.Issue:
		word = string(rec.Kind)
	case rec.Blocks && rec.Severity.Rank() < verdict.High.Rank():
		word = "blocker"
	}
	word = cmp.Or(word, "finding")
	return markdown.Escape(strings.ToUpper(word[:1]) + word[1:])
}

// postView shows a thread that this run has no text for. Its link leads to the thread.
func (p *planner) postView(po *post) FindingView {
	v := p.recordView(&po.record, true)
	v.URL, v.Link = po.url(), link(cmp.Or(v.Location, "comment"), po.url())
	return v
}

// threadView shows a finding of this verdict as a line in a list.
func (p *planner) threadView(s *slot, limit int) FindingView {
	rec := p.record(s)
	outcome := s.outcome
	if s.post != nil {
		rec.Since, outcome = s.post.Since, s.post.outcome()
	}
	v := p.entryView(&rec, p.shorten(s, limit))
	v.Outcome, v.Reason, v.Fix, v.Link = outcome, "", "", cmp.Or(v.Link, "the whole change")
	if s.post != nil && !p.isNew(&rec) {
		v.URL = s.post.url()
	}
	return v
}

func shortSHA(sha string) string { return sha[:min(len(sha), 7)] }

func (p *planner) runView(event provider.Event) RunView {
	return RunView{
		Bot: p.render.escape(p.bot), Head: shortSHA(p.reviewed()), Reference: fmt.Sprintf("%s%d", cmp.Or(p.caps.ReferencePrefix, "#"), p.render.number),
		Decision: p.want.Decision, Event: event, Counts: p.counts(), HTML: p.caps.HTML, Preamble: p.cfg.preamble,
		Verdict: p.in.Verdict, PullRequest: p.snap.PullRequest, Vars: p.want.Vars,
	}
}

// summaryView fills in all but the entries, cut down until it leaves them half a page.
func (p *planner) summaryView(st stamp) SummaryView {
	ranked := p.ranked()
	var fresh, old, fixed []func() FindingView
	file := func(isNew bool, view func() FindingView) {
		if isNew {
			fresh = append(fresh, view)
		} else {
			old = append(old, view)
		}
	}
	for _, s := range ranked {
		if s.wantsThread() || s.post != nil && s.post.open() {
			file(s.post == nil || p.isNew(&s.post.record), func() FindingView { return p.threadView(s, minText) })
		}
	}
	unreported := slices.DeleteFunc(slices.Clone(p.posts), func(po *post) bool { return po.by != nil && po.by.live() })
	slices.SortStableFunc(unreported, func(a, b *post) int { return cmp.Compare(b.weight(), a.weight()) })
	for _, po := range unreported {
		switch view := func() FindingView { return p.postView(po) }; {
		case po.open():
			file(p.isNew(&po.record), view)
		case po.retired() && provider.SameCommit(po.Closed.Head, p.head):
			fixed = append(fixed, view)
		}
	}

	view := SummaryView{RunView: p.runView(p.event)}
	if first := p.firstReport(); first != nil && p.cfg.summary == SummaryAsReply && !p.caps.ReplyGeneral {
		view.Follows = first.url
	}
	for links, limit := maxLinks, p.caps.MaxBody/2; ; links, limit = links*2/3, limit*2/3 {
		summary := p.render.text(p.words())
		if view.Summary = markdown.Cut(summary, limit); len(summary) > limit {
			view.Summary += "\n\n_The rest of this summary did not fit._"
		}
		view.New, view.StillOpen, view.Fixed = lazyGroup(fresh, links), lazyGroup(old, links), lazyGroup(fixed, links)
		view.filed = p.filer(ranked, links, max(minText, limit/maxLinks))
		if len(p.pageBody(view, st, 1, nil)) <= p.caps.MaxBody*2/3 || limit < minText {
			return view
		}
	}
}

// filer gathers each group once, as fitting a page renders it several times.
func (p *planner) filer(ranked []*slot, links, limit int) func(string) Group {
	groups := map[string]Group{}
	return func(name string) Group {
		if _, ok := groups[name]; !ok {
			var views []func() FindingView
			for _, s := range ranked {
				if s.Group == name {
					views = append(views, func() FindingView { return p.threadView(s, limit) })
				}
			}
			groups[name] = lazyGroup(views, links)
		}
		return groups[name]
	}
}

func lazyGroup(views []func() FindingView, limit int) Group {
	g := Group{Count: len(views), More: max(0, len(views)-limit)}
	for _, view := range views[:g.Count-g.More] {
		g.Findings = append(g.Findings, view())
	}
	slices.SortStableFunc(g.Findings, func(a, b FindingView) int {
		return cmp.Compare(weight(b.Kind, b.Severity, b.Blocks), weight(a.Kind, a.Severity, a.Blocks))
	})
	return g
}

func (po *post) outcome() Outcome {
	switch t := po.root.thread; {
	case t.Path == "":
		return General
	case po.Seat == nil:
		return OnFile
	}
	return Inline
}

// counts depends on the pull request and the run id, not on which call made which
// write, so that a rerun arrives at the same summary.
func (p *planner) counts() Counts {
	c := Counts{Omitted: p.omitted, Open: p.omitted}
	stand := func(kind verdict.Kind, blocks bool) {
		if kind != verdict.Praise {
			c.Open++
		}
		if blocks {
			c.Blocking++
		}
	}
	started := map[Outcome]*int{Inline: &c.Inline, OnFile: &c.OnFile, General: &c.General}
	for _, s := range p.slots {
		switch {
		case s.outcome == Withheld:
			c.Withheld++
			if s.reason == ReasonOutOfScope {
				c.OutOfScope++
			}
		case s.outcome == Merged:
		case s.post != nil && s.post.root.Run == p.want.RunID:
			*started[s.post.outcome()]++
		case s.wantsThread():
			*started[s.outcome]++
			stand(s.Kind, s.Blocks())
		case s.post != nil || s.original != nil:
			c.Repeats++
		case s.outcome == Omitted && s.Blocks():
			c.Blocking++
		case s.listed != nil && !p.cfg.summary.edited():
			stand(s.Kind, s.Blocks())
			if s.listed.page.Run != p.want.RunID {
				c.Repeats++
			}
		}
	}
	for _, po := range p.posts {
		if po.open() {
			stand(po.Kind, po.Blocks)
		}
	}
	for _, l := range p.entries {
		if l.prominence() > 0 {
			stand(l.Kind, l.Blocks)
		}
	}
	return c
}
