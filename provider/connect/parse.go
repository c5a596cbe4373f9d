package connect

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// A Location is where a pull request lives.
type Location struct {
	Kind Kind

	// BaseURL is the server's web address, fit for [provider.Config.BaseURL]. On
	// Azure DevOps it ends with the organisation or collection.
	BaseURL string

	Ref provider.Ref
}

// Parse reads the address of a pull request. It does no I/O.
//
// A URL may lack its scheme, and anything after the number is ignored. The short
// forms owner/repo#N and group/repo!N mean github.com and gitlab.com unless a
// host comes first or an option says otherwise.
func Parse(address string, opts ...Option) (Location, error) {
	r, err := newResolver(environment{}, opts)
	if err != nil {
		return Location{}, err
	}
	return r.pullRequest(address)
}

// ParseRemote reads the address of a repository: a git remote over HTTP, SSH or
// git's own protocol, host/owner/repo or owner/repo. The Ref's Number is 0. It
// does no I/O.
func ParseRemote(remote string, opts ...Option) (Location, error) {
	r, err := newResolver(environment{}, opts)
	if err != nil {
		return Location{}, err
	}
	return r.repository(remote, "")
}

var (
	shortReference = regexp.MustCompile(`^([^#!?]+/[^#!?]+)([#!])(\d+)$`)

	// pullNumber allows for the raw views, and for the end of a sentence.
	pullNumber = regexp.MustCompile(`^(\d+)(?:\.diff|\.patch)?[.,;)]*$`)
)

func (r resolver) pullRequest(text string) (Location, error) {
	text = unwrap(text)
	loc, err := r.pullRequestURL(text)
	// The fragment of a page's URL may be a number too.
	isPage := err == nil || strings.Contains(text, "://") || strings.Contains(text, "/-/")
	if m := shortReference.FindStringSubmatch(text); m != nil && !isPage {
		if loc, err = r.repository(m[1], m[2]); err == nil {
			return loc.numbered(m[3])
		}
	}
	return loc, err
}

func (r resolver) pullRequestURL(text string) (Location, error) {
	a, err := parseAddress(text)
	if err != nil || !hasHost(text) {
		return Location{}, invalid("a pull request is named by its URL, by owner/repo#N or by group/repo!N")
	}
	at, err := r.identify(a)
	if err != nil {
		return Location{}, err
	}
	f := forges[at.kind]
	// The first match wins: what follows the number may be anything.
	for i := at.root + 2; i+1 < len(at.path); i++ {
		number := pullNumber.FindStringSubmatch(at.path[i+1])
		if number == nil || !slices.Contains(f.markers, strings.ToLower(at.path[i])) {
			continue
		}
		at.path = at.path[:i]
		if loc, ok := at.locate(); ok {
			return loc.numbered(number[1])
		}
	}
	return Location{}, invalid("the address names no pull request: on %s its path is /%s%s", at.name(), f.repoForm, f.pullForm)
}

// repository reads a remote, or what comes before the sigil of a short reference.
func (r resolver) repository(text, sigil string) (Location, error) {
	if text = unwrap(text); !hasHost(text) {
		if !strings.Contains(text, "/") || strings.HasPrefix(text, "/") {
			return Location{}, invalid("a repository is named by a git remote with a host, or by owner/repo")
		}
		s, err := r.defaultServer(sigil)
		if err != nil {
			return Location{}, err
		}
		r.kind, text = s.kind, s.expand(text)
	}
	a, err := parseAddress(text)
	if err != nil {
		return Location{}, err
	}
	at, err := r.identify(a)
	if err != nil {
		return Location{}, err
	}
	loc, ok := at.locate()
	if !ok {
		return Location{}, invalid("the address names no repository: on %s its path is /%s", at.name(), forges[at.kind].repoForm)
	}
	return loc, nil
}

// hasHost tells "host/owner/repo" from "group/subgroup/repo".
func hasHost(text string) bool {
	first, rest, _ := strings.Cut(text, "/")
	return strings.Contains(first, ":") ||
		strings.Contains(rest, "/") && (first == "localhost" || strings.Contains(strings.Trim(first, "."), "."))
}

// expand returns the URL of the repository that has the name owner/repo on s.
func (s server) expand(name string) string {
	path := strings.Split(name, "/")
	if s.kind == AzureDevOps {
		path = slices.Insert(path, len(path)-1, azureMarker)
	}
	return s.url(slices.Concat(s.path, path))
}

// locate splits a path that ends with a repository's name.
func (at site) locate() (Location, bool) {
	// An "@" is what is left of a malformed password.
	if slices.ContainsFunc(at.path, func(s string) bool { return s == "." || s == ".." || strings.ContainsAny(s, "/@") }) {
		return Location{}, false
	}
	if at.kind == AzureDevOps {
		return at.locateOnAzure()
	}
	path := at.path
	if at.kind == GitLab {
		if i := slices.Index(path, "-"); i >= 0 {
			path = path[:i]
		}
	}
	last := len(path) - 1
	if last-at.root < 1 {
		return Location{}, false
	}
	// Only GitLab has nested owners. Elsewhere a longer path is a sub-path install.
	base, owner := path[:at.root], path[at.root:last]
	if at.kind != GitLab {
		base, owner = withoutAPIRoot(path[:last-1]), path[last-1:last]
	}
	if at.hosted != "" && len(base) > 0 {
		return Location{}, false
	}
	return newLocation(at.kind, at.url(base), strings.Join(owner, "/"), strings.TrimSuffix(path[last], ".git"))
}

func newLocation(kind Kind, baseURL, owner, repo string) (Location, bool) {
	valid := provider.ValidateRepo(owner, repo) == nil
	return Location{kind, baseURL, provider.Ref{Owner: owner, Repo: repo}}, valid
}

func (l Location) numbered(digits string) (Location, error) {
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil || n < 1 {
		return Location{}, invalid("%q is not the number of a pull request", digits)
	}
	l.Ref.Number = int(n)
	return l, nil
}

// sameRepository ignores case, as every forge does.
func (l Location) sameRepository(other Location) bool {
	key := func(l Location) string {
		_, base, _ := strings.Cut(modernAzureURL(l.BaseURL), "://")
		return base + " " + l.Ref.Owner + "/" + l.Ref.Repo
	}
	return l.Kind == other.Kind && strings.EqualFold(key(l), key(other))
}
