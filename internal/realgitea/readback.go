package realgitea

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// An Account is a user as the API shows one.
type Account struct {
	ID    int64
	Login User
}

// A Review is a review as the API shows it.
type Review struct {
	ID        int64
	User      Account
	State     string
	Body      string
	Commit    string `json:"commit_id"`
	Dismissed bool
	Comments  int `json:"comments_count"`
}

// A Comment is a comment as the API shows it. A general one has only the first
// three fields.
type Comment struct {
	ID   int64
	User Account
	Body string

	ReviewID int64 `json:"pull_request_review_id"`
	Path     string
	Line     int    `json:"position"`
	OldLine  int    `json:"original_position"`
	DiffHunk string `json:"diff_hunk"`
	Resolver *Account
}

// Code returns the text of the last line in the snippet that Gitea shows above c.
func (c Comment) Code() string {
	changed := "+"
	if c.OldLine > 0 {
		changed = "-"
	}
	for _, line := range slices.Backward(strings.Split(c.DiffHunk, "\n")) {
		if strings.HasPrefix(line, changed) || strings.HasPrefix(line, " ") {
			return line[1:]
		}
	}
	return ""
}

var (
	codeCell = regexp.MustCompile(`(?s)<code class="code-inner[^>]*>(.*?)</code>`)
	htmlTag  = regexp.MustCompile(`<[^>]*>`)
)

// codeInFilesTab returns the text of the line that the page of changed files
// shows above c.
func (p *PullRequest) codeInFilesTab(ctx context.Context, c Comment) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, p.URL+"/files?style=unified&show-outdated=true", nil)
	if err != nil {
		return "", err
	}
	page, err := send(p.Server.client, req)
	if err != nil {
		return "", err
	}
	above, _, shown := strings.Cut(string(page), fmt.Sprintf(`id="issuecomment-%d"`, c.ID))
	cells := codeCell.FindAllStringSubmatch(above, -1)
	if !shown || len(cells) == 0 {
		return "", fmt.Errorf("%s does not show comment %d under code", req.URL, c.ID)
	}
	return strings.TrimRight(html.UnescapeString(htmlTag.ReplaceAllString(cells[len(cells)-1][1], "")), "\n"), nil
}

// A Status is a commit status as the API shows it.
type Status struct {
	State       string `json:"status"`
	Context     string
	Description string
	URL         string `json:"target_url"`
}

// Statuses returns the statuses that count on a commit, by name.
func (p *PullRequest) Statuses(ctx context.Context, commit string) (map[string]Status, error) {
	var combined struct{ Statuses []Status }
	err := p.Server.API(ctx, Author, http.MethodGet, p.repoPath("/commits/%s/status", commit), nil, &combined)
	byName := map[string]Status{}
	for _, s := range combined.Statuses {
		byName[s.Context] = s
	}
	return byName, err
}

// Reviews returns the published reviews and the bot's pending one, oldest first.
func (p *PullRequest) Reviews(ctx context.Context) ([]Review, error) {
	var all []Review
	for page := 1; ; page++ {
		var reviews []Review
		err := p.Server.API(ctx, Bot, http.MethodGet, p.pullPath("/reviews?limit=50&page=%d", page), nil, &reviews)
		all = append(all, reviews...)
		// A page is short of the pending reviews of the two other users.
		if err != nil || len(reviews) < 50-2 {
			return all, err
		}
	}
}

// ReviewComments returns the comments of the published reviews, replies
// included, oldest first.
func (p *PullRequest) ReviewComments(ctx context.Context) ([]Comment, error) {
	return p.reviewCommentsUntil(ctx, func(Comment) bool { return false })
}

// findComment returns the newest match in the first review that has one.
func (p *PullRequest) findComment(ctx context.Context, match func(Comment) bool) (Comment, error) {
	comments, err := p.reviewCommentsUntil(ctx, match)
	if err != nil {
		return Comment{}, err
	}
	for _, c := range slices.Backward(comments) {
		if match(c) {
			return c, nil
		}
	}
	return Comment{}, fmt.Errorf("the expected review comment is not among the %d on %s", len(comments), p.URL)
}

// reviewCommentsUntil reads no further than the first review with a match.
func (p *PullRequest) reviewCommentsUntil(ctx context.Context, match func(Comment) bool) ([]Comment, error) {
	reviews, err := p.Reviews(ctx)
	if err != nil {
		return nil, err
	}
	var all []Comment
	for _, r := range reviews {
		if r.State == "PENDING" {
			continue
		}
		var comments []Comment
		if err := p.Server.API(ctx, Bot, http.MethodGet, p.pullPath("/reviews/%d/comments", r.ID), nil, &comments); err != nil {
			return nil, err
		}
		all = append(all, comments...)
		if slices.ContainsFunc(comments, match) {
			break
		}
	}
	slices.SortFunc(all, func(a, b Comment) int { return cmp.Compare(a.ID, b.ID) })
	return all, nil
}

// IssueComments returns the general comments, oldest first.
func (p *PullRequest) IssueComments(ctx context.Context) ([]Comment, error) {
	var comments []Comment
	err := p.Server.API(ctx, Bot, http.MethodGet, p.repoPath("/issues/1/comments"), nil, &comments)
	return comments, err
}

// A Notification tells a user of activity on an issue or a pull request.
type Notification struct {
	ID      int64
	Subject struct {
		URL string `json:"html_url"`
	}
}

// Notifications returns u's notifications about the pull request. Gitea makes
// them in a queue, so it first sends one of its own through and waits for it:
// an empty answer then means that none is coming. The reviewer watches nothing,
// and so is notified only by a mention or by taking part.
func (p *PullRequest) Notifications(ctx context.Context, u User) ([]Notification, error) {
	sender := Author
	if u == Author {
		sender = Reviewer
	}
	var issue struct {
		URL string `json:"html_url"`
	}
	if err := p.Server.API(ctx, sender, http.MethodPost, p.repoPath("/issues"), object{"title": "Ping", "body": "@" + u}, &issue); err != nil {
		return nil, err
	}
	var all []Notification
	err := await(ctx, "a notification", func() (bool, error) {
		err := p.Server.API(ctx, u, http.MethodGet, p.repoPath("/notifications?all=true"), nil, &all)
		return slices.ContainsFunc(all, func(n Notification) bool { return n.Subject.URL == issue.URL }), err
	})
	return slices.DeleteFunc(all, func(n Notification) bool { return n.Subject.URL != p.URL }), err
}
