// Package corpus finds test data: the samples in this repository, and the public
// data and vendor API descriptions that are kept outside it.
package corpus

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
)

// Path returns the location of a file in the folder that REVIEWPOST_CORPUS
// names. It skips the test when that variable is unset.
func Path(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("REVIEWPOST_CORPUS")
	if root == "" {
		t.Skip("REVIEWPOST_CORPUS is not set")
	}
	return filepath.Join(root, filepath.FromSlash(name))
}

// Exhaustive reports whether REVIEWPOST_EXHAUSTIVE is set. It asks a slow test
// for all its cases and its largest inputs, in place of a sample.
func Exhaustive() bool { return os.Getenv("REVIEWPOST_EXHAUSTIVE") != "" }

// SkipUnlessExhaustive skips a test that needs a large input, and so cannot be sampled.
func SkipUnlessExhaustive(t testing.TB) {
	if t.Helper(); !Exhaustive() {
		t.Skip("it is slow; set REVIEWPOST_EXHAUSTIVE=1")
	}
}

// UnderRaceDetector reports whether the test was built with -race, which makes
// it several times slower and changes what it allocates.
func UnderRaceDetector() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
