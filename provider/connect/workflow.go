package connect

import (
	"cmp"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var pullRef = regexp.MustCompile(`^refs/pull/(\d+)/(?:merge|head)$`)

// workflowJob reads a job of GitHub Actions, or of Gitea's likeness of it.
func workflowJob(getenv func(string) string, system string, kind Kind) job {
	j := job{
		system:      system,
		workspace:   getenv("GITHUB_WORKSPACE"),
		inWorkflow:  true,
		pullAdvice:  "run the workflow on `pull_request`",
		tokenAdvice: "a step gets it from `env: GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}`",
	}.at(kind, cmp.Or(getenv("GITHUB_SERVER_URL"), getenv("GITHUB_API_URL")), getenv("GITHUB_REPOSITORY"))

	name, ref := getenv("GITHUB_EVENT_NAME"), getenv("GITHUB_REF")
	e, err := readEvent(getenv("GITHUB_EVENT_PATH"))
	switch pulls := e.pulls(); {
	case len(pulls) == 1:
		j.number, j.head = strconv.Itoa(pulls[0].Number), pulls[0].Head.SHA
	case len(pulls) > 1:
		j.pullAdvice = "its event names several, so pass the URL of one"
	case pullRef.MatchString(ref):
		j.number = pullRef.FindStringSubmatch(ref)[1]
	case err != nil:
		j.pullAdvice = "the file at GITHUB_EVENT_PATH cannot be read: " + err.Error()
	}

	// On other events GITHUB_SHA is on the default or the target branch.
	branch, onBranch := strings.CutPrefix(ref, "refs/heads/")
	switch {
	case name == "pull_request_target":
	case strings.HasPrefix(name, "pull_request"), name == "" && pullRef.MatchString(ref):
		j.checkout = getenv("GITHUB_SHA")
	case onBranch && (name == "push" || name == "workflow_dispatch"):
		j.branch, j.checkout = branch, getenv("GITHUB_SHA")
	}
	return j
}

// An event is the payload that started a workflow.
type event struct {
	PullRequest eventPull `json:"pull_request"`
	Issue       struct {
		Number      int       `json:"number"`
		PullRequest *struct{} `json:"pull_request"`
	} `json:"issue"`
	CheckSuite  eventRun        `json:"check_suite"`
	CheckRun    eventRun        `json:"check_run"`
	WorkflowRun eventRun        `json:"workflow_run"`
	Repository  eventRepository `json:"repository"`
}

type eventPull struct {
	Number int `json:"number"`
	Head   struct {
		SHA string `json:"sha"`
	} `json:"head"`
	Base struct {
		Repo eventRepository `json:"repo"`
	} `json:"base"`
}

type eventRun struct {
	PullRequests []eventPull `json:"pull_requests"`
}

type eventRepository struct {
	ID int64 `json:"id"`
}

func readEvent(path string) (event, error) {
	var e event
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &e)
	}
	return e, err
}

// pulls returns the pull requests that the event is about.
func (e event) pulls() []eventPull {
	switch {
	case e.PullRequest.Number > 0:
		return []eventPull{e.PullRequest}
	case e.Issue.PullRequest != nil:
		return []eventPull{{Number: e.Issue.Number}}
	}
	// A run also lists pull requests from its branch into other repositories.
	listed := slices.Concat(e.CheckSuite.PullRequests, e.CheckRun.PullRequests, e.WorkflowRun.PullRequests)
	return slices.DeleteFunc(listed, func(p eventPull) bool { return p.Base.Repo.ID != 0 && p.Base.Repo != e.Repository })
}
