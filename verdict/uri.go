package verdict

import (
	"net/url"
	"path"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/internal/repopath"
)

var (
	drive     = lazyregexp.New(`^/*([A-Za-z])[:|](/|$)`)
	uriScheme = lazyregexp.New(`^[A-Za-z][A-Za-z0-9+.-]+://`)
)

// linterPath returns a path as it is, unless it is a file URI.
func linterPath(s string) string {
	if hasPrefixFold(s, "file:/") {
		return uriPath(s)
	}
	return s
}

// uriPath turns a file URI or a relative reference into a path with slashes.
// Tools often leave out the escaping, so "#" and "?" count as part of the name,
// and so does a "%" that escapes nothing. Other URIs come back unchanged.
func uriPath(uri string) string {
	isFile := hasPrefixFold(uri, "file:")
	if !isFile && uriScheme.MatchString(uri) {
		return uri
	}
	if isFile {
		uri = uri[len("file:"):]
	}
	p := uri
	if unescaped, err := url.PathUnescape(uri); err == nil && strings.ToValidUTF8(unescaped, "") == unescaped {
		p = unescaped
	}
	p = strings.ReplaceAll(p, `\`, "/")
	if rest, ok := strings.CutPrefix(p, "//"); ok && isFile {
		// What follows is a host, though some tools put a relative path there.
		switch host, _, _ := strings.Cut(rest, "/"); {
		case strings.EqualFold(host, "localhost"):
			p = rest[len(host):]
		case host == "" || host == ".":
			p = rest
		}
	}
	if m := drive.FindStringSubmatch(p); m != nil {
		return strings.ToUpper(m[1]) + ":/" + p[len(m[0]):]
	}
	return p
}

// isAbsolute reports whether a result of uriPath needs no base.
func isAbsolute(p string) bool { return repopath.Absolute(p) || uriScheme.MatchString(p) }

// joinPath resolves p against a folder, which may be unknown.
func joinPath(folder, p string) string {
	switch {
	case folder == "" || isAbsolute(p):
		return p
	case uriScheme.MatchString(folder):
		return strings.TrimSuffix(folder, "/") + "/" + p
	}
	return path.Join(folder, p)
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
