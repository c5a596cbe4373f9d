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
	providertest.RunFake(t, func() *gitlabtest.Server {
		server := gitlabtest.New()
		server.Configure(gitlabtest.Settings{Legacy: true})
		return server
	}, gitlab.New)
}
