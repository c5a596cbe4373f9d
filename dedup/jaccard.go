package dedup

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

var jaccardToken = regexp.MustCompile(`[a-z_][a-z0-9_]+`)

// MatchJaccard is a [Matcher] for hosts that depend on the five-line rule. A
// finding matches the first earlier item in its file that is at most five lines
// away and whose tokens have a Jaccard index of at least 0.4 with its own. A
// token is a lower-cased ASCII identifier of two characters or more. An item
// with no line or no token matches nothing.
//
// It finds few rewordings, and joins linter messages that differ in one
// identifier. Prefer [Match].
func MatchJaccard(ctx context.Context, findings, earlier []Item) ([]int, error) {
	const reach = 5
	type place struct {
		path string
		line int
	}
	lines := map[place]*tokenIndex{}
	for j, it := range earlier {
		at := place{it.Path, it.Line}
		if lines[at] == nil {
			lines[at] = &tokenIndex{}
		}
		lines[at].items = append(lines[at].items, j)
	}

	partners := make([]int, len(findings))
	for i, it := range findings {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		partners[i] = -1
		var tokens []string
		for line := max(1, it.Line-reach); it.Line > 0 && line <= it.Line+reach; line++ {
			x := lines[place{it.Path, line}]
			if x == nil {
				continue
			}
			if tokens == nil {
				tokens = jaccardTokens(it.Body)
			}
			if j := x.first(tokens, earlier); j >= 0 && (partners[i] < 0 || j < partners[i]) {
				partners[i] = j
			}
		}
	}
	return partners, nil
}

// A tokenIndex holds the earlier items on one line. It reads them when first asked.
type tokenIndex struct {
	items []int

	// users lists the positions in items that have a token, and sizes counts
	// each item's tokens.
	users         map[string][]int
	sizes, shared []int
}

// first returns the first item whose Jaccard index with tokens is 0.4 or more, or -1.
func (x *tokenIndex) first(tokens []string, earlier []Item) int {
	if x.users == nil {
		x.users, x.shared = map[string][]int{}, make([]int, len(x.items))
		for n, j := range x.items {
			theirs := jaccardTokens(earlier[j].Body)
			for _, token := range theirs {
				x.users[token] = append(x.users[token], n)
			}
			x.sizes = append(x.sizes, len(theirs))
		}
	}
	clear(x.shared)
	for _, token := range tokens {
		for _, n := range x.users[token] {
			x.shared[n]++
		}
	}
	for n, shared := range x.shared {
		if shared > 0 && 5*shared >= 2*(len(tokens)+x.sizes[n]-shared) {
			return x.items[n]
		}
	}
	return -1
}

// jaccardTokens returns the distinct tokens of body.
func jaccardTokens(body string) []string {
	all := jaccardToken.FindAllString(strings.ToLower(body), -1)
	slices.Sort(all)
	return slices.Compact(all)
}
