package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// checkNeverPrinted puts a secret in each place that the program reads.
func checkNeverPrinted(t *testing.T, env map[string]string, secret string) {
	badDiff := filepath.Join(t.TempDir(), "pr.diff")
	if err := os.WriteFile(badDiff, []byte("--- a/a\n+++ b/a\n@@ -"+secret+" +1 @@\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	offline := []string{"-diff", sampleDiff, "-"}
	for _, c := range []struct {
		status int
		stdin  string
		args   []string
	}{
		{0, `{"findings": [{"body": "x", "severity": "§"}]}`, offline},
		{0, `{"findings": [{"body": "x", "severity": "it is set to the value §"}]}`, offline},
		{0, `{"findings": [{"body": "x", "line": "§"}]}`, offline},
		{2, "findings: *§", offline},
		{2, "§", offline},
		{0, `{"summary": "§", "findings": [{"path": "§.go", "line": 1, "title": "§", "body": "Remove §."}]}`, offline},
		{2, "", []string{"-diff", badDiff, native}},
		{2, "", []string{"-diff", sampleDiff, "-scope", secret, native}},
		{2, "", []string{"-diff", sampleDiff, secret}},
		{2, "", []string{"-" + secret}},
	} {
		for _, mode := range []string{"-complete", "-dry-run", "-json"} {
			s := shell{T: t, env: env, stdin: strings.ReplaceAll(c.stdin, "§", secret)}
			stdout, stderr := s.run(c.status, slices.Concat([]string{mode}, c.args)...)
			if strings.Contains(stdout+stderr, secret[:12]) || mode == "-json" && !json.Valid([]byte(stdout)) {
				t.Errorf("post %s %v, given %q, printed:\n%s%s", mode, c.args, c.stdin, stdout, stderr)
			}
		}
	}
}

func TestNoTokenIsPrinted(t *testing.T) {
	token := strings.Repeat("made7up", 12)
	for _, name := range []string{
		"REVIEWPOST_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "SYSTEM_ACCESSTOKEN",
		"AZURE_DEVOPS_EXT_PAT", "BITBUCKET_ACCESS_TOKEN", "BITBUCKET_PASSWORD", "GITLAB_TOKEN", "GITEA_TOKEN",
	} {
		t.Run(name, func(t *testing.T) { checkNeverPrinted(t, map[string]string{name: token + "\n"}, token) })
	}
	t.Run("a key of a known shape", func(t *testing.T) { checkNeverPrinted(t, nil, "ghp_"+token[:36]) })
}
