package main

import "regexp"

// A posting is one body that the bot has on show, by the server's own account.
type posting struct {
	body string

	// path is empty unless the body is on a line.
	path string

	// postedOn is the code that it was attached to, and nowOn the code at the head
	// where the forge shows it now.
	postedOn, nowOn string
}

// faults is what is wrong with a pull request, counted in findings.
type faults struct {
	// lost findings are in no body, and each copy after the first is duplicated.
	lost, duplicated int

	// A misplaced copy was attached to other code than was analysed. A stranded one
	// was attached rightly, but stayed at its line number when the code moved.
	misplaced, stranded int

	// A stale copy is of a fixed finding, on its line with no word of that.
	stale int
}

func (f faults) total() int { return f.lost + f.duplicated + f.misplaced + f.stranded + f.stale }

func (f faults) worst(g faults) faults {
	return faults{max(f.lost, g.lost), max(f.duplicated, g.duplicated), max(f.misplaced, g.misplaced), max(f.stranded, g.stranded), max(f.stale, g.stale)}
}

// hidden matches the two forms of marker, which no reader sees.
var hidden = regexp.MustCompile(`(?s:<!--.*?-->)|(?m:^\[[^\]\n]*\]: .*$)`)

// index matches a summary's lists of links to threads. They name a finding, but are
// no copy of it, and do not save one without a thread from being lost.
var index = regexp.MustCompile(`(?m)^#### (?:New threads|Still open|Fixed|No longer reported) .*\n(?:[^#\n-].*\n|- .*\n?|\n)*`)

// ended matches the line with which a comment says that its finding is over.
var ended = regexp.MustCompile("^.* as of `[0-9a-f]+`")

func audit(c change, postings []posting) faults {
	copies := map[string][]posting{}
	for _, p := range postings {
		for _, id := range findingID.FindAllString(index.ReplaceAllString(hidden.ReplaceAllString(p.body, ""), ""), -1) {
			copies[id] = append(copies[id], p)
		}
	}
	var sum faults
	for _, f := range c.everFound()[:c.fixed] {
		for _, p := range copies[f.id] {
			if p.path != "" && !ended.MatchString(p.body) {
				sum.stale++
			}
		}
	}
	for _, f := range c.findings() {
		if len(copies[f.id]) == 0 {
			sum.lost++
			continue
		}
		sum.duplicated += len(copies[f.id]) - 1
		for _, p := range copies[f.id] {
			switch {
			case p.path == "":
			case p.path != f.path || p.postedOn != f.code:
				sum.misplaced++
			case p.nowOn != f.code:
				sum.stranded++
			}
		}
	}
	return sum
}
