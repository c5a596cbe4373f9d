package review

import (
	"context"
	"strings"

	"github.com/reviewpost/reviewpost/internal/keylock"
	"github.com/reviewpost/reviewpost/provider"
)

// turns makes the calls for one pull request run one at a time.
type turns struct{ locks keylock.Set[string] }

func (ts *turns) take(ctx context.Context, ref provider.Ref) (release func(), err error) {
	release, _, err = ts.locks.Lock(ctx, strings.ToLower(ref.String())) // forges ignore case in names
	return release, err
}
