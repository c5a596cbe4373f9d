package reviewpost_test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/reviewpost/reviewpost/"

// layers lists the packages from the bottom up. Each imports only from layers
// below its own.
var layers = [][]string{
	{"internal/lazyregexp"},
	{"internal/dialect", "internal/keylock", "internal/markdown", "internal/patch", "internal/terminal", "internal/repopath", "internal/secret", "internal/snippet", "dedup/internal/texthash", "verdict/internal/console"},
	{"encoding", "anchor", "verdict/internal/tree", "verdict/internal/fmtdiff", "verdict/internal/answer", "verdict/internal/prose", "dedup/internal/similar"},
	{"verdict", "internal/notebook"},
	{"suggest", "dedup"},
	{"provider", "internal/pause"},
	{"internal/transport", "provider/fakeforge", "provider/github/githubtest/internal/*"},
	{"provider/github", "provider/azuredevops", "provider/bitbucket", "provider/gitlab", "provider/gitea", "provider/memory"},
	{"provider/providertest", "provider/*/*test"},
	{"review/internal/outcome"},
	{"review/internal/source", "review/view"},
	{"review/internal/scope"},
	{"review/internal/ledger", "review/internal/intake", "review/internal/pathfind", "review/internal/caused"},
	{"review/internal/place", "review/internal/counted"},
	{"review/internal/render", "review/internal/match", "review/internal/step"},
	{"review/internal/reword"},
	{"review/internal/life", "review/internal/jobreport"},
	{"review/internal/actions", "review/internal/threads", "review/internal/vote"},
	{"review/internal/summary"},
	{"review/internal/plan"},
	{"review/internal/remote", "review/internal/botname"},
	{"review/internal/apply"},
	{"review/internal/pipeline"},
	{"review"},
	{"review/preset", "provider/connect"},
	{"internal/corpus"},
	{"internal/everyforge", "internal/realgitea"},
	{"review/internal/stagetest", "internal/sweep", "internal/lives", "examples/*"},
}

// pure is how many layers use no network, clock, environment or working directory.
const pure = 5

func layerOf(t *testing.T, pkg string) int {
	t.Helper()
	n := slices.IndexFunc(layers, func(patterns []string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			ok, _ := path.Match(pattern, pkg)
			return ok
		})
	})
	if n < 0 {
		t.Errorf("%s is in no layer", pkg)
	}
	return n
}

func TestImportsPointDownwards(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		pkg, ok := strings.CutPrefix(names[0], module)
		if !ok {
			continue
		}
		layer := layerOf(t, pkg)
		for _, name := range names[1:] {
			imported, ours := strings.CutPrefix(name, module)
			switch {
			case ours && layerOf(t, imported) >= layer:
				t.Errorf("%s imports %s, which is not below it", pkg, imported)
			case ours && strings.HasPrefix(pkg, "review") && !strings.HasSuffix(pkg, "test") && strings.HasPrefix(imported, "provider/"):
				t.Errorf("%s imports the concrete %s", pkg, imported)
			case layer < pure && slices.Contains([]string{"net", "net/http", "os", "os/exec", "time", "path/filepath"}, name):
				t.Errorf("%s is pure, but imports %s", pkg, name)
			}
		}
	}
}
