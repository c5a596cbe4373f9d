package giteatest

import (
	"bufio"
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const snippetLines = 4

// snippet returns the end of the hunk up to a comment's line, as it was when the
// comment was made. It is not readable if Gitea would meet too long a line.
func (x *exchange) snippet(at fakeforge.Position) (text string, readable bool) {
	if at.Line == 0 && at.OldLine == 0 {
		return "", true
	}
	// After a change of target, one head has several diffs.
	for _, v := range x.pr.Versions() {
		if v.Head == at.Commit {
			diff, _ := x.repo.Diff(v.MergeBase, v.Head)
			if text, readable = snippetIn(diff, at); text != "" || !readable {
				return text, readable
			}
		}
	}
	if x.version.from127() {
		return x.madeUpSnippet(at), true
	}
	return "", true
}

// madeUpSnippet shows a line outside the diff as unchanged, and ends in a newline.
// It is from the wrong file for an old line, and from the wrong commit for a new
// one: the commit that wrote the line, where its number may be another's.
func (x *exchange) madeUpSnippet(at fakeforge.Position) string {
	commit := at.Commit
	if at.Line > 0 {
		commit = x.blame(at).Commit
	}
	lines, _ := x.fileLines(commit, at.Path)
	end := max(at.Line, at.OldLine)
	start := max(end-snippetLines, 1)
	if start > len(lines) {
		return ""
	}
	lines = lines[start-1 : min(end, len(lines))]
	return fmt.Sprintf("@@ -%[1]d,%[2]d +%[1]d,%[2]d @@\n %[3]s\n", start, len(lines), strings.Join(lines, "\n "))
}

func (x *exchange) fileLines(commit, path string) (lines []string, found bool) {
	content, err := x.repo.ReadFile(commit, path)
	for line := range strings.Lines(string(content)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, err == nil
}

func snippetIn(diff fakeforge.Diff, at fakeforge.Position) (text string, readable bool) {
	change, _ := diff.File(at.Path)
	hunks := change.Hunks
	if change.OldPath != "" && change.NewPath != "" && change.OldPath != change.NewPath {
		// The diff is of this path alone, so a renamed file is all new.
		var buf bytes.Buffer
		patch.Write(&buf, patch.Change{NewPath: change.NewPath, New: change.New})
		hunks = buf.String()
	}
	if at.Line == 0 {
		return cut(hunks, oldSide, at.OldLine)
	}
	return cut(hunks, newSide, at.Line)
}

const oldSide, newSide = 0, 1

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// cut keeps Gitea's mistakes: a hunk is taken to reach one line too far, and a
// shortened one counts "\ No newline at end of file" as a line.
func cut(hunks string, side, line int) (text string, readable bool) {
	var kept []string
	var next [2]int
	scanner := bufio.NewScanner(strings.NewReader(hunks))
	for scanner.Scan() {
		numbers := hunkHeader.FindStringSubmatch(scanner.Text())
		if kept != nil && (numbers != nil || next[side] > line) {
			break
		}
		switch {
		case numbers != nil:
			next[oldSide], _ = strconv.Atoi(numbers[1])
			next[newSide], _ = strconv.Atoi(numbers[3])
			if count, _ := strconv.Atoi(numbers[2+2*side]); next[side] <= line && line <= next[side]+count {
				kept = []string{scanner.Text()}
			}
		case kept != nil:
			kept = append(kept, scanner.Text())
			if !strings.HasPrefix(scanner.Text(), `\`) {
				advance(&next, scanner.Text())
			}
		}
	}
	if len(kept) > 1+snippetLines {
		tail := kept[len(kept)-snippetLines:]
		var count [2]int
		for _, text := range tail {
			advance(&count, text)
		}
		header := fmt.Sprintf("@@ -%d,%d +%d,%d @@", next[oldSide]-count[oldSide], count[oldSide], next[newSide]-count[newSide], count[newSide])
		kept = append([]string{header}, tail...)
	}
	return strings.Join(kept, "\n"), scanner.Err() == nil
}

// advance counts a line of a hunk on the sides that have it.
func advance(counts *[2]int, line string) {
	if !strings.HasPrefix(line, "+") {
		counts[oldSide]++
	}
	if !strings.HasPrefix(line, "-") {
		counts[newSide]++
	}
}
