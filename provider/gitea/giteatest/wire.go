package giteatest

import (
	"time"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

type user struct {
	ID         int64  `json:"id"`
	Login      string `json:"login"`
	Visibility string `json:"visibility"`
}

func userOf(a fakeforge.Account) user { return user{ID: a.ID, Login: a.Login, Visibility: "public"} }

type pull struct {
	Number    int    `json:"number"`
	URL       string `json:"html_url"`
	Title     string `json:"title"`
	Body      string `json:"body"`
	User      user   `json:"user"`
	State     string `json:"state"`
	Merged    bool   `json:"merged"`
	MergeBase string `json:"merge_base"`
	Base      branch `json:"base"`
	Head      branch `json:"head"`
}

type branch struct {
	Ref    string     `json:"ref"`
	SHA    string     `json:"sha"`
	RepoID int64      `json:"repo_id"`
	Repo   repository `json:"repo"`
}

type repository struct {
	Name    string `json:"name"`
	Owner   user   `json:"owner"`
	Private bool   `json:"private"`
}

type commit struct {
	SHA    string `json:"sha"`
	Commit struct {
		Message string `json:"message"`
	} `json:"commit"`
	Parents []parent `json:"parents"`
	Files   []file   `json:"files"`
}

type parent struct {
	SHA string `json:"sha"`
}

type file struct {
	Filename string `json:"filename"`
	Status   string `json:"status"`
}

type review struct {
	ID        int64     `json:"id"`
	URL       string    `json:"html_url"`
	User      user      `json:"user"`
	State     string    `json:"state"`
	Body      string    `json:"body"`
	Commit    string    `json:"commit_id"`
	Dismissed bool      `json:"dismissed"`
	Comments  int       `json:"comments_count"`
	Submitted time.Time `json:"submitted_at"`
}

type comment struct {
	ID      int64     `json:"id"`
	URL     string    `json:"html_url"`
	User    *user     `json:"user"`
	Body    string    `json:"body"`
	Created time.Time `json:"created_at"`
	Updated time.Time `json:"updated_at"`
}

type reviewComment struct {
	comment
	ReviewID int64  `json:"pull_request_review_id"`
	Path     string `json:"path"`
	lines
	DiffHunk string `json:"diff_hunk"`
	Resolver *user  `json:"resolver"`
}

type lines struct {
	Line    int `json:"position"`
	OldLine int `json:"original_position"`

	// ExtraLines is Forgejo's: how many lines of a range follow the first.
	ExtraLines int `json:"extra_lines_count,omitempty"`
}

type timelineEntry struct {
	ID       int64     `json:"id"`
	Type     string    `json:"type"`
	ReviewID int64     `json:"review_id"`
	Created  time.Time `json:"created_at"`
}

type reaction struct {
	User    user   `json:"user"`
	Content string `json:"content"`
}

type status struct {
	ID          int       `json:"id"`
	State       string    `json:"status"`
	Context     string    `json:"context"`
	Description string    `json:"description"`
	URL         string    `json:"target_url"`
	Creator     user      `json:"creator"`
	Created     time.Time `json:"created_at"`
}

type newReview struct {
	Event    string       `json:"event"`
	Body     string       `json:"body"`
	Commit   string       `json:"commit_id"`
	Comments []newComment `json:"comments"`
}

type newComment struct {
	Path    string `json:"path"`
	Body    string `json:"body"`
	Line    int    `json:"new_position"`
	OldLine int    `json:"old_position"`
}
