package bitbucket

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/internal/transport"
)

// A page is part of a list. Only Values is sure to be there.
type page[T any] struct {
	Values  []T    `json:"values"`
	Next    string `json:"next"`
	Size    int    `json:"size"` // of the whole list
	PageLen int    `json:"pagelen"`
}

// list reads every page of target. Where the first page gives the total and its
// link counts pages, the rest are read side by side. The last of them has the
// final word, as the list may have grown.
func list[T any](ctx context.Context, conn *transport.Conn, target string) ([]T, error) {
	first, err := get[page[T]](ctx, conn, target)
	if err != nil || first.Next == "" {
		return first.Values, err
	}
	items, next := first.Values, first.Next

	if link, err := url.Parse(next); err == nil && link.Query().Get("page") == "2" && first.PageLen > 0 && first.Size > first.PageLen {
		last := (first.Size-1)/first.PageLen + 1
		more, err := transport.Pages(ctx, 2, last, func(ctx context.Context, n int) ([]T, error) {
			p, err := get[page[T]](ctx, conn, withPage(*link, n))
			if n == last {
				next = p.Next
			}
			return p.Values, err
		})
		if err != nil {
			return nil, err
		}
		if items = append(items, more...); next == "" {
			return items, nil
		}
	}

	rest, err := transport.Follow(ctx, next, func(ctx context.Context, link string) ([]T, string, error) {
		p, err := get[page[T]](ctx, conn, link)
		return p.Values, p.Next, err
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(items, rest), nil
}

func withPage(link url.URL, n int) string {
	query := link.Query()
	query.Set("page", strconv.Itoa(n))
	link.RawQuery = query.Encode()
	return link.String()
}
