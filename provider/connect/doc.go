// Package connect finds a pull request, and makes the provider that reaches it.
//
//	target, err := connect.Open(url, os.Getenv) // "" takes it from the CI job
//	poster, err := target.NewPoster()
//	result, err := poster.Post(ctx, target.Ref, verdict)
//
// [OpenBranch] starts from a git remote and a branch instead. [Parse] and
// [ParseRemote] only read an address. The package imports every provider, so a
// program for one forge is smaller if it uses that provider directly.
//
// # Which forge
//
// The hosted services are known by name: github.com, *.ghe.com, dev.azure.com,
// *.visualstudio.com, bitbucket.org, gitlab.com and gitea.com. So is any server
// that the environment names: the CI job's, GH_HOST, GITLAB_HOST and GITEA_HOST.
// On other hosts only "/-/merge_requests/N" and "/_git/" give the forge away,
// and the rest need [WithKind] or [WithServer].
//
// # Which token
//
// The token is that of [WithToken], else REVIEWPOST_TOKEN, else the first that is
// set of the forge's usual variables:
//
//	GitHub         GH_TOKEN, GITHUB_TOKEN; on Enterprise Server first
//	               GH_ENTERPRISE_TOKEN, GITHUB_ENTERPRISE_TOKEN
//	Azure DevOps   SYSTEM_ACCESSTOKEN, AZURE_DEVOPS_EXT_PAT
//	Bitbucket      BITBUCKET_ACCESS_TOKEN, BITBUCKET_PASSWORD with BITBUCKET_USER
//	GitLab         GITLAB_TOKEN
//	Gitea          GITEA_TOKEN; in Gitea Actions also GITHUB_TOKEN
//
// A usual variable goes only to the forge's hosted service or to a server that
// the environment names, and over HTTPS if it was named so. Where the environment
// shows whose it is, it goes nowhere else: in a workflow GITHUB_TOKEN belongs to
// that workflow's server, and beside GITLAB_HOST, GITLAB_TOKEN is not sent to
// gitlab.com. A password inside an address is neither used nor quoted.
//
// A Bitbucket API token in REVIEWPOST_TOKEN takes its owner's e-mail address from
// REVIEWPOST_USERNAME. A token that cannot ask whose it is, such as a Bitbucket
// access token, takes its account's id from REVIEWPOST_ACCOUNT. [Redactor] keeps
// all of these tokens out of what a program prints.
//
// # In CI
//
// GitHub Actions, Gitea Actions, Azure Pipelines, Bitbucket Pipelines and GitLab
// CI are recognised. They often check out a trial merge, whose line numbers are
// not the head's, so a [Target] tells the two apart. Two things are read from
// disk, where the environment names them: the workflow's event file, and the
// HEAD of the checkout.
package connect
