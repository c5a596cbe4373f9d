package providertest

import (
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
)

// The files of the usual pull request.
const (
	title = "Check the provider"

	// editedPath gains lines 6 to 8, and has its line 33 rewritten. Its hunks
	// show lines 3 to 11 and 30 to 36, and old and new numbers differ from 9 on.
	editedPath = "src/edited.txt"

	// movedPath was movedFrom, and has its line 10 rewritten.
	movedPath, movedFrom = "src/moved.txt", "lib/unmoved.txt"

	// oddPath is added, and needs escaping everywhere.
	oddPath = "docs/größe 日本 #1 %41+.md"

	// binaryPath is only in the check of diffs.
	binaryPath = "logo.bin"

	deletedPath   = "src/deleted.txt"
	untouchedPath = "src/untouched.txt"
)

// numbered returns lines from to to of a file in which no two lines are alike.
func numbered(name string, from, to int) string {
	var b strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&b, "%s line %d\n", name, n)
	}
	return b.String()
}

func usualFiles() (base, head map[string]string) {
	base = map[string]string{
		editedPath:    numbered("edited", 1, 40),
		movedFrom:     numbered("moved", 1, 20),
		deletedPath:   numbered("deleted", 1, 4),
		untouchedPath: numbered("untouched", 1, 4),
	}
	head = map[string]string{
		editedPath:    numbered("edited", 1, 5) + numbered("inserted", 1, 3) + numbered("edited", 6, 29) + "rewritten\n" + numbered("edited", 31, 40),
		movedPath:     numbered("moved", 1, 9) + "rewritten after the move\n" + numbered("moved", 11, 20),
		oddPath:       numbered("odd", 1, 4),
		untouchedPath: base[untouchedPath],
	}
	return base, head
}

// lineOf returns line n of content, without its ending.
func lineOf(content string, n int) string {
	if lines := anchor.Split([]byte(content)); 1 <= n && n <= len(lines) {
		return lines[n-1].Text
	}
	return ""
}
