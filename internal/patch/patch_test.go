package patch

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestWrite(t *testing.T) {
	for name, tc := range map[string]struct {
		change Change
		want   string
	}{
		"unchanged":    {Change{"f", "f", []byte("x"), []byte("x")}, ""},
		"empty file":   {Change{NewPath: "f"}, "diff --git a/f b/f\nnew file mode 100644\n"},
		"pure rename":  {Change{"f", "ü", []byte("x"), []byte("x")}, "diff --git a/f \"b/\\303\\274\"\nrename from f\nrename to \"\\303\\274\"\n"},
		"added binary": {Change{NewPath: "f", New: []byte{0}}, "diff --git a/f b/f\nnew file mode 100644\nBinary files /dev/null and b/f differ\n"},
		"endings": {
			Change{"a b", "a b", []byte("x\r\n"), []byte("x")},
			"diff --git a/a b b/a b\n--- a/a b\t\n+++ b/a b\t\n@@ -1 +1 @@\n-x\r\n+x\n\\ No newline at end of file\n",
		},
	} {
		var buf bytes.Buffer
		if Write(&buf, tc.change); buf.String() != tc.want {
			t.Errorf("%s:\n got %q\nwant %q", name, buf.String(), tc.want)
		}
	}
}

func TestWriteHunksEndsTheLastLine(t *testing.T) {
	var buf bytes.Buffer
	WriteHunks(&buf, "f", "", "@@ -1 +0,0 @@\n-x")
	if want := "diff --git a/f b/f\ndeleted file mode 100644\n--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n"; buf.String() != want {
		t.Errorf("got %q, want %q", buf.String(), want)
	}
}

// edited returns n lines of a vocabulary, and the same with a tenth of them changed.
func edited(r *rand.Rand, n, vocabulary int, ending string) (before, after []byte, changes int) {
	for range n {
		line := fmt.Sprint("line ", r.IntN(vocabulary), ending)
		before = append(before, line...)
		switch r.IntN(20) {
		case 0:
			changes++
		case 1:
			changes++
			after = fmt.Append(after, line, "line ", r.IntN(vocabulary), ending)
		default:
			after = append(after, line...)
		}
	}
	return before, after, changes
}

func TestGitAppliesIt(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	dir := t.TempDir()
	names := []string{"plain", "with space", "menü", `q"uote`, "tab\there", `back\slash`}
	var diff bytes.Buffer
	var changes []Change
	for i := range 150 {
		c := Change{OldPath: fmt.Sprint(names[i%len(names)], i)}
		c.NewPath = c.OldPath
		c.Old, c.New, _ = edited(r, r.IntN(1<<r.IntN(13)), 2<<r.IntN(20), []string{"\n", "\r\n"}[r.IntN(2)])
		switch r.IntN(8) {
		case 0:
			c.OldPath, c.Old = "", nil
		case 1:
			c.NewPath, c.New = "", nil
		case 2:
			c.NewPath = "moved/" + c.OldPath
		case 3:
			c.Old = bytes.TrimSpace(c.Old)
		case 4:
			c.New = bytes.TrimSpace(c.New)
		}
		if c.OldPath != "" {
			if err := os.WriteFile(filepath.Join(dir, c.OldPath), c.Old, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		Write(&diff, c)
		changes = append(changes, c)
	}
	cmd := exec.Command("git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
	cmd.Dir, cmd.Stdin = dir, &diff
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v\n%s", err, out)
	}
	for _, c := range changes {
		if c.OldPath != "" && c.OldPath != c.NewPath {
			if _, err := os.Stat(filepath.Join(dir, c.OldPath)); err == nil {
				t.Errorf("%q is still there", c.OldPath)
			}
		}
		if c.NewPath != "" {
			if got, err := os.ReadFile(filepath.Join(dir, c.NewPath)); err != nil || !bytes.Equal(got, c.New) {
				t.Errorf("%q differs after git apply (%v)", c.NewPath, err)
			}
		}
	}
}

func TestBigChangeLeavesUnchangedLinesAlone(t *testing.T) {
	for _, vocabulary := range []int{50, 5000, 1 << 30} {
		before, after, want := edited(rand.New(rand.NewPCG(3, 4)), 20000, vocabulary, "\n")
		text := hunks(string(before), string(after))
		if got := strings.Count(text, "\n+") + strings.Count(text, "\n-"); got > want+want/20 {
			t.Errorf("vocabulary of %d: %d lines changed, want about %d", vocabulary, got, want)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, vocabulary := range []int{50, 1 << 30} {
		for _, n := range []int{100, 10_000, 100_000} {
			before, after, _ := edited(rand.New(rand.NewPCG(5, 6)), n, vocabulary, "\n")
			b.Run(fmt.Sprintf("vocabulary=%d/lines=%d", vocabulary, n), func(b *testing.B) {
				for b.Loop() {
					Write(new(bytes.Buffer), Change{"f", "f", before, after})
				}
			})
		}
	}
}

// Shuffled lines are the worst case: every line has a partner, and few can keep it.
func BenchmarkWriteShuffled(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		var before, after []byte
		for i, shuffled := range rand.New(rand.NewPCG(5, 6)).Perm(n) {
			before, after = fmt.Appendln(before, i), fmt.Appendln(after, shuffled)
		}
		b.Run(fmt.Sprint("lines=", n), func(b *testing.B) {
			for b.Loop() {
				Write(new(bytes.Buffer), Change{"f", "f", before, after})
			}
		})
	}
}
