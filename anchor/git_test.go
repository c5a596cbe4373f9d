package anchor_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/anchor"
)

type repo struct {
	*testing.T
	dir string
}

func newRepo(t *testing.T) repo {
	r := repo{t, t.TempDir()}
	r.git("init", "-q")
	return r
}

func (r repo) git(args ...string) []byte {
	r.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, &stderr)
	}
	return out
}

func (r repo) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r repo) write(name, content string) {
	r.Helper()
	name = filepath.Join(r.dir, name)
	r.must(os.MkdirAll(filepath.Dir(name), 0o755))
	r.must(os.WriteFile(name, []byte(content), 0o644))
}

func (r repo) remove(name string) { r.must(os.Remove(filepath.Join(r.dir, name))) }

func (r repo) commit(message string) {
	r.git("add", "-A")
	r.git("commit", "-qm", message)
}

func parse(t testing.TB, diff string) *anchor.Map {
	t.Helper()
	m, err := anchor.Parse([]byte(diff))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// A version pair has lines that are all different, so that there is only one
// right answer to where each went.
type versions struct {
	oldPath, path string
	before, after []string
}

func randomVersions(r *rand.Rand, id int) versions {
	names := []string{"f%d", "dir/f%d.go", "a/f%d", "b/a/f%d", "sp ace/f %d b/x", "menü %d plan.md", `q"%d`, "tab\t%d", `d%d/end\`, "%d trailing "}
	starts := []string{"", "\t", "-- ", "++ ", "@@ -1 +1 @@ ", "diff --git a/x b/x ", `\ `, "caf\xe9 "}
	v := versions{oldPath: fmt.Sprintf(names[r.IntN(len(names))], id)}
	v.path = v.oldPath
	ending, serial := []string{"\n", "\r\n"}[r.IntN(2)], 0
	line := func() string {
		serial++
		return fmt.Sprint(starts[r.IntN(len(starts))], "file ", id, " line ", serial, ending)
	}
	for range 30 + r.IntN(30) {
		kept := line()
		v.before = append(v.before, kept)
		if r.IntN(12) > 0 {
			v.after = append(v.after, kept)
		}
		for r.IntN(12) == 0 {
			v.after = append(v.after, line())
		}
	}
	for _, side := range [][]string{v.before, v.after} {
		if r.IntN(4) == 0 {
			side[len(side)-1] = strings.TrimSuffix(side[len(side)-1], ending)
		}
	}
	switch r.IntN(6) {
	case 0:
		v.path = fmt.Sprintf(names[r.IntN(len(names))], 1000+id)
	case 1:
		v.before = nil
	}
	return v
}

func TestAgreesWithGit(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 1)), newRepo(t)
	var files []versions
	for id := range 80 {
		v := randomVersions(random, id)
		if files = append(files, v); v.before != nil {
			r.write(v.oldPath, strings.Join(v.before, ""))
		}
	}
	r.commit("before")
	for _, v := range files {
		if v.before != nil {
			r.remove(v.oldPath)
		}
		r.write(v.path, strings.Join(v.after, ""))
	}
	r.commit("after")

	for _, command := range []string{
		"diff -U0 HEAD^ HEAD", "diff -U1 HEAD^ HEAD", "diff -U2 --no-prefix HEAD^ HEAD", "diff HEAD^ HEAD",
		"-c diff.mnemonicPrefix=true -c core.quotePath=false diff HEAD^",
		"diff --src-prefix=x/before/ --dst-prefix=y/z/after/ HEAD^ HEAD",
		"format-patch -1 --stdout", "show --stat -p",
	} {
		t.Run(command, func(t *testing.T) {
			m := parse(t, string(r.git(strings.Fields(command)...)))
			for _, v := range files {
				checkAnchors(t, m, v)
				checkCarry(t, m, v)
				checkOldSide(t, m, v)
			}
		})
	}
}

func checkAnchors(t *testing.T, m *anchor.Map, v versions) {
	for i, text := range v.after {
		old := slices.Index(v.before, text) + 1
		a, err := m.Resolve(v.path, i+1, i+1)
		if old > 0 && (errors.Is(err, anchor.ErrOutsideHunks) || slices.Equal(v.before, v.after)) {
			continue
		}
		if err != nil {
			t.Fatal(err)
		}
		got := a.Lines[0]
		if got.Number != i+1 || got.Text+got.Ending != text || got.Added != (old == 0) || old > 0 && got.Old != old {
			t.Fatalf("%q:%d is %+v, want %q from old line %d", v.path, i+1, got, text, old)
		}
		if v.before != nil && a.OldPath != v.oldPath {
			t.Fatalf("%q was %q, want %q", v.path, a.OldPath, v.oldPath)
		}
	}
}

func checkCarry(t *testing.T, m *anchor.Map, v versions) {
	for i := range v.before {
		for n := 1; n <= 3 && i+n <= len(v.before); n++ {
			path, got, err := m.Carry(v.oldPath, i+1, i+n)
			at := slices.Index(v.after, v.before[i])
			if at < 0 || at+n > len(v.after) || !slices.Equal(v.after[at:at+n], v.before[i:i+n]) {
				if !errors.Is(err, anchor.ErrChanged) {
					t.Fatalf("Carry(%q, %d, %d) = %v, %v, want ErrChanged", v.oldPath, i+1, i+n, got, err)
				}
			} else if want := (anchor.Span{Start: at + 1, End: at + n}); err != nil || path != v.path || got != want {
				t.Fatalf("Carry(%q, %d, %d) = %q, %v, %v, want %q, %v", v.oldPath, i+1, i+n, path, got, err, v.path, want)
			}
		}
	}
}

func TestEveryKindOfFile(t *testing.T) {
	r := newRepo(t)
	for _, name := range []string{"gone", "moved", "mode", "link", "source"} {
		r.write("d/"+name, strings.Repeat(name+"\n", 20))
	}
	r.write("d/binary", "\x00a")
	r.commit("before")
	r.remove("d/gone")
	r.remove("d/link")
	r.must(os.Symlink("mode", filepath.Join(r.dir, "d/link")))
	r.must(os.Chmod(filepath.Join(r.dir, "d/mode"), 0o755))
	r.git("mv", "d/moved", "d/renamed")
	r.write("d/copy", strings.Repeat("source\n", 20)+"more\n")
	r.write("d/binary", "\x00b")
	r.write("empty", "")
	r.git("add", "-A")
	r.git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",d/module")

	want := []anchor.File{
		{Path: "d/binary", OldPath: "d/binary", Status: anchor.Modified, Binary: true},
		{Path: "d/copy", OldPath: "d/source", Status: anchor.Copied},
		{Path: "d/gone", OldPath: "d/gone", Status: anchor.Deleted},
		{Path: "d/link", OldPath: "d/link", Status: anchor.Added},
		{Path: "d/mode", OldPath: "d/mode", Status: anchor.Modified},
		{Path: "d/module", OldPath: "d/module", Status: anchor.Added, Binary: true},
		{Path: "d/renamed", OldPath: "d/moved", Status: anchor.Renamed},
		{Path: "empty", OldPath: "empty", Status: anchor.Added},
	}
	for _, flag := range []string{"--patch", "--no-prefix", "--binary", "--full-index"} {
		m := parse(t, string(r.git("diff", "--cached", "-C", "-C", flag)))
		if diff := cmp.Diff(want, m.Files()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", flag, diff)
		}
		for path, want := range map[string]error{
			"d/binary": anchor.ErrBinary, "d/module": anchor.ErrBinary, "d/gone": anchor.ErrDeleted, "d/link": nil,
			"d/mode": anchor.ErrOutsideHunks, "empty": anchor.ErrOutsideHunks, "d/moved": anchor.ErrNotInDiff,
		} {
			if _, err := m.Resolve(path, 1, 1); !errors.Is(err, want) {
				t.Errorf("%s: Resolve(%q): %v, want %v", flag, path, err, want)
			}
		}
		for from, want := range map[string]string{
			"d/source": "d/source", "d/moved": "d/renamed", "d/mode": "d/mode", "d/gone": "", "d/link": "", "d/binary": "", "d/copy": "",
		} {
			if got, _, err := m.Carry(from, 2, 3); got != want || errors.Is(err, anchor.ErrChanged) != (want == "") {
				t.Errorf("%s: Carry(%q) = %q, %v, want %q", flag, from, got, err, want)
			}
		}
	}
}

func TestSeriesOfCommits(t *testing.T) {
	r := newRepo(t)
	r.write("base", "1\n")
	r.commit("base")
	r.write("one", "1\n")
	r.commit("one\n\nNot this:\n\ndiff --git a/quoted b/quoted\n--- a/quoted\n+++ b/quoted\n@@ -1 +1 @@\n-a\n+b\n")
	r.write("two", "2\n")
	r.commit("two")
	for _, command := range []string{"format-patch -2 --stdout", "format-patch -2 --stdout --no-signature", "log -p -2"} {
		m := parse(t, string(r.git(strings.Fields(command)...)))
		for _, path := range []string{"one", "two"} {
			if _, err := m.Resolve(path, 1, 1); err != nil || len(m.Files()) != 2 {
				t.Errorf("%s: %v, with files %v", command, err, m.Files())
			}
		}
	}

	r.write("two", "0\n2\n")
	r.commit("change two again")
	refused := func(commands ...string) {
		for _, command := range commands {
			if _, err := anchor.Parse(r.git(strings.Fields(command)...)); err == nil || !strings.Contains(err.Error(), `"two" is changed more than once`) {
				t.Errorf("%s: %v", command, err)
			}
		}
	}
	refused("format-patch -2 --stdout", "log -p -2", "log -p -2 --format=")
	r.git("mv", "two", "three")
	r.commit("rename it")
	refused("format-patch -2 --stdout", "log -p -2", "log -p -2 --format=")
}
