package transport

import (
	"net/http"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

// A Forge describes what is particular to one forge's API. Only Name is required.
type Forge struct {
	// Name opens the Op of every error, as in "github: GET /user".
	Name string

	// DefaultBaseURL stands in for an empty [provider.Config.BaseURL].
	DefaultBaseURL string

	// NestedOwners allows a slash in the name of an owner.
	NestedOwners bool

	// ASCIIJSON has [Conn.JSON] write every other character as an escape.
	ASCIIJSON bool

	// Authorize puts the token on a request. The default is a Bearer header.
	// It is not called when there is no token.
	Authorize func(r *http.Request, token string)

	// Classify sees every reply but a redirect that is followed, and corrects
	// e, which holds the usual meaning of the status:
	//
	//	2xx       no Kind: success
	//	3xx       ErrInvalid, or ErrUnavailable when it may follow a stored write
	//	401       ErrUnauthorized
	//	403       ErrForbidden
	//	404, 410  ErrNotFound
	//	429       ErrRateLimited
	//	408, 5xx  ErrUnavailable
	//	others    ErrRejected
	//
	// It should set Message from the body, and may set Kind, Permission and
	// RetryAt. ErrUnavailable is a passing fault, which the package's rules
	// retry or turn into ErrUnknownOutcome. ErrRateLimited says that the forge
	// did nothing, so that even a create is resent. A write's 5xx stays a
	// passing fault whatever Classify says.
	Classify func(r *Response, e *provider.Error)

	// RemainingHeader and ResetHeader name the headers that give the requests
	// left and the Unix time at which they are renewed. With none left, further
	// requests wait until then. Retry-After is always honoured, on a success too.
	RemainingHeader, ResetHeader string

	// Budget names the allowance that a request draws on, where the forge keeps
	// several and RemainingHeader speaks only of that one.
	Budget func(r *http.Request) string

	// NewTokenLag is how long a token that was just minted may be answered with
	// 401. A request is sent again for that long after a connection is made, if
	// its token came from a token source or starts with NewTokenPrefix.
	NewTokenLag    time.Duration
	NewTokenPrefix string

	// WritesPerMinute is the most writes that a credential sends in any minute;
	// further ones wait. Zero means no pacing. Paced, if set, says which writes count.
	WritesPerMinute int
	Paced           func(r *http.Request) bool
}

// A Response is a reply that has been read in full.
type Response struct {
	// Request is the request that was answered, after any redirects.
	Request *http.Request

	// Write is false for a request that changes nothing.
	Write bool

	Status int
	Header http.Header
	Body   []byte
}
