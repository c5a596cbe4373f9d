package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func writeTree(t *testing.T, top string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		name = filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func typoIn(path string) string {
	return `{"message": "Typo.", "location": {"path": "` + filepath.ToSlash(path) + `", "range": {"start": {"line": 16}}}}`
}

func TestInAFolderOfACheckoutNoRootIsNeeded(t *testing.T) {
	const ours, theirs = "[remote \"origin\"]\n\turl = git@forge.test:fork/shop.git\n", "[remote \"origin\"]\n\turl = https://forge.test/example/other\n"
	for name, c := range map[string]struct {
		files           map[string]string
		link, workspace string
		unrelated       bool
	}{
		"clone":              {files: map[string]string{"repo/.git/config": ours}},
		"worktree":           {files: map[string]string{"repo/.git": "gitdir: ../main/worktrees/repo", "main/worktrees/repo/commondir": "../..", "main/config": ours}},
		"submodule":          {files: map[string]string{"repo/.git/config": ours, "repo/shop/.git": "gitdir: ../.git/modules/shop", "repo/.git/modules/shop/config": theirs}},
		"link":               {files: map[string]string{"repo/.git/config": ours}, link: "repo/shop"},
		"workspace":          {workspace: "repo"},
		"below workspace":    {files: map[string]string{"repo/.git/config": ours}, workspace: "."},
		"another repository": {files: map[string]string{"repo/.git/config": theirs}, unrelated: true},
	} {
		t.Run(name, func(t *testing.T) {
			s, _, pr, url := openSample(t, everyforge.GitLab)
			tmp := t.TempDir()
			writeTree(t, tmp, c.files)
			writeTree(t, tmp, map[string]string{"repo/shop/coupon.go": ""})
			dir := filepath.Join(tmp, "repo/shop")
			if c.link != "" {
				if dir = filepath.Join(tmp, "link"); os.Symlink(filepath.Join(tmp, c.link), dir) != nil {
					t.Skip("no symbolic links here")
				}
			}
			if server, _, _ := strings.Cut(url, "/example/"); c.workspace != "" {
				s.env = map[string]string{
					"GITLAB_CI": "true", "CI_API_V4_URL": server + "/api/v4", "CI_PROJECT_PATH": "example/shop",
					"CI_MERGE_REQUEST_IID": "1", "CI_PROJECT_DIR": filepath.Join(tmp, c.workspace), "GITLAB_TOKEN": fakeforge.FullToken,
				}
			}
			t.Chdir(dir)
			for _, path := range []string{"coupon.go", "shop/coupon.go", filepath.Join(dir, "coupon.go")} {
				s.stdin = typoIn(path)
				row := s.result(0, "dry_run", "-dry-run", "-forge", "gitlab", "-head", pr.Head(), url, "-").Findings[0]
				if found := row.Outcome == "inline" && row.Path == "shop/coupon.go"; found != (!c.unrelated || path == "shop/coupon.go") {
					t.Errorf("%s gave %+v", path, row)
				}
			}
		})
	}
}

func TestAPreviewWarnsOnlyWhenNoFileMatches(t *testing.T) {
	diff, err := os.ReadFile(sampleDiff)
	if err != nil {
		t.Fatal(err)
	}
	top := t.TempDir()
	writeTree(t, top, map[string]string{".git/config": "", "pr.diff": string(diff), "shop/coupon.go": "", "shop/unchanged.go": ""})
	t.Chdir(filepath.Join(top, "shop"))
	for path, want := range map[string]string{"coupon.go": "1 inline", "unchanged.go": "1 withheld", "nowhere.go": "note: no_file_matched"} {
		out, errs := shell{T: t, stdin: typoIn(path)}.run(0, "-diff", "../pr.diff", "-")
		if !strings.Contains(out, want) || strings.Contains(errs, "-root") != (path == "nowhere.go") {
			t.Errorf("%s: want %q in\n%s%s", path, want, out, errs)
		}
	}
}
