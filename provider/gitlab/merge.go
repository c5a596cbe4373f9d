package gitlab

import (
	"context"
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

func (s *session) Merge(ctx context.Context, head string, strategy provider.MergeStrategy) error {
	if !slices.Contains(capabilities(features{}).MergeStrategies, strategy) {
		return failure(provider.ErrUnsupported, "the strategy "+string(strategy)+" is a setting of the project, not of one merge")
	}
	mr, err := s.readMergeRequest(ctx)
	if err == nil {
		mr, err = s.await(ctx, mr, mergeRequest.isSettled)
	}
	if err != nil {
		return err
	}
	sha, err := pin(head, mr)
	if err != nil {
		return err
	}
	// The squash box is the author's, so it is changed only for a merge that can go ahead.
	switch {
	case sha != mr.pullRequest().Head:
		return failure(provider.ErrHeadMoved, "the head is now "+mr.pullRequest().Head)
	case mr.MergeStatus != "mergeable" && mr.squashes() != (strategy == provider.Squash):
		return failure(provider.ErrNotMergeable, "the merge status is "+mr.MergeStatus)
	}
	if err := s.chooseStrategy(ctx, mr, strategy); err != nil {
		return err
	}
	in := struct {
		SHA    string `json:"sha"`
		Squash bool   `json:"squash"`
	}{sha, strategy == provider.Squash}

	var merged mergeRequest
	if err := s.send(ctx, http.MethodPut, s.mr+"/merge", in, &merged); err != nil {
		return s.explainMerge(ctx, refusal(err), sha)
	}
	merged, err = s.await(ctx, merged, func(mr mergeRequest) bool { return mr.State != "locked" })
	switch {
	case err == nil && merged.State == "merged":
		return nil
	case err == nil && merged.State != "locked" && merged.MergeError != "":
		return failure(provider.ErrNotMergeable, merged.MergeError)
	}
	return &provider.Error{Kind: provider.ErrUnknownOutcome, Op: "gitlab", Message: "the merge was accepted but has not finished", Err: err}
}

// explainMerge finds out what a terse refusal to merge sha means.
func (s *session) explainMerge(ctx context.Context, e *provider.Error, sha string) error {
	switch e.Status {
	case http.StatusConflict:
		e.Kind = provider.ErrHeadMoved
	case http.StatusUnauthorized:
		if _, err := s.readMergeRequest(ctx); err == nil {
			e.Kind, e.Permission = provider.ErrForbidden, "a role that may merge into the target branch"
		}
	case http.StatusBadRequest, http.StatusMethodNotAllowed, http.StatusNotAcceptable, http.StatusUnprocessableEntity:
		e.Kind = provider.ErrNotMergeable
		// Mergeability is checked before the hash, and a push unsettles it.
		if mr, err := s.readMergeRequest(ctx); err == nil {
			e.Message += "; the merge status is " + mr.MergeStatus
			if !provider.SameCommit(mr.pullRequest().Head, sha) {
				e.Kind = provider.ErrHeadMoved
			}
		}
	}
	return e
}
