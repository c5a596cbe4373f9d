package gitlab

import (
	"context"
	"net/http"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// squashes reports what a merge would do now.
func (mr mergeRequest) squashes() bool {
	if mr.SquashOnMerge != nil {
		return *mr.SquashOnMerge
	}
	return mr.SquashBox
}

// chooseStrategy makes the next merge of mr use strategy, or fails. The merge call
// cannot: it ignores squash=false, and the project's settings overrule it in silence.
func (s *session) chooseStrategy(ctx context.Context, mr mergeRequest, strategy provider.MergeStrategy) error {
	squash := strategy == provider.Squash
	if !squash {
		var project struct {
			Method string `json:"merge_method"`
		}
		if err := s.get(ctx, s.project, &project); err != nil {
			return err
		}
		if project.Method == "ff" {
			return failure(provider.ErrNotMergeable, "the project merges by fast-forward, which adds no merge commit")
		}
	}
	if mr.squashes() == squash {
		return nil
	}
	if mr.SquashBox != squash {
		ticked, err := s.setSquashBox(ctx, squash)
		if err != nil || ticked.squashes() == squash {
			return err
		}
		if _, err := s.setSquashBox(ctx, mr.SquashBox); err != nil {
			return err
		}
	}
	if squash {
		return failure(provider.ErrNotMergeable, "the project does not allow squashing")
	}
	return failure(provider.ErrNotMergeable, "the project requires squashing")
}

func (s *session) setSquashBox(ctx context.Context, squash bool) (mr mergeRequest, err error) {
	err = s.send(transport.Repeatable(ctx), http.MethodPut, s.mr, map[string]bool{"squash": squash}, &mr)
	return mr, err
}
