package transport

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// Path joins segments into "/a/b/c", escaping each, slashes included. A request
// whose path has an empty, "." or ".." segment fails with provider.ErrInvalid.
func Path(segments ...string) string {
	var b strings.Builder
	for _, segment := range segments {
		b.WriteByte('/')
		// An empty last segment would pass for a final slash; a dot is refused.
		b.WriteString(url.PathEscape(cmp.Or(segment, ".")))
	}
	return b.String()
}

// checkTarget refuses an address that is off the base URL's origin, or that a
// server might resolve to another path than it spells.
func (c *Client) checkTarget(u *url.URL) error {
	if origin(u) != origin(c.base) || u.User != nil {
		return fmt.Errorf("%s://%s is not the forge's address, %s://%s", u.Scheme, u.Host, c.base.Scheme, c.base.Host)
	}
	for segment := range strings.SplitSeq(u.Path, "/") {
		if segment == "." || segment == ".." {
			return errors.New(`a name in the path is empty, "." or ".."`)
		}
	}
	return nil
}

func origin(u *url.URL) string {
	port := "443"
	if u.Scheme == "http" {
		port = "80"
	}
	return u.Scheme + "://" + strings.ToLower(u.Hostname()) + ":" + cmp.Or(u.Port(), port)
}
