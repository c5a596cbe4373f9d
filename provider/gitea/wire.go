package gitea

import (
	"strconv"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

// An id numbers a user, a review or a comment. Each kind counts upwards.
type id int64

func (i id) String() string { return strconv.FormatInt(int64(i), 10) }

type user struct {
	ID         id
	Login      string
	Visibility string
}

type pull struct {
	Number      int
	URL         string `json:"html_url"`
	Title, Body string
	User        user
	State       string
	Merged      bool
	MergeBase   string `json:"merge_base"`
	Base, Head  struct {
		Ref, SHA string
		RepoID   id `json:"repo_id"`
		Repo     struct {
			Private, Internal bool
			Owner             user
		}
	}
}

type reviewState string

const (
	statePending        reviewState = "PENDING"
	stateComment        reviewState = "COMMENT"
	stateApproved       reviewState = "APPROVED"
	stateRequestChanges reviewState = "REQUEST_CHANGES"

	// stateRequested is no review, but someone's request for one.
	stateRequested reviewState = "REQUEST_REVIEW"
)

var (
	events = map[reviewState]provider.Event{
		stateComment:        provider.EventComment,
		stateApproved:       provider.EventApprove,
		stateRequestChanges: provider.EventRequestChanges,
	}
	states = map[provider.Event]reviewState{
		provider.EventComment:        stateComment,
		provider.EventApprove:        stateApproved,
		provider.EventRequestChanges: stateRequestChanges,
	}
)

type review struct {
	ID        id
	URL       string `json:"html_url"`
	User      user
	State     reviewState
	Body      string
	Commit    string `json:"commit_id"`
	Dismissed bool
	Comments  int `json:"comments_count"`
}

func (r review) published() bool { return events[r.State] != "" }

func (r review) isVote() bool { return r.State == stateApproved || r.State == stateRequestChanges }

// A comment is a general one when it has no path.
type comment struct {
	ID       id
	URL      string `json:"html_url"`
	User     user
	Body     string
	Path     string
	Created  time.Time `json:"created_at"`
	DiffHunk string    `json:"diff_hunk"`
	Resolver *user

	// These are as the server numbers them: see [placeOf].
	Line       int `json:"position"`
	OldLine    int `json:"original_position"`
	ExtraLines int `json:"extra_lines_count"`
}

type timelineEntry struct {
	ID     id
	Type   string
	Review id `json:"review_id"`
}

type reaction struct {
	User    user
	Content string
}

type status struct {
	ID                   id
	State                string `json:"status"`
	Context, Description string
	URL                  string `json:"target_url"`
}

type newStatus struct {
	State       provider.StatusState `json:"state"`
	Context     string               `json:"context"`
	Description string               `json:"description"`
	URL         string               `json:"target_url"`
}

type commit struct {
	SHA     string
	Commit  struct{ Message string }
	Parents []struct{ SHA string }
	Files   []struct{ Filename, Status string }
}

type newReview struct {
	Event    reviewState  `json:"event"`
	Body     string       `json:"body"`
	Commit   string       `json:"commit_id,omitempty"`
	Comments []newComment `json:"comments,omitempty"`
}

type newComment struct {
	Body       string `json:"body"`
	Path       string `json:"path,omitempty"`
	Line       int    `json:"new_position,omitempty"`
	OldLine    int    `json:"old_position,omitempty"`
	ExtraLines int    `json:"extra_lines_count,omitempty"`
}
