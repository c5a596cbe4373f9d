package fmtdiff

import (
	"strings"
	"unicode"
)

// joinMoves makes one run of those between which a line moves, as when imports are
// sorted. Either half alone would lose the line or repeat it. Old holds the hunk's
// old lines, of which the first has the number first.
func joinMoves(runs []Run, old []string, first int) []Run {
	if len(runs) < 2 {
		return runs
	}
	reach := reachOfMoves(runs)
	var joined []Run
	for i := 0; i < len(runs); i++ {
		r := runs[i]
		for last := reach[i]; i < last; last = max(last, reach[i]) {
			i++
			between := old[r.Line+len(r.Old)-first : runs[i].Line-first]
			r.Old = append(append(r.Old, between...), runs[i].Old...)
			r.New = append(append(r.New, between...), runs[i].New...)
			r.AtEnd = runs[i].AtEnd
		}
		joined = append(joined, r)
	}
	return joined
}

// reachOfMoves gives, for each run, the last run that it trades a line with, or 0.
func reachOfMoves(runs []Run) []int {
	type change struct {
		line  string
		added bool
	}
	reach, waiting := make([]int, len(runs)), map[change]int{}
	for i, r := range runs {
		gain := map[string]int{}
		for _, line := range r.Old {
			gain[strings.TrimSpace(line)]--
		}
		for _, line := range r.New {
			gain[strings.TrimSpace(line)]++
		}
		for line, n := range gain {
			if n == 0 || !strings.ContainsFunc(line, unicode.IsLetter) { // Brackets repeat by chance.
				continue
			}
			if earlier, ok := waiting[change{line, n < 0}]; ok {
				reach[earlier] = i
				delete(waiting, change{line, n < 0})
			} else {
				waiting[change{line, n > 0}] = i
			}
		}
	}
	return reach
}
