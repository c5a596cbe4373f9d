package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// A destination is the pull request to post to.
type destination struct {
	forge provider.Provider
	ref   provider.Ref

	// defaults are the options that the surroundings imply.
	defaults []review.Option

	// preview is set for an in-memory pull request.
	preview *fakeforge.PR
}

func findDestination(p process, f *flags, v *verdict.Verdict) (*destination, error) {
	if f.diff != "" {
		return inMemory(f, v)
	}
	target, err := connect.Open(f.url, p.getenv, connect.WithKind(connect.Kind(f.forge)), connect.WithAccount(f.account), connect.WithHTTPClient(p.client))
	if errors.Is(err, connect.ErrUnknownHost) {
		err = fmt.Errorf("%w (use -forge)", err)
	}
	if err != nil {
		return nil, err
	}
	to := &destination{forge: target.Provider, ref: target.Ref, defaults: []review.Option{target.Surroundings()}}
	return to, nil
}

// newPoster takes the verdict, if there is one, for the commits of an in-memory pull request.
func newPoster(p process, f *flags, v *verdict.Verdict) (*review.Poster, *destination, error) {
	to, err := findDestination(p, f, v)
	if err != nil {
		return nil, nil, err
	}
	opts, err := f.options(p)
	if err != nil {
		return nil, nil, err
	}
	poster, err := review.NewPoster(to.forge, append(to.defaults, opts...)...)
	return poster, to, err
}

// inMemory takes the diff to be the change that the verdict reviewed.
func inMemory(f *flags, v *verdict.Verdict) (*destination, error) {
	diff, err := readDiff(f.diff)
	if err != nil {
		return nil, err
	}
	forge := memory.New()
	pr, err := forge.OpenDiff(fakeforge.NewPR{Title: "Preview", HeadSHA: cmp.Or(v.HeadSHA, f.head), BaseSHA: v.BaseSHA}, diff)
	if err != nil {
		return nil, &review.Error{Reason: review.ReasonBadDiff, Message: f.diff, Err: err}
	}
	to := &destination{forge: forge, ref: pr.Ref(), preview: pr, defaults: []review.Option{review.WithWorkDir(connect.WorkDirOf(diff))}}
	if f.head == "" {
		to.defaults = append(to.defaults, review.WithHead(pr.Head()))
	}
	return to, nil
}
