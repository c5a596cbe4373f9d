package match

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// Collect returns the findings that this bot has left: those in the threads that
// openers start, and all others. Each has the name that its file has at the head.
func Collect(l *ledger.Ledger, openers ledger.Bodies, code *source.Code) (inThreads, others []*Earlier) {
	updates := slices.Concat(l.Ours.WithRole(ledger.RoleReport), l.Ours.WithRole(ledger.RoleSummary)).Updates()
	threaded := map[string]bool{}
	for _, b := range openers {
		for i := range b.Records {
			e := newEarlier(b.Records, i, b, InThread, updates)
			inThreads, threaded[e.ID] = append(inThreads, e), true
		}
	}
	// An entry is left behind when its finding gets a thread, until the summary is edited.
	others = slices.DeleteFunc(entries(l.Ours, updates), func(e *Earlier) bool { return threaded[e.ID] })
	if l.Front != nil {
		others = append(others, withoutPromoted(counted(l.Front), inThreads)...)
	}
	followFiles(slices.Concat(inThreads, others), code)
	return inThreads, others
}

func newEarlier(records []ledger.Record, position int, in *ledger.Body, home Home, updates map[string]ledger.Update) *Earlier {
	stored := &records[position]
	e := &Earlier{Record: *stored, Home: home, Stored: stored, In: in, Position: position}
	e.ID = stored.Identity()
	if u, ok := updates[e.ID]; ok && u.Of == source.ShortSHA(stored.Head) {
		if u.Head != "" {
			e.Head, e.Path, e.Line, e.Edited = u.Head, u.Path, u.Line, u.Edited
		}
		if home != InThread && stored.Closed == nil {
			e.Closed = u.Closed
		}
	}
	if e.Edited {
		e.Key, e.Added = dedup.Key{Text: e.Key.Text, Fingerprint: e.Key.Fingerprint, Lines: e.Key.Lines}, false
	}
	return e
}

// entries returns what the summary and the reports show. A finding on two pages, as
// after a crash or when a report lists it again, is returned once.
func entries(ours ledger.Bodies, updates map[string]ledger.Update) []*Earlier {
	var found []*Earlier
	seen := map[string]*ledger.Body{}
	add := func(records []ledger.Record, b *ledger.Body, home Home) {
		for i := range records {
			e := newEarlier(records, i, b, home, updates)
			if page := seen[e.ID]; (page == nil || page == b) && (e.Entry != nil || home == InReport) {
				found, seen[e.ID] = append(found, e), b
			}
		}
	}
	pages := ours.WithRole(ledger.RoleSummary)
	slices.SortStableFunc(pages, func(a, b *ledger.Body) int { return cmp.Compare(a.Page, b.Page) })
	for _, b := range pages {
		add(b.Ended, b, InSummary)
		add(b.Records, b, InSummary)
	}
	for _, b := range slices.Backward(ours.WithRole(ledger.RoleReport)) {
		add(b.Records, b, InReport)
	}
	return found
}

// counted returns the findings that front only counts.
func counted(front *ledger.Body) []*Earlier {
	groups := front.Counted
	if groups == nil && front.Role == ledger.RoleSummary {
		// The first markers kept only the numbers.
		whole := ledger.Counted{Folder: true, Head: front.Head, Kind: verdict.Issue}
		groups = []ledger.Counted{whole, whole}
		groups[0].Count, groups[0].Blocks = front.OmittedBlocking, true
		groups[1].Count = front.Omitted - front.OmittedFolded - front.OmittedBlocking
	}
	var found []*Earlier
	for i := range groups {
		g := &groups[i]
		for n := range g.Count {
			e := &Earlier{Home: OnlyCounted, In: front, Group: g}
			e.Record = ledger.Record{Path: g.Path, Head: g.Head, Since: g.Head, Kind: g.Kind, Severity: g.Severity, Tool: g.Tool, Source: g.Source, Blocks: g.Blocks, Reviewer: g.Reviewer, Analysis: g.Analysis}
			if e.Stored = &e.Record; n < min(len(g.Lines), len(g.Tags)) {
				e.Line, e.Tag = g.Lines[n], g.Tags[n]
			}
			found = append(found, e)
		}
	}
	return found
}

// withoutPromoted drops the counted findings that got a thread at the head of their count.
func withoutPromoted(counted, inThreads []*Earlier) []*Earlier {
	type mark struct {
		head, path string
		line       int
		tag        uint32
	}
	promoted := map[mark]bool{}
	for _, e := range inThreads {
		if rec := e.Stored; rec.Promoted {
			promoted[mark{rec.Head, rec.Path, rec.Line, ledger.Tag(rec)}] = true
		}
	}
	return slices.DeleteFunc(counted, func(e *Earlier) bool { return promoted[mark{e.Head, e.Path, e.Line, e.Tag}] })
}

// wasInDiff reports whether the pull request changed the file of e when e was last
// reported. It reads that diff only where the marker does not tell.
func wasInDiff(e *Earlier, code *source.Code) bool {
	switch {
	case e.Key.Code != 0, e.Edited, e.Home == InThread && e.In.Thread.Path != "":
		return true
	case e.Group != nil:
		return !e.Group.Folder && !e.OffDiff()
	case e.Entry != nil && e.Entry.Finding.Path == e.Path:
		return e.Entry.Reason != outcome.ReasonNotInDiff && !e.Entry.Unlinked
	}
	then, _ := code.DiffOf(source.Range{Base: code.Base, Commit: e.Head})
	return then != nil && then.InDiff(e.Path)
}

// followFiles gives each finding the name that its file has at the head.
func followFiles(all []*Earlier, code *source.Code) {
	lost := map[string][]*Earlier{}
	for _, e := range all {
		e.File = code.NewName(e.Path)
		if e.Home == InThread && e.In.Thread.Path != "" && !code.InDiff(e.File) && code.InDiff(e.In.Thread.Path) && !code.Removes(e.In.Thread.Path) {
			e.File = code.NewName(e.In.Thread.Path) // The forge has followed the file.
		}
		if e.Path == "" || code.IsHead(e.Head) {
			continue
		}
		if code.Removes(e.File) || !code.InDiff(e.File) && !code.Withholds(e.File) && wasInDiff(e, code) {
			lost[e.Head] = append(lost[e.Head], e)
		}
	}
	for commit, some := range lost {
		paths := map[string]bool{}
		for _, e := range some {
			paths[e.Path] = true
		}
		renames := code.Renames(commit, slices.Sorted(maps.Keys(paths)))
		for _, e := range some {
			e.File = cmp.Or(renames[e.Path], e.File)
		}
	}
}
