package suggest_test

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestSlipRatesOnSources logs the rates for made-up fixes to a tree of real files.
func TestSlipRatesOnSources(t *testing.T) {
	root, extension := filesNamedBy(t, "REVIEWPOST_SOURCES")
	sources := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != extension || strings.Contains(path, "testdata") {
			return err
		}
		content, err := os.ReadFile(path)
		if len(content) < 30_000 && !bytes.Contains(content, []byte("\r")) {
			sources[path] = string(content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	logRates(t, renamings(sources, 1500))
}

// oneChange matches the diff of a file in which a few adjacent lines were replaced.
var oneChange = regexp.MustCompile(`\n\+\+\+ b/(.+)\n@@.*\n((?: .*\n)*)((?:-.*\n){1,6})((?:\+.*\n){1,8})((?: .*\n)*)\s*\z`)

// TestSlipRatesOnHistory logs the rates for the small changes in a git repository.
func TestSlipRatesOnHistory(t *testing.T) {
	repo, extension := filesNamedBy(t, "REVIEWPOST_HISTORY")
	log, err := exec.Command("git", "-C", repo, "log", "--no-merges", "--no-renames", "--format=", "--unified=12", "--", "*"+extension).Output()
	if err != nil {
		t.Fatal(err)
	}
	unmarked := func(side string) (lines []string) {
		for line := range strings.Lines(side) {
			lines = append(lines, line[1:len(line)-1])
		}
		return lines
	}
	var trials []trial
	for file := range strings.SplitSeq(string(log), "diff --git ") {
		if m := oneChange.FindStringSubmatch(file); m != nil && !strings.Contains(file, "\r") {
			above, from, to := unmarked(m[2]), unmarked(m[3]), unmarked(m[4])
			if strings.TrimSpace(to[0]) != "" && strings.TrimSpace(to[len(to)-1]) != "" {
				trials = append(trials, trial{filepath.Base(m[1]), slices.Concat(above, from, unmarked(m[5])), len(above), len(above) + len(from), to})
			}
		}
	}
	logRates(t, trials)
}

func filesNamedBy(t *testing.T, variable string) (folder, extension string) {
	folder, extension, ok := strings.Cut(os.Getenv(variable), "*")
	if !ok {
		t.Skipf("%s is not set, as in some/folder/*.py", variable)
	}
	return folder, extension
}

func logRates(t *testing.T, trials []trial) {
	tallies := tallySlips(t, trials, func(slip, failure string) { t.Logf("%s: %s", slip, failure) })
	for _, slip := range slices.Sorted(maps.Keys(tallies)) {
		t.Logf("rate %-18s %+v", slip, *tallies[slip])
	}
	if n := tallies["none"]; n.right == 0 || n.right < n.total()*90/100 {
		t.Errorf("too few right fixes were offered: %+v", *n)
	}
}
