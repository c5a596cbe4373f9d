package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

type session struct {
	provider.Unsupported

	provider *Provider
	conn     *transport.Conn
	ref      provider.Ref

	self     transport.Once[provider.Account]
	version  transport.Once[string]
	lastPull transport.Once[pull]

	// started is set by the first Snapshot or PullRequest.
	started atomic.Bool

	mu sync.Mutex

	// seen holds the published reviews of the last snapshot without OnlyNew, and
	// is nil before it. submitted holds our reviews with comments since then.
	seen      map[id]bool
	submitted []id

	// settled is the last whole list of reviews, unless anybody had a draft then.
	// listed is closed once the latest such list has been read.
	settled []review
	listed  chan struct{}

	// threads holds each thread as a snapshot last read it, by id.
	threads map[string]thread

	// draftless is set when PullRequest finds no draft, and spares the next
	// Submit a look. It holds the provider's count of failed submissions then.
	draftless *uint64
}

func (s *session) repoPath(segments ...string) string {
	return transport.Path("repos", s.ref.Owner, s.ref.Repo) + transport.Path(segments...)
}

func (s *session) pullPath(segments ...string) string {
	return s.repoPath("pulls", strconv.Itoa(s.ref.Number)) + transport.Path(segments...)
}

func (s *session) issueCommentsPath() string {
	return s.repoPath("issues", strconv.Itoa(s.ref.Number), "comments")
}

func (s *session) call(ctx context.Context, method, target string, in, out any) error {
	_, err := s.conn.JSON(ctx, method, target, in, out)
	return err
}

func get[T any](ctx context.Context, s *session, target string) (value T, err error) {
	err = s.call(ctx, http.MethodGet, target, nil, &value)
	return value, err
}

func (s *session) Redact(text string) string { return s.conn.Redact(text) }

// renderedTypes are shown without line numbers unless the source is asked for.
var renderedTypes = []string{".md", ".markdown", ".org", ".csv", ".tsv", ".svg"}

func (s *session) Permalink(commit, file string, start, end int) string {
	link := strings.TrimSuffix(s.provider.client.BaseURL(), apiPath) +
		transport.Path(s.ref.Owner, s.ref.Repo, "src", "commit", commit) + transport.Path(strings.Split(file, "/")...)
	if end == 0 {
		return link
	}
	if slices.Contains(renderedTypes, strings.ToLower(path.Ext(file))) {
		link += "?display=source"
	}
	if start > 0 && start < end {
		return fmt.Sprintf("%s#L%d-L%d", link, start, end)
	}
	return fmt.Sprintf("%s#L%d", link, end)
}

// account translates u. When the host names its account by login, that login
// is the account's ID everywhere, since no request could turn it into a number.
func (s *session) account(u user) provider.Account {
	const ghost, actions = -1, -2 // every deleted user; the user of Gitea Actions
	a := provider.Account{Name: u.Login, Bot: u.ID == actions}
	_, notNumber := strconv.Atoi(s.provider.account)
	switch {
	case u.ID == 0 || u.ID == ghost:
	case notNumber != nil && u.Login != "" && strings.EqualFold(u.Login, s.provider.account):
		a.ID = s.provider.account
	default:
		a.ID = u.ID.String()
	}
	return a
}

func (s *session) whoAmI(ctx context.Context) (provider.Account, error) {
	return s.self.Get(ctx, func(ctx context.Context) (provider.Account, error) {
		u, err := get[user](ctx, s, "/user")
		// A bad token fails the other reads too; here it may just be absent.
		if errors.Is(err, provider.ErrForbidden) || errors.Is(err, provider.ErrUnauthorized) {
			return provider.Account{ID: s.provider.account}, nil
		}
		return s.account(u), err
	})
}
