package provider

import (
	"context"
	"net/http"
	"time"
)

// Config says how to reach a forge. Every provider's New takes one.
type Config struct {
	// BaseURL is the forge's address, in the form that the provider documents.
	// The default is the vendor's hosted service, where there is just one.
	BaseURL string

	// Token is the credential. It is sent to BaseURL's host and to no other.
	Token string

	// TokenSource replaces Token when the credential depends on the repository
	// or expires, as an App's installation tokens do. It is called once for each
	// [Session].
	TokenSource func(ctx context.Context, ref Ref) (string, error)

	// Username goes with a token that the forge takes as a password: the e-mail
	// address of a Bitbucket API token.
	Username string

	// Account is the [Account.ID] behind the credential. It is needed only for a
	// token that cannot ask the forge, such as a Bitbucket access token.
	Account string

	// HTTPClient carries the requests. Retries, rate limits, redirects and
	// deadlines are added around it. The default uses a copy of [http.DefaultTransport].
	HTTPClient *http.Client

	// RequestTimeout is the deadline of each request. The default is a minute.
	RequestTimeout time.Duration

	// MaxWait is the longest wait for a rate limit. A longer one fails at once
	// with [ErrRateLimited] and the time to retry. The default is two minutes.
	// Writes that are only being paced wait for as long as their context allows.
	MaxWait time.Duration

	// MaxResponseBytes caps each response. The default is 256 MiB.
	MaxResponseBytes int64
}
