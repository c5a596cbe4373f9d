package remote

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

const parallelReads = 8

// WithFiles runs a stage until it has had all the code that it asks for.
func WithFiles[T any](ctx context.Context, pr *PR, stage func() (T, error)) (T, error) {
	for {
		result, err := stage()
		wishes := pr.Code.TakeWishes()
		if len(wishes) == 0 {
			return result, cmp.Or(pr.Code.Damage(), err)
		}
		if err := pr.fetch(ctx, wishes); err != nil {
			return result, err
		}
	}
}

// fetch leaves unknown a file that the forge will not give.
func (pr *PR) fetch(ctx context.Context, wishes []source.FileID) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(parallelReads)
	for _, id := range wishes {
		g.Go(func() error {
			content, err := pr.ReadFile(ctx, id.Commit, id.Path)
			switch {
			case err == nil:
				pr.Code.Supply(id, source.FilePresent, content)
			case errors.Is(err, provider.ErrNotFound):
				pr.Code.Supply(id, source.FileMissing, nil)
			case !withheld(err):
				return err
			}
			return nil
		})
	}
	return g.Wait()
}

// withheld reports whether a read failed in a way that trying again will not mend.
func withheld(err error) bool {
	return outcome.IsAny(err, provider.ErrUnsupported, provider.ErrTooLarge, provider.ErrForbidden, provider.ErrInvalid, provider.ErrRejected)
}
