package githubtest

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const (
	maxBodyCharacters = 65536

	// maxCommentableDiff is the size of a file's diff from which it takes no comments.
	maxCommentableDiff = 1 << 20

	left, right = "LEFT", "RIGHT"
)

// A commentRequest is a new comment, alone or in a review.
type commentRequest struct {
	Body, Path  string
	Line        *int
	Side        string
	StartLine   *int   `json:"start_line"`
	StartSide   string `json:"start_side"`
	SubjectType string `json:"subject_type"`
	CommitID    string `json:"commit_id"`
	InReplyTo   int64  `json:"in_reply_to"`
}

func checkBody(body string) *fault {
	switch {
	case strings.TrimSpace(body) == "":
		return &fault{"body", "can't be blank"}
	case utf8.RuneCountInString(body) > maxBodyCharacters:
		return &fault{"body", "is too long (maximum is 65536 characters)"}
	}
	return nil
}

// diffAt returns the pull request's diff as of a commit. Any commit of the
// repository will do, but only by its whole hash.
func (x *exchange) diffAt(commit string) (fakeforge.Diff, bool) {
	info := x.pr.Info()
	if commit == info.Head {
		return x.pr.Diff(), true
	}
	if found, ok := x.repo.Commit(commit); !ok || found.SHA != commit {
		return fakeforge.Diff{}, false
	}
	base, _ := x.repo.MergeBase(info.Base, commit)
	diff, err := x.repo.Diff(base, commit)
	return diff, err == nil
}

// place checks c against a diff and returns its position.
func (x *exchange) place(c commentRequest, diff fakeforge.Diff) (at fakeforge.Position, _ *fault) {
	at = fakeforge.Position{Commit: c.CommitID, Path: c.Path}
	change, ok := diff.File(c.Path)
	switch f := checkBody(c.Body); {
	case f != nil:
		return at, f
	case !ok:
		return at, &fault{"pull_request_review_thread.path", "could not be resolved"}
	case c.Line == nil && c.SubjectType == "file":
		return at, nil
	case len(change.Hunks) >= maxCommentableDiff && x.LargeFileUnnamed:
		return at, &fault{"pull_request_review_thread.path", "diff too large"}
	case len(change.Hunks) >= maxCommentableDiff:
		return at, &fault{"pull_request_review_thread.diff_entry", c.Path + " diff is too large"}
	}

	end := lineIndex(change, c.Line, c.Side)
	if end < 0 {
		return at, &fault{"pull_request_review_thread.line", "could not be resolved"}
	}
	if last := change.Lines[end]; last.Removed {
		at.OldLine = last.Old
	} else {
		at.Line = last.New
	}
	if c.StartLine == nil {
		return at, nil
	}
	switch start := lineIndex(change, c.StartLine, cmp.Or(c.StartSide, c.Side)); {
	case start < 0 || change.Lines[start].Hunk != change.Lines[end].Hunk:
		return at, &fault{"pull_request_review_thread.start_line", "must be part of the same hunk as the line."}
	case start >= end:
		return at, &fault{"pull_request_review_thread.start_line", "must precede the end line."}
	case at.Line != 0:
		at.StartLine = change.Lines[start].New
	case !change.Lines[start].Added:
		at.OldStartLine = change.Lines[start].Old
	}
	return at, nil
}

// lineIndex finds a line of one side among the hunks, or returns -1.
func lineIndex(change fakeforge.Change, line *int, side string) int {
	side = cmp.Or(side, right)
	return slices.IndexFunc(change.Lines, func(l fakeforge.DiffLine) bool {
		return line != nil && (side == right && !l.Removed && l.New == *line || side == left && !l.Added && l.Old == *line)
	})
}

// hunkUpTo returns the hunk that t was started in, from its header to t's last line.
func (x *exchange) hunkUpTo(t fakeforge.Thread) string {
	line, side := t.Line, right
	if t.OnOldSide() {
		line, side = t.OldLine, left
	}
	// After a change of target, one head has several diffs.
	for _, v := range x.pr.Versions() {
		if v.Head != t.Commit {
			continue
		}
		diff, _ := x.repo.Diff(v.MergeBase, v.Head)
		change, _ := diff.File(t.Path)
		if end := lineIndex(change, &line, side); end >= 0 && change.Lines[end].Text == t.Code {
			return cutHunks(change.Hunks, end)
		}
	}
	return ""
}

// cutHunks returns the hunk that holds the nth line of them all, up to that line.
func cutHunks(hunks string, n int) string {
	var start, end int
	for text := range strings.Lines(hunks) {
		switch end += len(text); text[0] {
		case '@':
			start = end - len(text)
		case '\\':
		default:
			if n--; n < 0 {
				return strings.TrimSuffix(hunks[start:end], "\n")
			}
		}
	}
	return ""
}

// sentence words f as the review endpoints do: "Line could not be resolved".
func (f *fault) sentence() string {
	subject := strings.ReplaceAll(strings.TrimPrefix(f.field, "pull_request_review_thread."), "_", " ")
	return strings.ToUpper(subject[:1]) + subject[1:] + " " + f.message
}

// A place is where GitHub says that a thread is. A nil line is sent as null.
type place struct {
	path, side, subject                      string
	line, start, originalLine, originalStart *int
	outdated                                 bool
}

func (x *exchange) placeOf(t fakeforge.Thread) place {
	now, current := x.pr.Track(t.Position)
	p := place{path: now.Path, side: right, subject: "line", outdated: !current}
	switch {
	case t.Line != 0:
		p.line, p.originalLine = &now.Line, &t.Line
		if t.StartLine < t.Line {
			p.start, p.originalStart = &now.StartLine, &t.StartLine
		}
	case t.OldLine != 0:
		p.side, p.line, p.originalLine = left, &now.OldLine, &t.OldLine
		if t.OldStartLine != 0 && t.OldStartLine < t.OldLine {
			p.start, p.originalStart = &now.OldStartLine, &t.OldStartLine
		}
	default:
		p.subject, p.line, p.originalLine = "file", new(1), new(1)
	}
	if p.outdated {
		p.line, p.start = nil, nil
	}
	return p
}

func (p place) startSide() *string {
	if p.originalStart == nil {
		return nil
	}
	return &p.side
}
