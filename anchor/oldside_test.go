package anchor_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/anchor"
)

// checkOldSide holds a file's old side to the two texts that git compared.
func checkOldSide(t *testing.T, m *anchor.Map, v versions) {
	if _, changed := m.File(v.path); !changed {
		return
	}
	lines, err := m.OldLines(v.path)
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range v.before {
		at := slices.IndexFunc(lines, func(l anchor.Line) bool { return l.Number == i+1 })
		a, err := m.ResolveOld(v.path, i+1, i+1)
		kept := slices.Index(v.after, text) + 1
		switch {
		case at < 0:
			if kept == 0 || !errors.Is(err, anchor.ErrOutsideHunks) {
				t.Errorf("%q: old line %d is not shown; it is new line %d, and resolves to %+v, %v", v.path, i+1, kept, a, err)
			}
		case err != nil || !a.Old || a.Path != v.path || a.OldPath != v.oldPath || !slices.Equal(a.Lines, lines[at:at+1]):
			t.Errorf("%q: old line %d resolves to %+v, %v", v.path, i+1, a, err)
		case lines[at].Text+lines[at].Ending != text || lines[at].Removed != (kept == 0) || kept > 0 && lines[at].New != kept:
			t.Errorf("%q: got %+v, want %q, which is new line %d", v.path, lines[at], text, kept)
		}
	}
}

const oldSideDiff = `diff --git a/was b/is
rename from was
rename to is
--- a/was
+++ b/is
@@ -1,3 +1,4 @@
+top
 one
-two
+2
 three
@@ -4 +4,0 @@
-four
diff --git a/gone b/gone
deleted file mode 100644
--- a/gone
+++ /dev/null
@@ -1,2 +0,0 @@
-a
-b
\ No newline at end of file
diff --git a/new b/new
new file mode 100644
--- /dev/null
+++ b/new
@@ -0,0 +1 @@
+a
diff --git a/logo b/logo
index 1111111..2222222 100644
Binary files a/logo and b/logo differ
`

func TestResolveOld(t *testing.T) {
	m := parse(t, oldSideDiff)
	for _, want := range []anchor.Anchor{
		{Path: "is", OldPath: "was", Old: true, Lines: []anchor.Line{
			{Number: 1, Old: 1, New: 2, Text: "one", Ending: "\n"}, {Number: 2, Old: 2, New: 3, Removed: true, Text: "two", Ending: "\n"},
		}},
		{Path: "is", OldPath: "was", Old: true, Hunk: 1, Lines: []anchor.Line{{Number: 4, Old: 4, New: 5, Removed: true, Text: "four", Ending: "\n"}}},
		{Path: "gone", OldPath: "gone", Old: true, Lines: []anchor.Line{{Number: 2, Old: 2, New: 1, Removed: true, Text: "b"}}},
	} {
		got, err := m.ResolveOld(want.Path, want.Start(), want.End())
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
	}
	for _, c := range []struct {
		path       string
		start, end int
		want       error
	}{
		{"is", 0, 1, anchor.ErrBadRange}, {"is", 3, 4, anchor.ErrAcrossHunks}, {"is", 5, 5, anchor.ErrOutsideHunks},
		{"was", 2, 2, anchor.ErrNotInDiff}, {"new", 1, 1, anchor.ErrOutsideHunks}, {"logo", 1, 1, anchor.ErrBinary},
	} {
		if _, err := m.ResolveOld(c.path, c.start, c.end); !errors.Is(err, c.want) {
			t.Errorf("%s:%d-%d: got %v, want %v", c.path, c.start, c.end, err, c.want)
		}
	}
}
