package summary

import (
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/view"
	"github.com/reviewpost/reviewpost/verdict"
)

// A draft is a summary before it is cut into pages.
type draft struct {
	words   string
	entries []*entry

	// follows is the address of the report that this one would reply to, if it could.
	follows string

	stamp               ledger.Stamp
	stance              ledger.Stance
	firstPage, lastPage int
}

// A page is one comment of a summary.
type page struct {
	number  int
	entries []*entry
	body    string
}

// paginate spreads the entries over pages, the weightiest first. Those that find no
// room are counted as omitted.
func paginate(d draft, in Input) ([]*page, Written) {
	w := unwritten(in)
	w.Stance = d.stance
	d.stamp.Stance = &w.Stance
	v := frontView(d, w, in)

	var pages []*page
	rest := d.entries
	for n := d.firstPage; n <= d.lastPage && (n == 1 || len(rest) > 0); n++ {
		fit := in.Renderer.Marker.MostThatFit(len(rest), func(count int) string { return pageBody(v, d.stamp, n, rest[:count], in) })
		if fit == 0 && n > 1 {
			break
		}
		pages, rest = append(pages, &page{number: n, entries: rest[:fit]}), rest[fit:]
	}
	w.shown = d.entries[:len(d.entries)-len(rest)]
	for _, e := range w.shown {
		if e.by != nil {
			w.Placements[e.by.Index].Cut = e.text(in).Cut
		}
	}
	for _, e := range rest {
		if e.by != nil {
			w.Placements[e.by.Index] = w.Placements[e.by.Index].MovedTo(outcome.Omitted, outcome.ReasonNoRoom)
		}
		if e.Blocks {
			w.Stance = withUnlisted(w.Stance, e.Path)
		}
	}
	w.Omission = omit(rest, d.stamp.Omission)
	d.stamp.Omission = w.Omission
	for _, e := range rest {
		if !e.folded && e.Kind != verdict.Praise {
			w.countedOpen++
		}
		if !e.folded && e.Blocks {
			w.countedBlocking++
		}
	}

	v.Run = RunView(w, in)
	for _, pg := range pages {
		v.Continued = len(w.shown) - len(pages[0].entries)
		pg.body = pageBody(v, d.stamp, pg.number, pg.entries, in)
	}
	return pages, w
}

// omit adds entries to what was omitted before. Nothing is stored of those, so this
// verdict's may be among them; the entries that earlier runs listed are not.
func omit(entries []*entry, before ledger.Omission) ledger.Omission {
	var own, displaced ledger.Omission
	var names []string
	for _, e := range entries {
		count := &own
		if e.by == nil {
			count, names = &displaced, append(names, e.Name())
		}
		count.Omitted++
		if e.folded {
			count.OmittedFolded++
		} else if e.Blocks {
			count.OmittedBlocking++
		}
	}

	folded := max(before.OmittedFolded, own.OmittedFolded)
	open := max(before.Omitted-before.OmittedFolded, own.Omitted-own.OmittedFolded)
	o := ledger.Omission{Omitted: open + folded, OmittedBlocking: max(before.OmittedBlocking, own.OmittedBlocking), OmittedFolded: folded, Displaced: before.Displaced}
	if name := source.Fingerprint(names...); len(names) > 0 && name != before.Displaced {
		o.Omitted += displaced.Omitted
		o.OmittedBlocking += displaced.OmittedBlocking
		o.OmittedFolded += displaced.OmittedFolded
		o.Displaced = name
	}
	return o
}

// withUnlisted remembers that path has a blocker which no stored record will speak for.
func withUnlisted(s ledger.Stance, path string) ledger.Stance {
	const most = 50
	switch {
	case slices.Contains(s.Unlisted, path) || slices.Contains(s.Unlisted, ""):
	case len(s.Unlisted) < most && len(path) <= 200:
		s.Unlisted = slices.Sorted(slices.Values(append(slices.Clip(s.Unlisted), path)))
	default:
		s.Unlisted = []string{""}
	}
	return s
}

func pageBody(v view.Summary, st ledger.Stamp, n int, entries []*entry, in Input) string {
	v.Page, st.Page = n, n
	block := "summary"
	if n > 1 {
		// Later pages hold nothing that changes unless their findings do.
		st, block = ledger.Stamp{Role: st.Role, Run: st.Run, Page: n}, "continued"
	}
	for _, e := range entries {
		text := e.text(in)
		rec := e.Record
		v.Entries = append(v.Entries, in.Renderer.EntryView(&rec, text))
		if st.Role == ledger.RoleReport {
			rec.Entry = nil
		}
		st.Records = append(st.Records, rec)
	}
	return in.Renderer.Marker.Mark(render.Execute(in.Renderer, block, v), st)
}
