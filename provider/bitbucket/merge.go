package bitbucket

import (
	"context"
	"net/http"
	"time"

	"github.com/reviewpost/reviewpost/internal/pause"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	// Each poll counts against the hourly limit, so the pauses grow quickly.
	firstPollPause = 500 * time.Millisecond
	maxPollPause   = 15 * time.Second
	maxMergeWait   = 5 * time.Minute
)

var mergeStrategies = map[provider.MergeStrategy]string{
	provider.MergeCommit: "merge_commit",
	provider.Squash:      "squash",
	provider.Rebase:      "rebase_fast_forward",
	provider.RebaseMerge: "rebase_merge",
}

type mergeParameters struct {
	Type     string `json:"type"`
	Strategy string `json:"merge_strategy"`
}

type mergeTask struct {
	Status string    `json:"task_status"`
	Error  *apiError `json:"error"`
}

func (s *session) Merge(ctx context.Context, head string, strategy provider.MergeStrategy) error {
	name, ok := mergeStrategies[strategy]
	if !ok {
		return fail(provider.ErrUnsupported, "%q is not a merge strategy", strategy)
	}
	// The request cannot name the head, so this check comes last before it.
	if err := s.checkHead(ctx, head); err != nil {
		return err
	}
	resp, err := s.conn.JSON(ctx, http.MethodPost, s.pr+"/merge", mergeParameters{"pullrequest_merge_parameters", name}, nil)
	if err == nil && resp.Status == http.StatusAccepted {
		err = s.awaitMerge(ctx, resp.Header.Get("Location"))
	}

	switch statusOf(err) {
	case http.StatusBadRequest:
		return as(provider.ErrNotMergeable, err)
	case http.StatusConflict:
		// One of the branches moved. If it was the target, another try may do.
		if moved := s.checkHead(ctx, head); moved != nil {
			return moved
		}
		return as(provider.ErrUnavailable, err)
	}
	return err
}

func (s *session) checkHead(ctx context.Context, head string) error {
	switch pr, err := s.PullRequest(ctx); {
	case err != nil:
		return err
	case !provider.SameCommit(pr.Head, head):
		return fail(provider.ErrHeadMoved, "it is %s, not %q", pr.Head, head)
	case pr.State != provider.Open:
		return fail(provider.ErrNotMergeable, "it is %s", pr.State)
	}
	return nil
}

// awaitMerge follows a merge that Bitbucket has queued to its end.
func (s *session) awaitMerge(ctx context.Context, address string) error {
	if address == "" {
		return fail(provider.ErrUnknownOutcome, "the merge was queued, but the reply does not say where to follow it")
	}
	ctx, cancel := context.WithTimeout(ctx, maxMergeWait)
	defer cancel()
	for wait := firstPollPause; ; wait = min(2*wait, maxPollPause) {
		_ = pause.For(ctx, wait) // the read reports a context that has ended
		task, err := get[mergeTask](ctx, s.conn, address)
		switch status := statusOf(err); {
		case status == http.StatusBadRequest, status == http.StatusConflict:
			return err
		case err != nil:
			// The cause is only quoted: its kind would say that nothing happened.
			unknown := fail(provider.ErrUnknownOutcome, "the merge was queued, but its end was not seen: %v", err)
			unknown.Err = ctx.Err()
			return unknown
		case task.Error != nil:
			return fail(provider.ErrNotMergeable, "%s", s.Redact(task.Error.Message))
		case task.Status == "SUCCESS":
			return nil
		}
	}
}
