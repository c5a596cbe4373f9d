package connect

import (
	"errors"
	"fmt"

	"github.com/reviewpost/reviewpost/provider"
)

// Failures that a host may want to tell apart, with [errors.Is]. These and all
// others that are not a forge's answer also match [provider.ErrInvalid].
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

func (f *failure) Unwrap() []error {
	return []error{f.reason, &provider.Error{Kind: provider.ErrInvalid, Message: f.message}}
}

func fail(reason error, format string, args ...any) error {
	return &failure{reason, fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error { return fail(provider.ErrInvalid, format, args...) }
