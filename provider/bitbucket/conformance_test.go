package bitbucket_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/bitbucket"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/providertest"
)

func TestConformance(t *testing.T) {
	providertest.RunFake(t, bitbuckettest.New, bitbucket.New)
}

func TestConformanceWithAnAPIToken(t *testing.T) {
	providertest.RunFake(t, bitbuckettest.New, func(cfg provider.Config) (*bitbucket.Provider, error) {
		cfg.Username = "bot@example.com"
		return bitbucket.New(cfg)
	})
}
