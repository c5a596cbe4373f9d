package azuredevops

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"
	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/location"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

type session struct {
	provider.Unsupported

	provider *Provider
	conn     *transport.Conn
	git      *git.ClientImpl
	location *location.ClientImpl

	// These are the parts of the Ref, as the SDK takes them.
	project, repo *string
	number        *int

	// repoURL is the repository's web address.
	repoURL string

	self       *transport.Once[provider.Account]
	pr         transport.Once[*git.GitPullRequest]
	iterations transport.Once[iterations]

	// A session's first Snapshot and first Diff share one read of the
	// iterations. These say that the share is spent.
	headWasRead, diffWasRead atomic.Bool

	mu        sync.Mutex
	changes   map[int]*transport.Once[*changeList] // by iteration
	blobDiffs blobDiffs
}

func (p *Provider) newSession(conn *transport.Conn, ref provider.Ref) *session {
	client := newSDKClient(p.client.BaseURL(), conn)
	s := &session{
		provider:  p,
		conn:      conn,
		git:       &git.ClientImpl{Client: client},
		location:  &location.ClientImpl{Client: client},
		project:   &ref.Owner,
		repo:      &ref.Repo,
		number:    &ref.Number,
		repoURL:   p.client.BaseURL() + transport.Path(ref.Owner, "_git", ref.Repo),
		self:      &p.self,
		changes:   map[int]*transport.Once[*changeList]{},
		blobDiffs: blobDiffs{},
	}
	if p.cfg.TokenSource != nil {
		s.self = new(transport.Once[provider.Account])
	}
	return s
}

func (s *session) Redact(text string) string { return s.conn.Redact(text) }

func (s *session) Permalink(commit, path string, start, end int) string {
	query := url.Values{"path": {"/" + path}, "version": {"GC" + commit}}
	if end > 0 {
		// The selection ends where the next line starts.
		query.Set("line", strconv.Itoa(cmp.Or(start, end)))
		query.Set("lineEnd", strconv.Itoa(end+1))
		query.Set("lineStartColumn", "1")
		query.Set("lineEndColumn", "1")
	}
	return s.repoURL + "?" + query.Encode()
}

func (s *session) pullRequestURL() string {
	return fmt.Sprintf("%s/pullrequest/%d", s.repoURL, *s.number)
}
