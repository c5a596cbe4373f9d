package connect

import (
	"errors"
	"fmt"

	"github.com/reviewpost/reviewpost/provider"
)

// Failures that a host may want to tell apart, with [errors.Is]. ErrNoToken is
// also a [provider.ErrUnauthorized]. Every other failure that is not a forge's
// answer is also a [provider.ErrInvalid].
var (
	// ErrUnknownHost is an address that needs [WithKind] or [WithServer].
	ErrUnknownHost = errors.New("the host's forge is not known")

	// ErrNoToken means that no token may be sent to the host.
	ErrNoToken = errors.New("no token")

	// ErrNoPullRequest is a CI job or a branch that has no pull request.
	ErrNoPullRequest = errors.New("no pull request")
)

// A failure never quotes an address, which may hold a password anywhere if it
// is malformed.
type failure struct {
	reason  error
	message string
}

func (f *failure) Error() string { return f.message }

func (f *failure) Is(target error) bool { return target == f.reason }

func (f *failure) Unwrap() error {
	kind := provider.ErrInvalid
	if errors.Is(f.reason, ErrNoToken) {
		kind = provider.ErrUnauthorized
	}
	return &provider.Error{Kind: kind, Message: f.message}
}

func fail(reason error, format string, args ...any) error {
	return &failure{reason, fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error { return fail(provider.ErrInvalid, format, args...) }
