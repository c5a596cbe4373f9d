package review

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/provider"
)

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

func (p *planner) isNew(r *record) bool { return provider.SameCommit(r.Since, p.head) }
