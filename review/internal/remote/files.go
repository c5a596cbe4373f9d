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

// parallelReads lets both versions of ten files arrive in one round trip.
const parallelReads = 20

// WithFiles runs a stage until it has had all the code that it asks for.
func WithFiles[T any](ctx context.Context, pr *PR, stage func() (T, error)) (T, error) {
	for {
		result, err := stage()
		wishes := pr.Code.TakeWishes()
		if len(wishes.Files)+len(wishes.Diffs) == 0 {
			if damage := pr.Code.Damage(); damage != nil && pr.settings.Diff == nil {
				return result, forgesFault(damage)
			}
			return result, cmp.Or(pr.Code.Damage(), err)
		}
		if err := pr.fetch(ctx, wishes); err != nil {
			return result, err
		}
	}
}

// fetch leaves unknown what the forge will not give.
func (pr *PR) fetch(ctx context.Context, wishes source.Wishes) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(parallelReads)
	for _, id := range wishes.Files {
		g.Go(func() error {
			content, err := pr.ReadFile(ctx, id.Commit, id.Path)
			switch {
			case err == nil:
				pr.Code.SupplyFile(id, source.FilePresent, content)
			case errors.Is(err, provider.ErrNotFound):
				pr.Code.SupplyFile(id, source.FileMissing, nil)
			case !withheld(err):
				return err
			}
			return nil
		})
	}
	for _, r := range wishes.Diffs {
		g.Go(func() error {
			diff, err := pr.fetchDiff(ctx, r)
			if withheld(err) || errors.Is(err, provider.ErrNotFound) {
				err = nil
			}
			pr.Code.SupplyDiff(r, diff)
			return err
		})
	}
	return g.Wait()
}

func (pr *PR) fetchDiff(ctx context.Context, r source.Range) (*source.Diff, error) {
	var err error
	given := &provider.Diff{Whole: true}
	switch {
	case r.Base == pr.Code.Base && r.Commit == pr.Code.Head:
		if given, err = pr.Diff(ctx, nil); err == nil && given.Head != "" && !pr.Code.IsHead(given.Head) {
			err = provider.ErrNotFound // A push has replaced it.
		}
	case r.Base == "":
		err = provider.ErrUnsupported
	default:
		given.Patch, err = pr.Compare(ctx, r.Base, r.Commit)
	}
	if err != nil {
		return nil, err
	}
	return forgesDiff(given)
}

// withheld reports whether a read failed in a way that trying again will not mend.
func withheld(err error) bool {
	return outcome.IsAny(err, provider.ErrUnsupported, provider.ErrTooLarge, provider.ErrForbidden, provider.ErrInvalid, provider.ErrRejected)
}
