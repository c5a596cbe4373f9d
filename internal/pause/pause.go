// Package pause waits for as long as a context allows.
package pause

import (
	"context"
	"time"
)

// For waits for d. If ctx ends first, it returns at once with the cause.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
