package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// A standing is the account's votes, and the features of the instance, which come
// in the same reply. GitLab can hold both votes at once.
type standing struct {
	approved, requested bool
	features
}

// features are what depends on the version, the edition and the tier.
type features struct {
	fileComments, requestChanges bool
}

func featuresOf(version string, listsRequests bool) features {
	var major, minor int
	_, unknown := fmt.Sscanf(version, "%d.%d", &major, &minor)
	since := func(release ...int) bool { return unknown != nil || slices.Compare([]int{major, minor}, release) >= 0 }
	return features{fileComments: since(16, 4), requestChanges: listsRequests && since(18, 9)}
}

func (st standing) vote() provider.Vote {
	switch {
	case st.requested:
		return provider.Vote{Event: provider.EventRequestChanges}
	case st.approved:
		return provider.Vote{Event: provider.EventApprove}
	}
	return provider.Vote{}
}

func (s *session) readStanding(ctx context.Context) (standing, error) {
	st, served, err := s.queryStanding(ctx)
	if err == nil && !served {
		st.features = featuresOf("", false)
		st.approved, err = s.readApproval(ctx)
	}
	if err != nil {
		return standing{}, err
	}
	s.features.Set(st.features)
	s.knownWithoutVote.Store(!st.approved && !st.requested)
	return st, nil
}

func (s *session) readFeatures(ctx context.Context) (features, error) {
	st, err := s.readStanding(ctx)
	return st.features, err
}

// queryStanding sends two queries in one request, so that a schema without the
// second's field still answers the first. served is false if GraphQL is closed to
// the token, or does not show it the merge request.
func (s *session) queryStanding(ctx context.Context) (st standing, served bool, err error) {
	selecting := func(field string) string {
		return "project(fullPath: $project) { mergeRequest(iid: $iid) { " + field + " } }"
	}
	queries := []operation{
		s.operation("query", "metadata { version } "+selecting("approvedBy { nodes { id } }")),
		s.operation("query", selecting(requestersField)),
	}
	var replies [2]struct {
		Data struct {
			Metadata struct {
				Version string `json:"version"`
			} `json:"metadata"`
			Project struct {
				MergeRequest *mergeRequestNode `json:"mergeRequest"`
			} `json:"project"`
		} `json:"data"`
		Errors graphQLErrors `json:"errors"`
	}
	err = s.send(transport.ReadOnly(ctx), http.MethodPost, graphQLPath, queries, &replies)
	switch refusal(err).Kind {
	case provider.ErrForbidden, provider.ErrNotFound, provider.ErrRejected, provider.ErrInvalid:
		return st, false, nil
	}
	if err != nil {
		return st, false, err
	}
	for _, reply := range replies {
		if errs := reply.Errors; len(errs) > 0 && !errs.absentField() && !errs.denied() {
			return st, false, failure(provider.ErrUnavailable, "the votes could not be read: "+s.Redact(errs.String()))
		}
	}
	common, paid := replies[0].Data.Project.MergeRequest, replies[1].Data.Project.MergeRequest
	if common == nil {
		return st, false, nil
	}
	if paid != nil {
		common.Requesters = paid.Requesters
	}
	self, err := s.self.Get(ctx, s.readSelf)
	return standing{
		approved:  common.Approvers.has(self),
		requested: common.Requesters.has(self),
		features:  featuresOf(replies[0].Data.Metadata.Version, common.Requesters != nil),
	}, true, err
}

type approval struct {
	User user `json:"user"`
}

func (s *session) readApproval(ctx context.Context) (bool, error) {
	var approvals struct {
		Mine bool       `json:"user_has_approved"`
		By   []approval `json:"approved_by"`
	}
	if err := s.get(ctx, s.mr+"/approvals", &approvals); err != nil {
		return false, err
	}
	self, err := s.self.Get(ctx, s.readSelf)
	return approvals.Mine || slices.ContainsFunc(approvals.By, func(a approval) bool { return a.User.account().Is(self) }), err
}
