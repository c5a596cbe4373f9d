package connect

import (
	"cmp"
	"strings"
)

// A job is one run of a CI system.
type job struct {
	system string

	// server holds the repository, and remote is that repository's address.
	server server
	remote string

	// number is the pull request's. A job without one may have a branch.
	number, branch string

	head, checkout, workspace string

	// inWorkflow is true where GITHUB_TOKEN is the job's own.
	inWorkflow bool

	// pullAdvice says how to get a job that has a pull request, and tokenAdvice
	// how to give it a token.
	pullAdvice, tokenAdvice string
}

func readJob(getenv func(string) string) job {
	switch {
	case getenv("GITEA_ACTIONS") != "": // first, as it sets GITHUB_ACTIONS too
		return workflowJob(getenv, "Gitea Actions", Gitea)
	case getenv("GITHUB_ACTIONS") != "":
		return workflowJob(getenv, "GitHub Actions", GitHub)
	case getenv("TF_BUILD") != "":
		return azureJob(getenv)
	case getenv("BITBUCKET_PIPELINE_UUID") != "", getenv("BITBUCKET_BUILD_NUMBER") != "":
		return bitbucketJob(getenv)
	case getenv("GITLAB_CI") != "":
		return gitlabJob(getenv)
	}
	return job{}
}

// at places the job in the repository with a name such as owner/repo.
func (j job) at(kind Kind, baseURL, name string) job {
	if s, err := newServer(kind, cmp.Or(baseURL, forges[kind].home)); err == nil {
		j.server, j.remote = s, s.expand(name)
	}
	return j
}

func azureJob(getenv func(string) string) job {
	j := job{
		system:     "Azure Pipelines",
		number:     getenv("SYSTEM_PULLREQUEST_PULLREQUESTID"),
		head:       getenv("SYSTEM_PULLREQUEST_SOURCECOMMITID"),
		checkout:   getenv("BUILD_SOURCEVERSION"),
		workspace:  cmp.Or(getenv("BUILD_REPOSITORY_LOCALPATH"), getenv("BUILD_SOURCESDIRECTORY")),
		pullAdvice: "run the pipeline from a build validation policy on Azure Repos, or from a pr trigger elsewhere",
	}
	if branch, ok := strings.CutPrefix(getenv("BUILD_SOURCEBRANCH"), "refs/heads/"); ok {
		j.branch = branch
	}
	name, uri := getenv("BUILD_REPOSITORY_NAME"), getenv("BUILD_REPOSITORY_URI")
	switch getenv("BUILD_REPOSITORY_PROVIDER") {
	case "TfsGit", "":
		j.tokenAdvice = "a step gets it from `env: SYSTEM_ACCESSTOKEN: $(System.AccessToken)`"
		j = j.at(AzureDevOps, getenv("SYSTEM_COLLECTIONURI"), getenv("SYSTEM_TEAMPROJECT")+"/"+name)
		// The repository may be in another project than the pipeline.
		if a, err := parseAddress(uri); err == nil && j.server.covers(server{AzureDevOps, a}) {
			j.remote = uri
		}
	case "GitHub", "GitHubEnterprise":
		// The id is GitHub's internal one, where that differs from the number.
		j.number = cmp.Or(getenv("SYSTEM_PULLREQUEST_PULLREQUESTNUMBER"), j.number)
		var origin string
		if a, err := parseAddress(uri); err == nil {
			origin = a.url(nil)
		}
		j = j.at(GitHub, origin, name)
	case "Bitbucket":
		j = j.at(Bitbucket, "", name)
	}
	return j
}

func bitbucketJob(getenv func(string) string) job {
	j := job{
		system:     "Bitbucket Pipelines",
		number:     getenv("BITBUCKET_PR_ID"),
		branch:     getenv("BITBUCKET_BRANCH"),
		head:       getenv("BITBUCKET_COMMIT"),
		workspace:  getenv("BITBUCKET_CLONE_DIR"),
		pullAdvice: "put the step under `pull-requests:`",
	}
	// For a pull request the runner merges the target in, which makes a commit
	// that Bitbucket never sees.
	if j.number == "" {
		j.checkout = j.head
	}
	return j.at(Bitbucket, "", cmp.Or(getenv("BITBUCKET_REPO_FULL_NAME"), getenv("BITBUCKET_WORKSPACE")+"/"+getenv("BITBUCKET_REPO_SLUG")))
}

func gitlabJob(getenv func(string) string) job {
	return job{
		system:      "GitLab CI",
		number:      getenv("CI_MERGE_REQUEST_IID"),
		branch:      getenv("CI_COMMIT_BRANCH"),
		head:        cmp.Or(getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), getenv("CI_COMMIT_SHA")),
		checkout:    getenv("CI_COMMIT_SHA"),
		workspace:   getenv("CI_PROJECT_DIR"),
		pullAdvice:  "give the job the rule `if: $CI_PIPELINE_SOURCE == \"merge_request_event\"`",
		tokenAdvice: "it needs the api scope, as CI_JOB_TOKEN cannot comment",
	}.at(GitLab, cmp.Or(getenv("CI_API_V4_URL"), getenv("CI_SERVER_URL")), cmp.Or(getenv("CI_MERGE_REQUEST_PROJECT_PATH"), getenv("CI_PROJECT_PATH")))
}
