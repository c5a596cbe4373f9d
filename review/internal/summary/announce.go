package summary

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/view"
)

// announce keeps one comment that lists the open blockers which arrived by an edit,
// as an edit notifies nobody. It is posted afresh when there is a new one, and goes
// when they have all ended.
func announce(w Written, in Input) (steps []*step.Step) {
	r, existing := in.Renderer, in.Ledger.Ours.WithRole(ledger.RoleAnnouncement)
	names, views := announced(w, in)
	body := func(head string) string {
		run := RunView(w, in)
		run.Head = source.ShortSHA(head)
		text := render.Execute(r, "announcement", view.Announcement{Run: run, Blockers: r.Group(views, render.MaxLinks)})
		return r.Marker.Seal(text, ledger.Stamp{Role: ledger.RoleAnnouncement, Head: head, Announced: names})
	}

	var current *ledger.Body
	switch {
	case len(names) == 0:
	case !toldAll(names, existing):
		steps = append(steps, &step.Step{ID: step.Announce, Kind: step.KindAnnounce, Body: body(in.Revision.Head), Informational: true})
	default:
		// Where several comments have told of them between them, the last is to list them all.
		current = existing[len(existing)-1]
		if i := slices.IndexFunc(existing, func(b *ledger.Body) bool { return toldAll(names, ledger.Bodies{b}) }); i >= 0 {
			current = existing[i]
		}
		if !slices.Equal(current.Announced, names) {
			steps = append(steps, step.Edit(step.Update(current), current, body(current.Head)))
		}
	}
	for _, b := range existing {
		if b == current {
			continue
		}
		if drop := step.Drop(b, "This notice is out of date.", in.Ledger.Capabilities, r.Marker); drop != nil {
			steps = append(steps, drop)
		}
	}
	for _, s := range steps {
		s.Phase = step.PhaseSummary
	}
	return steps
}

func toldAll(names []string, announcements ledger.Bodies) bool {
	told := map[string]bool{}
	for _, b := range announcements {
		for _, name := range b.Announced {
			told[name] = true
		}
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !told[name] })
}

// announced returns the open blockers that arrived by an edit, and their names.
func announced(w Written, in Input) (names []string, views []render.LazyView) {
	r := in.Renderer
	for _, l := range in.Lives.Threads {
		cannotReopen := l.By != nil && l.Resolved() && !in.Ledger.Capabilities.CanResolve(*l.In.Thread)
		if (l.State == life.Open || cannotReopen) && l.Next.Blocks && l.Next.Announce != "" {
			names, views = append(names, l.Next.Announce), append(views, func() view.Finding { return lifeLine(l, in) })
		}
	}
	for _, e := range w.shown {
		if e.Blocks && e.Announce != "" {
			names, views = append(names, e.Announce), append(views, func() view.Finding {
				v := r.Named(r.RecordView(&e.Record, e.Entry.Unlinked), e.Entry.Finding.Title, e.Entry.Finding.Body)
				if page := cmp.Or(e.page, in.Ledger.Front); page != nil {
					v.URL = page.URL
				}
				return v
			})
		}
	}
	return slices.Sorted(slices.Values(names)), views
}
