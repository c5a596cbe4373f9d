package github_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/provider/github"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/provider/providertest"
)

func TestConformance(t *testing.T) { providertest.RunFake(t, githubtest.New, github.New) }
