package summary

import (
	"cmp"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/view"
)

// announcement tells people of blockers that arrived by an edit, which notifies
// nobody. It returns nil when there are none.
func announcement(w Written, in Input) *step.Step {
	told := map[string]bool{"": true}
	for _, b := range in.Ledger.Ours.WithRole(ledger.RoleAnnouncement) {
		for _, name := range b.Announced {
			told[name] = true
		}
	}
	r, st := in.Renderer, ledger.Stamp{Role: ledger.RoleAnnouncement, Head: in.Revision.Head}
	var news []render.LazyView
	for _, l := range in.Lives.Threads {
		if (l.State == life.Open || l.By != nil) && l.Next.Blocks && !told[l.Next.Announce] {
			st.Announced, news = append(st.Announced, l.Next.Announce), append(news, func() view.Finding { return r.ThreadView(&l.Next, l.In.URL) })
		}
	}
	for _, e := range w.shown {
		if e.Blocks && !told[e.Announce] {
			st.Announced, news = append(st.Announced, e.Announce), append(news, func() view.Finding {
				v := r.RecordView(&e.Record, e.Entry.Unlinked)
				if page := cmp.Or(e.page, in.Ledger.Front); page != nil {
					v.URL = page.URL
				}
				return v
			})
		}
	}
	if len(news) == 0 {
		return nil
	}
	text := render.Execute(r, "announcement", view.Announcement{Run: RunView(w, in), Blockers: render.Group(news, render.MaxLinks)})
	return &step.Step{ID: step.Announce, Kind: step.KindAnnounce, Phase: step.PhaseSummary, Body: r.Marker.Seal(text, st), Informational: true}
}
