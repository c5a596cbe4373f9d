package lives

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A place is a line of a file. Line 0 is the whole file, and no path the whole change.
type place struct {
	path string
	line int
}

func (p place) String() string {
	switch {
	case p.path == "":
		return "no file"
	case p.line == 0:
		return p.path
	}
	return fmt.Sprintf("%s:%d", p.path, p.line)
}

// A diff is what git says about two trees.
type diff []*fileDiff

type fileDiff struct {
	// from is empty for an added file, and to for a deleted one.
	from, to string

	// removed holds old line numbers. added and shown, the lines of all hunks, hold new ones.
	removed, added, shown []int

	// after gives, for each added line, the old line that it comes after.
	after map[int]int
}

func (d diff) from(path string) *fileDiff {
	return find(d, func(f *fileDiff) bool { return f.from == path })
}

func (d diff) to(path string) *fileDiff {
	return find(d, func(f *fileDiff) bool { return f.to == path })
}

// forward returns where an old place is in the new tree, unless it was edited or deleted.
func (d diff) forward(p place) (place, bool) {
	if f := d.from(p.path); f != nil && p.path != "" {
		return place{f.to, carry(p.line, f.removed, f.added)}, f.to != "" && !slices.Contains(f.removed, p.line)
	}
	return p, true
}

// back returns where a new place was in the old tree, unless it is new.
func (d diff) back(p place) (place, bool) {
	if f := d.to(p.path); f != nil && p.path != "" {
		return place{f.from, carry(p.line, f.added, f.removed)}, f.from != "" && !slices.Contains(f.added, p.line)
	}
	return p, true
}

func (d diff) adds(p place) bool {
	_, old := d.back(p)
	return !old
}

func (d diff) removes(p place) bool {
	_, kept := d.forward(p)
	return !kept
}

func (d diff) shows(p place) bool {
	f := d.to(p.path)
	return f != nil && slices.Contains(f.shown, p.line)
}

// carry renumbers a line that both sides have, given the lines that only one has.
func carry(line int, onlyHere, onlyThere []int) int {
	before, _ := slices.BinarySearch(onlyHere, line)
	line -= before
	for _, n := range onlyThere {
		if n <= line {
			line++
		}
	}
	return line
}

// diffs holds every diff that the oracle can ask for. Versions are given by number.
type diffs struct {
	// change is each version's own: from its merge base to its head.
	change []diff

	// heads and bases lead from an earlier version to a later one, or itself.
	heads, bases map[[2]int]diff
}

// askGit gets all the diffs at once, since starting git costs more than running it.
func askGit(t *testing.T, versions []version) diffs {
	dir := t.TempDir()
	git := func(input []byte, args ...string) string {
		cmd := exec.CommandContext(t.Context(), "git", args...)
		cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(input), os.Stderr
		cmd.Env = []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %s: %v", args, err)
		}
		return string(out)
	}
	git(nil, "init", "--quiet", "--bare", "--template=")

	var script []byte
	for _, v := range versions {
		for _, files := range []tree{v.base, v.head} {
			script = append(script, "commit refs/heads/all\nmark :1\ncommitter a <a@example.invalid> 1 +0000\ndata 0\ndeleteall\n"...)
			for path, text := range files.texts() {
				script = fmt.Appendf(script, "M 644 inline %s\ndata %d\n%s\n", path, len(text), text)
			}
			script = append(script, "\nget-mark :1\n"...)
		}
	}
	commits := strings.Fields(git(script, "-c", "fastimport.unpackLimit=0", "-c", "core.fsync=none", "-c", "core.compression=0", "fast-import", "--quiet"))

	var pairs []byte
	for b := range versions {
		pairs = fmt.Appendln(pairs, commits[2*b+1], commits[2*b])
		for a := range b {
			pairs = fmt.Appendln(pairs, commits[2*b+1], commits[2*a+1])
			pairs = fmt.Appendln(pairs, commits[2*b], commits[2*a])
		}
	}
	answers := strings.Split(git(pairs, "diff-tree", "--stdin", "--always", "--format=%x00", "--patch", "--find-renames", "--no-prefix"), "\x00")
	next := func() diff {
		answers = answers[1:]
		return parseDiff(answers[0])
	}
	all := diffs{heads: map[[2]int]diff{}, bases: map[[2]int]diff{}}
	for b := range versions {
		all.change = append(all.change, next())
		for a := range b {
			all.heads[[2]int{a, b}] = next().withRenamesOf(all.change[b], func(from, to string) diff {
				return parseDiff(git(nil, "diff", "--no-prefix", commits[2*a+1]+":"+from, commits[2*b+1]+":"+to))
			})
			all.bases[[2]int{a, b}] = next()
		}
	}
	return all
}

// withRenamesOf adds the renames that the pull request's own diff shows, but which git
// misses between two heads because the base has changed the file so much.
func (d diff) withRenamesOf(change diff, compare func(from, to string) diff) diff {
	for _, f := range change {
		if deleted, added := d.from(f.from), d.to(f.to); f.from != "" && f.to != "" && deleted != nil && deleted.to == "" && added != nil && added.from == "" {
			d = append(filter(d, func(other *fileDiff) bool { return other != deleted && other != added }), compare(f.from, f.to)...)
		}
	}
	return d
}

func parseDiff(text string) (d diff) {
	var f *fileDiff
	var oldLine, newLine int
	inHunk := false
	for line := range strings.Lines(text) {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			names := strings.Fields(line)
			f, inHunk = &fileDiff{from: names[2], to: names[3], after: map[int]int{}}, false
			d = append(d, f)
		case strings.HasPrefix(line, "new file"):
			f.from = ""
		case strings.HasPrefix(line, "deleted file"):
			f.to = ""
		case strings.HasPrefix(line, "@@"):
			ranges := strings.Fields(line)
			oldLine, newLine, inHunk = firstLine(ranges[1]), firstLine(ranges[2]), true
		case !inHunk:
		case line[0] == '-':
			f.removed = append(f.removed, oldLine)
			oldLine++
		case line[0] == '+':
			f.added, f.shown, f.after[newLine] = append(f.added, newLine), append(f.shown, newLine), oldLine-1
			newLine++
		case line[0] == ' ':
			f.shown = append(f.shown, newLine)
			oldLine++
			newLine++
		}
	}
	return d
}

// firstLine reads a hunk's range, such as "-7,3".
func firstLine(span string) int {
	start, _, _ := strings.Cut(span[1:], ",")
	n, _ := strconv.Atoi(start)
	return n
}

// find returns the first item that is wanted, or nil.
func find[T any](items []*T, wanted func(*T) bool) *T {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i]
	}
	return nil
}

func filter[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}
