package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/reviewpost/reviewpost/internal/pause"
	"github.com/reviewpost/reviewpost/provider"
)

var mergeStyles = map[provider.MergeStrategy]string{
	provider.MergeCommit: "merge",
	provider.Squash:      "squash",
	provider.Rebase:      "rebase",
	provider.RebaseMerge: "rebase-merge",
}

// Gitea refuses a merge in the same words while it checks a push for conflicts
// and when it has found one. The waits for the check double between these two.
const (
	firstMergeWait = 250 * time.Millisecond
	lastMergeWait  = 4 * time.Second
)

func (s *session) Merge(ctx context.Context, head string, strategy provider.MergeStrategy) error {
	style, ok := mergeStyles[strategy]
	if !ok {
		return failure(provider.ErrUnsupported, fmt.Sprintf("there is no merge strategy %q", strategy))
	}
	for wait := firstMergeWait; ; wait *= 2 {
		// Gitea looks at the head last, and only takes its whole hash.
		pr, err := s.refreshPull(ctx)
		switch {
		case err != nil:
			return err
		case !provider.SameCommit(pr.Head.SHA, head):
			return failure(provider.ErrHeadMoved, "the head is "+pr.Head.SHA)
		case pr.State != "open":
			return failure(provider.ErrNotMergeable, "it is "+string(s.pullRequest(pr).State))
		}
		err = s.call(ctx, http.MethodPost, s.pullPath("merge"), map[string]string{"Do": style, "head_commit_id": pr.Head.SHA}, nil)
		if !errors.Is(err, provider.ErrNotMergeable) || !strings.Contains(err.Error(), "try again later") || wait > lastMergeWait {
			return err
		}
		if pause.For(ctx, wait) != nil {
			return err
		}
	}
}
