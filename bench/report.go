package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
)

type report struct {
	*settings
	comparisons []comparison
	parsing     *parsing
	skipped     []string
}

const legend = `
Each request is delayed by %v. Gitea is a real server, and the other forges are fakes. A cell is time / round trips /
writes, and then the most faults that an audit of the server found after any run. Round trips are the longest series of
requests that do not overlap. A stranded comment stayed at its line number when a push moved the code, and a stale one
still shows a fixed finding as open. Speed is set against the reviewdog with the fewest faults, and of those the faster.
`

var forgeTitles = map[string]string{github: "GitHub", gitea: "Gitea", azureDevOps: "Azure DevOps", bitbucket: "Bitbucket", gitlab: "GitLab"}

func (r *report) print(w io.Writer) {
	for _, note := range r.skipped {
		fmt.Fprintf(w, "\n%s\n", note)
	}
	if len(r.comparisons) > 0 {
		fmt.Fprintf(w, legend, r.delay)
	}
	for _, forge := range r.forges {
		if rows := slices.DeleteFunc(slices.Clone(r.comparisons), func(c comparison) bool { return c.forge != forge }); len(rows) > 0 {
			printForge(w, forge, rows)
		}
	}
	if r.parsing != nil {
		r.parsing.print(w)
	}
}

// printForge has a row for each of our tools in each comparison.
func printForge(w io.Writer, forge string, comparisons []comparison) {
	header := []any{forgeTitles[forge], reviewpost.name}
	for _, t := range peers[forge] {
		header = append(header, t.name)
	}
	if len(peers[forge]) > 0 {
		header = append(header, "Speed")
	}
	printHeader(w, header...)
	for _, c := range comparisons {
		split := len(c.results) - len(peers[forge])
		theirs := c.results[split:]
		for _, ours := range c.results[:split] {
			cells := []any{strings.Join(append([]string{c.title}, ours.tool.args...), ", with "), ours}
			for _, peer := range theirs {
				cells = append(cells, peer)
			}
			if len(theirs) > 0 {
				cells = append(cells, fmt.Sprintf("%.1fx", betterPeer(theirs).wall.Seconds()/ours.wall.Seconds()))
			}
			printRow(w, cells...)
		}
	}
}

func (r result) String() string {
	parts := []string{fmt.Sprintf("%.2f s / %d / %d", r.wall.Seconds(), r.roundTrips, r.writes)}
	for _, fault := range []struct {
		name  string
		count int
	}{{"lost", r.lost}, {"duplicated", r.duplicated}, {"misplaced", r.misplaced}, {"stranded", r.stranded}, {"stale", r.stale}} {
		if fault.count > 0 {
			parts = append(parts, fmt.Sprint(fault.count, " ", fault.name))
		}
	}
	return strings.Join(parts, ", ")
}

// betterPeer returns the one with the fewest faults, and of those the fastest.
func betterPeer(peers []result) result {
	return slices.MinFunc(peers, func(a, b result) int {
		return cmp.Or(cmp.Compare(a.total(), b.total()), cmp.Compare(a.wall, b.wall))
	})
}

func printHeader(w io.Writer, names ...any) {
	fmt.Fprintln(w)
	printRow(w, names...)
	fmt.Fprintf(w, "|%s\n", strings.Repeat("---|", len(names)))
}

func printRow(w io.Writer, cells ...any) {
	for _, cell := range cells {
		fmt.Fprintf(w, "| %v ", cell)
	}
	fmt.Fprintln(w, "|")
}
