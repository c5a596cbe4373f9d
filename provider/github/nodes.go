package github

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/provider"
)

// The states of a review, and of a comment in one, as GitHub spells them.
const (
	statePending          = "PENDING"
	stateCommented        = "COMMENTED"
	stateApproved         = "APPROVED"
	stateChangesRequested = "CHANGES_REQUESTED"
	stateDismissed        = "DISMISSED"
)

const botSuffix = "[bot]"

// An actor is a GraphQL account. It is zero for one that has been deleted.
type actor struct {
	Type       string `json:"__typename"`
	Login      string
	DatabaseID int64
}

// account spells a bot as REST and the viewer field do. As an author, GraphQL
// gives it a bare login, which a person may own too.
func (a actor) account() provider.Account {
	account := provider.Account{Name: a.Login, Bot: strings.HasSuffix(a.Login, botSuffix)}
	if a.Type == "Bot" && !account.Bot {
		account.Name, account.Bot = a.Login+botSuffix, true
	}
	if a.DatabaseID != 0 {
		account.ID = formatID(a.DatabaseID)
	}
	return account
}

func formatID(id int64) string { return strconv.FormatInt(id, 10) }

type repositoryNode struct {
	NameWithOwner string
	IsPrivate     bool
	PullRequest   *pullNode
}

type pullNode struct {
	identified
	URL, Title, Body, State string
	HeadRefOid, BaseRefOid  string
	Number, ChangedFiles    int
	Additions, Deletions    int
	IsCrossRepository       bool
	Author                  actor

	ReviewThreads page[threadNode]
	Reviews       page[reviewNode]
	Comments      page[commentNode]
	Drafts        page[reviewNode]

	LastCommit struct{ Nodes []struct{ Commit commitNode } }

	ThreadsTail, ReviewsTail, CommentsTail struct{ PageInfo pageInfo }
}

func (r repositoryNode) pullRequest() provider.PullRequest {
	pull := r.PullRequest
	return provider.PullRequest{
		URL:         pull.URL,
		Title:       pull.Title,
		Description: pull.Body,
		Author:      pull.Author.account(),
		State:       provider.State(strings.ToLower(pull.State)),
		Head:        pull.HeadRefOid,
		Base:        pull.BaseRefOid,
		Public:      !r.IsPrivate,
	}
}

// A commentNode is a comment in a thread or on the pull request.
type commentNode struct {
	identified
	FullDatabaseID   int64 `json:",string"`
	URL, Body, State string
	DiffHunk         string
	CreatedAt        time.Time
	Author           actor
	IsMinimized      bool
	ReactionGroups   []reactionGroup
	Thumbs           reactionCounts
}

type reactionCounts []struct {
	Content  string
	Reactors struct{ TotalCount int }
}

func (counts reactionCounts) of(content string) int {
	for _, group := range counts {
		if group.Content == content {
			return group.Reactors.TotalCount
		}
	}
	return 0
}

type reactionGroup struct {
	Content          string
	ViewerHasReacted bool
}

func (c commentNode) comment() provider.Comment {
	return provider.Comment{
		ID:         formatID(c.FullDatabaseID),
		URL:        c.URL,
		Author:     c.Author.account(),
		Body:       c.Body,
		Created:    c.CreatedAt,
		ThumbsUp:   c.Thumbs.of("THUMBS_UP"),
		ThumbsDown: c.Thumbs.of("THUMBS_DOWN"),
		Liked:      slices.Contains(c.ReactionGroups, reactionGroup{"THUMBS_UP", true}),
	}
}

type threadNode struct {
	identified
	Path, SubjectType               string
	DiffSide, StartDiffSide         string
	Line, StartLine                 int
	OriginalLine, OriginalStartLine int
	IsResolved, IsOutdated          bool
	ResolvedBy                      *actor
	Comments                        page[commentNode]

	// Opening is the first comment again, with nothing but its hunk and its thumbs.
	Opening page[commentNode]
}

