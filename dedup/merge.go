package dedup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup/internal/similar"
	"github.com/reviewpost/reviewpost/dedup/internal/texthash"
	"github.com/reviewpost/reviewpost/verdict"
)

// Repeats finds the findings of one input that say the same about overlapping
// lines. It returns, for each finding, the index of the one to keep: the fullest
// of its group, which is the finding itself when it has no repeat.
//
// A wrong merge loses a finding's text, so Repeats asks for more than [Same] does.
func Repeats(findings []*verdict.Finding) []int {
	keep := inOrder(len(findings))
	lex := similar.Lexicon{}
	for _, cluster := range clusters(findings) {
		slices.SortFunc(cluster, func(a, b int) int {
			return cmp.Or(cmp.Compare(fullness(findings[b]), fullness(findings[a])), cmp.Compare(a, b))
		})
		keepFullest(findings, withoutCopies(findings, cluster, keep), keep, lex)
		for _, i := range cluster {
			keep[i] = keep[keep[i]]
		}
	}
	return keep
}

// withoutCopies points keep at the first of each set of word-for-word copies,
// and returns those firsts.
func withoutCopies(findings []*verdict.Finding, cluster, keep []int) []int {
	type identity struct {
		text uint64
		line int
		sort sortOfFinding
	}
	seen := make(map[identity]int, len(cluster))
	var firsts []int
	for _, i := range cluster {
		f := findings[i]
		id := identity{texthash.Sum(f.Rule, f.Title, f.Body, quoteAsPlace(f)), f.Line, sortOf(f)}
		if first, ok := seen[id]; ok {
			keep[i] = first
		} else {
			seen[id], firsts = i, append(firsts, i)
		}
	}
	return firsts
}

// keepFullest points keep at the fuller finding, if any, that each one rewords.
// The cluster has the fullest first.
func keepFullest(findings []*verdict.Finding, cluster, keep []int, lex similar.Lexicon) {
	// A linter's differing messages are differing findings.
	cluster = slices.DeleteFunc(cluster, func(i int) bool { return findings[i].Rule != "" })
	if len(cluster) < 2 {
		return
	}
	comments := make([]*similar.Comment, len(cluster))
	for n, i := range cluster {
		comments[n] = lex.Read(Text(findings[i]), findings[i].Line)
	}
	x := similar.NewIndex(comments)
	for n, i := range cluster {
		accept := func(m int) bool {
			j := cluster[m]
			return m < n && keep[j] == j && mayRepeat(findings[i], findings[j]) &&
				(!comments[m].SameWords(comments[n]) || sameButForStyle(findings[i], findings[j]))
		}
		if m, ok := x.Find(comments[n], repeatThreshold, accept); ok {
			keep[i] = cluster[m]
		}
	}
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

// Findings of different sorts never merge.
type sortOfFinding struct {
	kind       verdict.Kind
	suppressed bool
}

func sortOf(f *verdict.Finding) sortOfFinding {
	return sortOfFinding{cmp.Or(f.Kind, verdict.Issue), f.Suppressed != ""}
}

// quoteAsPlace returns the quote of a finding that has no line to place it by.
func quoteAsPlace(f *verdict.Finding) string {
	if f.Line > 0 {
		return ""
	}
	return f.Quote
}

func mayRepeat(a, b *verdict.Finding) bool {
	return sortOf(a) == sortOf(b) && quoteAsPlace(a) == quoteAsPlace(b) && a.FirstLine() <= b.Line && b.FirstLine() <= a.Line
}

// sameButForStyle is asked of findings with the same words. Within one input,
// what [Same] overlooks, such as a cited line or a link, is all that tells them apart.
func sameButForStyle(a, b *verdict.Finding) bool {
	return strings.EqualFold(similar.WithoutSeparators(Text(a)), similar.WithoutSeparators(Text(b)))
}

// clusters returns the groups of two or more findings whose lines chain
// together, so that the rest need no comparing at all.
func clusters(findings []*verdict.Finding) [][]int {
	order := inOrder(len(findings))
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(findings[a].Path, findings[b].Path), cmp.Compare(findings[a].FirstLine(), findings[b].FirstLine()))
	})
	var found [][]int
	for len(order) > 0 {
		first := findings[order[0]]
		n, end := 1, first.Line
		for ; n < len(order) && findings[order[n]].Path == first.Path && findings[order[n]].FirstLine() <= end; n++ {
			end = max(end, findings[order[n]].Line)
		}
		if n > 1 {
			found = append(found, order[:n])
		}
		order = order[n:]
	}
	return found
}

// inOrder returns 0 to n-1.
func inOrder(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}
