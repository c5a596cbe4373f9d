package dedup

import (
	"context"
	"regexp"
	"strings"
)

var jaccardToken = regexp.MustCompile(`[a-z_][a-z0-9_]+`)

// MatchJaccard is a [Matcher] for hosts that depend on the five-line rule. A
// finding matches the first earlier item in its file that is at most five lines
// away and whose tokens have a Jaccard index of at least 0.4 with its own. A
// token is a lower-cased ASCII identifier of two characters or more. An item
// with no line or no token matches nothing.
//
// It finds few rewordings, joins linter messages that differ in one identifier,
// and compares every pair of neighbours. Prefer [Match].
func MatchJaccard(ctx context.Context, findings, earlier []Item) ([]int, error) {
	const reach = 5
	type place struct {
		path string
		line int
	}
	at := map[place][]int{}
	for j, it := range earlier {
		if it.Line > 0 {
			at[place{it.Path, it.Line}] = append(at[place{it.Path, it.Line}], j)
		}
	}
	ours, theirs := make(tokenSets, len(findings)), make(tokenSets, len(earlier))
	partners := make([]int, len(findings))
	for i, it := range findings {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		partners[i] = -1
		for offset := -reach; it.Line > 0 && offset <= reach; offset++ {
			for _, j := range at[place{it.Path, it.Line + offset}] {
				if partners[i] >= 0 && partners[i] < j {
					break
				}
				a, b := ours.of(findings, i), theirs.of(earlier, j)
				if shared := a.shared(b); shared > 0 && 5*shared >= 2*(len(a)+len(b)-shared) {
					partners[i] = j
				}
			}
		}
	}
	return partners, nil
}

// tokenSets holds the tokens of the items that have been compared so far.
type tokenSets []set

func (t tokenSets) of(items []Item, n int) set {
	if t[n] == nil {
		all := set{}
		for _, token := range jaccardToken.FindAllString(strings.ToLower(items[n].Body), -1) {
			all = append(all, digest(token))
		}
		t[n] = newSet(all)
	}
	return t[n]
}
