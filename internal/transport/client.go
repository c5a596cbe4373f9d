package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

const (
	defaultRequestTimeout   = time.Minute
	defaultMaxWait          = 2 * time.Minute
	defaultMaxResponseBytes = 256 << 20
)

// sharedTransport is net/http's default with room for the idle connections of
// parallel reads: with its two a host, most would be closed and dialled again.
var sharedTransport = sync.OnceValue(func() http.RoundTripper {
	t, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	t = t.Clone()
	t.MaxIdleConnsPerHost = t.MaxIdleConns
	return t
})

// A Client reaches one forge. It is safe for concurrent use, and its
// connections share the rate limits of each credential.
type Client struct {
	forge  Forge
	cfg    provider.Config
	base   *url.URL
	http   http.Client
	limits limits
}

// New checks cfg and fills in its defaults. It does no I/O.
func New(forge Forge, cfg provider.Config) (*Client, error) {
	c := &Client{forge: forge, limits: limits{perMinute: forge.WritesPerMinute}}

	// The address is not quoted back, as it may hold a password.
	base, err := url.Parse(strings.TrimRight(cmp.Or(cfg.BaseURL, forge.DefaultBaseURL), "/"))
	switch {
	case cfg.BaseURL == "" && forge.DefaultBaseURL == "":
		return nil, c.invalid("BaseURL is required")
	case err != nil || base.Hostname() == "" || (base.Scheme != "https" && base.Scheme != "http"):
		return nil, c.invalid("BaseURL must have the form https://host[/path]")
	case base.User != nil || base.RawQuery != "" || base.ForceQuery || base.Fragment != "":
		return nil, c.invalid("BaseURL must hold no user, password, query or fragment")
	case cfg.RequestTimeout < 0 || cfg.MaxWait < 0 || cfg.MaxResponseBytes < 0:
		return nil, c.invalid("RequestTimeout, MaxWait and MaxResponseBytes cannot be negative")
	}
	if cfg.Token, err = c.cleanToken(cfg.Token); err != nil {
		return nil, err
	}
	cfg.RequestTimeout = cmp.Or(cfg.RequestTimeout, defaultRequestTimeout)
	cfg.MaxWait = cmp.Or(cfg.MaxWait, defaultMaxWait)
	cfg.MaxResponseBytes = cmp.Or(cfg.MaxResponseBytes, defaultMaxResponseBytes)
	c.cfg, c.base = cfg, base

	if cfg.HTTPClient != nil {
		c.http = *cfg.HTTPClient
	} else {
		c.http.Transport = sharedTransport()
	}
	c.http.CheckRedirect = followNoRedirect
	return c, nil
}

// followNoRedirect leaves redirects to [call.exchange], since net/http would
// turn a write into a GET.
func followNoRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// BaseURL returns the forge's address, without a final slash.
func (c *Client) BaseURL() string { return c.base.String() }

// Connect validates ref and settles its credential. It sends no request.
func (c *Client) Connect(ctx context.Context, ref provider.Ref) (*Conn, error) {
	if err := ref.Validate(); err != nil {
		return nil, err
	}
	return c.connect(ctx, ref)
}

// ConnectRepo is Connect for work on a whole repository. The token source is
// given a Ref whose Number is 0.
func (c *Client) ConnectRepo(ctx context.Context, owner, repo string) (*Conn, error) {
	if err := provider.ValidateRepo(owner, repo); err != nil {
		return nil, err
	}
	return c.connect(ctx, provider.Ref{Owner: owner, Repo: repo})
}

func (c *Client) connect(ctx context.Context, ref provider.Ref) (*Conn, error) {
	if !c.forge.NestedOwners && strings.Contains(ref.Owner, "/") {
		return nil, c.invalid(fmt.Sprintf("the owner %q holds a slash: give one name, and put what comes before it in BaseURL", ref.Owner))
	}
	token := c.cfg.Token
	if c.cfg.TokenSource != nil {
		var err error
		if token, err = c.cfg.TokenSource(ctx, ref); err != nil {
			return nil, c.tokenSourceError(ctx, ref, newSecret(token).redactError(err))
		}
		if token, err = c.cleanToken(token); err != nil {
			return nil, err
		}
	}
	conn := &Conn{client: c, token: token, secret: newSecret(token), credential: credentialOf(token)}
	if c.cfg.TokenSource != nil || strings.HasPrefix(token, c.forge.NewTokenPrefix) {
		conn.newUntil = time.Now().Add(c.forge.NewTokenLag)
	}
	return conn, nil
}

func (c *Client) tokenSourceError(ctx context.Context, ref provider.Ref, err error) error {
	e := &provider.Error{Kind: provider.ErrUnauthorized, Op: fmt.Sprintf("%s: get a token for %s/%s", c.forge.Name, ref.Owner, ref.Repo), Err: err}
	if known, ok := errors.AsType[*provider.Error](err); ok {
		e.Kind, e.RetryAt = known.Kind, known.RetryAt
	} else if ctx.Err() != nil {
		e.Kind = provider.ErrUnavailable
	}
	return e
}

// cleanToken drops the line ending that a token read from a file often has.
func (c *Client) cleanToken(token string) (string, error) {
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", c.invalid("the token holds a character that is not printable ASCII")
	}
	return token, nil
}

func (c *Client) invalid(message string) *provider.Error {
	return &provider.Error{Kind: provider.ErrInvalid, Op: c.forge.Name, Message: message}
}
