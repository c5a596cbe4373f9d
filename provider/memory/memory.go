package memory

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/reviewpost/reviewpost/internal/dialect"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A Provider is an in-memory forge. It is safe for concurrent use.
type Provider struct {
	*fakeforge.Forge

	caps  provider.Capabilities
	grant fakeforge.Grant

	// state makes each call atomic with respect to other calls.
	state     sync.RWMutex
	writes    atomic.Int64
	intercept atomic.Pointer[Interceptor]
}

var _ provider.Provider = (*Provider)(nil)

// An Option adjusts a [Provider].
type Option func(*Provider)

// WithCapabilities lets adjust change the capabilities, which start as GitHub's.
// Suggestions can be applied only in the GitHub dialect.
func WithCapabilities(adjust func(*provider.Capabilities)) Option {
	return func(p *Provider) { adjust(&p.caps) }
}

// WithGrant sets the account and its limits. The default is [fakeforge.Bot],
// with every permission.
func WithGrant(g fakeforge.Grant) Option {
	return func(p *Provider) {
		if g.Account == (fakeforge.Account{}) {
			g.Account = fakeforge.Bot
		}
		p.grant = g
	}
}

// New returns a forge with no pull requests.
func New(opts ...Option) *Provider {
	p := &Provider{
		grant: fakeforge.Grant{Account: fakeforge.Bot},
		caps: provider.Capabilities{
			MaxBody:         65536,
			MaxBatch:        30,
			Ranges:          true,
			FileComments:    true,
			PinsComments:    true,
			Suggestions:     dialect.GitHub,
			HTML:            true,
			Reply:           true,
			Resolve:         true,
			Like:            true,
			OldSide:         true,
			Reactions:       true,
			Minimize:        true,
			Status:          true,
			EditReview:      true,
			RequestChanges:  true,
			LiftRequest:     true,
			MergeStrategies: []provider.MergeStrategy{provider.MergeCommit, provider.Squash, provider.Rebase},
			ReferencePrefix: "#",
		},
	}
	for _, opt := range opts {
		opt(p)
	}
	var apply fakeforge.ApplyFunc
	if p.caps.Suggestions == dialect.GitHub {
		apply = fakeforge.ApplyWholeLines
	}
	p.Forge = fakeforge.NewForge(apply)
	return p
}

// Open implements [provider.Provider].
func (p *Provider) Open(_ context.Context, ref provider.Ref) (provider.Session, error) {
	if err := ref.Validate(); err != nil {
		return nil, err
	}
	return &session{forge: p, ref: ref}, nil
}

// Find implements [provider.Provider].
func (p *Provider) Find(ctx context.Context, owner, repo, branch string) ([]provider.Ref, error) {
	if err := provider.ValidateRepo(owner, repo); err != nil {
		return nil, err
	}
	var refs []provider.Ref
	err := p.do(ctx, Call{Method: "Find"}, func() error {
		r, ok := p.Repo(owner, repo)
		if !ok {
			return fail(provider.ErrNotFound, "no repository %s/%s", owner, repo)
		}
		for _, pr := range r.PRs() {
			if info := pr.Info(); info.State == provider.Open && info.Branch == branch {
				refs = append(refs, info.Ref)
			}
		}
		return nil
	})
	return refs, err
}

// Writes returns how many calls to [provider.Writer] methods have reached the
// forge, refused ones too.
func (p *Provider) Writes() int { return int(p.writes.Load()) }

// A Call is one use of a provider's or a session's method.
type Call struct {
	// Method is the method's name, such as "Snapshot" or "Submit".
	Method string
	Write  bool
}

// An Interceptor stands between the caller and the forge. It calls run to carry
// the call out, or does not, and returns the call's error. It may change pull
// requests before or after. Calls overlap when the caller's do.
type Interceptor func(c Call, run func() error) error

// Intercept sends every later call through i, or through nothing if i is nil.
func (p *Provider) Intercept(i Interceptor) { p.intercept.Store(&i) }

func (p *Provider) do(ctx context.Context, c Call, work func() error) error {
	run := func() error {
		err := p.run(ctx, c, work)
		if failure, ok := errors.AsType[*provider.Error](err); ok {
			failure.Op = "memory: " + c.Method
		}
		return err
	}
	if i := p.intercept.Load(); i != nil && *i != nil {
		return (*i)(c, run)
	}
	return run()
}

func (p *Provider) run(ctx context.Context, c Call, work func() error) error {
	if err := ctx.Err(); err != nil {
		return &provider.Error{Kind: provider.ErrUnavailable, Err: err}
	}
	if !c.Write {
		p.state.RLock()
		defer p.state.RUnlock()
		return work()
	}
	p.writes.Add(1)
	if p.grant.ReadOnly {
		return &provider.Error{Kind: provider.ErrForbidden, Permission: "write access to pull requests"}
	}
	p.state.Lock()
	defer p.state.Unlock()
	return work()
}

func fail(kind provider.ErrorKind, format string, args ...any) error {
	return &provider.Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}
