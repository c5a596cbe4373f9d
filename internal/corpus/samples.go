package corpus

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// The commits that the samples' verdicts name.
const (
	SampleBase = "1d14ce8481cd6cf06a33460275adfb837d07fa03"
	SampleHead = "717e465b513c1e33d49d601a1002788a10083339"
)

// Sample returns the location of a file among the repository's own samples.
func Sample(name string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", "testdata", "samples", filepath.FromSlash(name))
}

// SampleTree returns the files of the sample pull request's "base" or "head".
func SampleTree(t testing.TB, side string) map[string]string {
	t.Helper()
	tree, dir := map[string]string{}, os.DirFS(Sample(side))
	err := fs.WalkDir(dir, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(dir, path)
		tree[strings.TrimSuffix(path, ".txt")] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}
