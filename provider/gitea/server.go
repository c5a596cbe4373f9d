package gitea

import (
	"context"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/dialect"
	"github.com/reviewpost/reviewpost/provider"
)

// A server is what sets one Gitea or Forgejo apart from another.
type server struct {
	version           string
	forgejo           bool
	resolves, replies bool
}

var versionNumber = regexp.MustCompile(`^v?(\d+)\.(\d+)`)

// renumberedMajor follows Gitea 1.27. The major versions between are Forgejo's.
const renumberedMajor = 28

// serverOf goes by the version alone. Forgejo's is "11.0.1+gitea-1.22.0" or "11.0.1".
func serverOf(version string) server {
	var major, minor int
	if number := versionNumber.FindStringSubmatch(version); number != nil {
		major, _ = strconv.Atoi(number[1])
		minor, _ = strconv.Atoi(number[2])
	}
	if strings.Contains(version, "gitea-1.") || 1 < major && major < renumberedMajor {
		return server{version: version, forgejo: true, replies: true}
	}
	return server{version: version, resolves: major > 1 || minor >= 26, replies: major > 1 || minor >= 27}
}

// An optionalRoute is one that only some servers have.
type optionalRoute string

const (
	routeResolve optionalRoute = "resolve or reopen a thread"
	routeReply   optionalRoute = "reply to a comment"
)

// A routeOf includes the version, so that an upgraded server is tried anew.
type routeOf struct {
	version string
	route   optionalRoute
}

// server returns what the version promises, less what has been found missing.
func (s *session) server(ctx context.Context) (server, error) {
	version, err := s.version.Get(ctx, func(ctx context.Context) (string, error) {
		reply, err := get[struct{ Version string }](ctx, s, "/version")
		return reply.Version, unlessMissing(err)
	})
	lacks := func(route optionalRoute) bool {
		_, missing := s.provider.missingRoutes.Load(routeOf{version, route})
		return missing
	}
	srv := serverOf(version)
	srv.resolves, srv.replies = srv.resolves && !lacks(routeResolve), srv.replies && !lacks(routeReply)
	return srv, err
}

func (srv server) cannot(route optionalRoute) error {
	return failure(provider.ErrUnsupported, "the API of version "+strconv.Quote(srv.version)+" cannot "+string(route))
}

// noteMissingRoute turns the failure of a call about a comment into
// [provider.ErrUnsupported] if it is the route that is not there.
func (s *session) noteMissingRoute(ctx context.Context, srv server, route optionalRoute, commentID string, err error) error {
	switch statusOf(err) {
	case http.StatusMethodNotAllowed:
	case http.StatusNotFound:
		// Every version lists reactions, unless the comment is gone.
		if _, err := s.reactions(ctx, commentID); err != nil {
			return err
		}
	default:
		return err
	}
	s.provider.missingRoutes.Store(routeOf{srv.version, route}, true)
	return srv.cannot(route)
}

func (srv server) capabilities() provider.Capabilities {
	return provider.Capabilities{
		// Gitea has neither limit. These keep a request quick, and a body, even
		// escaped, under the megabyte that proxies commonly allow.
		MaxBody:  256 << 10,
		MaxBatch: 100,

		// Gitea has no rate limit, and edits one comment in a request.
		ConcurrentWrites: 16,

		// Forgejo looks for a removed line under the file's new name in the merge
		// base, and fails the whole review if it is not there.
		OldSide: !srv.forgejo,

		Suggestions:     dialect.None,
		HTML:            true,
		Reply:           srv.replies,
		Resolve:         srv.resolves,
		Like:            true,
		Reactions:       true,
		Status:          true,
		RequestChanges:  true,
		LiftRequest:     true,
		MergeStrategies: []provider.MergeStrategy{provider.MergeCommit, provider.Squash, provider.Rebase, provider.RebaseMerge},
		ReferencePrefix: "#",
	}
}
