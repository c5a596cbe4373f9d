package github

import (
	"context"
	"errors"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

func (s *session) SetResolved(ctx context.Context, t provider.Thread, resolved bool) error {
	if t.Path == "" {
		return failure(provider.ErrUnsupported, "a comment on the pull request cannot be resolved")
	}
	ids, err := s.nodeIDsOf(ctx, t)
	if err != nil {
		return err
	}
	document := reopenMutation
	if resolved {
		document = resolveMutation
	}
	err = s.toggle(ctx, document, ids.thread, resolved)
	if e, ok := errors.AsType[*provider.Error](err); ok && e.Permission != "" {
		e.Permission = "pull_requests=write, contents=write"
	}
	return err
}

// SetMinimized reports every refusal as ErrForbidden. GitHub does not document
// who may hide a comment, and the call has no content that it could object to.
func (s *session) SetMinimized(ctx context.Context, t provider.Thread, minimized bool) error {
	ids, err := s.nodeIDsOf(ctx, t)
	if err != nil {
		return err
	}
	document := showMutation
	if minimized {
		document = hideMutation
	}
	err = s.toggle(ctx, document, ids.firstComment, minimized)
	if e, ok := errors.AsType[*provider.Error](err); ok && e.Kind == provider.ErrRejected {
		e.Kind = provider.ErrForbidden
	}
	return err
}

// toggle sends a mutation that sets one flag of a node, and checks that it did.
func (s *session) toggle(ctx context.Context, document, id string, want bool) error {
	var data struct {
		Change struct{ Subject *struct{ Flag bool } }
	}
	if err := s.send(transport.Repeatable(ctx), document, variables{ID: id}, &data); err != nil {
		return err
	}
	if subject := data.Change.Subject; subject == nil || subject.Flag != want {
		return failure(provider.ErrRejected, "the thread was left as it was")
	}
	return nil
}

// nodeIDsOf returns the ids by which GraphQL knows a thread. It costs a read only
// for a thread that no earlier snapshot has held.
func (s *session) nodeIDsOf(ctx context.Context, t provider.Thread) (nodeIDs, error) {
	if ids, ok := s.knownThread(t); ok {
		return ids, nil
	}
	if _, err := s.Snapshot(ctx, provider.Query{OnlyNew: true}); err != nil {
		return nodeIDs{}, err
	}
	if ids, ok := s.knownThread(t); ok {
		return ids, nil
	}
	return nodeIDs{}, failure(provider.ErrNotFound, "the pull request has no thread %q", t.ID)
}
