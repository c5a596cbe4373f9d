package githubtest

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/provider/github/githubtest/internal/graphql"
)

// mutationRoot makes a document's n mutations in order, and may stop part way.
func (x *exchange) mutationRoot(n int) graphql.Object {
	left := min(x.Keep(n), cmp.Or(x.MaxMutations, n))
	return object(func(name string, args *graphql.Args) any {
		if left--; left < 0 {
			args.SkipInput("input")
			return resourceLimit()
		}
		return x.mutationField(name, args)
	}, "Mutation")
}

func (x *exchange) mutationField(name string, args *graphql.Args) any {
	var result any
	var key string
	switch input := args.Input("input"); name {
	case "addPullRequestReview":
		key, result = "pullRequestReview", x.submitReview(input)
	case "resolveReviewThread", "unresolveReviewThread":
		key, result = "thread", x.setResolved(input.String("threadId"), name == "resolveReviewThread")
	case "addPullRequestReviewThreadReply":
		key, result = "comment", x.replyInThread(input.String("pullRequestReviewThreadId"), input.String("body"))
	case "updatePullRequestReviewComment":
		key, result = "pullRequestReviewComment", x.updateComment(input.String("pullRequestReviewCommentId"), commentKind, input.String("body"))
	case "updateIssueComment":
		key, result = "issueComment", x.updateComment(input.String("id"), remarkKind, input.String("body"))
	case "minimizeComment":
		input.String("classifier") // accepted, and not kept
		key, result = "minimizedComment", x.setMinimized(input.String("subjectId"), true)
	case "unminimizeComment":
		key, result = "unminimizedComment", x.setMinimized(input.String("subjectId"), false)
	default:
		return graphql.Unknown{}
	}
	if refused, ok := result.(*graphql.Error); ok {
		return refused
	}
	return record(fields{key: result}, strings.ToUpper(name[:1])+name[1:]+"Payload")
}

// forbidden returns why the caller may not make a mutation, or nil. With lacks, its
// token is without a permission that this one takes.
func (x *exchange) forbidden(lacks bool) *graphql.Error {
	switch {
	case x.ReadOnly || lacks:
		return &graphql.Error{Type: "FORBIDDEN", Message: notAccessible}
	case x.Archived:
		return &graphql.Error{Type: "FORBIDDEN", Message: archived}
	}
	return nil
}

func (x *exchange) submitReview(input *graphql.Args) any {
	nodeID := input.String("pullRequestId")
	req := reviewRequest{CommitID: input.String("commitOID"), Body: input.String("body"), Event: input.String("event")}
	for _, t := range input.Inputs("threads") {
		line := func(name string) *int {
			if !t.Has(name) {
				return nil
			}
			return new(t.Int(name))
		}
		req.Comments = append(req.Comments, commentRequest{
			Body: t.String("body"), Path: t.String("path"),
			Line: line("line"), Side: t.String("side"), StartLine: line("startLine"), StartSide: t.String("startSide"),
		})
	}
	in, kind, _ := x.locate(nodeID)
	if kind != pullKind {
		return unknownNode(nodeID)
	}
	if refused := x.forbidden(false); refused != nil {
		return refused
	}
	review, refusal := in.addReview(req)
	if refusal != "" {
		return &graphql.Error{Type: "UNPROCESSABLE", Message: refusal}
	}
	return in.reviewObject(review)
}

func (x *exchange) setResolved(nodeID string, resolved bool) any {
	in, t, ok := x.locateThread(nodeID)
	switch refused := x.forbidden(x.NoResolve); {
	case !ok:
		return unknownNode(nodeID)
	case refused != nil:
		return refused
	case resolved:
		in.pr.Resolve(x.Account, t.ID)
	default:
		in.pr.Reopen(t.ID)
	}
	t, _ = in.findThread(t.ID)
	return in.threadObject(t)
}

func (x *exchange) replyInThread(nodeID, body string) any {
	in, t, ok := x.locateThread(nodeID)
	if refused := x.refuseBody(nodeID, ok, body); refused != nil {
		return refused
	}
	return in.noteObject(in.addReply(&t, body))
}

func (x *exchange) updateComment(nodeID, wantKind, body string) any {
	in, kind, id := x.locate(nodeID)
	if kind != wantKind {
		return unknownNode(nodeID)
	}
	n, ok := in.findNote(kind == commentKind, id)
	if refused := x.refuseBody(nodeID, ok, body); refused != nil {
		return refused
	}
	n.Comment, _ = in.pr.EditComment(id, body)
	return in.noteObject(n)
}

// refuseBody returns why body cannot be written to a node, or nil.
func (x *exchange) refuseBody(nodeID string, found bool, body string) *graphql.Error {
	switch refused, f := x.forbidden(false), checkBody(body); {
	case !found:
		return unknownNode(nodeID)
	case refused == nil && f != nil:
		return &graphql.Error{Type: "UNPROCESSABLE", Message: f.sentence()}
	default:
		return refused
	}
}

func (x *exchange) setMinimized(nodeID string, minimized bool) any {
	in, kind, id := x.locate(nodeID)
	if kind != commentKind && kind != remarkKind {
		return unknownNode(nodeID)
	}
	n, ok := in.findNote(kind == commentKind, id)
	if !ok {
		return unknownNode(nodeID)
	}
	if refused := x.forbidden(x.NoMinimizing); refused != nil {
		return refused
	}
	in.pr.SetMinimized(id, minimized)
	n.Minimized = minimized
	return in.noteObject(n)
}
