// Package everyforge pairs each provider with its fake, for tests that must hold
// on all of them.
package everyforge

import (
	"hash/crc32"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops"
	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/bitbucket"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
	"github.com/reviewpost/reviewpost/provider/github"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/provider/gitlab"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

// A Forge is one provider and its fake.
type Forge struct {
	// Name is the forge's kind, as the connect package spells it.
	Name        string
	NewServer   func() *fakeforge.Server
	NewProvider func(provider.Config) (provider.Provider, error)
}

// The forges.
var (
	GitHub = Forge{"github", func() *fakeforge.Server { return githubtest.New().Server }, widen(github.New)}
	GitLab = Forge{"gitlab", func() *fakeforge.Server { return gitlabtest.New().Server }, widen(gitlab.New)}

	Bitbucket = Forge{"bitbucket", func() *fakeforge.Server { return bitbuckettest.New().Server }, widen(bitbucket.New)}
	Gitea     = Forge{"gitea", func() *fakeforge.Server { return giteatest.New().Server }, widen(gitea.New)}

	AzureDevOps = Forge{
		"azuredevops", func() *fakeforge.Server { return azuredevopstest.New().Server },
		func(cfg provider.Config) (provider.Provider, error) { return azuredevops.New(cfg) },
	}

	All = []Forge{GitHub, AzureDevOps, Bitbucket, GitLab, Gitea}
)

func widen[P provider.Provider](newProvider func(provider.Config) (P, error)) func(provider.Config) (provider.Provider, error) {
	return func(cfg provider.Config) (provider.Provider, error) { return newProvider(cfg) }
}

// Run runs test on each forge, in a bubble where waiting takes no time. Unless the
// run is exhaustive, those are GitHub and one other, which the test's name picks.
func Run(t *testing.T, test func(*testing.T, Forge)) {
	t.Helper()
	forges := All
	if others := All[1:]; !corpus.Exhaustive() {
		forges = []Forge{GitHub, others[crc32.ChecksumIEEE([]byte(t.Name()))%uint32(len(others))]}
	}
	for _, f := range forges {
		runOn(t, f, test)
	}
}

// Sample is [Run] for a slow test: it runs on usual alone, unless the run is exhaustive.
func Sample(t *testing.T, usual Forge, test func(*testing.T, Forge)) {
	t.Helper()
	if corpus.Exhaustive() {
		Run(t, test)
		return
	}
	runOn(t, usual, test)
}

func runOn(t *testing.T, f Forge, test func(*testing.T, Forge)) {
	t.Helper()
	t.Run(f.Name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(t, f) })
	})
}
