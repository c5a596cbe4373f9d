package main

import (
	"fmt"
	"regexp"
	"strings"
)

// The pull request changes ten files of 300 lines. Each has two small hunks, and
// between them one that adds 40 lines, where the findings are.
const (
	citedFiles  = 10
	fileLines   = 300
	blockStart  = 101
	blockLines  = 40
	linesAPush  = 3
	crowdSize   = 200 // reviews
	crowdRemark = 5   // comments in each
)

type files = map[string]string

// A change is the pull request at one moment, and what a linter finds in it.
type change struct {
	// perFile findings are in each cited file, and there are extra more in all.
	perFile, extra int

	// pushes have each put lines at the top of the cited files.
	pushes int

	// fixed is how many of the findings, from the first on, have had their line rewritten.
	fixed int

	// bystanders are changed files that nothing cites.
	bystanders int
}

// A finding's id is in its message, where the audit looks for it.
type finding struct {
	id, path      string
	line          int
	code          string
	rule, message string
}

var findingID = regexp.MustCompile(`\bF\d{4}\b`)

func citedPath(file int) string { return fmt.Sprintf("shop/part%d.go", file) }

func addedName(file, offset int) string { return fmt.Sprintf("rate%d_%d", file, offset) }

func addedLine(file, offset int) string {
	return fmt.Sprintf("\t%s := lookUp(order, %d)", addedName(file, offset), offset)
}

func (c change) base() files { return c.tree(false) }
func (c change) head() files { return c.tree(true) }

func (c change) tree(changed bool) files {
	tree := files{}
	for file := range citedFiles {
		tree[citedPath(file)] = c.citedFile(file, changed)
	}
	for i := range c.bystanders {
		tree[fmt.Sprintf("store/other%d.go", i)] = fmt.Sprintf("package store\n\nconst feature%d = %t\n", i, changed)
	}
	return tree
}

func (c change) citedFile(file int, changed bool) string {
	var b strings.Builder
	mended := map[string]bool{}
	for _, f := range c.everFound()[:c.fixed] {
		mended[f.code] = true
	}
	for n := c.pushes * linesAPush; changed && n > 0; n-- {
		fmt.Fprintf(&b, "// Note %d on part %d.\n", n, file)
	}
	for n := 1; n <= fileLines; n++ {
		for offset := 0; changed && n == blockStart && offset < blockLines; offset++ {
			line := addedLine(file, offset)
			if mended[line] {
				line = fmt.Sprintf("\ttotal%d += mustLookUp(order, %d)", file, offset)
			}
			fmt.Fprintln(&b, line)
		}
		operator := "+="
		if changed && (n == 20 || n == 250) {
			operator = "-="
		}
		fmt.Fprintf(&b, "\ttotal%d %s price(%d)\n", file, operator, n)
	}
	return b.String()
}

var complaints = []struct{ rule, format string }{
	{"unused", "%s is assigned and never used (%s)"},
	{"nilness", "%s may be nil when the order is empty (%s)"},
	{"shadow", "the declaration of %s shadows a package variable (%s)"},
	{"overflow", "converting %s to int32 can overflow (%s)"},
	{"naming", "do not use underscores in Go names such as %s (%s)"},
}

func (c change) findings() []finding { return c.everFound()[c.fixed:] }

// everFound includes the fixed findings. They sit on the first and the last added
// line of each file, then inwards.
func (c change) everFound() []finding {
	all := make([]finding, citedFiles*c.perFile+c.extra)
	for i := range all {
		file, nth := i%citedFiles, i/citedFiles
		offset := nth / 2
		if nth%2 == 1 {
			offset = blockLines - 1 - offset
		}
		id, complaint := fmt.Sprintf("F%04d", i), complaints[(file+nth)%len(complaints)]
		all[i] = finding{
			id: id, path: citedPath(file), line: c.pushes*linesAPush + blockStart + offset, code: addedLine(file, offset),
			rule: complaint.rule, message: fmt.Sprintf(complaint.format, addedName(file, offset), id),
		}
	}
	return all
}

func (c change) rdjsonl() []byte {
	const diagnostic = `{"message":%q,"severity":"WARNING","source":{"name":%q},"code":{"value":%q},"location":{"path":%q,"range":{"start":{"line":%d}}}}` + "\n"
	var out []byte
	for _, f := range c.findings() {
		out = fmt.Appendf(out, diagnostic, f.message, linterName, f.rule, f.path, f.line)
	}
	return out
}

// A remark is a person's comment on a line.
type remark struct {
	path string
	line int
	body string
}

// crowdReview returns the comments of one of the reviews that crowd a pull request.
func crowdReview(review int) []remark {
	remarks := make([]remark, crowdRemark)
	for i := range remarks {
		n := review*crowdRemark + i
		body := fmt.Sprintf("Could this share the helper from ticket %d? We discussed it on Monday and I would keep one copy.", n)
		remarks[i] = remark{citedPath(n % citedFiles), blockStart + n/citedFiles%blockLines, body}
	}
	return remarks
}
