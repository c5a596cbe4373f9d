package main

import (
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

func (r *report) print(w io.Writer) {
	for _, note := range r.skipped {
		fmt.Fprintf(w, "\n%s\n", note)
	}
	if len(r.comparisons) > 0 {
		r.printCosts(w)
		r.printTargets(w)
	}
	if r.parsing != nil {
		r.parsing.print(w)
	}
}

const costLegend = `Each request is delayed by %v. Gitea is a real server, and the other forges are fakes.
Round trips are the longest series of requests that do not overlap. The last four columns count findings on the server
after the row's last run, in the worst repeat. A stranded one was placed rightly, and stayed at its line number when a push
moved the code: Gitea never moves a comment.
`

func (r *report) printCosts(w io.Writer) {
	fmt.Fprintf(w, "\n## Cost\n\n"+costLegend, r.delay)
	printHeader(w, "Scenario", "Forge", "Tool", "Wall time", "Requests", "Round trips", "Writes", "Lost", "Duplicated", "Misplaced", "Stranded")
	for _, c := range r.comparisons {
		title, forge := c.title, c.forge
		for _, res := range c.results {
			printRow(w, title, forge, res.tool.name, fmt.Sprintf("%.3f s", res.wall.Seconds()),
				res.requests, res.roundTrips, res.writes, res.lost, res.duplicated, res.misplaced, res.stranded)
			title, forge = "", ""
		}
	}
}

func (r *report) printTargets(w io.Writer) {
	fmt.Fprint(w, "\n## Targets\n\nSpeed is set against the peer with the fewest faults in that row, and of those the fastest.\n")
	printHeader(w, "Scenario", "Forge", "Target", "Measured", "Met")
	for _, c := range r.comparisons {
		title, forge := c.title, c.forge
		for _, ours := range c.results {
			for _, t := range slices.Concat(c.targets, []target{faultless.by(ours.tool)}) {
				if ours.tool.peer || t.tool != ours.tool || !t.holdsOn(c.forge) {
					continue
				}
				measured, met := t.judge(ours, betterPeer(c.results))
				printRow(w, title, forge, strings.Join(append([]string{t.text}, t.tool.args...), ", with "), measured, verdictOn(met))
				title, forge = "", ""
			}
		}
	}
}

func verdictOn(met bool) string {
	if met {
		return "yes"
	}
	return "**no**"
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
