package dedup

import (
	"context"
	"math"

	"github.com/reviewpost/reviewpost/dedup/internal/similar"
)

// An Item is a comment and its place. Line 0 means that the line is unknown.
type Item struct {
	Path string
	Line int
	Body string
}

// A Matcher returns, for each finding, the index of an earlier item that says
// the same, or -1. Several findings may get one index.
type Matcher func(ctx context.Context, findings, earlier []Item) ([]int, error)

// The least similarity for [Same] and for [Repeats].
const (
	sameThreshold   = 0.47
	repeatThreshold = 0.55
)

// Same reports whether a and b raise the same problem, in the same words or in
// others. It is symmetric and deterministic, and would rather miss a rewording
// than join two findings.
//
// Items in different files are never the same. Nor is one message on two
// different lines, but a reworded comment may be any distance away. Nor are
// texts that are alike but for an identifier, a number or a negation.
func Same(a, b Item) bool {
	if a.Path != b.Path {
		return false
	}
	lex := similar.Lexicon{}
	return similar.Score(lex.Read(a.Body, a.Line), lex.Read(b.Body, b.Line), sameThreshold) > 0
}

// Match is a [Matcher]. It gives each finding the most similar of the
// earlier items that are the [Same] as it and, among equals, the nearest.
//
// Its cost is linear, because it compares a finding with at most 128 items.
// Where more than that in one file share words with the finding, it takes those
// that share the rarest, and so can miss a pair that Same accepts.
func Match(ctx context.Context, findings, earlier []Item) ([]int, error) {
	return match(ctx, findings, earlier, math.MaxInt)
}

// MatchNear is [Match] among the earlier items within 20 lines of each finding. An
// unknown line is near any other.
func MatchNear(ctx context.Context, findings, earlier []Item) ([]int, error) {
	return match(ctx, findings, earlier, 20)
}

func match(ctx context.Context, findings, earlier []Item, reach int) ([]int, error) {
	files := map[string][]int{}
	for j, it := range earlier {
		files[it.Path] = append(files[it.Path], j)
	}
	lex, indexes := similar.Lexicon{}, map[string]*similar.Index{}
	partners := make([]int, len(findings))
	for i, it := range findings {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		partners[i] = -1
		file := files[it.Path]
		if len(file) == 0 {
			continue
		}
		if indexes[it.Path] == nil {
			comments := make([]*similar.Comment, len(file))
			for n, j := range file {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				comments[n] = lex.Read(earlier[j].Body, earlier[j].Line)
			}
			indexes[it.Path] = similar.NewIndex(comments)
		}
		near := func(n int) bool {
			line := earlier[file[n]].Line
			return line == 0 || it.Line == 0 || distance(line, it.Line) <= reach
		}
		if n, ok := indexes[it.Path].Find(lex.Read(it.Body, it.Line), sameThreshold, near); ok {
			partners[i] = file[n]
		}
	}
	return partners, nil
}
