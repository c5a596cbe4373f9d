package summary

import (
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/counted"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/view"
)

// A draft is a summary before it is cut into pages.
type draft struct {
	words   string
	entries []*entry

	// ended holds the entries that the stamp remembers as ended.
	ended []*life.Life

	// follows is the address of the report that this one would reply to, if it could.
	follows string

	stamp               ledger.Stamp
	firstPage, lastPage int
}

// A page is one comment of a summary.
type page struct {
	number  int
	entries []*entry
	body    string
}

// paginate spreads the entries over pages, the weightiest first. Those that find no
// room are counted on the first page, which leaves it less room for the others.
func paginate(d draft, in Input) ([]*page, Written) {
	marker := in.Renderer.Marker
	d.stamp.Stance = &in.Decision.Stance
	v, bareSize := frontView(d, in)
	budget := min(marker.MaxBody/2, marker.Room()-bareSize)

	for round := 0; ; round++ {
		const mostRounds = 3
		pages, omitted := fill(v, d, round == mostRounds, in)
		w := written(d.entries[:len(d.entries)-len(omitted)], omitted, in)
		unshown := onlyCounted(omitted, in)
		w.Omission = omission(unshown, omitted)
		d.stamp.Omission, d.stamp.Counted = w.Omission, counted.Pack(unshown, budget, marker)

		v.Run = RunView(w, in)
		for _, pg := range pages {
			v.Continued = len(w.shown) - len(pages[0].entries)
			pg.body = pageBody(v, d, pg.number, pg.entries, in)
		}
		if len(pages) == 0 || len(pages[0].body) <= marker.MaxBody || round == mostRounds {
			return pages, w
		}
	}
}

// fill puts as many entries on each page as fit, or none on the first if it is to be bare.
func fill(v view.Summary, d draft, bareFront bool, in Input) (pages []*page, omitted []*entry) {
	rest := d.entries
	for n := d.firstPage; n <= d.lastPage && (n == 1 || len(rest) > 0); n++ {
		fit := 0
		if n > 1 || !bareFront {
			fit = in.Renderer.Marker.MostThatFit(len(rest), func(count int) string { return pageBody(v, d, n, rest[:count], in) })
		}
		if fit == 0 && n > 1 {
			break
		}
		pages, rest = append(pages, &page{number: n, entries: rest[:fit]}), rest[fit:]
	}
	return pages, rest
}

// written gives the findings the placements that pages with these entries leave them.
func written(shown, omitted []*entry, in Input) Written {
	w := unwritten(in)
	w.shown = shown
	for _, e := range shown {
		if e.by != nil {
			w.Placements[e.by.Index].Cut = e.text(in).Cut
		}
	}
	for _, e := range omitted {
		if e.by != nil {
			w.Placements[e.by.Index] = w.Placements[e.by.Index].MovedTo(outcome.Omitted, outcome.ReasonNoRoom)
		}
	}
	return w
}

func omission(unshown []counted.Finding, omitted []*entry) ledger.Omission {
	o := ledger.Omission{Omitted: len(unshown)}
	for _, m := range unshown {
		if m.Group.Blocks {
			o.OmittedBlocking++
		}
	}
	for _, e := range omitted {
		if e.echo {
			o.Omitted, o.OmittedFolded = o.Omitted+1, o.OmittedFolded+1
		}
	}
	return o
}

func pageBody(v view.Summary, d draft, n int, entries []*entry, in Input) string {
	st, block := d.stamp, "summary"
	if v.Page, st.Page = n, n; n > 1 {
		// Later pages hold nothing that changes unless their findings do.
		st, block = ledger.Stamp{Role: st.Role, Run: st.Run, Page: n}, "continued"
	}
	v.Entries, st.Records = slices.Grow(v.Entries, len(entries)), slices.Grow(st.Records, len(entries))
	for _, e := range entries {
		text := e.text(in)
		v.Entries = append(v.Entries, in.Renderer.EntryView(&e.Record, text))
		rec := e.Record
		if st.Role == ledger.RoleReport {
			// A report is never made again, so it needs only enough to know the finding by.
			rec = rec.WithGist(&text.Finding)
		}
		st.Records = append(st.Records, rec)
	}
	text := render.Execute(in.Renderer, block, v)
	if most := in.Renderer.Marker.MaxBody / 8; st.Role == ledger.RoleSummary && n == 1 && len(d.words) <= most {
		st.Words = d.words
	} else if st.Role == ledger.RoleSummary && n == 1 {
		st.WordsAt = ledger.NewExcerpt(text, v.Summary, most)
	}
	return in.Renderer.Marker.Mark(text, st)
}
