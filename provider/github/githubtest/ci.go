package githubtest

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// CIEnv returns the environment of a GitHub Actions job that a pull_request event
// starts for pr as it is now. The job is on a new trial merge, and has a token.
// Its workspace is dir, which gets the event's file and no code.
//
// Pass getenv to connect.Open, along with connect.WithHTTPClient(s.Client()).
func (s *Server) CIEnv(pr *fakeforge.PR, dir string) (getenv func(string) string, err error) {
	info, cfg := pr.Info(), s.Config()
	eventPath := filepath.Join(dir, fmt.Sprintf("event-%d-%s.json", info.ID, info.Head))
	event := fmt.Appendf(nil, `{"number":%d,"pull_request":{"number":%[1]d,"head":{"sha":%q},"base":{"sha":%q}}}`, info.Ref.Number, info.Head, info.Base)
	if err := os.WriteFile(eventPath, event, 0o600); err != nil {
		return nil, err
	}
	env := map[string]string{
		"CI":                "true",
		"GITHUB_ACTIONS":    "true",
		"GITHUB_SERVER_URL": cfg.BaseURL,
		"GITHUB_API_URL":    cfg.BaseURL + "/api/v3",
		"GITHUB_REPOSITORY": s.fullName(pr.Repo()),
		"GITHUB_EVENT_NAME": "pull_request",
		"GITHUB_EVENT_PATH": eventPath,
		"GITHUB_REF":        fmt.Sprintf("refs/pull/%d/merge", info.Ref.Number),
		"GITHUB_HEAD_REF":   info.Branch,
		"GITHUB_BASE_REF":   info.Target,
		"GITHUB_SHA":        pr.TrialMerge(),
		"GITHUB_WORKSPACE":  dir,
		"GITHUB_TOKEN":      cfg.Token,
	}
	return func(name string) string { return env[name] }, nil
}
