package reviewpost_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	top, _ := filepath.Glob("*.md")
	docs, _ := filepath.Glob("docs/*.md")
	texts := map[string]string{}
	for _, name := range append(top, docs...) {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts[filepath.ToSlash(name)] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return texts
}

var (
	goBlock   = regexp.MustCompile("(?ms)^```go\n(.*?)^```")
	localLink = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
)

// usualImports are added to a snippet that is not a whole file.
var usualImports = []string{
	"cmp", "context", "encoding/json", "errors", "fmt", "log", "os", "strings", "testing", "time",
	module + "dedup", module + "review", module + "review/preset", module + "verdict",
	module + "provider", module + "provider/connect", module + "provider/fakeforge", module + "provider/providertest",
	module + "provider/github", module + "provider/github/githubtest", module + "provider/azuredevops",
}

func wholeFile(snippet string) string {
	if regexp.MustCompile(`(?m)^package `).MatchString(snippet) {
		return snippet
	}
	lines := []string{"package snippet"}
	for _, name := range usualImports {
		if regexp.MustCompile(`(?m)^[^/"\n]*\b` + path.Base(name) + `\.[A-Z]`).MatchString(snippet) {
			lines = append(lines, fmt.Sprintf("import %q", name))
		}
	}
	return strings.Join(append(lines, snippet), "\n")
}

func TestGoSnippetsCompile(t *testing.T) {
	corpus.SkipUnlessExhaustive(t)
	dir := t.TempDir()
	overlay := map[string]string{}
	args := []string{"build", "-overlay", filepath.Join(dir, "overlay.json"), "-o", os.DevNull}
	for name, text := range pages(t) {
		for i, match := range goBlock.FindAllStringSubmatch(text, -1) {
			id := fmt.Sprintf("%s_%d", strings.TrimSuffix(filepath.Base(name), ".md"), i+1)
			file := filepath.Join(dir, id+".go")
			if err := os.WriteFile(file, []byte(wholeFile(match[1])), 0o600); err != nil {
				t.Fatal(err)
			}
			overlay[filepath.Join("docs", id, "snippet.go")] = file
			args = append(args, "./docs/"+id)
		}
	}
	if len(overlay) == 0 {
		t.Fatal("no snippets were found")
	}
	config, _ := json.Marshal(map[string]map[string]string{"Replace": overlay})
	if err := os.WriteFile(args[2], config, 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestLinksLeadToFiles(t *testing.T) {
	for name, text := range pages(t) {
		for _, match := range localLink.FindAllStringSubmatch(goBlock.ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(name), match[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
