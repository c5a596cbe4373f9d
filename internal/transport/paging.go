package transport

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
)

// MaxParallel bounds the reads that one piece of work has in flight.
const MaxParallel = 8

// MaxParallelFiles takes its place for the texts of files, which are cheap to serve.
const MaxParallelFiles = 20

// MaxParallelWrites is the [provider.Capabilities.ConcurrentWrites] of a forge that
// says nothing about requests in flight.
const MaxParallelWrites = 7

// maxPages stops a list that never ends. No pull request comes near it.
const maxPages = 10_000

// Follow gathers a list whose pages each name the next, by a link, a number or
// a cursor. fetch returns the zero Key after the last page. A page that is
// named twice is an error, and [Conn] refuses a link to another origin.
func Follow[Item any, Key comparable](ctx context.Context, first Key, fetch func(ctx context.Context, page Key) (items []Item, next Key, err error)) ([]Item, error) {
	var all []Item
	var end Key
	for page, seen := first, map[Key]bool{}; len(seen) < maxPages; {
		seen[page] = true
		items, next, err := fetch(ctx, page)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if next == end {
			return all, nil
		}
		if seen[next] {
			return nil, &provider.Error{Kind: provider.ErrUnavailable, Message: "the pages of a list form a loop"}
		}
		page = next
	}
	return nil, tooManyPages()
}

// Pages fetches pages first to last, [MaxParallel] at a time, and returns their
// items in order. It returns nothing if last is below first.
func Pages[Item any](ctx context.Context, first, last int, fetch func(ctx context.Context, page int) ([]Item, error)) ([]Item, error) {
	if last < first {
		return nil, nil
	}
	if last-first >= maxPages {
		return nil, tooManyPages()
	}
	pages := make([][]Item, last-first+1)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(MaxParallel)
	for i := range pages {
		group.Go(func() (err error) {
			pages[i], err = fetch(ctx, first+i)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(pages...), nil
}

// PagesFrom fetches numbered pages from first on: those up to last side by side,
// then any that the latest of them points to, since a count can be absent or
// too low. fetch returns the number of the next page, or 0 on the final one.
func PagesFrom[Item any](ctx context.Context, first, last int, fetch func(ctx context.Context, page int) (items []Item, next int, err error)) ([]Item, error) {
	return Follow(ctx, first, func(ctx context.Context, from int) (items []Item, next int, err error) {
		to := max(from, last)
		items, err = Pages(ctx, from, to, func(ctx context.Context, page int) ([]Item, error) {
			items, after, err := fetch(ctx, page)
			if page == to {
				next = after
			}
			return items, err
		})
		return items, next, err
	})
}

func tooManyPages() error {
	return &provider.Error{Kind: provider.ErrTooLarge, Message: fmt.Sprintf("a list has more than %d pages", maxPages)}
}
