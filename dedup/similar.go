package dedup

import (
	"context"
	"strings"
)

// An Item is a comment and its place. Line 0 means that the line is unknown.
type Item struct {
	Path string
	Line int
	Body string
}

// A Matcher returns, for each finding, the index of an earlier item that says
// the same, or -1.
type Matcher func(ctx context.Context, findings, earlier []Item) ([]int, error)

// Same reports whether a and b raise the same problem.
func Same(a, b Item) bool {
	return a.Path == b.Path && distance(a.Line, b.Line) <= 5 && strings.EqualFold(a.Body, b.Body)
}

// Match is the [Matcher] that goes by [Same].
func Match(_ context.Context, findings, earlier []Item) ([]int, error) {
	var x index
	for _, it := range earlier {
		x.add(it)
	}
	partners := make([]int, len(findings))
	for i, it := range findings {
		partners[i], _ = x.find(it, func(int) bool { return true })
	}
	return partners, nil
}

type index struct{ items []Item }

func (x *index) add(it Item) { x.items = append(x.items, it) }

func (x *index) find(it Item, accept func(int) bool) (int, bool) {
	for i, other := range x.items {
		if accept(i) && Same(it, other) {
			return i, true
		}
	}
	return -1, false
}
