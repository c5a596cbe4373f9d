package githubtest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest/internal/graphql"
)

// The prefixes of GraphQL ids.
const pullKind, threadKind, reviewKind, commentKind, remarkKind = "PR", "PRRT", "PRR", "PRRC", "IC"

func parseGraphQL(body []byte) (*graphql.Document, error) {
	var req struct {
		Query     string
		Variables map[string]any
	}
	if err := json.Unmarshal(body, &req); err != nil {
		return nil, err
	}
	return graphql.Parse(req.Query, req.Variables)
}

func answerGraphQL(x *exchange) (int, any) {
	document, err := parseGraphQL(x.Body)
	switch {
	case err != nil:
		return http.StatusOK, graphql.Refusal(err)
	case x.OldSchema && bytes.Contains(x.Body, []byte("fullDatabaseId")):
		return http.StatusOK, graphql.Refusal(graphql.UnknownField("fullDatabaseId", "PullRequestReviewComment"))
	case document.Mutation:
		return http.StatusOK, document.Run(x.mutationRoot(document.Fields()))
	}
	return http.StatusOK, document.Run(object(x.queryField, "Query"))
}

func object(field func(string, *graphql.Args) any, types ...string) graphql.Object {
	return graphql.Object{Types: types, Field: field}
}

// record is an object whose fields take no arguments.
func record(f fields, types ...string) graphql.Object {
	return object(func(name string, _ *graphql.Args) any { return f.get(name) }, types...)
}

func (f fields) get(name string) any {
	if value, ok := f[name]; ok {
		return value
	}
	return graphql.Unknown{}
}

func unresolved(format string, args ...any) *graphql.Error {
	return &graphql.Error{Type: "NOT_FOUND", Message: "Could not resolve to " + fmt.Sprintf(format, args...)}
}

func resourceLimit() *graphql.Error {
	return &graphql.Error{Type: "RESOURCE_LIMITS_EXCEEDED", Message: "Resource limits for this query exceeded."}
}

func (x *exchange) queryField(name string, args *graphql.Args) any {
	switch name {
	case "viewer":
		if x.NoIdentity {
			return &graphql.Error{Type: "FORBIDDEN", Message: notAccessible}
		}
		return userObject(x.Account)
	case "repository":
		owner, name := args.String("owner"), args.String("name")
		in := *x
		if in.repo, _ = x.server.findRepo(owner, name); !x.sees(in.repo) {
			return unresolved("a Repository with the name '%s/%s'.", owner, name)
		}
		return object(in.repositoryField, "Repository")
	case "node":
		return x.node(args.String("id"))
	case "nodes":
		found := []graphql.Object{}
		for _, id := range args.Strings("ids") {
			node := x.node(id)
			o, ok := node.(graphql.Object)
			if !ok {
				return node
			}
			found = append(found, o)
		}
		return found
	}
	return graphql.Unknown{}
}

func (x *exchange) nodeID(kind string, id int64) string {
	return fmt.Sprintf("%s_%d_%d_%d", kind, x.repo.ID, x.pr.Ref().Number, id)
}

// locate undoes nodeID, and returns a copy of x that points at the pull request.
func (x *exchange) locate(nodeID string) (in *exchange, kind string, id int64) {
	var repoID int64
	var number int
	kind, numbers, _ := strings.Cut(nodeID, "_")
	_, err := fmt.Sscanf(numbers, "%d_%d_%d", &repoID, &number, &id)
	in = new(*x)
	if in.repo = x.server.repoByID(repoID); err != nil || !x.sees(in.repo) || !in.open(number) {
		return in, "", 0
	}
	return in, kind, id
}

func unknownNode(id string) *graphql.Error {
	return unresolved("a node with the global id of '%s'", id)
}

func (x *exchange) node(nodeID string) any {
	switch in, kind, id := x.locate(nodeID); kind {
	case pullKind:
		return in.pullObject()
	case reviewKind:
		if r, ok := in.pr.FindReview(id); ok && !in.hides(r) {
			return in.reviewObject(r)
		}
	case threadKind:
		if t, ok := in.findThread(id); ok {
			return in.threadObject(t)
		}
	}
	return unknownNode(nodeID)
}

func (x *exchange) findThread(id int64) (fakeforge.Thread, bool) {
	t, _ := x.pr.Thread(id)
	t = x.visible(t)
	return t, len(t.Comments) > 0 && familyOf(t) == inReviews
}

func (x *exchange) locateThread(nodeID string) (in *exchange, t fakeforge.Thread, ok bool) {
	in, kind, id := x.locate(nodeID)
	if kind == threadKind {
		t, ok = in.findThread(id)
	}
	return in, t, ok
}

// connection answers a list field with the page that args ask for. The items
// are in the order of their keys, and a cursor holds a key.
func connection[T any](x *exchange, args *graphql.Args, itemType string, items []T, key func(T) int64, render func(T) graphql.Object) any {
	first, last := args.Int("first"), args.Int("last")
	after, afterOK := cursorArg(args, "after")
	before, beforeOK := cursorArg(args, "before")
	switch size := first + last; {
	case args.Has("first") == args.Has("last"):
		return &graphql.Error{Type: "MISSING_PAGINATION_BOUNDARIES", Message: "You must provide a `first` or `last` value, and not both."}
	case size < 1 || size > maxPage:
		return &graphql.Error{Type: "EXCESSIVE_PAGINATION", Message: fmt.Sprintf("Requesting %d records exceeds the limit of 1 to 100.", size)}
	case !afterOK || !beforeOK:
		return &graphql.Error{Type: "INVALID_CURSOR_ARGUMENTS", Message: "That does not appear to be a valid cursor."}
	}

	start, end := sort.Search(len(items), func(i int) bool { return key(items[i]) > after }), len(items)
	if args.Has("before") {
		end = max(start, sort.Search(len(items), func(i int) bool { return key(items[i]) >= before }))
	}
	if first > 0 {
		end = min(end, start+first)
	} else {
		start = max(start, end-last)
	}
	return object(func(name string, _ *graphql.Args) any {
		switch name {
		case "totalCount":
			return len(items)
		case "nodes":
			if *x.nodes += end - start; x.MaxNodes > 0 && *x.nodes > x.MaxNodes {
				return resourceLimit()
			}
			return each(items[start:end], render)
		case "pageInfo":
			info := fields{"hasPreviousPage": start > 0, "hasNextPage": end < len(items)}.set(nil, "startCursor endCursor")
			if start < end {
				info["startCursor"], info["endCursor"] = cursor(key(items[start])), cursor(key(items[end-1]))
			}
			return record(info, "PageInfo")
		}
		return graphql.Unknown{}
	}, itemType+"Connection")
}

const cursorPrefix = "cursor:v2:"

func cursor(key int64) string {
	return base64.StdEncoding.EncodeToString(strconv.AppendInt([]byte(cursorPrefix), key, 10))
}

func cursorArg(args *graphql.Args, name string) (key int64, ok bool) {
	text, _ := base64.StdEncoding.DecodeString(args.String(name))
	digits, prefixed := strings.CutPrefix(string(text), cursorPrefix)
	key, err := strconv.ParseInt(digits, 10, 64)
	return key, !args.Has(name) || prefixed && err == nil
}

// inStates keeps the items in one of the states that args name, if they name any.
func inStates[T any](args *graphql.Args, items []T, state func(T) string) []T {
	states := args.Strings("states")
	return slices.DeleteFunc(items, func(item T) bool { return states != nil && !slices.Contains(states, state(item)) })
}
