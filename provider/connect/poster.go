package connect

import "github.com/reviewpost/reviewpost/review"

// NewPoster returns a poster for the target's forge with [Target.Surroundings], and then opts.
func (t *Target) NewPoster(opts ...review.Option) (*review.Poster, error) {
	return review.NewPoster(t.Provider, t.Surroundings(), review.Options(opts...))
}

// Surroundings tells a poster where the reviewer ran. CI's checkout counts as the
// analysed commit unless the verdict names another. If the working directory is in
// a checkout of the target's repository, paths are read as [review.WithWorkDir] says.
func (t *Target) Surroundings() review.Option {
	work := findWorkDir(t.Workspace, t.isCheckout)
	workspace := t.Workspace
	if isBelow(workspace, work.Top) {
		// The job put the repository into a folder of its workspace.
		workspace = ""
	}
	return review.Options(review.WithCheckout(t.Checkout, workspace), review.WithWorkDir(work))
}
