package gitlab

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// GraphQL is used only for what REST lacks: listing, making and lifting a request
// for changes without publishing the account's draft notes.
const graphQLPath = "/api/graphql"

// An operation is a GraphQL document about the merge request.
type operation struct {
	Query     string `json:"query"`
	Variables struct {
		Project string `json:"project"`
		IID     string `json:"iid"`
	} `json:"variables"`
}

// operation makes a "query" or a "mutation" whose selection uses $project and $iid.
func (s *session) operation(kind, selection string) operation {
	o := operation{Query: kind + "($project: ID!, $iid: String!) { " + selection + " }"}
	o.Variables.Project, o.Variables.IID = s.ref.Owner+"/"+s.ref.Repo, strconv.Itoa(s.ref.Number)
	return o
}

// graphQLErrors come with the status 200.
type graphQLErrors []struct {
	Message    string `json:"message"`
	Extensions struct {
		Code string `json:"code"`
	} `json:"extensions"`
}

func (errs graphQLErrors) String() string {
	var messages []string
	for _, e := range errs {
		messages = append(messages, e.Message)
	}
	return strings.Join(messages, "; ")
}

// absentField reports whether this version or edition lacks a field that was named.
func (errs graphQLErrors) absentField() bool {
	return len(errs) > 0 && errs[0].Extensions.Code == "undefinedField"
}

// denied knows the one sentence with which GitLab refuses a role or a scope.
func (errs graphQLErrors) denied() bool {
	return strings.Contains(errs.String(), "don't have permission")
}

type mergeRequestNode struct {
	Approvers userNodes `json:"approvedBy"`

	// Requesters is nil on a tier where a request for changes blocks nothing.
	Requesters *userNodes `json:"changeRequesters"`
}

type userNodes struct {
	Nodes []userNode `json:"nodes"`
}

type userNode struct {
	ID string `json:"id"`
}

func (u *userNodes) has(a provider.Account) bool {
	return u != nil && slices.Contains(u.Nodes, userNode{ID: "gid://gitlab/User/" + a.ID})
}

const requestersField = "changeRequesters { nodes { id } }"

// A payload is what a mutation answers. Its errors do not mean that nothing changed.
type payload struct {
	Errors       []string         `json:"errors"`
	MergeRequest mergeRequestNode `json:"mergeRequest"`
}

// mutate runs a mutation that takes only the merge request.
func (s *session) mutate(ctx context.Context, name string) (payload, error) {
	var reply struct {
		Data   map[string]*payload `json:"data"`
		Errors graphQLErrors       `json:"errors"`
	}
	selection := name + "(input: {projectPath: $project, iid: $iid}) { errors mergeRequest { " + requestersField + " } }"
	if err := s.send(ctx, http.MethodPost, graphQLPath, s.operation("mutation", selection), &reply); err != nil {
		return payload{}, err
	}
	e := &provider.Error{Kind: provider.ErrUnknownOutcome, Op: "gitlab: " + name, Message: s.Redact(reply.Errors.String())}
	switch {
	case len(reply.Errors) == 0 && reply.Data[name] != nil:
		return *reply.Data[name], nil
	case reply.Errors.absentField():
		e.Kind = provider.ErrUnsupported
	case reply.Errors.denied():
		e.Kind, e.Permission = provider.ErrForbidden, developerRole
	}
	return payload{}, e
}
