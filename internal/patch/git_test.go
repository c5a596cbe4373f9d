package patch

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
)

// gitDiff returns what git prints, with its default settings, for two folders
// "old" and "new" that hold files.
func gitDiff(t *testing.T, files map[string]string, args ...string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "git", slices.Concat([]string{"diff", "--no-index"}, args, []string{"old", "new"})...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 1 { // which says that the folders differ
		t.Fatalf("git diff: %v", err)
	}
	return string(out)
}

// realCode returns the lines of files in this repository.
func realCode(t *testing.T) (files [][]string) {
	t.Helper()
	for _, pattern := range []string{"../../provider/*/*.go", "../../docs/*.md"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, slices.Collect(strings.Lines(string(content))))
		}
	}
	return files
}

// stretch returns the bounds of up to most lines.
func stretch(r *rand.Rand, lines []string, most int) (start, end int) {
	start = r.IntN(len(lines) + 1)
	return start, min(len(lines), start+1+r.IntN(most))
}

// An editor changes a copy of lines. It may take text from other.
type editor func(r *rand.Rand, lines, other []string) []string

func insertTwin(r *rand.Rand, lines, _ []string) []string {
	start, end := stretch(r, lines, 8)
	twin := lines[start:end]
	if r.IntN(2) == 0 {
		twin = []string{"\tif err != nil {\n", "\t\treturn err\n", "\t}\n", "\n"}[:3+r.IntN(2)]
	}
	return slices.Concat(lines[:end], twin, lines[end:])
}

func insertOther(r *rand.Rand, lines, other []string) []string {
	at := r.IntN(len(lines) + 1)
	start, end := stretch(r, other, 30)
	return slices.Concat(lines[:at], other[start:end], lines[at:])
}

func remove(r *rand.Rand, lines, _ []string) []string {
	start, end := stretch(r, lines, 15)
	return slices.Concat(lines[:start], lines[end:])
}

func move(r *rand.Rand, lines, _ []string) []string {
	start, end := stretch(r, lines, 30)
	rest := slices.Concat(lines[:start], lines[end:])
	return slices.Insert(rest, r.IntN(len(rest)+1), lines[start:end]...)
}

func rewrite(r *rand.Rand, lines, other []string) []string {
	start, end := stretch(r, lines, 40)
	from, to := stretch(r, other, 40)
	return slices.Concat(lines[:start], other[from:to], lines[end:])
}

func indent(r *rand.Rand, lines, _ []string) []string {
	start, end := stretch(r, lines, 10)
	lines = slices.Clone(lines)
	for i := start; i < end; i++ {
		lines[i] = []string{"\t", "  "}[start%2] + lines[i]
	}
	return lines
}

var functionName = regexp.MustCompile(`(?m)^(@@ .*? @@).*$`)

func TestHunksAreThoseOfGit(t *testing.T) {
	code := realCode(t)
	anyEdit := []editor{insertTwin, insertOther, remove, move, rewrite, indent}
	for name, tc := range map[string]struct {
		editors              []editor
		cases, joined, edits int
	}{
		"insertions":  {[]editor{insertTwin, insertTwin, insertOther}, 150, 1, 8},
		"any edit":    {anyEdit, 150, 1, 12},
		"large files": {anyEdit, 4, 60, 600},
		"huge files":  {[]editor{move}, 1, 400, 400},
	} {
		t.Run(name, func(t *testing.T) {
			if corpus.Exhaustive() {
				tc.cases *= 20
			}
			r, files := rand.New(rand.NewPCG(7, 8)), map[string]string{}
			for n := range tc.cases {
				var lines []string
				for range tc.joined {
					lines = append(lines, code[r.IntN(len(code))]...)
				}
				for _, folder := range []string{"old/", "new/"} {
					for range 1 + r.IntN(tc.edits) {
						lines = tc.editors[r.IntN(len(tc.editors))](r, lines, code[r.IntN(len(code))])
					}
					files[folder+strconv.Itoa(n)] = strings.Join(lines, "")
				}
			}
			printed := map[string]string{}
			for _, part := range strings.Split("\n"+gitDiff(t, files), "\ndiff --git a/old/")[1:] {
				n, _, _ := strings.Cut(part, " ")
				part = strings.TrimSuffix(part[strings.Index(part, "\n@@")+1:], "\n") + "\n"
				printed[n] = functionName.ReplaceAllString(part, "$1")
			}
			for i := range tc.cases {
				n := strconv.Itoa(i)
				if got := hunks(files["old/"+n], files["new/"+n]); got != printed[n] {
					t.Errorf("case %s:\n%.1500s\ngit has:\n%.1500s", n, got, printed[n])
				}
			}
		})
	}
}

func TestSimilarityIsGitsRenameScore(t *testing.T) {
	code, r := realCode(t), rand.New(rand.NewPCG(9, 10))
	const cases = 20
	pointsOff := 0
	for n := range cases {
		lines := code[r.IntN(len(code))]
		before := strings.Join(lines, "")
		for range n {
			lines = rewrite(r, lines, code[r.IntN(len(code))])
		}
		after := strings.ReplaceAll(strings.Join(lines, ""), "\n", []string{"\n", "\n", "\r\n"}[n%3])
		want := 0
		_, _ = fmt.Sscanf(gitDiff(t, map[string]string{"old/a": before, "new/b": after}, "-M1%", "--name-status"), "R%d", &want)
		pointsOff += abs(int(100*Similarity([]byte(before), []byte(after))) - want)
	}
	// Git compares hashes of lines, and now and then two collide.
	if pointsOff > cases {
		t.Errorf("the scores of %d cases are %d percentage points from git's in all", cases, pointsOff)
	}
}
