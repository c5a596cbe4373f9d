package connect

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
)

// An address is a URL or a git remote without its credentials, query and fragment.
type address struct {
	// scheme is "https", "http", or empty if the text does not say how the
	// server's web side is reached.
	scheme string

	// host is in lower case, with its port unless that is the usual one.
	host string

	// sshPort is set, if only to the usual one, for a remote that is not HTTP.
	sshPort string

	path []string // unescaped

	// hosted is the vendor's service that host belongs to, if any.
	hosted Kind

	// suspect is true when an "@" follows the host, which may then be the first
	// part of a password that was not escaped.
	suspect bool
}

var (
	// scpRemote is git's [user@]host:path.
	scpRemote = regexp.MustCompile(`^([^/]*@)?([^/:@\[]+|\[[^/\]]+\]):([^@]*)$`)
	withPort  = regexp.MustCompile(`^\d+(/|$)`)

	usualPorts = map[string]string{"https": "443", "": "443", "http": "80"}
)

// unwrap drops what surrounds an address in chat, e-mail or a file.
func unwrap(text string) string { return strings.Trim(text, " \t\r\n<>\"'") }

func parseAddress(text string) (address, error) {
	text = unwrap(text)
	if !strings.Contains(strings.SplitN(text, "?", 2)[0], "://") {
		if m := scpRemote.FindStringSubmatch(text); m != nil && (m[1] == "git@" || !withPort.MatchString(m[3])) {
			text = "ssh://" + m[2] + "/" + m[3]
		} else {
			text = "//" + text
		}
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" {
		return address{}, invalid("the address is neither a URL nor a git remote with a host")
	}

	a := address{
		scheme:  strings.TrimPrefix(u.Scheme, "git+"),
		host:    strings.TrimSuffix(strings.ToLower(u.Host), ":"+u.Port()),
		suspect: strings.Contains(u.Path+u.RawQuery+u.Fragment, "@"),
	}
	switch usual, isWeb := usualPorts[a.scheme]; {
	case a.scheme == "ssh", a.scheme == "ssh+git", a.scheme == "git":
		a.scheme, a.sshPort = "", cmp.Or(u.Port(), "22")
	case !isWeb:
		return address{}, invalid("the address must start with https://, http://, ssh:// or git://")
	case u.Port() != "" && u.Port() != usual:
		a.host += ":" + u.Port()
	}
	if kind, host := hostedService(strings.ToLower(u.Hostname())); kind != "" {
		a.hosted, a.scheme, a.host = kind, "https", host
	}

	for segment := range strings.FieldsFuncSeq(u.EscapedPath(), func(r rune) bool { return r == '/' }) {
		name, _ := url.PathUnescape(segment) // EscapedPath is well formed
		a.path = append(a.path, name)
	}
	return a, nil
}

// name is how an error may speak of the host.
func (a address) name() string {
	if a.suspect && a.hosted == "" {
		return "this host"
	}
	return a.host
}

// url returns the web address of the given path on a's host.
func (a address) url(path []string) string {
	return cmp.Or(a.scheme, "https") + "://" + a.host + transport.Path(path...)
}

// sameHost reports whether a is on the host and port of a server. An SSH remote
// says nothing of the web's port.
func (a address) sameHost(server address) bool {
	return a.host == server.host || a.sshPort != "" && strings.HasPrefix(server.host, a.host+":")
}

// under reports whether a's path starts with that of a server.
func (a address) under(server address) bool {
	return len(a.path) >= len(server.path) && slices.EqualFunc(a.path[:len(server.path)], server.path, strings.EqualFold)
}
