package gitea

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/provider"
)

type thread struct {
	root    comment
	replies []comment

	// resolvedWith is another root on the same line, which a person resolved.
	resolvedWith id
}

// threadsOf rebuilds the threads of a review from its comments, oldest first.
//
// Gitea records no parent. It shows all of a review's comments on one line as
// one conversation, and keeps the resolver on the first. Here each comment that
// was published with the review starts a thread. Replies go to the first thread
// on their line. Someone else who resolves it has resolved the others too, as
// they saw them together; the review's author resolves them one by one.
//
// When two requests share the account's draft, one's comments can join the review
// after the other has published it. Such a copy is no reply.
func threadsOf(r review, comments []comment) []thread {
	type place struct {
		path          string
		line, oldLine int
	}
	published := publicationID(r)
	first := map[place]int{}
	var threads []thread
	for _, c := range comments {
		at := place{c.Path, c.Line, c.OldLine}
		i, shared := first[at]
		isCopy := func(t thread) bool { return t.root.Body == c.Body && t.root.User.ID == c.User.ID }
		switch {
		case !shared:
			first[at] = len(threads)
			threads = append(threads, thread{root: c})
		case c.User.ID != r.User.ID || published != 0 && c.ID > published && !slices.ContainsFunc(threads[i:], isCopy):
			threads[i].replies = append(threads[i].replies, c)
		default:
			t := thread{root: c}
			if lead := threads[i].root; lead.Resolver != nil && lead.Resolver.ID != r.User.ID {
				t.resolvedWith = lead.ID
			}
			threads = append(threads, t)
		}
	}
	return threads
}

// publicationID returns the id of the timeline entry made when r was published,
// or 0. It is numbered with the comments: after r's own, before any reply.
func publicationID(r review) id {
	_, number, _ := strings.Cut(r.URL, "#issuecomment-")
	n, _ := strconv.ParseInt(number, 10, 64)
	return id(n)
}

func (s *session) thread(t thread) provider.Thread {
	out := provider.Thread{
		ID: t.root.ID.String(), Path: t.root.Path, StartLine: t.root.Line, Line: t.root.Line,
		Code:     codeAt(t.root.DiffHunk, t.root.Line),
		Resolved: t.root.Resolver != nil || t.resolvedWith != 0,
		Comments: []provider.Comment{s.comment(t.root)},
	}
	for _, reply := range t.replies {
		out.Comments = append(out.Comments, s.comment(reply))
	}
	return out
}

func (s *session) comment(c comment) provider.Comment {
	return provider.Comment{ID: c.ID.String(), URL: c.URL, Author: s.account(c.User), Body: c.Body}
}

var hunkHeader = regexp.MustCompile(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

// codeAt returns the text of the given line if Gitea's snippet ends on it. The
// snippet of a line just past a hunk ends on the line before.
func codeAt(snippet string, line int) string {
	header, body, _ := strings.Cut(snippet, "\n")
	numbers := hunkHeader.FindStringSubmatch(header)
	if numbers == nil {
		return ""
	}
	start, _ := strconv.Atoi(numbers[1])
	count, _ := strconv.Atoi(cmp.Or(numbers[2], "1"))

	var last string
	var lines, notes int
	for text := range strings.SplitSeq(body, "\n") {
		switch {
		case strings.HasPrefix(text, "+"), strings.HasPrefix(text, " "):
			last = text[1:]
			lines++
		case strings.HasPrefix(text, `\`):
			notes++
		case !strings.HasPrefix(text, "-"):
			// The path was read as a pattern, and the snippet may be another file's.
			return ""
		}
	}
	// In a header of Gitea's making, "\ No newline" counts as a line.
	if count == lines+notes {
		lines = count
	}
	// Bytes that are not UTF-8 arrive replaced.
	if start+lines-1 != line || strings.ContainsRune(last, utf8.RuneError) {
		return ""
	}
	return last
}
