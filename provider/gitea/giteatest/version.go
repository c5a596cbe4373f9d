package giteatest

import (
	"net/http"
	"strings"
)

// A Version is a release of Gitea or Forgejo that the server can imitate.
type Version string

// The versions. Gitea 1.25 and 1.27 were compared with real servers, and the
// others are modelled on source code.
const (
	// Version125 is the default.
	Version125 Version = "1.25.5"
	// Version126 can resolve threads, and always pages the list of reviews.
	Version126 Version = "1.26.0"
	// Version127 can also reply to a comment on code. It fails a review with a
	// comment past the end of a file, and makes up a snippet outside the diff.
	Version127 Version = "1.27.3"

	// Forgejo numbers a comment's line in the commit that git blame names, reports
	// ranges, and takes a reply as one more comment in a published review.
	Forgejo Version = "15.0.1+gitea-1.22.0"
	// ForgejoBare is Forgejo as some builds name it, with no word of Gitea.
	ForgejoBare Version = "11.0.1"
)

// SetVersion says which server to imitate. Any release of 1.26 or 1.27 is like
// its constant, and under an unknown name it behaves as [Version125] does.
func (s *Server) SetVersion(v Version) { s.version.Store(&v) }

func (v Version) isForgejo() bool { return v == Forgejo || v == ForgejoBare }
func (v Version) from126() bool   { return strings.HasPrefix(string(v), "1.26.") || v.from127() }
func (v Version) from127() bool   { return strings.HasPrefix(string(v), "1.27.") }

func (x *exchange) getVersion() { x.reply(http.StatusOK, map[string]Version{"version": x.version}) }

// noRoute answers as Gitea does below /pulls, where a GET route matches any path.
func (x *exchange) noRoute() { x.w.WriteHeader(http.StatusMethodNotAllowed) }
