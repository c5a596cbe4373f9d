package connect

import (
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops"
	"github.com/reviewpost/reviewpost/provider/bitbucket"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/github"
	"github.com/reviewpost/reviewpost/provider/gitlab"
)

// A Kind is a forge's software.
type Kind string

// The kinds of forge.
const (
	GitHub      Kind = "github"
	AzureDevOps Kind = "azuredevops"
	Bitbucket   Kind = "bitbucket"
	GitLab      Kind = "gitlab"
	Gitea       Kind = "gitea"
)

const kindList = "github, azuredevops, bitbucket, gitlab or gitea"

// A forge holds what tells one kind from the others.
type forge struct {
	// home is the host that a short reference means when no server is named.
	home string

	// sigil comes before the number in a short reference.
	sigil string

	// markers are the segments that may come before the number in a URL.
	markers []string

	// repoForm and pullForm show the path of a URL in errors.
	repoForm, pullForm string

	open func(provider.Config) (provider.Provider, error)
}

var forges = map[Kind]forge{
	GitHub: {
		home: "github.com", sigil: "#", markers: []string{"pull", "pulls"},
		repoForm: "OWNER/REPO", pullForm: "/pull/N",
		open: func(cfg provider.Config) (provider.Provider, error) { return github.New(cfg) },
	},
	AzureDevOps: {
		home: azureHost, sigil: "!", markers: []string{"pullrequest"},
		repoForm: "ORGANISATION/PROJECT/_git/REPO", pullForm: "/pullrequest/N",
		open: func(cfg provider.Config) (provider.Provider, error) { return azuredevops.New(cfg) },
	},
	Bitbucket: {
		home: "bitbucket.org", sigil: "#", markers: []string{"pull-requests", "pullrequests"},
		repoForm: "WORKSPACE/REPO", pullForm: "/pull-requests/N",
		open: func(cfg provider.Config) (provider.Provider, error) { return bitbucket.New(cfg) },
	},
	GitLab: {
		home: "gitlab.com", sigil: "!", markers: []string{"merge_requests"},
		repoForm: "GROUP/REPO", pullForm: "/-/merge_requests/N",
		open: func(cfg provider.Config) (provider.Provider, error) { return gitlab.New(cfg) },
	},
	Gitea: {
		sigil: "#", markers: []string{"pulls"},
		repoForm: "OWNER/REPO", pullForm: "/pulls/N",
		open: func(cfg provider.Config) (provider.Provider, error) { return gitea.New(cfg) },
	},
}

var hostedKinds = map[string]Kind{
	"github.com": GitHub, azureHost: AzureDevOps, "bitbucket.org": Bitbucket, "gitlab.com": GitLab, "gitea.com": Gitea,
}

// hostedService returns the vendor's service that a lower-case host name belongs
// to, and that service's web host. Both are empty for any other name.
func hostedService(name string) (Kind, string) {
	if strings.HasSuffix(name, legacyAzureDomain) {
		return AzureDevOps, name
	}
	if label, rest, _ := strings.Cut(name, "."); label == "www" || label == "api" || label == "ssh" || label == "altssh" {
		name = rest
	}
	if strings.HasSuffix(name, ".ghe.com") {
		return GitHub, name
	}
	if kind, ok := hostedKinds[name]; ok {
		return kind, name
	}
	return "", ""
}
