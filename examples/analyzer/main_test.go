package main

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
	"github.com/reviewpost/reviewpost/review"
)

// TestMain lets the test binary stand in for the analyzers' own driver.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "-fix" {
		multichecker.Main(analyzers...)
	}
	m.Run()
}

// The module is in a folder of the repository, and has one old diagnostic.
var base = fakeforge.Files{
	"shop/go.mod":     "module shop\n\ngo 1.26\n",
	"shop/old/old.go": "package old\n\nvar Old interface{}\n",
}

// added has one diagnostic in each file, apart from the two of loops.go.
var added = fakeforge.Files{
	// Columns count bytes.
	"shop/any.go": "package shop\n\nvar größe, 価格 interface{} = \"é\", 2 // 🛒\n",
	// Several lines become one.
	"shop/minmax.go": `package shop

func clamp(n, limit int) int {
	x := n
	if x > limit {
		x = limit
	}
	return x
}
`,
	// One fix has several edits, and the other deletes a line.
	"shop/loops.go": `package shop

func loops(prices []int) {
	for i := 0; i < 10; i++ {
		println(i)
	}
	for _, p := range prices {
		p := p
		go println(p)
	}
}
`,
	"shop/line.go":      "package shop\n\n//line grammar.y:900\nvar value interface{}\n",
	"shop/shop_test.go": "package shop\n\nvar fixture interface{}\n",
}

var forges = map[string]struct {
	url string
	new func() *fakeforge.Server
}{
	"github": {"https://github.com/example/shop/pull/1", func() *fakeforge.Server { return githubtest.New().Server }},
	"gitlab": {"https://gitlab.com/example/shop/-/merge_requests/1", func() *fakeforge.Server { return gitlabtest.New().Server }},
	"azure":  {"/example/_git/shop/pullrequest/1", func() *fakeforge.Server { return azuredevopstest.New().Server }},
}

type scene struct {
	*testing.T
	root   string
	server *fakeforge.Server
	pr     *fakeforge.PR
	target *connect.Target
}

func newScene(t *testing.T, forge string, change fakeforge.Files) *scene {
	s := &scene{T: t, root: t.TempDir(), server: forges[forge].new()}
	head := maps.Clone(base)
	maps.Copy(head, change)
	s.git("init", "-q")
	s.pr = s.server.OpenPR(fakeforge.NewPR{Base: base, Head: head, HeadSHA: s.commit(head)})

	url := forges[forge].url
	if strings.HasPrefix(url, "/") {
		url = s.server.Config().BaseURL + url
	}
	var err error
	if s.target, err = connect.Open(url, nil, connect.WithToken(fakeforge.FullToken), connect.WithHTTPClient(s.server.Client())); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *scene) git(args ...string) string {
	s.Helper()
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
	out, err := git(s.Context(), s.root, append(settings, args...)...)
	if err != nil {
		s.Fatal(err)
	}
	return out
}

func (s *scene) write(files fakeforge.Files) {
	s.Helper()
	for path, text := range files {
		name := filepath.Join(s.root, path)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			s.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			s.Fatal(err)
		}
	}
}

func (s *scene) commit(files fakeforge.Files) string {
	s.write(files)
	s.git("add", ".")
	s.git("commit", "-qm", "Change")
	return s.git("rev-parse", "HEAD")
}

func (s *scene) run(pattern string) (*review.Result, error) {
	return run(s.Context(), s.target, filepath.Join(s.root, "shop"), []string{pattern})
}

func (s *scene) post(pattern string) *review.Result {
	s.Helper()
	res, err := s.run(pattern)
	if err != nil {
		s.Fatal(err)
	}
	return res
}

func TestSuggestionsGiveTheBytesOfTheAnalyzersOwnFix(t *testing.T) {
	for forge := range forges {
		t.Run(forge, func(t *testing.T) {
			s := newScene(t, forge, added)
			if res := s.post("./..."); res.Count(review.Inline) != 6 || res.Count(review.Withheld) != 1 || len(res.Findings) != 7 {
				t.Fatalf("got %s, want 6 inline and the old one withheld", res)
			}
			if res := s.post("./..."); res.Posted {
				t.Errorf("a second run wrote again: %s", res)
			}
			for _, thread := range s.pr.Threads() {
				if thread.Path == "" {
					continue
				}
				if _, err := s.pr.ApplySuggestion(thread.ID); err != nil {
					t.Errorf("%s: %v\n%s", thread.Position, err, thread.Comments[0].Body)
				}
			}

			fix := exec.CommandContext(t.Context(), os.Args[0], "-fix", ".")
			fix.Dir = filepath.Join(s.root, "shop")
			if out, err := fix.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			for path, before := range added {
				want, err := os.ReadFile(filepath.Join(s.root, path))
				if got, _ := s.pr.File(path); err != nil || got != string(want) || got == before {
					t.Errorf("%s (%v):\n got %q\nwant %q", path, err, got, want)
				}
			}
		})
	}
}

func TestRetiresOnlyInTheFilesAnalysed(t *testing.T) {
	s := newScene(t, "github", fakeforge.Files{
		"shop/a.go":     "package shop\n\nvar A interface{}\n",
		"shop/sub/b.go": "package sub\n\nvar B interface{}\n",
		"shop/gen.go":   "// Code generated by a tool. DO NOT EDIT.\n\npackage shop\n\nvar G interface{}\n",
	})
	s.post("./...")
	fixed := fakeforge.Files{"shop/a.go": "package shop\n\nvar A any\n"}
	s.pr.Push(fakeforge.Edit{Write: fixed, SHA: s.commit(fixed)})
	res := s.post(".")

	var open []string
	for _, thread := range s.pr.Threads() {
		if thread.Path != "" && !thread.Resolved {
			open = append(open, thread.Path)
		}
	}
	if res.Retired != 1 || !slices.Equal(open, []string{"shop/sub/b.go"}) {
		t.Errorf("retired %d and left %q open:\n%s", res.Retired, open, s.pr)
	}
}

func TestPostsNothingWhenTheAnalysisIsNotOfThePullRequest(t *testing.T) {
	s := newScene(t, "github", fakeforge.Files{"shop/bad/bad.go": "package bad\n\nvar x int = \"\"\n", "shop/docs/a.md": "Text.\n"})
	refuses := func(pattern, why string) {
		t.Helper()
		if _, err := s.run(pattern); err == nil || !strings.Contains(err.Error(), why) || len(s.server.Writes()) > 0 {
			t.Errorf("got %v and %d writes, want none and %q", err, len(s.server.Writes()), why)
		}
	}
	refuses("./...", "bad.go")
	refuses("./docs/...", "matches no Go file")

	edit := fakeforge.Files{"shop/old/old.go": "package old\n\n\nvar Old interface{}\n"}
	s.write(edit)
	refuses("./old", "uncommitted")
	s.commit(edit)
	refuses("./old", string(review.ReasonStale))
}
