package pathfind_test

import (
	"fmt"
	"testing"

	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
)

func TestFinder(t *testing.T) {
	pr := st.Open(t)
	pr.Write("api/main.go", "main()\n")
	read := pr.Read()
	for _, c := range []struct {
		roots         pathfind.Roots
		written, want string
	}{
		{written: "b/a.go", want: "a.go []"},
		{written: `api\main.go`, want: "api/main.go []"},
		{written: "other.go", want: "other.go []"},
		{written: "main.go", want: "main.go [api/main.go]"},
		{pathfind.Roots{Folder: "api"}, "main.go", "api/main.go []"},
		{pathfind.Roots{Work: pathfind.WorkDir{Folder: "api"}}, "main.go", "api/main.go []"},
		{pathfind.Roots{Checkout: "/ci/repo"}, "/ci/repo/a.go", "a.go []"},
	} {
		found := st.WithFiles(t, read, func() pathfind.Found { return pathfind.NewFinder(c.roots, read.Code).Find(c.written) })
		if got := fmt.Sprint(found.Path, " ", found.Maybe); got != c.want {
			t.Errorf("%s under %+v: the path and its doubts = %s, want %s", c.written, c.roots, got, c.want)
		}
	}
}
