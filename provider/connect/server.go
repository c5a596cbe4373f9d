package connect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// A server is an install of a forge, at the address of its root.
type server struct {
	kind Kind
	address
}

func newServer(kind Kind, baseURL string) (server, error) {
	a, err := parseAddress(baseURL)
	a.scheme = cmp.Or(a.scheme, "https")
	a.path = withoutAPIRoot(a.path)
	return server{kind, a}, err
}

// withoutAPIRoot drops what an API's address has after the server's root.
func withoutAPIRoot(path []string) []string {
	for _, root := range [][]string{{"repos"}, {"api", "v1"}, {"api", "v3"}, {"api", "v4"}, {"2.0", "repositories"}} {
		if n := len(path) - len(root); n >= 0 && slices.Equal(path[n:], root) {
			path = path[:n]
		}
	}
	return path
}

// holds reports whether a is on s. Only Azure DevOps repeats the server's path
// in an SSH remote.
func (s server) holds(a address) bool {
	return a.sameHost(s.address) && (a.under(s.address) || a.sshPort != "" && s.kind != AzureDevOps)
}

// A resolver turns addresses into locations, given what is known about servers.
type resolver struct {
	settings

	// servers holds the stated server, then those that the environment names.
	servers []server

	// local is the stated server, or else the one that holds the CI job's
	// repository. Its kind is empty if there is neither.
	local server
}

func newResolver(env environment, opts []Option) (resolver, error) {
	r := resolver{servers: env.servers, local: env.job.server}
	for _, opt := range opts {
		opt(&r.settings)
	}
	if _, known := forges[r.kind]; !known && (r.kind != "" || r.baseURL != "") {
		return r, invalid("the kind of forge must be %s, not %q", kindList, r.kind)
	}
	if r.baseURL != "" {
		var err error
		if r.local, err = newServer(r.kind, r.baseURL); err != nil {
			return r, invalid("the server's address must have the form https://host[/path]")
		}
		r.servers = append([]server{r.local}, r.servers...)
	}
	return r, nil
}

// A site is an address whose forge is known.
type site struct {
	kind Kind
	address

	// root counts the segments of the path that are known to be the server's.
	root int
}

func (r resolver) identify(a address) (site, error) {
	if a.hosted != "" {
		if r.kind != "" && r.kind != a.hosted {
			return site{}, invalid("%s runs %s, not %s", a.host, a.hosted, r.kind)
		}
		return site{kind: a.hosted, address: a}, nil
	}

	at := site{kind: r.kind, address: a}
	if i := slices.IndexFunc(r.servers, func(s server) bool { return s.holds(a) && (r.kind == "" || r.kind == s.kind) }); i >= 0 {
		s := r.servers[i]
		at.kind, at.host, at.scheme, at.root = s.kind, s.host, cmp.Or(a.scheme, s.scheme), len(s.path)
		if a.sshPort != "" && s.kind != AzureDevOps {
			at.path = slices.Concat(s.path, a.path)
		}
	}
	if slices.ContainsFunc(r.servers, func(s server) bool { return s.host == at.host && s.scheme == "https" }) {
		at.scheme = "https"
	}

	at.kind = cmp.Or(at.kind, kindByShape(a.path))
	switch {
	case (at.kind == "" || at.kind == Bitbucket) && isDataCenter(a):
		return site{}, fail(provider.ErrUnsupported, "this is the address of a Bitbucket Data Center server, which is not supported: only Bitbucket Cloud is")
	case at.kind == "":
		return site{}, fail(ErrUnknownHost, "cannot tell which forge %s runs: pass its kind (%s) and set %s", a.name(), kindList, tokenVariable)
	}
	return at, nil
}

// kindByShape knows the paths that can be only one forge's.
func kindByShape(path []string) Kind {
	joined := strings.Join(path, "/")
	switch {
	case strings.Contains(joined, "/-/merge_requests/"):
		return GitLab
	case slices.Contains(path[:max(len(path)-1, 0)], azureMarker):
		return AzureDevOps
	}
	return ""
}

func isDataCenter(a address) bool {
	for i, segment := range a.path {
		rest := a.path[i+1:]
		if (segment == "projects" || segment == "users") && len(rest) > 2 && rest[1] == "repos" || segment == "scm" && len(rest) == 2 {
			return true
		}
	}
	return a.sshPort == "7999"
}

// defaultServer returns the server that a name without a host means.
func (r resolver) defaultServer(sigil string) (server, error) {
	kind := r.kind
	switch {
	case kind != "":
	case r.local.kind != "" && (sigil == "" || sigil == forges[r.local.kind].sigil):
		kind = r.local.kind
	case sigil == forges[GitLab].sigil:
		kind = GitLab
	default:
		kind = GitHub
	}
	if i := slices.IndexFunc(r.servers, func(s server) bool { return s.kind == kind }); i >= 0 {
		return r.servers[i], nil
	}
	if forges[kind].home == "" {
		return server{}, fail(ErrUnknownHost, "the name has no host, and no %s server is named: pass the whole URL", kind)
	}
	return newServer(kind, forges[kind].home)
}
