package githubtest

import (
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A Server is a fake GitHub. It is safe for concurrent use.
type Server struct {
	*fakeforge.Server

	mu       sync.Mutex
	settings Settings
	renamed  map[*fakeforge.Repo]string

	installations []installation
	minted        map[string]mintedToken
}

// Settings are the ways in which one GitHub differs from another, or reports of
// it do. The zero value is the usual one.
type Settings struct {
	// TrimBodies gives comments back without the space around them, and
	// CRLFBodies with CRLF line endings.
	TrimBodies, CRLFBodies bool

	// BotsCannotApprove refuses a bot's approval, as GitHub refuses an Actions
	// token's until an administrator allows it.
	BotsCannotApprove bool

	// Locked refuses new reviews and comments, as a locked conversation does.
	// Archived refuses every write.
	Locked, Archived bool

	// NoStatuses takes the right to read and set statuses from every token, and
	// NoMinimizing the right to hide and show comments.
	NoStatuses, NoMinimizing bool

	// NewTokenLag is how long a token that an [App] has minted is answered with 401.
	NewTokenLag time.Duration

	// OffAllowList refuses every request, as an organization does that admits
	// only some addresses.
	OffAllowList bool

	// InternalErrors is how many reviews get GitHub's 422 "An internal error
	// occurred" before the next one is taken.
	InternalErrors int

	// LargeFileUnnamed uses the older words for a file whose diff is too large
	// to comment on, which do not say which file it is.
	LargeFileUnnamed bool

	// MaxNodes, unless 0, is the most items of lists that one GraphQL reply may
	// hold. The lists past it fail with RESOURCE_LIMITS_EXCEEDED.
	MaxNodes int

	// MaxMutations, unless 0, is the most mutations of one document that are made.
	// The rest fail with RESOURCE_LIMITS_EXCEEDED.
	MaxMutations int

	// OldSchema lacks the field fullDatabaseId, as Enterprise Server 3.12 does.
	OldSchema bool

	// NoPatch names files that are listed without their hunks, as big ones are.
	NoPatch []string
}

// New returns a server with no pull requests.
func New() *Server {
	s := &Server{renamed: map[*fakeforge.Repo]string{}, minted: map[string]mintedToken{}}
	s.Server = fakeforge.NewServer(fakeforge.Wire{
		Handler:    s.routes(),
		Origin:     "https://github.test",
		IsWrite:    isWrite,
		RateLimits: rateLimits,
		Quotas:     quotas,
		Apply:      fakeforge.ApplyWholeLines,
	})
	return s
}

// Configure replaces the server's settings.
func (s *Server) Configure(settings Settings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settings = settings
}

// Rename makes the API call a repository owner/name, and redirect from the name
// that it was opened under. The server's own methods keep to that first name.
func (s *Server) Rename(repo *fakeforge.Repo, owner, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.renamed[repo] = owner + "/" + name
}

func (s *Server) currentSettings() Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings
}

// takeInternalError reports whether one of [Settings.InternalErrors] was left.
func (s *Server) takeInternalError() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.settings.InternalErrors <= 0 {
		return false
	}
	s.settings.InternalErrors--
	return true
}

func (s *Server) fullName(repo *fakeforge.Repo) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name, ok := s.renamed[repo]; ok {
		return name
	}
	return repo.Owner + "/" + repo.Name
}

// findRepo looks a repository up by its present or first name, in any case.
func (s *Server) findRepo(owner, name string) (repo *fakeforge.Repo, moved bool) {
	for _, r := range s.Repos() {
		if strings.EqualFold(s.fullName(r), owner+"/"+name) {
			return r, false
		}
		if strings.EqualFold(r.Owner, owner) && strings.EqualFold(r.Name, name) {
			repo = r
		}
	}
	return repo, repo != nil
}

func (s *Server) repoByID(id int64) *fakeforge.Repo {
	for _, r := range s.Repos() {
		if r.ID == id {
			return r
		}
	}
	return nil
}

func isGraphQL(r *http.Request) bool { return isGraphQLPath(r.URL.Path) }

func isGraphQLPath(path string) bool { return path == "/graphql" || path == "/api/graphql" }

func isWrite(r *http.Request, body []byte) bool {
	if isGraphQL(r) {
		document, err := parseGraphQL(body)
		return err == nil && document.Mutation
	}
	return r.Method != http.MethodGet && r.Method != http.MethodHead && !strings.HasSuffix(r.URL.Path, "/access_tokens")
}
