package remote

import (
	"context"
	"sync"

	"github.com/reviewpost/reviewpost/provider"
)

// An earlyDiff is a read of the diff that starts before the snapshot has shown
// whether any of it is needed. Its failure is ignored: a read that is needed is made again.
type earlyDiff struct {
	cancel  context.CancelFunc
	reading sync.WaitGroup
	diff    *provider.Diff
}

// readDiffEarly serves the run that reports nothing because all is fixed. It asks for
// no file, which costs little, and most forges send the whole diff all the same.
func (pr *PR) readDiffEarly(ctx context.Context) *earlyDiff {
	e := &earlyDiff{}
	ctx, e.cancel = context.WithCancel(ctx)
	if s := pr.settings; s.MayEnd && s.Diff == nil && s.Cited != nil && s.Cited.Empty() {
		e.reading.Go(func() { e.diff, _ = pr.Diff(ctx, func(string) bool { return false }) })
	}
	return e
}

// ifWhole waits for the diff, and returns nil unless it holds every file.
func (e *earlyDiff) ifWhole() *provider.Diff {
	if e.reading.Wait(); e.diff == nil || !e.diff.Whole {
		return nil
	}
	return e.diff
}

func (e *earlyDiff) abandon() {
	e.cancel()
	e.reading.Wait()
}
