package anchor_test

import (
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/reviewpost/reviewpost/anchor"
)

func sample(t testing.TB) string {
	t.Helper()
	diff, err := os.ReadFile("../testdata/samples/pr.diff")
	if err != nil {
		t.Fatal(err)
	}
	return string(diff)
}

func gitFile(path, hunks string) string {
	return "diff --git a/" + path + " b/" + path + "\n--- a/" + path + "\n+++ b/" + path + "\n" + hunks
}

func contents(t *testing.T, m *anchor.Map) map[anchor.File][]anchor.Hunk {
	t.Helper()
	all := map[anchor.File][]anchor.Hunk{}
	for _, f := range m.Files() {
		var err error
		if all[f], err = m.Hunks(f.Path); err != nil {
			t.Error(err)
		}
	}
	return all
}

func TestDiffAsPeopleSaveIt(t *testing.T) {
	diff := sample(t)
	crlf := strings.ReplaceAll(diff, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(diff)
	want := contents(t, parse(t, diff))
	for name, saved := range map[string]string{
		"BOM":                  "\uFEFF" + diff,
		"CRLF":                 crlf,
		"PowerShell":           little,
		"big-endian":           big,
		"stripped context":     strings.ReplaceAll(diff, "\n \n", "\n\n"),
		"stripped, CRLF":       strings.ReplaceAll(crlf, "\n \r\n", "\n\r\n"),
		"blank lines around":   "\n" + diff + "\n\n",
		"in a fence":           "```diff\n" + diff + "```",
		"trimmed":              strings.TrimSuffix(diff, "\n"),
		"trimmed, CRLF":        strings.TrimSuffix(crlf, "\r\n"),
		"trimmed mail":         diff + "-- \n2.39.5",
		"stripped signature":   diff + "--\n2.39.5\n",
		"after a shell prompt": "$ git diff main\n" + diff,
	} {
		t.Run(name, func(t *testing.T) {
			if d := cmp.Diff(want, contents(t, parse(t, saved))); d != "" {
				t.Errorf("(-want +got):\n%s", d)
			}
		})
	}
}

func TestNames(t *testing.T) {
	const hunk, stamp = "@@ -1 +1 @@\n-a\n+b\n", "\t2024-05-01 10:00:00.000000000 +0000\n"
	const epoch = "\t1970-01-01 00:00:00.000000000 +0000\n"
	for diff, want := range map[string]string{
		`diff --git "a/notes/men\303\274 plan.md" "b/notes/men\303\274 plan.md"` + "\n" +
			`--- "a/notes/men\303\274 plan.md"` + "\n" + `+++ "b/notes/men\303\274 plan.md"` + "\n" + hunk: "modified notes/menü plan.md",
		"diff --git a/one.txt b/two.txt\n--- a/one.txt\n+++ b/two.txt\n" + hunk:                   "modified two.txt",
		"--- a/d/f\n+++ b/d/f\n" + hunk + "--- /dev/null\n+++ b/g\n@@ -0,0 +1 @@\n+b\n":           "modified d/f, added g",
		"--- b/f\n+++ b/f\n" + hunk + "--- b/g\n+++ /dev/null\n@@ -1 +0,0 @@\n-b\n":               "modified b/f, deleted b/g",
		"--- d/f.orig" + stamp + "+++ d/f" + stamp + hunk:                                         "modified d/f",
		"--- ./f" + stamp + "+++ ./f.new" + stamp + hunk:                                          "modified f",
		"--- /tmp/f" + stamp + "+++ src/pkg/f" + stamp + hunk:                                     "modified src/pkg/f",
		"Index: d/f\n====\n--- d/f\t(revision 1)\n+++ d/f\t(working copy)\n" + hunk:               "modified d/f",
		gitFile("f", hunk) + "diff -u old/g new/g\n--- old/g\n+++ new/g\n" + hunk:                 "modified f, modified g",
		"--- old/f" + epoch + "+++ new/f" + stamp + "@@ -0,0 +1 @@\n+b\n":                         "added f",
		"--- old/f" + epoch + "+++ new/f" + epoch + hunk:                                          "modified f",
		"--- old/f\n+++ new/f\n" + hunk + "Only in new: h\nBinary files old/g and new/g differ\n": "modified f, modified g",
		"--- a/f\n+++ b/f\n@@ -1 +1 @@\n--- x\n+++ y\n@@ -5 +5 @@\n--- x\n+++ y\n":                "modified f",
		"--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n--- sql\n+++ c\n x\n":                                 "modified f",
	} {
		m := parse(t, diff)
		contents(t, m)
		var got []string
		for _, f := range m.Files() {
			got = append(got, string(f.Status)+" "+f.Path)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %q from:\n%s", got, want, diff)
		}
	}
}

func TestEmptyDiffIsNoError(t *testing.T) {
	for _, diff := range []string{"", "\n", "\uFEFF", "\xff\xfe\r\x00\n\x00"} {
		if _, err := parse(t, diff).Resolve("f", 1, 1); !errors.Is(err, anchor.ErrNotInDiff) {
			t.Errorf("%q: %v", diff, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	good := gitFile("f", "@@ -1 +1 @@\n-a\n+b\n")
	for diff, want := range map[string]string{
		"<!DOCTYPE html>\n<pre>\n" + good + "</pre>\n": "HTML",
		`{"message": "Not Found"}`:                     "no line starts with",
		"\x1b[1mdiff --git a/f b/f\x1b[m\n":            "--no-color",
		"@@ -1 +1 @@\n-a\n+b\n":                        "no file header",
		"diff --cc f\n":                                "merge",
		good + good:                                    "more than once",
		good + "diff --git a/g b/g\nold mode 100644\nnew mode 1007": "cut short",
		good[:len(good)-3]:   "cut short",
		good + "+c\n":        "more lines",
		"--- a/f\n+++ b/f\n": "no hunk",
		"diff --git \n":      "names no file",
	} {
		if m, err := anchor.Parse([]byte(diff)); m != nil || !errors.Is(err, anchor.ErrDamaged) || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): %v, want %q", diff, err, want)
		}
	}
}

func TestEveryCutThatShowsIsAnError(t *testing.T) {
	diff := sample(t)
	for cut := 1; cut < len(diff); cut++ {
		head, rest := diff[:cut], diff[cut:]
		lastLine := head[strings.LastIndex(strings.TrimSuffix(head, "\n"), "\n")+1:]
		hidden := strings.HasPrefix(rest, "diff --git") || strings.HasPrefix(rest, `\ No`) || strings.HasPrefix(rest, "\ndiff --git") && lastLine[0] == '\\' ||
			strings.HasPrefix(rest, "@@ -") && !strings.HasPrefix(lastLine, "+++")
		// An added or deleted file may be empty, and git diff -D shows no hunks.
		hidden = hidden || strings.HasSuffix(lastLine, " file mode 100644\n") || strings.HasSuffix(lastLine, "..0000000\n")
		// A cut in a hunk's last line looks like a trimmed newline.
		_, next, _ := strings.Cut(rest, "\n")
		endsHunk := next == "" || strings.HasPrefix(next, "diff --git") || strings.HasPrefix(next, "@@ -") || strings.HasPrefix(next, `\ No`)
		hidden = hidden || endsHunk && !strings.HasSuffix(head, "\n") && (strings.ContainsAny(lastLine[:1], " +-") && !strings.HasPrefix(lastLine, "+++") || strings.HasSuffix(lastLine, " differ"))
		if _, err := anchor.Parse([]byte(head)); err == nil && !hidden {
			t.Errorf("no error for a cut after %q", lastLine)
		}
	}
}

func TestDamageStaysInItsFile(t *testing.T) {
	for name, hunks := range map[string]string{
		"too few lines":  "@@ -1,3 +1,3 @@\n-a\n+b\n",
		"too many lines": "@@ -1 +1 @@\n-a\n+b\n+c\n",
		"foreign line":   "@@ -1,2 +1,2 @@\n-a\nwrapped\n+b\n c\n",
		"bad header":     "@@ -1 +x @@\n-a\n+b\n",
		"out of order":   "@@ -5 +5 @@\n-a\n+b\n@@ -1 +1 @@\n-a\n+b\n",
		"line zero":      "@@ -0 +0 @@\n-a\n+b\n",
		"huge number":    "@@ -1 +9223372036854775807 @@\n-a\n+b\n",
		"no hunks":       "",
	} {
		m := parse(t, gitFile("bad", hunks)+gitFile("good", "@@ -1 +1 @@\n-a\n+b\n"))
		_, resolve := m.Resolve("bad", 1, 1)
		_, find := m.Find("bad", "b")
		_, listed := m.Hunks("bad")
		_, _, carry := m.Carry("bad", 9, 9)
		for _, err := range []error{resolve, find, listed, carry} {
			if !errors.Is(err, anchor.ErrDamaged) {
				t.Errorf("%s: %v", name, err)
			}
		}
		if _, err := m.Resolve("good", 1, 1); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestResolve(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	m := parse(t, gitFile("f", "@@ -4,0 +5,2 @@\n+a\n+"+long+"\n@@ -5 +7 @@\n-c\n+d\n@@ -9 +10,0 @@\n-e\n@@ -28,0 +30 @@\n+f\n"))
	for _, tc := range []struct {
		start, end int
		want       error
	}{
		{5, 6, nil}, {7, 7, nil}, {6, 7, anchor.ErrAcrossHunks}, {7, 30, anchor.ErrAcrossHunks},
		{4, 5, anchor.ErrOutsideHunks}, {10, 10, anchor.ErrOutsideHunks}, {11, 11, anchor.ErrOutsideHunks}, {30, 31, anchor.ErrOutsideHunks},
		{0, 5, anchor.ErrBadRange}, {6, 5, anchor.ErrBadRange},
	} {
		if a, err := m.Resolve("f", tc.start, tc.end); !errors.Is(err, tc.want) || err == nil && (a.Start() != tc.start || a.End() != tc.end) {
			t.Errorf("%d-%d: lines %d-%d and %v, want %v", tc.start, tc.end, a.Start(), a.End(), err, tc.want)
		}
	}
	hunks, _ := m.Hunks("f")
	if hunks[0].Lines[1].Text != long {
		t.Error("the long line was cut")
	}
	if d := cmp.Diff([]anchor.Hunk{
		{Start: 7, Lines: []anchor.Line{{Number: 7, Old: 6, Added: true, Text: "d", Ending: "\n"}}, Removed: []string{"c"}},
		{Start: 11, Removed: []string{"e"}},
	}, hunks[1:3]); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}

func TestCarryDoesNotGuessAtWithheldHunks(t *testing.T) {
	m := parse(t, "diff --git a/f b/f\nindex 0000000..0000000\n")
	if _, _, err := m.Carry("f", 1, 1); !errors.Is(err, anchor.ErrChanged) {
		t.Errorf("got %v, want ErrChanged", err)
	}
}

func TestConcurrentUse(t *testing.T) {
	m := parse(t, sample(t))
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			if a, err := m.Find("shop/cart.go", "it := items[i]"); err != nil || a.Start() != 20 {
				t.Errorf("line %d, %v", a.Start(), err)
			}
		})
	}
	wg.Wait()
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample(f)))
	f.Add([]byte("--- a/f\r\n+++ b/f\r\n@@ -1,2 +1,2 @@\r\n-a\r\n+b\r\n\r\nBinary files a/g and b/g differ\n"))
	f.Add([]byte("From 1234567 Mon\n---\n f | 1 +\ndiff --git \"a/\\303\" b/g\ncopy from \"\\303\"\ncopy to g\nGIT binary patch\nliteral 0\nHcmV?d00001\n\n-- \n"))
	f.Add([]byte(gitFile("f", "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b\n@@ -5,0 +6 @@\n+c\n")))
	f.Fuzz(func(t *testing.T, diff []byte) {
		m, err := anchor.Parse(diff)
		if err != nil {
			return
		}
		for _, file := range m.Files() {
			hunks, _ := m.Hunks(file.Path)
			for i, h := range hunks {
				for _, line := range h.Lines {
					a, err := m.Resolve(file.Path, line.Number, line.Number)
					if err != nil || a.Hunk != i || a.Lines[0] != line {
						t.Fatalf("%+v resolves to %+v, %v", line, a, err)
					}
					if _, err := m.Find(file.Path, line.Text); errors.Is(err, anchor.ErrQuoteNotFound) && strings.ContainsAny(line.Text, "abc") {
						t.Fatalf("%q is not found", line.Text)
					}
					if _, span, err := m.Carry(file.OldPath, line.Old, line.Old); err == nil && span.Start < 1 {
						t.Fatalf("%+v is carried to %v", line, span)
					}
				}
			}
		}
	})
}
