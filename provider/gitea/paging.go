package gitea

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
)

// largestPage is the most that Gitea puts on a page unless it is set up otherwise.
const largestPage = 50

// list gets target, which has a query, and then all further pages at once.
//
// Only X-Total-Count is on every list. The page size is the server's choice,
// and other people's pending reviews are counted but left out, so the length of
// the first page is only a lower bound for it. Asking past the end is harmless.
func list[Item any](ctx context.Context, conn *transport.Conn, target string) (all []Item, total int, err error) {
	first, total, err := getPage[Item](ctx, conn, target)
	if err != nil || len(first) > largestPage { // the server did not page
		return first, total, err
	}
	path, rawQuery, _ := strings.Cut(target, "?")
	size := max(len(first), 1)
	rest, err := transport.Pages(ctx, 2, (total+size-1)/size, func(ctx context.Context, page int) ([]Item, error) {
		query, _ := url.ParseQuery(rawQuery)
		query.Set("page", strconv.Itoa(page))
		items, _, err := getPage[Item](ctx, conn, path+"?"+query.Encode())
		return items, err
	})
	if err != nil {
		return nil, 0, err
	}
	return append(first, rest...), total, nil
}

// getPage also returns the length of the whole list.
func getPage[Item any](ctx context.Context, conn *transport.Conn, target string) (items []Item, total int, err error) {
	resp, err := conn.JSON(ctx, http.MethodGet, target, nil, &items)
	if err != nil {
		return nil, 0, err
	}
	total, _ = strconv.Atoi(resp.Header.Get("X-Total-Count"))
	return items, total, nil
}
