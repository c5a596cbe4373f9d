// Package repopath compares the paths that tools write, on any system, with the
// paths of a repository. A written path goes in, and the form that a diff uses
// comes out. It never looks at a file system.
package repopath

import (
	"path"
	"strings"
)

// Slashed returns p cleaned and with forward slashes. The other functions take
// paths in this form. An empty path stays empty.
func Slashed(p string) string {
	if p == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(p, `\`, "/"))
}

// Absolute reports whether p starts at a root or a Windows drive.
func Absolute(p string) bool { return strings.HasPrefix(p, "/") || hasDrive(p) }

// Inside reports whether p can name a file of a repository: it is relative and
// does not lead out.
func Inside(p string) bool {
	return p != "" && p != "." && p != ".." && !Absolute(p) && !strings.HasPrefix(p, "../")
}

// Under returns p relative to dir if it lies there, and otherwise p and false.
// On a Windows drive, letter case does not count.
func Under(dir, p string) (string, bool) {
	dir = strings.TrimSuffix(dir, "/") + "/"
	if len(p) > len(dir) && (p[:len(dir)] == dir || hasDrive(dir) && strings.EqualFold(p[:len(dir)], dir)) {
		return p[len(dir):], true
	}
	return p, false
}

func hasDrive(p string) bool {
	if len(p) < 2 || p[1] != ':' || len(p) > 2 && p[2] != '/' {
		return false
	}
	return 'a' <= p[0] && p[0] <= 'z' || 'A' <= p[0] && p[0] <= 'Z'
}
