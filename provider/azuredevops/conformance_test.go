package azuredevops_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops"
	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/providertest"
)

func TestConformance(t *testing.T) {
	providertest.RunFake(t, azuredevopstest.New, func(cfg provider.Config) (*azuredevops.Provider, error) { return azuredevops.New(cfg) })
}
