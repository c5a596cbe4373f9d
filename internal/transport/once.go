package transport

import (
	"context"
	"sync"

	"github.com/reviewpost/reviewpost/provider"
)

// A Once holds something that a session reads at most once. Callers that
// overlap share one read, and a failure is not remembered. The zero value is
// ready to use.
type Once[T any] struct {
	mu      sync.Mutex
	value   T
	known   bool
	reading chan struct{} // closed when the read in flight ends
}

// Get returns the value, calling read if it is not yet known.
func (o *Once[T]) Get(ctx context.Context, read func(ctx context.Context) (T, error)) (T, error) {
	for {
		o.mu.Lock()
		value, known, reading := o.value, o.known, o.reading
		if !known && reading == nil {
			o.reading = make(chan struct{})
			o.mu.Unlock()
			return o.fill(ctx, read)
		}
		o.mu.Unlock()
		if known {
			return value, nil
		}
		select {
		case <-reading:
		case <-ctx.Done():
			return value, &provider.Error{Kind: provider.ErrUnavailable, Err: ctx.Err()}
		}
	}
}

// Set replaces the value, as after a fresher read.
func (o *Once[T]) Set(value T) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.value, o.known = value, true
}

func (o *Once[T]) fill(ctx context.Context, read func(ctx context.Context) (T, error)) (T, error) {
	value, err := read(ctx)
	o.mu.Lock()
	defer o.mu.Unlock()
	if err == nil && !o.known {
		o.value, o.known = value, true
	}
	close(o.reading)
	o.reading = nil
	return value, err
}
