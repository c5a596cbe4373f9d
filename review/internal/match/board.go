package match

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// An Earlier is a finding that an earlier run left, in a thread or in a summary.
type Earlier struct {
	ledger.Record

	// In is the comment that shows the finding.
	In *ledger.Body

	// File is the name of its file at the head.
	File string

	// By is the finding of this verdict that is the same as this one, and
	// RewordedBy one that only resembles it.
	By, RewordedBy *place.Finding
}

// HasThread reports whether the finding is in a thread, and not in a summary.
func (e *Earlier) HasThread() bool { return e.In.Role == ledger.RoleFindings }

// Resolved reports whether the finding's thread is resolved.
func (e *Earlier) Resolved() bool { return e.HasThread() && e.In.Thread.Resolved }

// Open reports whether the last run, and people since, left the finding standing.
func (e *Earlier) Open() bool { return !e.Resolved() && e.Closed == nil }

// Retired reports whether a run ended the finding as no longer there.
func (e *Earlier) Retired() bool { return e.Closed != nil && !e.Closed.Settled }

// Settled reports whether a person or an action let the finding's code stand.
func (e *Earlier) Settled() bool { return !e.Open() && !e.Retired() }

// ThreadKind returns the outcome that the finding had when it got its thread.
func (e *Earlier) ThreadKind() outcome.Outcome {
	switch {
	case e.In.Thread.Path == "":
		return outcome.General
	case e.Intended == nil:
		return outcome.OnFile
	}
	return outcome.Inline
}

// OwnWords returns the finding's title and body without the layout around them. It
// returns false for a comment whose marker does not say where they are.
func (e *Earlier) OwnWords() (title, body string, ok bool) {
	if e.Entry != nil {
		return e.Entry.Finding.Title, e.Entry.Finding.Body, true
	}
	body, ok = e.Body.In(e.In.Visible)
	return e.Title, body, ok
}

// A Row says where one finding of the verdict is already.
type Row struct {
	Thread, Entry *Earlier

	// Original is what the finding rewords, if it has no thread of its own.
	Original *Original
}

// A Board is the findings of a verdict beside those of earlier runs.
type Board struct {
	// Threads and Entries are in the ledger's order. The findings that share a
	// comment are next to each other.
	Threads, Entries []*Earlier

	// Rows has one for each finding of the verdict.
	Rows []Row
}

// Threads returns the findings that these bodies started threads for.
func Threads(bodies ledger.Bodies, diff *source.Diff) []*Earlier {
	var found []*Earlier
	for _, b := range bodies.Openers() {
		for _, rec := range b.Records {
			e := &Earlier{Record: rec, In: b, File: diff.NewName(rec.Path)}
			if b.Thread.Path != "" && !diff.InDiff(e.File) && diff.InDiff(b.Thread.Path) {
				e.File = b.Thread.Path
			}
			found = append(found, e)
		}
	}
	return found
}

// entries returns what the pages show. A finding on two of them, as after a crash
// or a race, is returned once.
func entries(pages ledger.Bodies, diff *source.Diff) []*Earlier {
	type identity struct {
		key     dedup.Key
		at      source.Place
		variant string
	}
	seen := map[identity]*ledger.Body{}
	var found []*Earlier
	for _, b := range slices.SortedStableFunc(slices.Values(pages), func(a, b *ledger.Body) int { return cmp.Compare(a.Page, b.Page) }) {
		for _, rec := range b.Records {
			id := identity{rec.Key, rec.Place(), rec.Variant}
			if page := seen[id]; (page == nil || page == b) && (rec.Entry != nil || b.Role == ledger.RoleReport) {
				seen[id] = b
				found = append(found, &Earlier{Record: rec, In: b, File: diff.NewName(rec.Path)})
			}
		}
	}
	return found
}

// ByThread indexes the findings of each thread by its id.
func ByThread(all []*Earlier) map[string][]*Earlier {
	index := make(map[string][]*Earlier, len(all))
	for _, e := range all {
		index[e.In.Thread.ID] = append(index[e.In.Thread.ID], e)
	}
	return index
}

// copyReported returns a copy of b that links only the findings which are still
// reported, as a host's rule may have merged some since they were paired.
func (b *Board) copyReported() *Board {
	c := &Board{Rows: make([]Row, len(b.Rows))}
	copyAll := func(all []*Earlier, link func(*Row, *Earlier)) []*Earlier {
		copies := make([]*Earlier, len(all))
		for i, e := range all {
			e = new(*e)
			if copies[i] = e; e.By != nil && e.By.Reported() {
				link(&c.Rows[e.By.Index], e)
			} else {
				e.By = nil
			}
		}
		return copies
	}
	c.Threads = copyAll(b.Threads, func(r *Row, e *Earlier) { r.Thread = e })
	c.Entries = copyAll(b.Entries, func(r *Row, e *Earlier) { r.Entry = e })
	return c
}
