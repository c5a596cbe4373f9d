package review

import "slices"

// A page is one comment of a summary.
type page struct {
	number  int
	entries []*listing
	body    string
}

// room leaves some of every body free, for what is added after it was measured: a
// count that gains digits, a list of files, the note on a retired thread.
func (p *planner) room() int { return p.caps.MaxBody - min(p.caps.MaxBody/8, 2048) }

// mostThatFit returns the largest n up to limit for which compose(n) fits.
//
// Composing a page is costly, and its size is nearly linear in n, so each guess
// extends the line through the last two. Starting low keeps the cost that of one
// page, however many entries wait.
func (p *planner) mostThatFit(limit int, compose func(n int) string) int {
	const mostGuesses = 6
	room := p.room()
	fit, over := 0, limit+1
	lastN, lastSize := 0, 0
	for n, guesses := min(limit, 32), 0; over-fit > 1; guesses++ {
		size := len(compose(n))
		if size <= room {
			fit = n
		} else {
			over = n
		}
		next := (fit + over) / 2
		if guesses < mostGuesses && (size-lastSize)*(n-lastN) > 0 {
			next = n + (room-size)*(n-lastN)/(size-lastSize)
		}
		lastN, lastSize, n = n, size, min(max(next, fit+1), over-1, 16*n)
	}
	return fit
}

// paginate spreads the entries over pages numbered from first, most severe first.
// Those that find no room are counted as omitted.
func (p *planner) paginate(st stamp, first int) []*page {
	view := p.summaryView(st)
	var pages []*page
	rest := p.entries
	for n := first; n <= 1+p.cfg.summaryPages && (n == 1 || len(rest) > 0); n++ {
		fit := p.mostThatFit(len(rest), func(count int) string { return p.pageBody(view, st, n, rest[:count]) })
		if fit == 0 && n > 1 {
			break
		}
		pages, rest = append(pages, &page{number: n, entries: rest[:fit]}), rest[fit:]
	}

	p.entries = p.entries[:len(p.entries)-len(rest)]
	p.omit(rest, st.omission)
	st.omission = p.omission
	view.Counts = p.counts()
	for _, pg := range pages {
		view.Continued = len(p.entries) - len(pages[0].entries)
		pg.body = p.pageBody(view, st, pg.number, pg.entries)
	}
	return pages
}

// omit adds entries to what was omitted before. Nothing is stored of those, so this
// verdict's may be among them; the entries that earlier runs listed are not.
func (p *planner) omit(entries []*listing, before omission) {
	var own, displaced omission
	var names []string
	for _, l := range entries {
		count := &own
		if l.by != nil {
			l.by.outcome, l.by.reason = Omitted, ReasonNoRoom
		} else {
			count, names = &displaced, append(names, l.name())
		}
		count.Omitted++
		if l.folded() {
			count.OmittedFolded++
		} else if l.Blocks {
			count.OmittedBlocking++
		}
		if l.Blocks {
			p.unlist(l.Path)
		}
	}

	folded := max(before.OmittedFolded, own.OmittedFolded)
	open := max(before.Omitted-before.OmittedFolded, own.Omitted-own.OmittedFolded)
	blocking := max(before.OmittedBlocking, own.OmittedBlocking)
	p.omission = omission{Omitted: open + folded, OmittedBlocking: blocking, OmittedFolded: folded, Displaced: before.Displaced}
	if name := fingerprint(names...); len(names) > 0 && name != before.Displaced {
		p.omission.Omitted += displaced.Omitted
		p.omission.OmittedBlocking += displaced.OmittedBlocking
		p.omission.OmittedFolded += displaced.OmittedFolded
		p.omission.Displaced = name
	}
}

func (p *planner) emptyPage(st stamp, n int) *page {
	return &page{number: n, body: p.pageBody(SummaryView{RunView: p.runView(p.event)}, st, n, nil)}
}

func (p *planner) pageBody(view SummaryView, st stamp, n int, entries []*listing) string {
	view.Page, st.Page, st.Stance = n, n, &p.stance
	if n > 1 {
		// Later pages hold nothing that changes unless their findings do.
		st = stamp{Role: st.Role, Run: st.Run, Page: n}
	}
	for _, l := range entries {
		if l.Entry == nil {
			l.Entry = p.entryOf(l.by)
		}
		rec := l.record
		view.Entries = append(view.Entries, p.entryView(&rec, l.Entry))
		if st.Role == roleReport {
			rec.Entry = nil
		}
		st.Records = append(st.Records, rec)
	}
	name := "summary"
	if n > 1 {
		name = "continued"
	}
	return p.mark(execute(p, name, view), st)
}

// safeOrder orders the writes so that a finding reaches its new page before it
// leaves its old one. Should findings swap pages, the earlier runs' come first:
// this run's own would be restored by running it again.
func safeOrder(pages []*page) []*page {
	var order []*page
	rest := slices.Clone(pages)
	drops := func(pg *page, carriedOnly bool) bool {
		return slices.ContainsFunc(rest, func(other *page) bool {
			return other != pg && slices.ContainsFunc(other.entries, func(l *listing) bool {
				return l.page != nil && l.page.Page == pg.number && (l.by == nil || !carriedOnly)
			})
		})
	}
	for len(rest) > 0 {
		i := slices.IndexFunc(rest, func(pg *page) bool { return !drops(pg, false) })
		if i < 0 {
			i = max(0, slices.IndexFunc(rest, func(pg *page) bool { return !drops(pg, true) }))
		}
		order = append(order, rest[i])
		rest = slices.Delete(rest, i, i+1)
	}
	return order
}
