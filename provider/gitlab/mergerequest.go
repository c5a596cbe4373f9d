package gitlab

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"
	"time"

	"github.com/reviewpost/reviewpost/internal/pause"
	"github.com/reviewpost/reviewpost/provider"
)

type mergeRequest struct {
	IID          int      `json:"iid"`
	WebURL       string   `json:"web_url"`
	Title        string   `json:"title"`
	Description  string   `json:"description"`
	Author       user     `json:"author"`
	State        string   `json:"state"`
	SHA          string   `json:"sha"`
	DiffRefs     diffRefs `json:"diff_refs"`
	ChangesCount string   `json:"changes_count"` // "1000+" when the list of files is cut
	MergeStatus  string   `json:"detailed_merge_status"`
	MergeError   string   `json:"merge_error"`

	// SquashOnMerge is the box as the project's settings overrule it. Old versions lack it.
	SquashBox     bool  `json:"squash"`
	SquashOnMerge *bool `json:"squash_on_merge"`

	// HeadPipeline stays that of an older commit until a push has one of its own.
	HeadPipeline *pipeline `json:"head_pipeline"`

	// GitLab sends these as numbers, and describes them as strings.
	SourceProject json.Number `json:"source_project_id"`
	TargetProject json.Number `json:"target_project_id"`
}

// diffRefs name one version of a merge request's diff.
type diffRefs struct {
	Base  string `json:"base_sha"`  // the merge base
	Start string `json:"start_sha"` // the target's tip at the time
	Head  string `json:"head_sha"`
}

func (mr mergeRequest) pullRequest() provider.PullRequest {
	// "locked" is the moment of merging, when no change is taken either.
	state := provider.Closed
	switch mr.State {
	case "opened":
		state = provider.Open
	case "merged":
		state = provider.Merged
	}
	return provider.PullRequest{
		URL:         mr.WebURL,
		Title:       mr.Title,
		Description: mr.Description,
		Author:      mr.Author.account(),
		State:       state,
		Head:        cmp.Or(mr.SHA, mr.DiffRefs.Head),
		Base:        mr.DiffRefs.Start,
	}
}

// hasDiff reports whether the diff, which is made in the background, has caught
// up with the head.
func (mr mergeRequest) hasDiff() bool {
	return mr.DiffRefs.Head != "" && mr.DiffRefs.Head == mr.pullRequest().Head
}

// isSettled reports whether GitLab has finished the checks that follow a push.
func (mr mergeRequest) isSettled() bool {
	return !slices.Contains([]string{"unchecked", "checking", "preparing", "approvals_syncing"}, mr.MergeStatus)
}

func (s *session) PullRequest(ctx context.Context) (provider.PullRequest, error) {
	mr, err := s.readMergeRequest(ctx)
	if err != nil {
		return provider.PullRequest{}, err
	}
	return mr.pullRequest(), nil
}

func (s *session) readMergeRequest(ctx context.Context) (mergeRequest, error) {
	var mr mergeRequest
	if err := s.get(ctx, s.mr, &mr); err != nil {
		return mr, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest, s.refs[mr.DiffRefs.Head] = mr, mr.DiffRefs
	return mr, nil
}

// openingOrFresh returns the shared opening read on a caller's first turn, and
// reads afresh after that.
func (s *session) openingOrFresh(ctx context.Context, hadTurn *atomic.Bool) (mergeRequest, error) {
	if hadTurn.Swap(true) {
		return s.readMergeRequest(ctx)
	}
	return s.opening.Get(ctx, s.readMergeRequest)
}

// lastRead returns the merge request as last read, reading it if it never was.
func (s *session) lastRead(ctx context.Context) (mergeRequest, error) {
	s.mu.Lock()
	mr := s.latest
	s.mu.Unlock()
	if mr.State == "" {
		return s.readMergeRequest(ctx)
	}
	return mr, nil
}

// await rereads mr for about half a minute, until GitLab's background work has
// made it ready. The result may still not be.
func (s *session) await(ctx context.Context, mr mergeRequest, ready func(mergeRequest) bool) (mergeRequest, error) {
	var err error
	for wait := 250 * time.Millisecond; wait <= 16*time.Second && err == nil && !ready(mr); wait *= 2 {
		_ = pause.For(ctx, wait) // the read reports a context that has ended
		mr, err = s.readMergeRequest(ctx)
	}
	return mr, err
}
