package github

import (
	"fmt"
	"net/url"
	"strings"
)

// An address is where one GitHub installation keeps its pages and its APIs.
type address struct {
	web        string // without a final slash
	restURL    *url.URL
	graphQLURL string
}

// locate works out all three from the web address or either API's.
func locate(base *url.URL) address {
	root := url.URL{Scheme: base.Scheme, Host: strings.ToLower(base.Host)}
	site := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(root.Host, ":443"), "www."), "api.")
	if site == "github.com" || strings.HasSuffix(site, ".ghe.com") {
		// The hosted services answer plain HTTP only with a redirect, by which
		// time the token has been sent in the clear.
		rest := &url.URL{Scheme: "https", Host: "api." + site, Path: "/"}
		return address{web: "https://" + site, restURL: rest, graphQLURL: rest.String() + "graphql"}
	}

	root.Path = strings.TrimRight(base.Path, "/")
	for _, api := range []string{"/api/v3", "/api/graphql"} {
		root.Path = strings.TrimSuffix(root.Path, api)
	}
	rest := root
	rest.Path += "/api/v3/"
	return address{web: root.String(), restURL: &rest, graphQLURL: root.String() + "/api/graphql"}
}

// A repoName is an owner and a repository. The SDK escapes neither, so both
// are kept escaped for a path.
type repoName struct{ owner, repo string }

func escapeName(owner, repo string) *repoName {
	return &repoName{url.PathEscape(owner), url.PathEscape(repo)}
}

// escapePath escapes each segment of a file's path.
func escapePath(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	return strings.Join(segments, "/")
}

func (s *session) Permalink(commit, path string, start, end int) string {
	name := s.name.Load()
	link := fmt.Sprintf("%s/%s/%s/blob/%s/%s", s.web, name.owner, name.repo, url.PathEscape(commit), escapePath(path))
	if end == 0 {
		return link
	}
	if rendered[strings.ToLower(path[strings.LastIndexByte(path, '.')+1:])] {
		link += "?plain=1"
	}
	if start == 0 || start == end {
		return fmt.Sprintf("%s#L%d", link, end)
	}
	return fmt.Sprintf("%s#L%d-L%d", link, start, end)
}

// rendered holds the extensions of files that GitHub shows as documents, with
// no lines to link to, unless the address asks for the source.
var rendered = map[string]bool{
	"md": true, "markdown": true, "mdx": true, "rst": true, "adoc": true, "asciidoc": true,
	"org": true, "textile": true, "rdoc": true, "pod": true, "csv": true, "tsv": true,
}
