package summary

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/view"
	"github.com/reviewpost/reviewpost/verdict"
)

// RunView is what every template about the run as a whole sees, once w is planned.
func RunView(w Written, in Input) view.Run {
	l, s := in.Ledger, said(w.Placements, in)
	v := view.Run{
		Head: source.ShortSHA(in.Revision.Reviewed()), Reference: fmt.Sprintf("%s%d", cmp.Or(l.Capabilities.ReferencePrefix, "#"), in.Number),
		Decision: s.Decision, Event: in.Decision.Event, Failure: s.Failure, ApprovalHold: s.ApprovalHold, LiftHold: in.Decision.LiftHold,
		Counts: counts(w, in), HTML: l.Capabilities.HTML, Verdict: in.Run.Verdict, PullRequest: l.PullRequest,
	}
	v.Counts.Withheld, v.Counts.OutOfScope = s.Withheld, s.OutOfScope
	if in.Run.AnswersOnly {
		if v.Head = source.ShortSHA(asOf(in)); s.Decision == verdict.RequestChanges && in.Tally.Blocked {
			v.LiftHold = "" // The review's own request still says it all.
		}
	}
	return in.Renderer.Run(v)
}

// counts depends on the pull request and the run id, not on which call made which
// write, so that a rerun arrives at the same summary.
func counts(w Written, in Input) view.Counts {
	c := view.Counts{Open: in.Tally.Open, Blocking: in.Tally.Blocking, Contested: in.Tally.Contested, Omitted: w.Omission.Omitted}
	started := map[outcome.Outcome]*int{outcome.Inline: &c.Inline, outcome.OnFile: &c.OnFile, outcome.General: &c.General}
	for i, p := range w.Placements {
		row := in.Board.Rows[i]
		inEarlierReport := row.Entry != nil && row.Entry.Home == match.InReport && row.Entry.In.Run != in.Run.RunID
		switch {
		case !p.Live():
		case row.Thread != nil && row.Thread.In.Run == in.Run.RunID:
			*started[row.Thread.ThreadKind()]++
		case row.Thread == nil && p.Outcome.IsThread():
			*started[p.Outcome]++
		case row.Thread != nil, row.Original != nil, inEarlierReport:
			c.Repeats++
		}
	}
	return c
}

// frontView fills in all but the entries, cut down until it leaves them a third of a
// page. Size is that of the page without them.
func frontView(d draft, in Input) (v view.Summary, size int) {
	r, ranked := in.Renderer, in.Run.Ranked(in.Placements)
	fresh, old := openThreads(ranked, in)
	v = view.Summary{Run: RunView(unwritten(in), in), Follows: d.follows}
	for links, limit := render.MaxLinks, r.Marker.MaxBody/2; ; links, limit = links*2/3, limit*2/3 {
		var cut bool
		if v.Summary, cut = r.TextWithin(d.words, limit); cut {
			v.Summary += "\n\n_The rest of this summary did not fit._"
		}
		v.Walkthrough, _ = r.TextWithin(cmp.Or(d.stamp.Walkthrough, in.Walkthrough), limit)
		v.New, v.StillOpen = r.Group(fresh, links), r.Group(old, links)
		v.Fixed, v.NoLongerReported = retired(life.Fixed, links, d, in), retired(life.NoLongerReported, links, d, in)
		v.Groups = groups(ranked, links, max(render.MinText, limit/render.MaxLinks), in)
		if size = len(pageBody(v, d, 1, nil, in)); size <= r.Marker.MaxBody*2/3 || limit < render.MinText {
			return v, size
		}
	}
}

