package github

import (
	"context"
	"fmt"
	"mime"
	"strings"
	"sync"
	"sync/atomic"

	sdk "github.com/google/go-github/v62/github"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// A session remembers what saves its writes a look-up or a redirect.
type session struct {
	graphQL
	rest    *sdk.Client
	web     string
	account string
	ref     provider.Ref

	// name is the repository's name as last read, which a rename changes.
	name     atomic.Pointer[repoName]
	baseline atomic.Pointer[baseline]

	// pull is the pull request's GraphQL id.
	pull transport.Once[string]

	// pageSize is that of a snapshot's lists.
	pageSize atomic.Int64

	// anonymous is set once the token has been refused its own account.
	anonymous atomic.Bool

	mu      sync.Mutex
	heads   map[string]bool // every head that has been read
	threads map[threadKey]nodeIDs
}

// A threadKey is a thread's id and its kind, as each kind is numbered by itself.
type threadKey struct {
	id     string
	onCode bool
}

// nodeIDs are GraphQL's. A comment on the pull request has no thread there.
type nodeIDs struct{ thread, firstComment string }

func newSession(p *Provider, conn *transport.Conn, ref provider.Ref) *session {
	s := &session{
		graphQL: graphQL{conn, p.graphQLURL},
		rest:    sdk.NewClient(conn.HTTPClient()),
		web:     p.web,
		account: p.account,
		ref:     ref,
		heads:   map[string]bool{},
		threads: map[threadKey]nodeIDs{},
	}
	s.rest.BaseURL, s.rest.UserAgent = p.restURL, "reviewpost"
	s.pageSize.Store(pageSize)
	s.name.Store(escapeName(ref.Owner, ref.Repo))
	return s
}

func (s *session) Redact(text string) string { return s.conn.Redact(text) }

func (s *session) pullVariables() variables {
	return variables{Owner: s.ref.Owner, Name: s.ref.Repo, Number: s.ref.Number}
}

// learn checks an answer about the pull request and notes what writes need from it.
func (s *session) learn(r repositoryNode) error {
	if r.PullRequest == nil || r.PullRequest.HeadRefOid == "" {
		return malformed("a pull request")
	}
	if owner, repo, ok := strings.Cut(r.NameWithOwner, "/"); ok {
		s.name.Store(escapeName(owner, repo))
	}
	s.pull.Set(r.PullRequest.ID)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heads[r.PullRequest.HeadRefOid] = true
	return nil
}

// pullID costs a read only in a session that has made none.
func (s *session) pullID(ctx context.Context) (string, error) {
	return s.pull.Get(ctx, func(ctx context.Context) (string, error) {
		repository, err := s.readPull(ctx)
		if err != nil {
			return "", err
		}
		return repository.PullRequest.ID, nil
	})
}

// fullCommit spells commit as GitHub does, if it is a head that has been read.
// Writes take no abbreviation.
func (s *session) fullCommit(commit string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for head := range s.heads {
		if provider.SameCommit(head, commit) {
			return head, nil
		}
	}
	return commit, checkCommit(commit)
}

func (s *session) rememberThreads(pull *pullNode) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range pull.ReviewThreads.Nodes {
		if len(t.Comments.Nodes) > 0 {
			first := t.Comments.Nodes[0]
			s.threads[threadKey{formatID(first.FullDatabaseID), true}] = nodeIDs{t.ID, first.ID}
		}
	}
	for _, c := range pull.Comments.Nodes {
		s.threads[threadKey{formatID(c.FullDatabaseID), false}] = nodeIDs{firstComment: c.ID}
	}
}

func (s *session) knownThread(t provider.Thread) (ids nodeIDs, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ids, ok = s.threads[threadKey{t.ID, t.Path != ""}]
	return ids, ok
}

// call runs one SDK call on the session's repository.
func call[T any](ctx context.Context, s *session, do func(ctx context.Context, owner, repo string) (T, *sdk.Response, error)) (result T, err error) {
	name := s.name.Load()
	err = s.conn.Call(ctx, func(ctx context.Context) (err error) {
		result, _, err = do(ctx, name.owner, name.repo)
		return err
	})
	return result, err
}

// path returns a REST path inside the repository, for what the SDK lacks.
func (s *session) path(format string, args ...any) string {
	name := s.name.Load()
	return "/repos/" + name.owner + "/" + name.repo + "/" + fmt.Sprintf(format, args...)
}

// download gets raw bytes, which the SDK would copy twice. isJSON tells that
// GitHub described the thing instead.
func (s *session) download(ctx context.Context, path, mediaType string) (body []byte, isJSON bool, err error) {
	resp, err := s.conn.Bytes(ctx, path, mediaType)
	if err != nil {
		return nil, false, err
	}
	got, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	return resp.Body, got == "application/json", nil
}
