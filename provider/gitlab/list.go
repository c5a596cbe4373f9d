package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// A list is a collection that GitLab serves in numbered pages.
type list[T any] struct {
	conn    *transport.Conn
	path    string
	query   url.Values
	perPage int
}

func listOf[T any](conn *transport.Conn, path string, query url.Values) list[T] {
	return list[T]{conn: conn, path: path, query: query, perPage: 100}
}

type page[T any] struct {
	items []T
	next  int // 0 on the last page

	// pages and total describe the whole list. They are 0 for a long one.
	pages, total int
}

func (l list[T]) page(ctx context.Context, number int) (page[T], error) {
	target := fmt.Sprintf("%s?page=%d&per_page=%d", l.path, number, l.perPage)
	if len(l.query) > 0 {
		target += "&" + l.query.Encode()
	}
	var p page[T]
	resp, err := l.conn.JSON(ctx, http.MethodGet, target, nil, &p.items)
	if err != nil {
		return p, err
	}
	p.next, _ = strconv.Atoi(resp.Header.Get("X-Next-Page"))
	p.pages, _ = strconv.Atoi(resp.Header.Get("X-Total-Pages"))
	p.total, _ = strconv.Atoi(resp.Header.Get("X-Total"))
	return p, nil
}

func (l list[T]) all(ctx context.Context) ([]T, error) {
	first, err := l.page(ctx, 1)
	if err != nil {
		return nil, err
	}
	return l.from(ctx, first)
}

// from returns the items of first and of every later page. A deletion between
// two pages slides an item past the reader, so a list that shrank is read again.
func (l list[T]) from(ctx context.Context, first page[T]) ([]T, error) {
	const tries = 3
	for range tries {
		rest, err := l.pagesAfter(ctx, first)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(rest, func(p page[T]) bool { return p.total < first.total }) {
			items := first.items
			for _, p := range rest {
				items = append(items, p.items...)
			}
			return items, nil
		}
		if first, err = l.page(ctx, 1); err != nil {
			return nil, err
		}
	}
	return nil, failure(provider.ErrUnavailable, "a list kept changing while it was read")
}

// pagesAfter reads in parallel the pages that are known to exist, and then any
// that the last of those points to.
func (l list[T]) pagesAfter(ctx context.Context, first page[T]) ([]page[T], error) {
	if first.next == 0 {
		return nil, nil
	}
	return transport.PagesFrom(ctx, first.next, first.pages, func(ctx context.Context, number int) ([]page[T], int, error) {
		p, err := l.page(ctx, number)
		return []page[T]{p}, p.next, err
	})
}
