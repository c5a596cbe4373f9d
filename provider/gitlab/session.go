package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/reviewpost/reviewpost/internal/dialect"
	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

type session struct {
	provider.Unsupported

	conn              *transport.Conn
	ref               provider.Ref
	project, mr       string // paths in the API
	projectURL, mrURL string // web addresses
	account           string // Config.Account
	self              *transport.Once[provider.Account]

	// opening is the read of the merge request that the first Snapshot and the
	// first Diff share. The flags say that each has had its turn.
	opening             transport.Once[mergeRequest]
	snapshotted, diffed atomic.Bool

	features            transport.Once[features]
	knownWithoutVote    atomic.Bool
	refusesRangeNumbers atomic.Bool

	mu      sync.Mutex
	latest  mergeRequest          // as last read; zero before that
	refs    map[string]diffRefs   // by head
	general map[string]discussion // by thread ID
	seen    bookmark
}

func capabilities(f features) provider.Capabilities {
	return provider.Capabilities{
		MaxBody:          1_000_000,
		ConcurrentWrites: transport.MaxParallelWrites,
		Ranges:           true,
		FileComments:     f.fileComments,
		OldSide:          true,
		ReplyOpens:       true,
		PinsComments:     true,
		Suggestions:      dialect.GitLab,
		HTML:             true,
		Reply:            true,
		ReplyGeneral:     true,
		Resolve:          true,
		ResolveGeneral:   true,
		Like:             true,
		Reactions:        true,
		Status:           true,
		RequestChanges:   f.requestChanges,
		LiftRequest:      f.requestChanges,
		MergeStrategies:  []provider.MergeStrategy{provider.MergeCommit, provider.Squash},
		ReferencePrefix:  "!",
	}
}

func (s *session) Permalink(commit, path string, start, end int) string {
	link := s.projectURL + transport.Path("-", "blob", commit) + escapeNames(path)
	switch {
	case end == 0:
		return link
	case start == 0 || start == end:
		return fmt.Sprintf("%s#L%d", link, end)
	}
	return fmt.Sprintf("%s#L%d-%d", link, start, end)
}

func (s *session) Redact(text string) string { return s.conn.Redact(text) }

func (s *session) EditReview(context.Context, string, string) (provider.Review, error) {
	return provider.Review{}, failure(provider.ErrUnsupported, "there are no reviews to edit")
}

func (s *session) DiscardDraft(context.Context, provider.Draft) error {
	return failure(provider.ErrUnsupported, "draft notes block nothing and are left alone")
}

func (s *session) get(ctx context.Context, target string, out any) error {
	return s.send(ctx, http.MethodGet, target, nil, out)
}

func (s *session) send(ctx context.Context, method, target string, in, out any) error {
	_, err := s.conn.JSON(ctx, method, target, in, out)
	return err
}
