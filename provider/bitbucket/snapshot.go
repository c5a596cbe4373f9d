package bitbucket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
)

const (
	commentsPerPage = 100

	// extraFields asks for what the list leaves out: whether a comment is outdated,
	// and who resolved it.
	extraFields = "+values.inline.*,+values.resolution.*"
)

func (s *session) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	var (
		pr       pullRequest
		self     provider.Account
		comments []comment
		status   *provider.Status
	)
	read := s.allComments
	if q.OnlyNew {
		read = s.newComments
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		comments, err = read(ctx)
		return err
	})
	group.Go(func() (err error) {
		if pr, err = s.openingOrFresh(ctx, &s.snapshotted); err == nil {
			status, err = s.readStatus(ctx, pr, q.Status)
		}
		return err
	})
	group.Go(func() (err error) {
		self, err = s.self.Get(ctx, s.readSelf)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return &provider.Snapshot{
		PullRequest:  s.describe(pr),
		Capabilities: capabilities(),
		Self:         self,
		Threads:      s.threads(comments),
		Vote:         pr.voteOf(self),
		Status:       status,
	}, nil
}

func (s *session) allComments(ctx context.Context) ([]comment, error) {
	all, err := s.listComments(ctx, "")
	if len(all) > commentsPerPage {
		s.bookmark.Store(all[len(all)-1].ID)
	}
	return all, err
}

// newComments has Bitbucket leave out the old comments of a long conversation.
func (s *session) newComments(ctx context.Context) ([]comment, error) {
	if after := s.bookmark.Load(); after > 0 {
		found, err := s.listComments(ctx, fmt.Sprintf("id > %d", after))
		// Which fields a filter may name is not documented.
		if !errors.Is(err, provider.ErrRejected) {
			return withoutOrphans(found), err
		}
	}
	return s.listComments(ctx, "")
}

// withoutOrphans drops the replies to threads that began before the list does.
func withoutOrphans(comments []comment) []comment {
	var kept []comment
	listed := map[int64]bool{0: true}
	for _, c := range comments {
		if listed[c.Parent.ID] {
			listed[c.ID], kept = true, append(kept, c)
		}
	}
	return kept
}

// listComments returns comments oldest first, each once even if pages overlapped.
func (s *session) listComments(ctx context.Context, filter string) ([]comment, error) {
	target := fmt.Sprintf("%s/comments?pagelen=%d&fields=%s", s.pr, commentsPerPage, url.QueryEscape(extraFields))
	if filter != "" {
		target += "&q=" + url.QueryEscape(filter)
	}
	comments, err := list[comment](ctx, s.conn, target)
	slices.SortFunc(comments, func(a, b comment) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(comments, func(a, b comment) bool { return a.ID == b.ID }), err
}

// threads rebuilds threads from a flat list, oldest first, in which a reply
// names its parent, perhaps another reply. A reply whose parent is not listed
// stands as a thread, so that its text is not lost.
func (s *session) threads(comments []comment) []provider.Thread {
	var threads []provider.Thread
	home := make(map[int64]int, len(comments)) // from a comment's id to its thread's index
	for _, c := range comments {
		i, isReply := home[c.Parent.ID]
		if !isReply {
			i = len(threads)
			threads = append(threads, c.emptyThread())
		}
		home[c.ID] = i
		if !c.Deleted && !c.Pending {
			threads[i].Comments = append(threads[i].Comments, s.comment(c))
		}
	}
	return slices.DeleteFunc(threads, func(t provider.Thread) bool { return len(t.Comments) == 0 })
}
