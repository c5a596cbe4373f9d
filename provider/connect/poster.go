package connect

import "github.com/reviewpost/reviewpost/review"

// NewPoster returns a poster for the target's forge that knows CI's checkout: its
// commit counts as the analysed one unless the verdict names another, and paths
// inside its workspace are the repository's.
func (t *Target) NewPoster(opts ...review.Option) (*review.Poster, error) {
	return review.NewPoster(t.Provider, review.WithCheckout(t.Checkout, t.Workspace), review.Options(opts...))
}
