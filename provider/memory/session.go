package memory

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"sync"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

type session struct {
	provider.Unsupported

	forge *Provider
	ref   provider.Ref

	// seen holds the newest ids at the last snapshot without OnlyNew.
	mu   sync.Mutex
	seen newest
}

type newest struct{ thread, review int64 }

func (s *session) Permalink(commit, path string, start, end int) string {
	fragment := ""
	switch {
	case end == 0:
	case start == 0 || start == end:
		fragment = fmt.Sprintf("L%d", end)
	default:
		fragment = fmt.Sprintf("L%d-L%d", start, end)
	}
	return s.link("blob/"+commit+"/"+path, fragment)
}

// Redact has no credential to mask.
func (s *session) Redact(text string) string { return text }

// call runs work on the session's pull request, and drops its result on failure.
func call[T any](ctx context.Context, s *session, c Call, work func(fakeforge.Store) (T, error)) (T, error) {
	var result, zero T
	err := s.forge.do(ctx, c, func() (err error) {
		pr, ok := s.forge.PR(s.ref)
		if !ok {
			return fail(provider.ErrNotFound, "no pull request %v", s.ref)
		}
		result, err = work(pr.Store())
		return err
	})
	if err != nil {
		return zero, err
	}
	return result, nil
}

func (s *session) link(path, fragment string) string {
	u := url.URL{Scheme: "https", Host: "forge.test", Path: "/" + s.ref.Owner + "/" + s.ref.Repo + "/" + path, Fragment: fragment}
	return u.String()
}

func (s *session) page(fragment string) string {
	return s.link("pull/"+strconv.Itoa(s.ref.Number), fragment)
}

func (s *session) pullRequest(info fakeforge.Info) provider.PullRequest {
	return provider.PullRequest{
		URL:         s.page(""),
		Title:       info.Title,
		Description: info.Description,
		Author:      account(info.Author),
		State:       info.State,
		Head:        info.Head,
		Base:        info.Base,
		Public:      info.Public,
	}
}

func (s *session) thread(pr fakeforge.Store, t fakeforge.Thread) provider.Thread {
	at, current := pr.Track(t.Position)
	out := provider.Thread{
		ID: formatID(t.ID), Path: at.Path, StartLine: at.StartLine, Line: at.Line,
		Code: t.Code, Outdated: !current, Resolved: t.Resolved, Minimized: t.Comments[0].Minimized,
	}
	if at.OnOldSide() {
		out.OldStartLine, out.OldLine = at.OldStartLine, at.OldLine
	}
	if t.Resolved {
		out.ResolvedBy = new(account(t.ResolvedBy))
	}
	for _, c := range t.Comments {
		out.Comments = append(out.Comments, s.comment(c))
	}
	return out
}

func (s *session) comment(c fakeforge.Comment) provider.Comment {
	return provider.Comment{
		ID: formatID(c.ID), URL: s.page("comment-" + formatID(c.ID)),
		Author: account(c.Author), Body: c.Body, Created: c.Created, Liked: slices.Contains(c.Likes, s.self()),
	}
}

func (s *session) review(r fakeforge.Review) provider.Review {
	return provider.Review{
		ID: formatID(r.ID), URL: s.page("review-" + formatID(r.ID)),
		Author: account(r.Author), Body: r.Body, Event: r.Event,
	}
}

func (s *session) self() fakeforge.Account { return s.forge.grant.Account }

func account(a fakeforge.Account) provider.Account {
	return provider.Account{ID: formatID(a.ID), Name: a.Login, Bot: a.Bot}
}

func formatID(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}

// parseID returns 0, which names nothing, for text that is not an id.
func parseID(text string) int64 {
	id, _ := strconv.ParseInt(text, 10, 64)
	return id
}