// thread translates t, but for its comments. GitHub puts a file thread on line 1,
// and gives an outdated one only its original lines.
func (t threadNode) thread() provider.Thread {
	thread := provider.Thread{Path: t.Path, Outdated: t.IsOutdated, Resolved: t.IsResolved}
	if t.IsResolved && t.ResolvedBy != nil {
		thread.ResolvedBy = new(t.ResolvedBy.account())
	}
	start, end := t.StartLine, t.Line
	if end == 0 {
		start, end = t.OriginalStartLine, t.OriginalLine
	}
	if start == 0 || start > end || cmp.Or(t.StartDiffSide, t.DiffSide) != t.DiffSide {
		start = end
	}
	switch {
	case t.SubjectType == "FILE":
	case t.DiffSide == sideOld:
		thread.OldStartLine, thread.OldLine = start, end
	default:
		thread.StartLine, thread.Line = start, end
	}
	return thread
}

// lastLineOf returns the text that hunk ends on, if that is the line which t was started on.
func (t threadNode) lastLineOf(hunk string) string {
	if line, text, ok := patch.SnippetEnd(hunk, t.DiffSide == sideOld); ok && line == t.OriginalLine && t.SubjectType != "FILE" {
		return strings.TrimSuffix(text, "\r")
	}
	return ""
}

// published merges review threads and general comments into one list, oldest
// first, without the comments of a draft.
func published(threads []threadNode, remarks []commentNode) []provider.Thread {
	all := make([]threadNode, 0, len(threads)+len(remarks))
	for _, t := range threads {
		t.Comments.Nodes = slices.DeleteFunc(slices.Clone(t.Comments.Nodes), func(c commentNode) bool { return c.State == statePending })
		if len(t.Comments.Nodes) > 0 {
			all = append(all, t)
		}
	}
	for i := range remarks {
		all = append(all, threadNode{Comments: page[commentNode]{Nodes: remarks[i : i+1]}})
	}
	slices.SortStableFunc(all, func(a, b threadNode) int {
		x, y := &a.Comments.Nodes[0], &b.Comments.Nodes[0]
		return cmp.Or(x.CreatedAt.Compare(y.CreatedAt), cmp.Compare(x.FullDatabaseID, y.FullDatabaseID))
	})

	var out []provider.Thread
	for _, t := range all {
		thread, first := t.thread(), &t.Comments.Nodes[0]
		if len(t.Opening.Nodes) > 0 {
			first.Thumbs, thread.Code = t.Opening.Nodes[0].Thumbs, t.lastLineOf(t.Opening.Nodes[0].DiffHunk)
		}
		for _, c := range t.Comments.Nodes {
			thread.Comments = append(thread.Comments, c.comment())
		}
		thread.ID, thread.Minimized = thread.Comments[0].ID, first.IsMinimized
		out = append(out, thread)
	}
	return out
}

type reviewNode struct {
	identified
	FullDatabaseID   int64 `json:",string"`
	URL, Body, State string
	Author           actor
	Commit           struct{ Oid string }

	// Comments is read only for a draft, and for a review that has just been sent.
	Comments page[commentNode]
}

func (r reviewNode) review() provider.Review {
	return provider.Review{ID: formatID(r.FullDatabaseID), URL: r.URL, Author: r.Author.account(), Body: r.Body, Event: eventOf(r.State)}
}

func eventOf(state string) provider.Event {
	switch state {
	case stateApproved:
		return provider.EventApprove
	case stateChangesRequested:
		return provider.EventRequestChanges
	}
	return provider.EventComment
}

// standing returns the review that holds self's vote, if any. A later comment
// leaves a vote in force, and a dismissal revives no earlier one.
func standing(reviews []reviewNode, self provider.Account) (reviewNode, bool) {
	for _, r := range slices.Backward(reviews) {
		voted := eventOf(r.State) != provider.EventComment
		if (voted || r.State == stateDismissed) && r.Author.account().Is(self) {
			return r, voted
		}
	}
	return reviewNode{}, false
}
