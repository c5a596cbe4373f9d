package review

import (
	"cmp"
	"fmt"
	"slices"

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

// A lazyView is rendered only if its list has room for it.
type lazyView func() FindingView

// threadLists sorts the threads into new, still open and fixed.
func (p *planner) threadLists(ranked []*slot) (fresh, old, fixed []lazyView) {
	for _, s := range ranked {
		view := func() FindingView { return p.threadView(s, minText) }
		switch {
		case s.wantsThread():
			fresh = append(fresh, view)
		case s.post == nil || !s.post.open():
		case p.isNew(&s.post.record):
			fresh = append(fresh, view)
		default:
			old = append(old, view)
		}
	}
	unreported := slices.DeleteFunc(slices.Clone(p.posts), func(po *post) bool { return po.by != nil && po.by.live() })
	slices.SortStableFunc(unreported, func(a, b *post) int { return cmp.Compare(b.weight(), a.weight()) })
	for _, po := range unreported {
		view := func() FindingView { return p.postView(po) }
		switch {
		case po.open() && p.isNew(&po.record):
			fresh = append(fresh, view)
		case po.open():
			old = append(old, view)
		case po.retired() && provider.SameCommit(po.Closed.Head, p.head):
			fixed = append(fixed, view)
		}
	}
	return fresh, old, fixed
}

// summaryView fills in all but the entries, cut down until it leaves them a third of a page.
func (p *planner) summaryView(st stamp) SummaryView {
	ranked := p.ranked()
	fresh, old, fixed := p.threadLists(ranked)
	view := SummaryView{RunView: p.runView(p.event)}
	if first := p.firstReport(); first != nil && p.cfg.summary == SummaryAsReply && !p.caps.ReplyGeneral {
		view.Follows = first.url
	}
	for links, limit := maxLinks, p.caps.MaxBody/2; ; links, limit = links*2/3, limit*2/3 {
		var cut bool
		if view.Summary, cut = p.render.textWithin(p.words(), limit); cut {
			view.Summary += "\n\n_The rest of this summary did not fit._"
		}
		view.New, view.StillOpen, view.Fixed = newGroup(fresh, links), newGroup(old, links), newGroup(fixed, links)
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
			var views []lazyView
			for _, s := range ranked {
				if s.Group == name {
					views = append(views, func() FindingView { return p.threadView(s, limit) })
				}
			}
			groups[name] = newGroup(views, links)
		}
		return groups[name]
	}
}

func newGroup(views []lazyView, limit int) Group {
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
