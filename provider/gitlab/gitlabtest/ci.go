package gitlabtest

import (
	"strconv"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// CIEnv returns the environment of a GitLab CI job in a merged results pipeline
// for pr as it is now. The job is on a new trial merge, and has a token. Its
// workspace is dir, to which nothing is written.
//
// Pass getenv to connect.Open, along with connect.WithHTTPClient(s.Client()).
func (s *Server) CIEnv(pr *fakeforge.PR, dir string) (getenv func(string) string) {
	info, cfg := pr.Info(), s.Config()
	project := info.Ref.Owner + "/" + info.Ref.Repo
	env := map[string]string{
		"CI":                                  "true",
		"GITLAB_CI":                           "true",
		"CI_SERVER_URL":                       cfg.BaseURL,
		"CI_API_V4_URL":                       cfg.BaseURL + "/api/v4",
		"CI_PROJECT_PATH":                     project,
		"CI_PIPELINE_SOURCE":                  "merge_request_event",
		"CI_MERGE_REQUEST_EVENT_TYPE":         "merged_result",
		"CI_MERGE_REQUEST_PROJECT_PATH":       project,
		"CI_MERGE_REQUEST_IID":                strconv.Itoa(info.Ref.Number),
		"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": info.Branch,
		"CI_MERGE_REQUEST_SOURCE_BRANCH_SHA":  info.Head,
		"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": info.Target,
		"CI_MERGE_REQUEST_TARGET_BRANCH_SHA":  info.Base,
		"CI_COMMIT_SHA":                       pr.TrialMerge(),
		"CI_PROJECT_DIR":                      dir,
		"GITLAB_TOKEN":                        cfg.Token,
	}
	return func(name string) string { return env[name] }
}
