package gitlabtest

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A position is the place of a new note, as a client sends it.
type position struct {
	Base    string `json:"base_sha"`
	Start   string `json:"start_sha"`
	Head    string `json:"head_sha"`
	Type    string `json:"position_type"`
	OldPath string `json:"old_path"`
	NewPath string `json:"new_path"`
	OldLine int    `json:"old_line"`
	NewLine int    `json:"new_line"`
	Range   struct {
		Start rangeEnd `json:"start"`
		End   rangeEnd `json:"end"`
	} `json:"line_range"`
}

type rangeEnd struct {
	Code    string `json:"line_code"`
	OldLine *int   `json:"old_line"`
	NewLine *int   `json:"new_line"`
}

// hasNumbers reports whether e has fields that some versions of GitLab refuse.
func (e rangeEnd) hasNumbers() bool { return e.OldLine != nil || e.NewLine != nil }

// place checks p as GitLab does, which never looks at base_sha or at where the
// range lies.
func (r *request) place(p *position) (at fakeforge.Position, ok bool) {
	v, known := r.versionAt(p.Head)
	switch {
	case p.Base == "" || p.Start == "" || p.Head == "":
		return at, r.badParameter("position[base_sha], position[start_sha] or position[head_sha] is missing")
	case p.Type != "text" && (p.Type != "file" || r.settings.olderThan(16, 4)):
		return at, r.badParameter("position[position_type] does not have a valid value")
	case p.OldPath == "" || p.NewPath == "" || p.Type == "text" && p.OldLine == 0 && p.NewLine == 0:
		return at, r.refuse(http.StatusBadRequest, `Note {:position=>["is incomplete"]}`)
	case r.settings.Legacy && (p.Range.Start.hasNumbers() || p.Range.End.hasNumbers()):
		return at, r.refuse(http.StatusBadRequest, `Note {:position=>["must be a valid json schema"]}`)
	case !known:
		return at, r.refuse(http.StatusInternalServerError, "")
	}

	at = fakeforge.Position{Commit: v.Head, Path: p.NewPath}
	c, changed := r.diffOf(v).File(p.NewPath)
	oldPath, _ := pathsOf(c)
	if !changed || oldPath != p.OldPath || p.Type == "text" && (len(c.Hunks) >= r.maxPatchBytes() || !hasLine(c, p.OldLine, p.NewLine)) {
		return at, r.refuse(http.StatusBadRequest, `Note {:line_code=>["can't be blank", "must be a valid line code"]}`)
	}
	if p.Type == "text" {
		var oldStart, newStart int
		_, numbers, _ := strings.Cut(p.Range.Start.Code, "_")
		_, _ = fmt.Sscanf(numbers, "%d_%d", &oldStart, &newStart)
		at.StartLine, at.Line, at.OldLine = min(newStart, p.NewLine), p.NewLine, p.OldLine
		if at.OnOldSide() {
			at.OldStartLine = min(oldStart, p.OldLine)
		}
	}
	return at, true
}

// hasLine reports whether a line has exactly these numbers, with 0 for the side
// that lacks it.
func hasLine(c fakeforge.Change, oldLine, newLine int) bool {
	if newLine == 0 {
		return slices.ContainsFunc(c.Lines, func(l fakeforge.DiffLine) bool { return l.Removed && l.Old == oldLine })
	}
	line, ok := lineAt(c, newLine)
	return ok && oldLine == oldNumber(line)
}

// lineAt finds line n of the new file, between the hunks too.
func lineAt(c fakeforge.Change, n int) (fakeforge.DiffLine, bool) {
	if line, ok := c.Line(n); ok {
		return line, true
	}
	line := fakeforge.DiffLine{Old: n, New: n}
	for _, l := range c.Lines {
		switch {
		case l.Added && l.New < n:
			line.Old--
		case l.Removed && l.New <= n:
			line.Old++
		}
	}
	lines := bytes.Count(bytes.TrimSuffix(c.New, []byte("\n")), []byte("\n")) + 1
	return line, len(c.Lines) > 0 && len(c.New) > 0 && n >= 1 && n <= lines
}

func oldNumber(l fakeforge.DiffLine) int {
	if l.Added {
		return 0
	}
	return l.Old
}

// showPosition moves a position to the head if its lines are still there. The
// range stays as it was posted.
func (r *request) showPosition(posted fakeforge.Position) object {
	at, _ := r.pr.Track(posted)
	v, _ := r.versionAt(at.Commit)
	c, _ := r.diffOf(v).File(at.Path)

	shown := showRefs(v)
	shown["position_type"], shown["old_path"], shown["new_path"] = "file", cmp.Or(c.OldPath, at.Path), at.Path
	if at.Line == 0 && at.OldLine == 0 {
		return shown
	}
	if at.Line > 0 {
		line, _ := lineAt(c, at.Line)
		at.OldLine = oldNumber(line)
	}
	shown["position_type"], shown["old_line"], shown["new_line"], shown["line_range"] = "text", nullable(at.OldLine), nullable(at.Line), nil
	v, _ = r.versionAt(posted.Commit)
	c, _ = r.diffOf(v).File(posted.Path)
	var start, end fakeforge.DiffLine
	if posted.OnOldSide() {
		start, _ = c.OldLine(posted.OldStartLine)
		end, _ = c.OldLine(posted.OldLine)
	} else {
		start, _ = lineAt(c, posted.StartLine)
		end, _ = lineAt(c, posted.Line)
	}
	if start != end {
		shown["line_range"] = object{"start": showRangeEnd(c, start), "end": showRangeEnd(c, end)}
	}
	return shown
}

func showRangeEnd(c fakeforge.Change, line fakeforge.DiffLine) object {
	shown := object{"line_code": fmt.Sprintf("%x_%d_%d", sha1.Sum([]byte(c.Path())), line.Old, line.New), "type": nil}
	switch {
	case line.Added:
		shown["type"] = "new"
	case line.Removed:
		shown["type"] = "old"
	}
	return shown
}
