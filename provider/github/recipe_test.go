package github_test

import (
	"os"
	"os/exec"
	"testing"

	"go.yaml.in/yaml/v3"
)

// stubs stand in for the programs that the recipe runs. Like the real one, this gh
// finds a branch of the repository itself only through the API's list.
const stubs = `
gh() {
  [ "$1 $2 $3 $4 $5 $6 $7" = "api -X GET repos/example/shop/pulls -f head=example:topic --jq" ] || return 1
  echo "$PULLS" | jq -r "$8"
}
go() { echo "$7"; }
`

func TestTheForkRecipePostsToThePullRequestsOfTheAnalysedHead(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("jq is not installed")
	}
	text, err := os.ReadFile("../../docs/recipes/github-fork-post.yml")
	if err != nil {
		t.Fatal(err)
	}
	var workflow struct {
		Jobs struct {
			Post struct{ Steps []struct{ Run string } }
		}
	}
	if err := yaml.Unmarshal(text, &workflow); err != nil {
		t.Fatal(err)
	}
	steps := workflow.Jobs.Post.Steps
	const pulls = `[{"html_url": "one", "head": {"sha": "a"}}, {"html_url": "two", "head": {"sha": "b"}}, {"html_url": "three", "head": {"sha": "a"}}]`
	for head, want := range map[string]string{"a": "one\nthree\n", "b": "two\n", "overtaken": ""} {
		script := exec.CommandContext(t.Context(), "sh", "-ec", stubs+steps[len(steps)-1].Run)
		script.Env = append(os.Environ(), "GITHUB_REPOSITORY=example/shop", "SOURCE=example:topic", "HEAD_SHA="+head, "PULLS="+pulls)
		out, err := script.CombinedOutput()
		if err != nil || string(out) != want {
			t.Errorf("for the head %q it posted to %q, %v; want %q", head, out, err, want)
		}
	}
}
