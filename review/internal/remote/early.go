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
	ended   time.Time // zero unless it succeeded
}

func (e *earlyRead[T]) start(ctx context.Context, read func(context.Context) (T, error)) {
	ctx, e.cancel = context.WithCancel(ctx)
	e.reading.Go(func() {
		if value, err := read(ctx); err == nil {
			e.value, e.ended = value, time.Now()
		}
	})
}

func (e *earlyRead[T]) wait() (value T, ok bool) {
	e.reading.Wait()
	return e.value, !e.ended.IsZero()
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
	if pr.settings.MayWrite && diff.Unpinned && diff.Whole {
		pr.earlyLook.start(ctx, pr.PullRequest)
	}
}

// instant is how old an early look may be when the writes start.
const instant = 100 * time.Millisecond

// lookAgain returns the pull request as it is now, or was an instant ago.
func (pr *PR) lookAgain(ctx context.Context) (provider.PullRequest, error) {
	if now, ok := pr.earlyLook.wait(); ok && time.Since(pr.earlyLook.ended) < instant && time.Since(pr.readAt) < moment {
		return now, nil
	}
	return pr.PullRequest(ctx)
}

// Close ends the reads that turned out not to be needed.
func (pr *PR) Close() {
	pr.earlyDiff.abandon()
	pr.earlyLook.abandon()
}
