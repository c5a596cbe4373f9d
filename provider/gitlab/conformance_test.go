package gitlab_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/provider/gitlab"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
	"github.com/reviewpost/reviewpost/provider/providertest"
)

func TestConformance(t *testing.T) {
	providertest.RunFake(t, gitlabtest.New, gitlab.New)
}

func TestConformanceOfAnOldVersion(t *testing.T) {
	runConformance(t, gitlabtest.Settings{Legacy: true, Version: "15.7.0"})
}

func TestConformanceWithoutGraphQL(t *testing.T) {
	runConformance(t, gitlabtest.Settings{NoGraphQL: true})
}

func runConformance(t *testing.T, settings gitlabtest.Settings) {
	providertest.RunFake(t, func() *gitlabtest.Server {
		server := gitlabtest.New()
		server.Configure(settings)
		return server
	}, gitlab.New)
}
