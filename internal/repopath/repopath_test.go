package repopath_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/internal/repopath"
)

func TestWrittenPaths(t *testing.T) {
	for _, c := range []struct {
		written, slashed string
		absolute, inside bool
	}{
		{"", "", false, false},
		{"./", ".", false, false},
		{`.\src\a.go`, "src/a.go", false, true},
		{"src/../../a.go", "../a.go", false, false},
		{"..a/b.go", "..a/b.go", false, true},
		{"/ci//repo/a.go", "/ci/repo/a.go", true, false},
		{`c:\ci\a.go`, "c:/ci/a.go", true, false},
		{`C:\`, "C:", true, false},
		{"a:b.go", "a:b.go", false, true},
		{"1:/b.go", "1:/b.go", false, true},
	} {
		p := repopath.Slashed(c.written)
		if p != c.slashed || repopath.Absolute(p) != c.absolute || repopath.Inside(p) != c.inside {
			t.Errorf("got %q, absolute %t, inside %t; want %+v", p, repopath.Absolute(p), repopath.Inside(p), c)
		}
	}
}

func TestUnder(t *testing.T) {
	for _, c := range []struct {
		dir, path, want string
		ok              bool
	}{
		{"/ci/repo", "/ci/repo/a/b.go", "a/b.go", true},
		{"/ci/repo/", "/ci/repo/b.go", "b.go", true},
		{"/", "/b.go", "b.go", true},
		{"C:/CI", "c:/ci/B.go", "B.go", true},
		{"/CI", "/ci/b.go", "/ci/b.go", false},
		{"/ci/repo", "/ci/repo2/b.go", "/ci/repo2/b.go", false},
		{"/ci/repo", "/ci/repo", "/ci/repo", false},
	} {
		if got, ok := repopath.Under(c.dir, c.path); got != c.want || ok != c.ok {
			t.Errorf("got %q, %t; want %+v", got, ok, c)
		}
	}
}
