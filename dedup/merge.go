package dedup

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/verdict"
)

// Repeats finds the findings of one input that say the same about overlapping
// lines. It returns, for each finding, the index of the one to keep: the fullest
// of its group, which is the finding itself when it has no repeat.
func Repeats(findings []*verdict.Finding) []int {
	keep := make([]int, len(findings))
	for i := range keep {
		keep[i] = i
	}
	for _, cluster := range clusters(findings) {
		slices.SortFunc(cluster, func(a, b int) int {
			return cmp.Or(cmp.Compare(fullness(findings[b]), fullness(findings[a])), cmp.Compare(a, b))
		})
		type copyOf struct {
			text uint64
			line int
		}
		copies := map[copyOf]int{}
		var texts index
		var indexed []int
		for _, i := range cluster {
			f := findings[i]
			c := copyOf{NewKey(f, nil).Text, f.Line}
			if j, ok := copies[c]; ok {
				keep[i] = j
				continue
			}
			// A linter's differing messages are differing findings.
			if f.Rule == "" {
				item := Item{Body: Text(f)}
				if n, ok := texts.find(item, func(n int) bool { return mayRepeat(f, findings[indexed[n]]) }); ok {
					keep[i] = indexed[n]
				} else {
					texts.add(item)
					indexed = append(indexed, i)
				}
			}
			copies[c] = keep[i]
		}
	}
	return keep
}

// Merge adds to kept what only its repeat has: a higher severity, a blocker
// flag, advice, tags or a fix. A replacement brings its lines with it.
func Merge(kept, repeat *verdict.Finding) {
	if repeat.Severity.Rank() > kept.Severity.Rank() {
		kept.Severity = repeat.Severity
	}
	if repeat.Blocks() {
		kept.Kind = repeat.Kind
	}
	kept.Blocker = kept.Blocker || repeat.Blocker
	kept.Impact = cmp.Or(kept.Impact, repeat.Impact)
	kept.Advice = cmp.Or(kept.Advice, repeat.Advice)
	for _, tag := range repeat.Tags {
		if !slices.Contains(kept.Tags, tag) {
			kept.Tags = append(slices.Clip(kept.Tags), tag)
		}
	}
	if kept.Replacement == nil && kept.Edits == nil {
		kept.Edits, kept.Replacement, kept.Insert = repeat.Edits, repeat.Replacement, repeat.Insert
		if repeat.Replacement != nil {
			kept.StartLine, kept.Line, kept.Quote = repeat.StartLine, repeat.Line, repeat.Quote
		}
	}
}

// Text returns the words by which f is compared with other findings.
func Text(f *verdict.Finding) string {
	if f.Title == "" {
		return f.Body
	}
	return f.Title + "\n\n" + f.Body
}

func fullness(f *verdict.Finding) int {
	return len(f.Title) + len(f.Body) + len(f.Impact) + len(f.Advice)
}

func mayRepeat(a, b *verdict.Finding) bool {
	return cmp.Or(a.Kind, verdict.Issue) == cmp.Or(b.Kind, verdict.Issue) && firstLine(a) <= b.Line && firstLine(b) <= a.Line
}

// clusters returns the groups of two or more findings whose lines chain
// together, so that the rest need no comparing at all.
func clusters(findings []*verdict.Finding) [][]int {
	order := make([]int, len(findings))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(findings[a].Path, findings[b].Path), cmp.Compare(firstLine(findings[a]), firstLine(findings[b])))
	})
	var found [][]int
	for len(order) > 0 {
		first := findings[order[0]]
		n, end := 1, first.Line
		for ; n < len(order) && findings[order[n]].Path == first.Path && firstLine(findings[order[n]]) <= end; n++ {
			end = max(end, findings[order[n]].Line)
		}
		if n > 1 {
			found = append(found, order[:n])
		}
		order = order[n:]
	}
	return found
}
