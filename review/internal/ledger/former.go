package ledger

import (
	"path"
	"slices"

	"github.com/reviewpost/reviewpost/internal/repopath"
)

// A Former is the name that the first release gave to a bot which runs in a folder.
// It gave the same name to that tool at the top of the repository and in every
// other folder, so the name alone proves nothing.
type Former struct {
	Bot, Folder string

	// Holds reports whether the checkout has a file.
	Holds func(path string) bool

	// Proven is true once the name is known to have had findings in the folder. The
	// edits of one call may rename all of those before they reach the summary.
	Proven bool
}

// owns reports whether a finding is in the folder.
func (f *Former) owns(rec Record) bool {
	_, inside := repopath.Under(f.Folder, rec.Path)
	return inside || f.isRelative(rec)
}

// isRelative reports whether the first release listed a finding under a path that
// starts at the folder, as it could not place it.
func (f *Former) isRelative(rec Record) bool {
	return rec.Entry != nil && rec.Entry.Unlinked && f.Holds(path.Join(f.Folder, rec.Path))
}

// inFolder returns records with the repository's paths in place of relative ones.
func (f *Former) inFolder(records []Record) []Record {
	records = slices.Clone(records)
	for i := range records {
		if rec := &records[i]; f.isRelative(*rec) {
			rec.Path, rec.Entry = path.Join(f.Folder, rec.Path), new(*rec.Entry)
			rec.Entry.Finding.Path, rec.Entry.Unlinked = rec.Path, false
		}
	}
	return records
}

func (f *Former) disowns(rec Record) bool { return rec.Path != "" && !f.owns(rec) }

// Reclaim makes ours what the first release posted for this bot under its former
// name: the threads in its folder, and the rest too if no finding lies elsewhere.
// A body takes the present name when it is next edited. Nothing is reclaimed once a
// later release has posted under the former name, as that is a bot at the top.
func (l *Ledger) Reclaim(f *Former) {
	if f.Bot == "" {
		return
	}
	var inside, outside bool
	renamed := func(rec Record) bool { return rec.Reviewer == UnknownReviewer && f.owns(rec) }
	for _, b := range l.All {
		inside = inside || b.Bot == l.Bot && slices.ContainsFunc(b.Records, renamed)
		if b.Bot != f.Bot {
			continue
		}
		if !b.isFromFirstRelease() {
			return
		}
		inside = inside || slices.ContainsFunc(b.Records, f.owns)
		outside = outside || slices.ContainsFunc(b.Records, f.disowns)
	}
	if f.Proven = f.Proven || inside; !f.Proven {
		return
	}
	pages := map[int]bool{}
	for _, b := range l.Ours.WithRole(RoleSummary) {
		pages[b.Page] = true
	}
	reclaims := func(b *Body) bool {
		if b.Role == RoleFindings && outside {
			return slices.ContainsFunc(b.Records, f.owns) && !slices.ContainsFunc(b.Records, f.disowns)
		}
		return !outside && (b.Role != RoleSummary || !pages[b.Page])
	}

	l.takeOver(func(b *Body) bool { return b.Bot == f.Bot && reclaims(b) }, func(p *Parsed) { p.Records = f.inFolder(p.Records) })
}

// takeOver makes ours the bodies that wanted picks, and lets adjust change a copy of each.
func (l *Ledger) takeOver(wanted func(*Body) bool, adjust func(*Parsed)) {
	l.Ours = nil
	for _, b := range l.All {
		if wanted(b) {
			b.Parsed = new(*b.Parsed) // other snapshots share the original
			b.Bot, l.markers[MarkerLine(b.Raw)] = l.Bot, true
			adjust(b.Parsed)
		}
		if b.Bot == l.Bot {
			l.Ours = append(l.Ours, b)
		}
	}
	l.Front = l.Ours.Front()
}

// isFromFirstRelease goes by what only later markers hold.
func (b *Body) isFromFirstRelease() bool {
	return !b.Newer && b.Format == "" && !slices.ContainsFunc(b.Records, func(r Record) bool { return r.ID != "" })
}
