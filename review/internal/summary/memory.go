package summary

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// This file decides what a summary's marker remembers of the findings that it does
// not show. Each kind has a share of the first page.

// maxUpdates is how many [ledger.Update]s a summary has room for.
func maxUpdates(maxBody int) int { return maxBody / 8 / 48 }

// endedEntries returns the entries that the summary is to remember as ended, so that
// a settled one stays quiet and a fixed one keeps its id, and counts by state the
// others that ended at this head.
func endedEntries(in Input) (remembered []*life.Life, more map[string]int) {
	more = map[string]int{}
	if front := in.Ledger.Front; front != nil && provider.SameCommit(front.Head, asOf(in)) {
		maps.Copy(more, front.MoreEnded)
	}
	for _, l := range in.Lives.Entries {
		switch {
		case l.State == life.Open || l.IsEcho():
		case l.Home == match.InSummary:
			remembered = append(remembered, l)
		case l.Home == match.OnlyCounted:
			more[string(l.State)]++
		}
	}
	rank := func(l *life.Life) int {
		switch {
		case l.State == life.Settled:
			return 2
		case endedNow(l, in):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(remembered, func(a, b *life.Life) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(b.Weight(), a.Weight()))
	})
	room := min(len(remembered), in.Renderer.Marker.MaxBody/8/200, 100)
	for _, l := range remembered[room:] {
		if endedNow(l, in) {
			more[string(l.State)]++
		}
	}
	if len(more) == 0 {
		more = nil
	}
	return remembered[:room], more
}

// endedNow reports whether l was retired at the commit that the summary speaks of, or since.
func endedNow(l *life.Life, in Input) bool {
	return l.State.Retired() && (in.Revision.IsHead(l.Next.Closed.Head) || provider.SameCommit(l.Next.Closed.Head, asOf(in)))
}

// endedRecord keeps only the start of an ended entry's words.
func endedRecord(l *life.Life, in Input) ledger.Record {
	const gist = 160
	rec, f := l.Next, &intake.Masked(l.Entry, in.Renderer.Redact).Finding
	rec.Entry = &ledger.Entry{
		Finding:  verdict.Finding{Path: f.Path, StartLine: f.StartLine, Line: f.Line, Title: markdown.Cut(f.Title, gist), Body: markdown.Cut(f.Body, gist)},
		Cut:      l.Entry.Cut || len(f.Body) > gist,
		Reason:   l.Entry.Reason,
		Unlinked: l.Entry.Unlinked,
	}
	return rec
}

// A tallyMark is one open finding that is only counted.
type tallyMark struct {
	group ledger.Counted
	line  int
	tag   uint32
}

func markOf(rec *ledger.Record, offDiff bool, tag uint32) tallyMark {
	g := ledger.Counted{Path: rec.Path, Head: rec.Head, Kind: rec.Kind, Severity: rec.Severity, Tool: rec.Tool, Source: rec.Source, Blocks: rec.Blocks, Reviewer: rec.Reviewer, Analysis: rec.Analysis, OffDiff: offDiff}
	return tallyMark{g, rec.Line, tag}
}

// countedMarks returns the entries that found no room, with the findings that were
// only counted before and still are.
func countedMarks(omitted []*entry, in Input) []tallyMark {
	var marks []tallyMark
	for _, e := range omitted {
		if !e.echo {
			marks = append(marks, markOf(&e.Record, e.offDiff, ledger.Tag(&e.Record)))
		}
	}
	for _, l := range in.Lives.Carried(in.Placements) {
		if l.Home == match.OnlyCounted {
			m := markOf(&l.Record, l.Group.OffDiff, l.Tag)
			m.group.Folder = l.Group.Folder
			marks = append(marks, m)
		}
	}
	return marks
}

// pack groups the marks in as much detail as fits in budget bytes: each with its
// line and tag, else counted by file, else by ever wider folders.
func pack(marks []tallyMark, budget int, marker ledger.Writer) []ledger.Counted {
	if len(marks) == 0 {
		return nil
	}
	fits := func(groups []ledger.Counted) bool {
		return len(groups) < budget && len(marker.Mark("", ledger.Stamp{Counted: groups})) <= budget
	}
	const bytesPerMark = 4 // at the very least
	if len(marks)*bytesPerMark < budget {
		if groups := group(marks, true); fits(groups) {
			return groups
		}
	}
	marks = slices.Clone(marks)
	for {
		groups, deepest := group(marks, false), -1
		for _, g := range groups {
			deepest = max(deepest, depth(g.Path))
		}
		if deepest < 0 || fits(groups) {
			return groups
		}
		for i := range marks {
			if g := &marks[i].group; depth(g.Path) == deepest {
				g.Path, g.Folder = source.Parent(g.Path), true
			}
		}
	}
}

// depth counts the folders above a path, and is negative where there is no wider one.
func depth(path string) int {
	if path == "" || path == "." {
		return -1
	}
	return strings.Count(path, "/") + min(len(path)-1, 1)
}

// group sorts the marks, so that the same findings give the same marker in any order.
func group(marks []tallyMark, detailed bool) []ledger.Counted {
	compare := func(a, b *ledger.Counted) int {
		flags := func(g *ledger.Counted) (n int) {
			for _, set := range []bool{g.Folder, g.Blocks, g.OffDiff} {
				if n *= 2; set {
					n++
				}
			}
			return n
		}
		if c := cmp.Compare(a.Path, b.Path); c != 0 {
			return c
		}
		return cmp.Or(cmp.Compare(a.Head, b.Head), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Source, b.Source),
			cmp.Compare(a.Reviewer, b.Reviewer), cmp.Compare(a.Analysis, b.Analysis), cmp.Compare(flags(a), flags(b)))
	}
	order := make([]*tallyMark, len(marks))
	for i := range marks {
		order[i] = &marks[i]
	}
	slices.SortFunc(order, func(a, b *tallyMark) int {
		// Those with a tag come first, as a group's lists are of its first findings.
		return cmp.Or(compare(&a.group, &b.group), cmp.Compare(min(b.tag, 1), min(a.tag, 1)), cmp.Compare(a.line, b.line), cmp.Compare(a.tag, b.tag))
	})
	var groups []ledger.Counted
	for _, m := range order {
		if len(groups) == 0 || compare(&groups[len(groups)-1], &m.group) != 0 {
			groups = append(groups, m.group)
		}
		g := &groups[len(groups)-1]
		if g.Count++; detailed && m.tag != 0 {
			g.Lines, g.Tags = append(g.Lines, m.line), append(g.Tags, m.tag)
		}
	}
	return groups
}
