package gitlab

import (
	"context"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

func (s *session) requestChanges(ctx context.Context) error {
	st, err := s.readStanding(ctx)
	switch {
	case err != nil:
		return err
	case !st.requestChanges:
		return failure(provider.ErrUnsupported, "requesting changes takes GitLab 18.9 or later, on the Premium or Ultimate tier")
	case st.approved:
		// The request removes only an assigned reviewer's approval.
		err = s.unapprove(ctx)
	}
	if err == nil && !st.requested {
		s.knownWithoutVote.Store(false)
		err = s.setRequest(ctx, "mergeRequestRequestChanges", true)
	}
	if e := refusal(err); e.Kind == provider.ErrForbidden || e.Kind == provider.ErrUnsupported {
		e.Kind = provider.ErrEventRefused
	}
	return err
}

func (s *session) liftRequest(ctx context.Context) error {
	return s.setRequest(transport.Repeatable(ctx), "mergeRequestDestroyRequestedChanges", false)
}

// setRequest goes by the state that a mutation leaves, not by its errors. GitLab
// says "Reviewer not found" after storing the request of anyone who is not an
// assigned reviewer, and calls it an error to lift a request twice.
func (s *session) setRequest(ctx context.Context, mutation string, wanted bool) error {
	self, err := s.self.Get(ctx, s.readSelf)
	if err != nil {
		return err
	}
	after, err := s.mutate(ctx, mutation)
	if err != nil || after.MergeRequest.Requesters.has(self) == wanted {
		return err
	}
	return failure(provider.ErrForbidden, mutation+" changed nothing: "+s.Redact(strings.Join(after.Errors, "; ")))
}
