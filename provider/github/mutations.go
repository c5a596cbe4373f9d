package github

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// The prefixes of a mutation's alias. An error under a batched one fails only that
// mutation, and under a lone one the request.
const loneAlias, batchedAlias = "change", "batched"

// A mutation is a change in GraphQL's terms.
type mutation struct {
	provider.Change

	// field is its part of the document, and node the id of what it changes.
	field, node string
}

// A mutationReply holds the subject of each mutation under its alias.
type mutationReply struct {
	Data map[string]struct {
		Subject *struct {
			commentNode
			Flag bool
		}
	}
	Errors []graphQLError
}

func (s *session) SetResolved(ctx context.Context, t provider.Thread, resolved bool) error {
	if resolved {
		return s.toggle(ctx, provider.ChangeResolve, t)
	}
	return s.toggle(ctx, provider.ChangeReopen, t)
}

func (s *session) SetMinimized(ctx context.Context, t provider.Thread, minimized bool) error {
	if minimized {
		return s.toggle(ctx, provider.ChangeHide, t)
	}
	return s.toggle(ctx, provider.ChangeShow, t)
}

// toggle sets one flag of a thread, and checks that it did.
func (s *session) toggle(ctx context.Context, kind provider.ChangeKind, t provider.Thread) error {
	m, err := s.mutationOf(ctx, provider.Change{Kind: kind, Thread: t})
	if err != nil {
		return err
	}
	reply, err := s.mutate(ctx, loneAlias, []mutation{m})
	if _, ok := reply.confirms(loneAlias+"0", m); err == nil && !ok {
		err = failure(provider.ErrRejected, "the thread was left as it was")
	}
	return m.explain(err)
}

// ChangeThreads makes a change by itself when the batch could not hold it, or
// did not confirm it for any reason but a missing permission. That gets past a
// resource limit, and otherwise brings the exact error.
func (s *session) ChangeThreads(ctx context.Context, changes []provider.Change) ([]provider.ChangeResult, error) {
	if len(changes) > maxChanges {
		return nil, invalid("a request holds at most %d changes, got %d", maxChanges, len(changes))
	}
	var batch []mutation
	places := map[int]int{} // from a change to its mutation
	for i, c := range changes {
		if m, err := s.mutationOf(ctx, c); err == nil {
			places[i], batch = len(batch), append(batch, m)
		}
	}
	var reply mutationReply
	if len(batch) > 0 {
		var err error
		if reply, err = s.mutate(ctx, batchedAlias, batch); err != nil {
			return nil, err
		}
	}
	results := make([]provider.ChangeResult, len(changes))
	for i, c := range changes {
		var settled bool
		if n, sent := places[i]; sent {
			results[i], settled = s.settle(reply, batchedAlias+strconv.Itoa(n), batch[n])
		}
		if !settled {
			results[i] = c.Apply(ctx, s)
		}
	}
	return results, nil
}

func (s *session) mutationOf(ctx context.Context, c provider.Change) (mutation, error) {
	general := c.Thread.Path == ""
	if general && (c.Kind == provider.ChangeResolve || c.Kind == provider.ChangeReopen) {
		return mutation{}, failure(provider.ErrUnsupported, "a comment on the pull request cannot be resolved")
	}
	ids, err := s.nodeIDsOf(ctx, c.Thread)
	switch {
	case err != nil:
		return mutation{}, err
	case c.Kind == provider.ChangeResolve:
		return mutation{c, resolveMutation, ids.thread}, nil
	case c.Kind == provider.ChangeReopen:
		return mutation{c, reopenMutation, ids.thread}, nil
	case c.Kind == provider.ChangeHide:
		return mutation{c, hideMutation, ids.firstComment}, nil
	case c.Kind == provider.ChangeShow:
		return mutation{c, showMutation, ids.firstComment}, nil
	case c.Kind != provider.ChangeEdit || c.CommentID != c.Thread.ID:
		return mutation{}, failure(provider.ErrUnsupported, "only the first comment of a thread is edited through GraphQL")
	case general:
		return mutation{c, editRemarkMutation, ids.firstComment}, nil
	}
	return mutation{c, editNoteMutation, ids.firstComment}, nil
}

// mutate sends the mutations as one document, under the alias and their numbers.
func (s *session) mutate(ctx context.Context, alias string, mutations []mutation) (reply mutationReply, err error) {
	var parameters, fields []string
	var fragments string
	vars := map[string]string{}
	declare := func(name string, n int, graphQLType, value string) {
		name += strconv.Itoa(n)
		vars[name], parameters = value, append(parameters, "$"+name+": "+graphQLType)
	}
	for n, m := range mutations {
		if declare("id", n, "ID!", m.node); m.Kind == provider.ChangeEdit {
			declare("body", n, "String!", m.Body)
			fragments = whoFragment
		}
		fields = append(fields, alias+strconv.Itoa(n)+": "+fmt.Sprintf(m.field, n))
	}
	document := "mutation Change(" + strings.Join(parameters, ", ") + ") {\n" + strings.Join(fields, "\n") + " }" + fragments
	err = s.send(transport.Repeatable(ctx), document, vars, &reply)
	return reply, err
}

// confirms reports whether the reply shows m as made, and returns an edit's comment.
func (r mutationReply) confirms(alias string, m mutation) (provider.Comment, bool) {
	subject := r.Data[alias].Subject
	switch {
	case subject == nil:
		return provider.Comment{}, false
	case m.Kind == provider.ChangeEdit:
		return subject.comment(), subject.FullDatabaseID != 0
	}
	return provider.Comment{}, subject.Flag == (m.Kind == provider.ChangeResolve || m.Kind == provider.ChangeHide)
}

// settle returns the result of a batched mutation, if the reply leaves no doubt.
func (s *session) settle(r mutationReply, alias string, m mutation) (provider.ChangeResult, bool) {
	if stored, ok := r.confirms(alias, m); ok {
		return provider.ChangeResult{Comment: stored}, true
	}
	i := slices.IndexFunc(r.Errors, func(e graphQLError) bool { return e.alias() == alias && lacksPermission.MatchString(e.Message) })
	if i < 0 {
		return provider.ChangeResult{}, false
	}
	denial := &provider.Error{Kind: provider.ErrForbidden, Op: forge, Message: s.Redact(r.Errors[i].Message), Permission: "pull_requests=write"}
	return provider.ChangeResult{Err: m.explain(denial)}, true
}

// explain corrects the refusal of m. GitHub does not document who may hide a
// comment, and that call has no content to object to, so any refusal of it is a denial.
func (m mutation) explain(err error) error {
	e, ok := errors.AsType[*provider.Error](err)
	switch {
	case !ok, m.Kind == provider.ChangeEdit:
	case m.Kind == provider.ChangeResolve || m.Kind == provider.ChangeReopen:
		if e.Permission != "" {
			e.Permission = "pull_requests=write, contents=write"
		}
	case e.Kind == provider.ErrRejected:
		e.Kind = provider.ErrForbidden
	}
	return err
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
