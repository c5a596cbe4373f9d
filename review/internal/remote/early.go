package remote

import (
	"context"
	"sync"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

// An earlyRead starts before it is known to be needed. Its failure is ignored: a read
// that is needed is made again. The zero value is one that never started.
type earlyRead[T any] struct {
	cancel  context.CancelFunc
	reading sync.WaitGroup
	value   T
	ready   bool
	ended   time.Time
}

func (e *earlyRead[T]) start(ctx context.Context, read func(context.Context) (T, error)) {
	e.abandon()
	ctx, e.cancel = context.WithCancel(ctx)
	e.reading.Go(func() {
		value, err := read(ctx)
		e.value, e.ready, e.ended = value, err == nil, time.Now()
	})
}

// take waits for the read, and gives its value once.
func (e *earlyRead[T]) take() (value T, ok bool) {
	e.reading.Wait()
	ok, e.ready = e.ready, false
	return e.value, ok
}

func (e *earlyRead[T]) abandon() {
	if e.cancel != nil {
		e.cancel()
	}
	e.reading.Wait()
}

// readDiffEarly serves the run that reports nothing because all is fixed. It asks for
// no file, which costs little, and most forges send the whole diff all the same.
func (pr *PR) readDiffEarly(ctx context.Context) {
	if s := pr.settings; s.MayEnd && s.Diff == nil && s.Cited != nil && s.Cited.Empty() {
		pr.earlyDiff.start(ctx, func(diffCtx context.Context) (*provider.Diff, error) {
			diff, err := pr.Diff(diffCtx, func(string) bool { return false })
			if err == nil {
				pr.lookEarly(ctx, diff)
			}
			return diff, err
		})
	}
}

// lookEarly starts the second look at the head as soon as the diff has come, where
// that look is never spared. It then shares a round trip with the rest of the snapshot.
func (pr *PR) lookEarly(ctx context.Context, diff *provider.Diff) {
	if pr.settings.Rechecks && diff.Unpinned && diff.Whole {
		pr.earlyLook.start(ctx, pr.PullRequest)
	}
}

// instant is how old an early look may be when the writes start.
const instant = 100 * time.Millisecond

// lookAgain returns the pull request as it is now, or was an instant ago.
func (pr *PR) lookAgain(ctx context.Context) (provider.PullRequest, error) {
	if now, ok := pr.earlyLook.take(); ok && time.Since(pr.earlyLook.ended) < instant && time.Since(pr.readAt) < moment {
		return now, nil
	}
	return pr.PullRequest(ctx)
}

// RereadEarly starts the read that the next [PR.Reread] of what is new would make.
func (pr *PR) RereadEarly(ctx context.Context) { pr.earlyNews.start(ctx, pr.readNews) }

// Close ends the reads that turned out not to be needed.
func (pr *PR) Close() {
	pr.earlyDiff.abandon()
	pr.earlyLook.abandon()
	pr.earlyNews.abandon()
}
