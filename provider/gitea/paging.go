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
func list[Item any](ctx context.Context, conn *transport.Conn, target string) ([]Item, error) {
	var first []Item
	header, err := conn.JSON(ctx, http.MethodGet, target, nil, &first)
	if err != nil {
		return nil, err
	}
	path, rawQuery, _ := strings.Cut(target, "?")
	total, _ := strconv.Atoi(header.Get("X-Total-Count"))
	if len(first) > largestPage { // the server did not page
		return first, nil
	}
	size := max(len(first), 1)
	rest, err := transport.Pages(ctx, 2, (total+size-1)/size, func(ctx context.Context, page int) (items []Item, err error) {
		query, _ := url.ParseQuery(rawQuery)
		query.Set("page", strconv.Itoa(page))
		_, err = conn.JSON(ctx, http.MethodGet, path+"?"+query.Encode(), nil, &items)
		return items, err
	})
	if err != nil {
		return nil, err
	}
	return append(first, rest...), nil
}
