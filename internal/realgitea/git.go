package realgitea

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// Files is a whole tree: the content of each file, by path.
type Files = map[string]string

// A clone is the author's copy of a repository.
type clone struct {
	dir, remote, token string
	commits            int
}

func (c *clone) git(ctx context.Context, input []byte, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = c.dir
	cmd.Stdin = bytes.NewReader(input)
	// The user's own settings and proxies stay out of it.
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + c.dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=http.extraHeader", "GIT_CONFIG_VALUE_0=Authorization: token " + c.token,
	}
	out, err := output(cmd)
	return strings.TrimSpace(out), err
}

var pathQuoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// commit points branch at a new commit that holds exactly files, and returns it.
func (c *clone) commit(ctx context.Context, branch, message string, files Files, parents ...string) (string, error) {
	const firstCommitTime = 1_700_000_000
	c.commits++

	var script bytes.Buffer
	fmt.Fprintf(&script, "commit refs/heads/%s\nmark :1\ncommitter author <author@example.invalid> %d +0000\ndata %d\n%s\n",
		branch, firstCommitTime+c.commits, len(message), message)
	keyword := "from"
	for _, parent := range parents {
		fmt.Fprintln(&script, keyword, parent)
		keyword = "merge"
	}
	script.WriteString("deleteall\n")
	for path, content := range files {
		fmt.Fprintf(&script, "M 644 inline \"%s\"\ndata %d\n%s\n", pathQuoter.Replace(path), len(content), content)
	}
	script.WriteString("\nget-mark :1\n")
	return c.git(ctx, script.Bytes(), "fast-import", "--quiet", "--force")
}

func (c *clone) push(ctx context.Context, branches ...string) error {
	_, err := c.git(ctx, nil, append([]string{"push", "--quiet", "--force", c.remote}, branches...)...)
	return err
}
