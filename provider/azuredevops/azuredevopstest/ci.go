package azuredevopstest

import (
	"fmt"
	"strconv"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// CIEnv returns the environment of an Azure Pipelines job that a build validation
// policy starts for pr as it is now. The job is on a new trial merge, and has a
// token. Its workspace is dir, to which nothing is written.
//
// Pass getenv to connect.Open, along with connect.WithHTTPClient(s.Client()).
func (s *Server) CIEnv(pr *fakeforge.PR, dir string) (getenv func(string) string) {
	info, cfg := pr.Info(), s.Config()
	env := map[string]string{
		"TF_BUILD":                          "True",
		"SYSTEM_COLLECTIONURI":              cfg.BaseURL + "/",
		"SYSTEM_TEAMPROJECT":                info.Ref.Owner,
		"BUILD_REPOSITORY_PROVIDER":         "TfsGit",
		"BUILD_REPOSITORY_NAME":             info.Ref.Repo,
		"BUILD_REASON":                      "PullRequest",
		"SYSTEM_PULLREQUEST_PULLREQUESTID":  strconv.Itoa(info.Ref.Number),
		"SYSTEM_PULLREQUEST_SOURCEBRANCH":   "refs/heads/" + info.Branch,
		"SYSTEM_PULLREQUEST_TARGETBRANCH":   "refs/heads/" + info.Target,
		"SYSTEM_PULLREQUEST_SOURCECOMMITID": info.Head,
		"BUILD_SOURCEBRANCH":                fmt.Sprintf("refs/pull/%d/merge", info.Ref.Number),
		"BUILD_SOURCEVERSION":               pr.TrialMerge(),
		"BUILD_SOURCESDIRECTORY":            dir,
		"BUILD_REPOSITORY_LOCALPATH":        dir,
		"SYSTEM_ACCESSTOKEN":                cfg.Token,
	}
	return func(name string) string { return env[name] }
}
