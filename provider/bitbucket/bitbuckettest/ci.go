package bitbuckettest

import (
	"fmt"
	"strconv"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// CIEnv returns the environment of a Bitbucket Pipelines step under
// "pull-requests:" for pr as it is now. It names the head by twelve digits and no
// trial merge, since the runner makes its own, and has a token. Its workspace is
// dir, to which nothing is written.
//
// Pass getenv to connect.Open, along with connect.WithHTTPClient(s.Client()).
// Without that client the requests go to bitbucket.org: no variable names a server.
func (s *Server) CIEnv(pr *fakeforge.PR, dir string) (getenv func(string) string) {
	info := pr.Info()
	env := map[string]string{
		"CI":                              "true",
		"BITBUCKET_BUILD_NUMBER":          "1",
		"BITBUCKET_WORKSPACE":             info.Ref.Owner,
		"BITBUCKET_REPO_SLUG":             info.Ref.Repo,
		"BITBUCKET_REPO_FULL_NAME":        info.Ref.Owner + "/" + info.Ref.Repo,
		"BITBUCKET_PR_ID":                 strconv.Itoa(info.Ref.Number),
		"BITBUCKET_BRANCH":                info.Branch,
		"BITBUCKET_PR_DESTINATION_BRANCH": info.Target,
		"BITBUCKET_COMMIT":                fmt.Sprintf("%.12s", info.Head),
		"BITBUCKET_CLONE_DIR":             dir,
		"BITBUCKET_ACCESS_TOKEN":          s.Config().Token,
	}
	return func(name string) string { return env[name] }
}
