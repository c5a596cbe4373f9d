package counted

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
)

// A Finding is all that is kept of one that has no room.
type Finding struct {
	Group ledger.Counted
	line  int
	tag   uint32
}

// Of returns what is kept of rec. Tag is its [ledger.Tag], or 0 if that is not known.
func Of(rec *ledger.Record, offDiff bool, tag uint32) Finding {
	g := ledger.Counted{Path: rec.Path, Head: rec.Head, Kind: rec.Kind, Severity: rec.Severity, Tool: rec.Tool, Source: rec.Source, Blocks: rec.Blocks, Reviewer: rec.Reviewer, Analysis: rec.Analysis, OffDiff: offDiff}
	return Finding{g, rec.Line, tag}
}

// Pack groups the findings in as much detail as fits in budget bytes: each with its
// line and tag, else counted by file, else by ever wider folders.
func Pack(findings []Finding, budget int, marker ledger.Writer) []ledger.Counted {
	if len(findings) == 0 {
		return nil
	}
	fits := func(groups []ledger.Counted) bool {
		return len(groups) < budget && len(marker.Mark("", ledger.Stamp{Counted: groups})) <= budget
	}
	const bytesEach = 4 // at the very least
	if len(findings)*bytesEach < budget {
		if groups := group(findings, true); fits(groups) {
			return groups
		}
	}
	findings = slices.Clone(findings)
	for {
		groups, deepest := group(findings, false), -1
		for _, g := range groups {
			deepest = max(deepest, depth(g.Path))
		}
		if deepest < 0 || fits(groups) {
			return groups
		}
		for i := range findings {
			if g := &findings[i].Group; depth(g.Path) == deepest {
				g.Path, g.Folder = repopath.Parent(g.Path), true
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

// group sorts the findings, so that they give the same marker in any order.
func group(findings []Finding, detailed bool) []ledger.Counted {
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
	order := make([]*Finding, len(findings))
	for i := range findings {
		order[i] = &findings[i]
	}
	slices.SortFunc(order, func(a, b *Finding) int {
		// Those with a tag come first, as a group's lists are of its first findings.
		return cmp.Or(compare(&a.Group, &b.Group), cmp.Compare(min(b.tag, 1), min(a.tag, 1)), cmp.Compare(a.line, b.line), cmp.Compare(a.tag, b.tag))
	})
	var groups []ledger.Counted
	for _, m := range order {
		if len(groups) == 0 || compare(&groups[len(groups)-1], &m.Group) != 0 {
			groups = append(groups, m.Group)
		}
		g := &groups[len(groups)-1]
		if g.Count++; detailed && m.tag != 0 {
			g.Lines, g.Tags = append(g.Lines, m.line), append(g.Tags, m.tag)
		}
	}
	return groups
}
