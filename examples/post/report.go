package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/reviewpost/reviewpost/review"
)

// hints names the flag that would help.
var hints = map[review.Reason]string{
	review.ReasonMissingHead:    "Pass -head with the commit that was analysed.",
	review.ReasonUnknownAccount: "Pass -account, or set REVIEWPOST_ACCOUNT, to the id of the token's account.",
	review.ReasonUnnamedTool:    "The input names no tool, and several have posted here. Pass -name to say whose clean run it is.",
	review.ReasonNoFileMatched:  "post: WARNING: no finding of one tool names a file of this repository, so none is on its line and nothing was retired. The tool may have run in another folder, a container or another checkout. Run post where it ran, or pass -root to say what its paths are relative to.",
	review.ReasonAmbiguousPath:  "Some paths only resemble those of changed files. Pass -root to say what they are relative to.",
}

func show(p process, f *flags, what fmt.Stringer) {
	if !f.json {
		fmt.Fprintln(p.stdout, what)
	}
}

// annotationLog keeps -json's output apart. A runner reads commands from both streams.
func annotationLog(p process, f *flags) io.Writer {
	if f.json {
		return p.stderr
	}
	return p.stdout
}

func printJSON[T *review.Result | *review.History](p process, value T) {
	out := json.NewEncoder(p.stdout)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	_ = out.Encode(value) // nothing can be done about a closed output
}

func report(p process, f *flags, res *review.Result, err error) {
	switch {
	case f.json:
		printJSON(p, res)
	case res.Posted || res.Error == "" && !f.dryRun && !f.pending:
		printRows(p, res)
	}
	for _, note := range res.InputNotes {
		fmt.Fprintln(p.stderr, "post: in the input:", note)
	}
	if err != nil {
		fmt.Fprintln(p.stderr, "post:", err)
	}
	for _, reason := range append(res.Notes, res.Reason) {
		if hint := hints[reason]; hint != "" {
			fmt.Fprintln(p.stderr, hint)
		}
	}
	if g := res.Gate; err == nil && g != nil && !g.Passes {
		fmt.Fprintf(p.stderr, "post: the gate fails (%s); findings flagged, or %s or above: %d\n", g.Reason, g.Severity, g.Findings)
	}
}

func printRows(p process, res *review.Result) {
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	for _, row := range res.Findings {
		if row.Reason == review.ReasonOutOfScope {
			continue // there may be thousands, and the last line counts them
		}
		// Quoting keeps a reviewer's control characters from the terminal.
		place := strings.Trim(strconv.Quote(row.Path), `"`)
		if row.Line > 0 {
			place += ":" + strconv.Itoa(row.Line)
		}
		why := string(row.Reason)
		if row.Demotion != "" {
			why = strings.TrimSpace(why + " (fix shown as code: " + string(row.Demotion) + ")")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", row.Outcome, place, why)
	}
	_ = table.Flush()
	fmt.Fprintln(p.stdout, res)
	if n := len(res.Repairs); n > 0 {
		fmt.Fprintln(p.stdout, "garbled text repaired:", n)
	}
	for _, note := range res.Notes {
		fmt.Fprintln(p.stdout, "note:", note)
	}
	fmt.Fprintln(p.stdout, res.URL)
}
