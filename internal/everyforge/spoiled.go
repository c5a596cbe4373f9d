package everyforge

import (
	"context"

	"github.com/reviewpost/reviewpost/provider"
)

// Spoiled is a provider whose sessions misbehave, for showing that a test can fail.
type Spoiled struct {
	provider.Provider
	Spoil func(provider.Session) provider.Session
}

// Open implements [provider.Provider].
func (p Spoiled) Open(ctx context.Context, ref provider.Ref) (provider.Session, error) {
	s, err := p.Provider.Open(ctx, ref)
	if err != nil {
		return nil, err
	}
	return p.Spoil(s), nil
}
