package connect

import (
	"net/http"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// An Option states what would otherwise be worked out. An empty value leaves
// the default, so that a flag can be passed straight through.
type Option func(*settings)

type settings struct {
	kind    Kind
	baseURL string
	config  provider.Config
}

// WithKind says which forge a host runs. The default is to tell from the address.
func WithKind(kind Kind) Option {
	return func(s *settings) { s.kind = Kind(strings.ToLower(string(kind))) }
}

// WithServer gives the web address of the server, and goes with [WithKind]. It
// is needed for what an address leaves out: the host of a short reference, the
// scheme and port behind an SSH remote, or where the sub-path of a GitLab
// install ends and the groups begin. It does not entitle the server to the
// forge's usual token variable.
func WithServer(baseURL string) Option { return func(s *settings) { s.baseURL = baseURL } }

// WithToken gives the credential. The default comes from the environment.
func WithToken(token string) Option { return func(s *settings) { s.config.Token = token } }

// WithUsername sets [provider.Config.Username], for a Bitbucket API token.
func WithUsername(email string) Option { return func(s *settings) { s.config.Username = email } }

// WithAccount sets [provider.Config.Account], for a token that cannot ask whose it is.
// The default is REVIEWPOST_ACCOUNT.
func WithAccount(id string) Option { return func(s *settings) { s.config.Account = id } }

// WithHTTPClient sets [provider.Config.HTTPClient].
func WithHTTPClient(c *http.Client) Option { return func(s *settings) { s.config.HTTPClient = c } }