// openThreads sorts the open threads into those of the summary's head and older ones.
func openThreads(ranked []*place.Finding, in Input) (fresh, old []render.LazyView) {
	for _, f := range ranked {
		thread := in.Board.Rows[f.Index].Thread
		lazy := func() view.Finding { return lifeLine(in.Lives.Of(thread), in) }
		switch {
		case thread == nil:
			if in.Placements[f.Index].Outcome.IsThread() {
				fresh = append(fresh, func() view.Finding { return findingLine(f, render.MinText, in) })
			}
		case in.Lives.Of(thread).State != life.Open:
		case in.Revision.IsHead(thread.Since):
			fresh = append(fresh, lazy)
		default:
			old = append(old, lazy)
		}
	}
	unreported := slices.DeleteFunc(slices.Clone(in.Lives.Threads), func(l *life.Life) bool { return l.By != nil && in.Placements[l.By.Index].Live() })
	slices.SortStableFunc(unreported, func(a, b *life.Life) int { return cmp.Compare(b.Weight(), a.Weight()) })
	for _, l := range unreported {
		lazy := func() view.Finding { return lifeLine(l, in) }
		switch {
		case l.State == life.Open && provider.SameCommit(l.Since, asOf(in)):
			fresh = append(fresh, lazy)
		case l.State == life.Open:
			old = append(old, lazy)
		}
	}
	return fresh, old
}

// retired lists the findings that reached a state at the summary's head.
func retired(state life.State, links int, d draft, in Input) view.Group {
	inReports := slices.DeleteFunc(slices.Clone(in.Lives.Entries), func(l *life.Life) bool { return l.Home != match.InReport || l.Folded() })
	lives := slices.DeleteFunc(slices.Concat(in.Lives.Threads, d.ended, inReports), func(l *life.Life) bool { return l.State != state || !endedNow(l, in) })
	slices.SortStableFunc(lives, func(a, b *life.Life) int { return cmp.Compare(b.Weight(), a.Weight()) })
	views := make([]render.LazyView, len(lives))
	for i, l := range lives {
		views[i] = func() view.Finding { return lifeLine(l, in) }
	}
	g, more := in.Renderer.Group(views, links), d.stamp.MoreEnded[string(state)]
	g.Count, g.More = g.Count+more, g.More+more
	return g
}

// lifeLine shows an earlier finding as a line in a list.
func lifeLine(l *life.Life, in Input) view.Finding {
	r, rec := in.Renderer, l.Next
	title, body, _ := l.OwnWords()
	if f := l.By; f != nil {
		if rec.Rule = ledger.RuleName(f.Rule); l.State == life.Open {
			title, body = f.Title, f.Body
		}
	}
	v := r.Named(r.RecordView(&rec, l.Entry != nil && l.Entry.Unlinked), title, body)
	if l.Home == match.InThread {
		v.Outcome = l.ThreadKind()
		return render.LinkedToThread(v, l.In.URL)
	}
	v.Link = cmp.Or(v.Link, "the whole change")
	return v
}

// findingLine shows a finding of this verdict as a line in a list.
func findingLine(f *place.Finding, limit int, in Input) view.Finding {
	row, p, rec := in.Board.Rows[f.Index], in.Placements[f.Index], f.Record(in.Revision.Head)
	v := in.Renderer.Named(in.Renderer.EntryView(&rec, in.Renderer.Shorten(f, p, limit)), f.Title, f.Body)
	v.Outcome, v.Reason, v.Fix, v.Link = p.Outcome, "", "", cmp.Or(v.Link, "the whole change")
	if row.Original != nil {
		v.URL, v.Folded = row.Original.URL, row.Folded(f)
	}
	if thread := row.Thread; thread != nil {
		v.Outcome = thread.ThreadKind()
		v = render.LinkedToThread(v, thread.In.URL)
	}
	return v
}

// groups gathers each of the reviewer's groups once, as fitting a page renders it
// several times.
func groups(ranked []*place.Finding, links, limit int, in Input) func(string) view.Group {
	gathered := map[string]view.Group{}
	return func(name string) view.Group {
		if _, ok := gathered[name]; !ok {
			var views []render.LazyView
			for _, f := range ranked {
				if f.Group == name {
					views = append(views, func() view.Finding { return findingLine(f, limit, in) })
				}
			}
			gathered[name] = in.Renderer.Group(views, links)
		}
		return gathered[name]
	}
}
