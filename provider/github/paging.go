package github

import (
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"
)

// pageSize is the most that GitHub puts on a page, in REST and in GraphQL.
const pageSize = 100

// A node is an item of a GraphQL list.
type node interface{ nodeID() string }

// identified gives a type its GraphQL id.
type identified struct{ ID string }

func (n identified) nodeID() string { return n.ID }

type pageInfo struct {
	HasNextPage, HasPreviousPage bool
	StartCursor, EndCursor       string
}

// A page is part of a GraphQL list, oldest first.
type page[T node] struct {
	TotalCount int
	PageInfo   pageInfo
	Nodes      []T
}

// A window says which page of a list is wanted.
type window struct {
	First  int    `json:"first,omitempty"`
	After  string `json:"after,omitempty"`
	Last   int    `json:"last,omitempty"`
	Before string `json:"before,omitempty"`
}

// A list is one GraphQL list, which is read size items at a time.
type list[T node] struct {
	size int
	read func(context.Context, window) (page[T], error)
}

func (l list[T]) after(cursor string) window  { return window{First: l.size, After: cursor} }
func (l list[T]) before(cursor string) window { return window{Last: l.size, Before: cursor} }

// listOn returns the list that document reads from the node that vars name.
func listOn[T node](s *session, document string, vars variables, size int) list[T] {
	return list[T]{size, func(ctx context.Context, w window) (page[T], error) {
		vars := vars // pages are read at once
		vars.window = w
		var data struct{ Node *struct{ Page page[T] } }
		if err := s.query(ctx, document, vars, &data); err != nil {
			return page[T]{}, err
		}
		if data.Node == nil {
			return page[T]{}, malformed("a page")
		}
		return data.Node.Page, nil
	}}
}

// fetch reads several pages at once.
func (l list[T]) fetch(ctx context.Context, windows ...window) ([]page[T], error) {
	pages := make([]page[T], len(windows))
	g, ctx := errgroup.WithContext(ctx)
	for i, w := range windows {
		g.Go(func() (err error) {
			pages[i], err = l.read(ctx, w)
			return err
		})
	}
	return pages, g.Wait()
}

// all returns the whole list, given its first page. It reads from both ends
// until they meet. tail, if not empty, is where the last page started when the
// first was read: it lets the last two pages be fetched together.
func (l list[T]) all(ctx context.Context, first page[T], tail string) ([]T, error) {
	if !first.PageInfo.HasNextPage {
		return first.Nodes, nil
	}
	e := ends[T]{side: map[string]bool{}, older: pageInfo{HasPreviousPage: true}}
	e.addFront(first)

	// A full count proves that the ends have met only while the last page is
	// the one that was counted. Otherwise they have to overlap.
	total := math.MaxInt
	for e.newer.HasNextPage && !e.met && len(e.side) < total {
		windows := []window{l.after(e.newer.EndCursor)}
		missing := first.TotalCount - len(e.side)
		if missing > l.size && e.older.HasPreviousPage {
			windows = append(windows, l.before(e.older.StartCursor))
			if tail != "" && missing > 2*l.size {
				windows = append(windows, l.before(tail))
			}
		}
		pages, err := l.fetch(ctx, windows...)
		if err != nil {
			return nil, err
		}
		if pages[0].PageInfo.HasNextPage && pages[0].PageInfo.EndCursor == e.newer.EndCursor {
			return nil, malformed("the next page")
		}
		e.addFront(pages[0])
		if len(pages) > 1 {
			e.addBack(pages[1])
			if tail != "" && tail == e.older.StartCursor {
				total = first.TotalCount
				if len(pages) > 2 {
					e.addBack(pages[2])
				}
			}
		}
		tail = ""
	}
	return e.joined(), nil
}

// ends holds what has been read from each end of a list.
type ends[T node] struct {
	front []T
	back  [][]T // pages, newest first

	// side maps each id to whether it was read from the front.
	side map[string]bool
	met  bool

	// newer is the front's latest page and older the back's.
	newer, older pageInfo
}

func (e *ends[T]) addFront(p page[T]) {
	e.front, e.newer = append(e.front, p.Nodes...), p.PageInfo
	e.mark(p.Nodes, true)
}

func (e *ends[T]) addBack(p page[T]) {
	e.back, e.older = append(e.back, p.Nodes), p.PageInfo
	e.mark(p.Nodes, false)
}

func (e *ends[T]) mark(nodes []T, front bool) {
	for _, n := range nodes {
		side, seen := e.side[n.nodeID()]
		e.met = e.met || seen && side != front
		e.side[n.nodeID()] = side || front
	}
}

func (e *ends[T]) joined() []T {
	nodes := e.front
	for _, p := range slices.Backward(e.back) {
		for _, n := range p {
			if !e.side[n.nodeID()] {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// An idSet holds the ids of everything that a list held at one time.
type idSet map[string]bool

func idsOf[T node](nodes []T) idSet {
	ids := make(idSet, len(nodes))
	for _, n := range nodes {
		ids[n.nodeID()] = true
	}
	return ids
}

// since returns the nodes that are not in known, given the list's last page.
// It goes by ids, since nothing promises that a cursor outlives a deletion.
func (l list[T]) since(ctx context.Context, last page[T], known idSet) ([]T, error) {
	var pages [][]T
	found, reached := 0, false
	for p := last; ; {
		size := len(p.Nodes)
		fresh := slices.DeleteFunc(p.Nodes, func(n T) bool { return known[n.nodeID()] })
		pages, found = append(pages, fresh), found+len(fresh)
		reached = reached || len(fresh) < size

		// A draft that is published takes its place by when it was begun, so
		// the count has to add up too.
		if !p.PageInfo.HasPreviousPage || reached && len(known)+found >= last.TotalCount {
			slices.Reverse(pages)
			return slices.Concat(pages...), nil
		}
		cursor := p.PageInfo.StartCursor
		var err error
		if p, err = l.read(ctx, l.before(cursor)); err != nil {
			return nil, err
		}
		if p.PageInfo.StartCursor == cursor {
			return nil, malformed("the next page")
		}
	}
}
