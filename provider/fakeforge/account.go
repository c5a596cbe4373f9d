package fakeforge

import "fmt"

// An Account is a person or a bot. Any value with an ID of its own will do.
type Account struct {
	ID    int64
	Login string
	Bot   bool
}

// The accounts that most tests need.
var (
	// Bot owns the built-in tokens.
	Bot = Account{ID: 101, Login: "review-bot", Bot: true}
	// Author opens pull requests by default.
	Author = Account{ID: 102, Login: "author"}
	// Reviewer is a person who comments.
	Reviewer = Account{ID: 103, Login: "reviewer"}
)

// UUID returns the account's id for a forge that uses UUIDs, without braces.
func (a Account) UUID() string { return fmt.Sprintf("acc00000-0000-4000-8000-%012x", a.ID) }

// The tokens that every [Server] accepts, all of them [Bot]'s. [Server.Config]
// holds FullToken; to use another, set the Token field of its result.
const (
	FullToken       = "fake-token-with-every-permission"
	ReadOnlyToken   = "fake-token-that-cannot-write"
	NoResolveToken  = "fake-token-that-cannot-resolve"
	NoIdentityToken = "fake-token-that-cannot-learn-its-account"
)

// A Grant is whose a token is, and what it may not do.
type Grant struct {
	Account Account

	// ReadOnly forbids every write.
	ReadOnly bool

	// NoResolve forbids resolving and reopening threads.
	NoResolve bool

	// NoIdentity forbids asking the forge whose token this is.
	NoIdentity bool
}
