package gitea_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
	"github.com/reviewpost/reviewpost/provider/providertest"
)

func TestConformance(t *testing.T) {
	for _, version := range []giteatest.Version{giteatest.Version125, giteatest.Version126, giteatest.Version127, giteatest.Forgejo, giteatest.ForgejoBare} {
		t.Run(string(version), func(t *testing.T) {
			newServer := func() *giteatest.Server {
				server := giteatest.New()
				server.SetVersion(version)
				return server
			}
			providertest.RunFake(t, newServer, gitea.New)
		})
	}
}

func TestRealConformance(t *testing.T) {
	realgitea.Shared(t)
	providertest.Run(t, func(t *testing.T) providertest.Harness { return realgitea.NewHarness(t, gitea.New) })
}
