package giteatest

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// CIEnv returns the environment of a Gitea Actions job that a pull_request event
// starts for pr as it is now. The job is on the head, as Gitea makes no trial
// merge, and has a token. Its workspace is dir, which gets the event's file and
// no code.
//
// Pass getenv to connect.Open, along with connect.WithHTTPClient(s.Client()).
func (s *Server) CIEnv(pr *fakeforge.PR, dir string) (getenv func(string) string, err error) {
	info, cfg := pr.Info(), s.Config()
	env := map[string]string{
		"CI":                "true",
		"GITEA_ACTIONS":     "true",
		"GITHUB_ACTIONS":    "true",
		"GITHUB_SERVER_URL": cfg.BaseURL,
		"GITHUB_API_URL":    cfg.BaseURL + "/api/v1",
		"GITHUB_REPOSITORY": info.Ref.Owner + "/" + info.Ref.Repo,
		"GITHUB_EVENT_NAME": "pull_request",
		"GITHUB_EVENT_PATH": filepath.Join(dir, fmt.Sprintf("event-%d-%s.json", info.ID, info.Head)),
		"GITHUB_REF":        fmt.Sprintf("refs/pull/%d/head", info.Ref.Number),
		"GITHUB_HEAD_REF":   info.Branch,
		"GITHUB_BASE_REF":   info.Target,
		"GITHUB_SHA":        info.Head,
		"GITHUB_WORKSPACE":  dir,
		"GITEA_TOKEN":       cfg.Token,
	}
	event := fmt.Appendf(nil, `{"number":%d,"pull_request":{"number":%[1]d,"head":{"sha":%q},"base":{"sha":%q}}}`, info.Ref.Number, info.Head, info.Base)
	if err := os.WriteFile(env["GITHUB_EVENT_PATH"], event, 0o600); err != nil {
		return nil, err
	}
	return func(name string) string { return env[name] }, nil
}
