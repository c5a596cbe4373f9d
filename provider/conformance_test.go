package provider_test

import (
	"errors"
	"maps"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/providertest"
)

// The example's forge has only what the contract demands, so a check that asks
// for more fails here.
func TestTheSmallestForgeConforms(t *testing.T) {
	providertest.Run(t, func(*testing.T) providertest.Harness { return harness{newForge()} })
}

// The suite has no way to ask this of a forge without drafts.
func TestDiscardingADraftIsUnsupportedByDefault(t *testing.T) {
	if err := (provider.Unsupported{}).DiscardDraft(t.Context(), provider.Draft{}); !errors.Is(err, provider.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

type harness struct{ *forge }

func (h harness) Provider() provider.Provider { return h.forge }

func (h harness) OpenPR(title string, base, head files) providertest.PR {
	pr := h.propose(title, base, head)
	return providertest.PR{Ref: pr.ref, Branch: pr.branch, Head: pr.Head}
}

func (h harness) Push(to providertest.PR, written files) string {
	pr := h.pulls[to.Ref]
	tree := maps.Clone(h.commits[pr.Head].files)
	maps.Copy(tree, written)
	h.push(pr, tree)
	return pr.Head
}

func (h harness) Close(pr providertest.PR) { h.pulls[pr.Ref].State = provider.Closed }

func (h harness) Comment(pr providertest.PR, path string, line int, body string) {
	h.pulls[pr.Ref].comment(person, path, line, body)
}

func (harness) Extras() providertest.Extras { return providertest.Extras{} }
