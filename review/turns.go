package review

import (
	"context"
	"strings"
	"sync"

	"github.com/reviewpost/reviewpost/provider"
)

// turns makes the calls for one pull request run one at a time. It holds an
// entry only while some call wants it.
type turns struct {
	mu      sync.Mutex
	waiting map[string]*turn
}

type turn struct {
	taken chan struct{}
	calls int
}

func (ts *turns) take(ctx context.Context, ref provider.Ref) (release func(), err error) {
	key := strings.ToLower(ref.String()) // forges ignore case in names

	ts.mu.Lock()
	if ts.waiting == nil {
		ts.waiting = map[string]*turn{}
	}
	t := ts.waiting[key]
	if t == nil {
		t = &turn{taken: make(chan struct{}, 1)}
		ts.waiting[key] = t
	}
	t.calls++
	ts.mu.Unlock()

	leave := func() {
		ts.mu.Lock()
		defer ts.mu.Unlock()
		if t.calls--; t.calls == 0 {
			delete(ts.waiting, key)
		}
	}
	select {
	case t.taken <- struct{}{}:
		return func() { <-t.taken; leave() }, nil
	case <-ctx.Done():
		leave()
		return nil, context.Cause(ctx)
	}
}
