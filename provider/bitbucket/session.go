package bitbucket

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/reviewpost/reviewpost/internal/dialect"
	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

type session struct {
	provider.Unsupported

	provider       *Provider
	conn           *transport.Conn
	repo, pr       string // paths in the API
	repoURL, prURL string // web addresses
	self           *transport.Once[provider.Account]

	// opening is the read of the pull request that the first Snapshot and the
	// first Diff share. The flags say that each has had its turn.
	opening             transport.Once[pullRequest]
	snapshotted, diffed atomic.Bool

	// bookmark is the newest comment of the last full snapshot, or 0 if its
	// comments fitted on one page.
	bookmark atomic.Int64

	// diffTimedOut spares a second Diff the wait for the same refusal.
	diffTimedOut atomic.Bool
}

func capabilities() provider.Capabilities {
	return provider.Capabilities{
		// Bitbucket states no limit. This is the lowest that other clients keep to.
		MaxBody:          31_000,
		ConcurrentWrites: transport.MaxParallelWrites,
		Ranges:           true,
		FileComments:     true,
		OldSide:          true,
		Suggestions:      dialect.None,
		Reply:            true,
		ReplyGeneral:     true,
		Resolve:          true,
		Status:           true,
		RequestChanges:   true,
		LiftRequest:      true,
		MergeStrategies:  slices.Sorted(maps.Keys(mergeStrategies)),
		ReferencePrefix:  "#",
	}
}

func (s *session) Permalink(commit, path string, start, end int) string {
	link := s.repoURL + sourcePath(commit, path)
	switch {
	case end == 0:
		return link
	case start == 0 || start == end:
		return fmt.Sprintf("%s#lines-%d", link, end)
	}
	return fmt.Sprintf("%s#lines-%d:%d", link, start, end)
}

// sourcePath names a file below its repository, on the web and in the API alike.
func sourcePath(commit, path string) string {
	return transport.Path("src", commit) + transport.Path(strings.Split(path, "/")...)
}

func (s *session) Redact(text string) string { return s.conn.Redact(text) }

// get reads one JSON object.
func get[T any](ctx context.Context, conn *transport.Conn, target string) (T, error) {
	var out T
	_, err := conn.JSON(ctx, http.MethodGet, target, nil, &out)
	return out, err
}

// send makes a write that has no body and whose reply is of no use.
func (s *session) send(ctx context.Context, method, target string) error {
	s.outdateOpening()
	_, err := s.conn.JSON(ctx, method, target, nil, nil)
	return err
}

// remove deletes target, which belongs to owner. Bitbucket answers 404 both when
// target is gone already and when owner is missing, so that takes a second look.
func (s *session) remove(ctx context.Context, target, owner string) error {
	err := s.send(transport.Repeatable(ctx), http.MethodDelete, target)
	if statusOf(err) == http.StatusNotFound {
		_, err = get[struct{}](ctx, s.conn, owner)
	}
	return err
}
