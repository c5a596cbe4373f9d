package keylock_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/internal/keylock"
)

func TestAKeyIsHeldByOneCallAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var set keylock.Set[string]
		lock := func(key string, wantQueued bool) func() {
			t.Helper()
			unlock, queued, err := set.Lock(t.Context(), key)
			if err != nil || queued != wantQueued {
				t.Fatalf("Lock(%q): queued is %t and the error %v, want %t and none", key, queued, err, wantQueued)
			}
			return unlock
		}
		unlock := lock("a", false)
		lock("b", false)()

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, _, err := set.Lock(ctx, "a"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("locking a held key gave %v, want it to wait until the deadline", err)
		}

		time.AfterFunc(time.Second, unlock)
		lock("a", true)()
		synctest.Wait()
		if n := set.Len(); n != 0 {
			t.Errorf("%d keys are kept, want none", n)
		}
	})
}
