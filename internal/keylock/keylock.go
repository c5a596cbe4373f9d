// Package keylock makes work on one key run one piece at a time.
package keylock

import (
	"context"
	"sync"
)

// A Set holds a lock for each key, but only while some call wants it. The zero
// Set is ready to use.
type Set[Key comparable] struct {
	mu    sync.Mutex
	locks map[Key]*lock
}

type lock struct {
	held  chan struct{}
	calls int
}

// Lock waits until key is free, or fails with the cause of ctx. It reports
// whether another call was ahead of this one.
func (s *Set[Key]) Lock(ctx context.Context, key Key) (unlock func(), queued bool, err error) {
	l, queued := s.join(key)
	select {
	case l.held <- struct{}{}:
		return func() { <-l.held; s.leave(key, l) }, queued, nil
	case <-ctx.Done():
		s.leave(key, l)
		return nil, queued, context.Cause(ctx)
	}
}

// Len counts the keys that are held or waited for.
func (s *Set[Key]) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.locks)
}

func (s *Set[Key]) join(key Key) (l *lock, queued bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.locks == nil {
		s.locks = map[Key]*lock{}
	}
	if l, queued = s.locks[key]; !queued {
		l = &lock{held: make(chan struct{}, 1)}
		s.locks[key] = l
	}
	l.calls++
	return l, queued
}

func (s *Set[Key]) leave(key Key, l *lock) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l.calls--; l.calls == 0 {
		delete(s.locks, key)
	}
}
