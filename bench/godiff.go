package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const diffSize = 20_000_000

// diffOfGo has git compare the installed Go's source with a copy in which some
// common names are changed. It returns the whole files that fit in diffSize.
func diffOfGo(ctx context.Context, dir string) ([]byte, error) {
	log.Print("making a diff of Go's source")
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	if err := writeRenamed(os.DirFS(filepath.Join(string(bytes.TrimSpace(root)), "src")), dir); err != nil {
		return nil, err
	}
	git := exec.CommandContext(ctx, "git", "diff", "--no-index", "--no-prefix", "a", "b")
	git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	diff, err := git.Output()
	if len(diff) == 0 { // git's status is 1 both for a difference and for some failures
		return nil, errors.Join(errors.New("git diff printed nothing"), err)
	}
	if len(diff) > diffSize {
		diff = diff[:bytes.LastIndex(diff[:diffSize], []byte("\ndiff --git "))+1]
	}
	return diff, nil
}

var renaming = strings.NewReplacer(" err ", " failure ", "\terr ", "\tfailure ", "t.Errorf(", "t.Fatalf(", "fmt.", "format.", "len(", "length(")

// writeRenamed puts each file that the renaming changes in dir/a, and the result in dir/b.
func writeRenamed(source fs.FS, dir string) error {
	return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, ".go") {
			return err
		}
		content, err := fs.ReadFile(source, name)
		before := string(content)
		after := renaming.Replace(before)
		if err != nil || after == before {
			return err
		}
		return errors.Join(writeFile(filepath.Join(dir, "a", name), before), writeFile(filepath.Join(dir, "b", name), after))
	})
}

func writeFile(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(content), 0o600)
}
