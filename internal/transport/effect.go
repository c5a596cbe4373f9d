package transport

import (
	"context"
	"net/http"
)

// An effect is what a request does to the forge, which decides whether it may
// be sent twice.
type effect int

const (
	creates effect = iota
	repeatable
	reads
)

type effectKey struct{}

// ReadOnly marks the requests made with ctx as changing nothing, whatever their
// method: a GraphQL query, say. They are retried and not paced.
func ReadOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, effectKey{}, reads)
}

// Repeatable marks the writes made with ctx as harmless to send twice, such as
// an edit. Without it, a write of any method is taken for a create.
func Repeatable(ctx context.Context) context.Context {
	return context.WithValue(ctx, effectKey{}, repeatable)
}

func effectOf(req *http.Request) effect {
	switch req.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		return reads
	}
	if marked, ok := req.Context().Value(effectKey{}).(effect); ok {
		return marked
	}
	return creates
}
