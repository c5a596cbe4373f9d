package gitea

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

type thread struct {
	root    comment
	replies []comment
	review  id
	at      place

	// resolvedWith is another root on the same line, which a person resolved.
	resolvedWith *comment
}

// threadsOf rebuilds the threads of a review from its comments, oldest first.
//
// Gitea records no parent. It shows all of a review's comments on one line as
// one conversation, and keeps the resolver on the first. Here each comment that
// was published with the review starts a thread. Replies go to the thread that
// their [replyTag] names, or else to the first on their line. Someone else who
// resolves that one has resolved the others too, as they saw them together; the
// review's author resolves them one by one.
//
// When two requests share the account's draft, one's comments can join the review
// after the other has published it. Such a copy is no reply.
func threadsOf(srv server, r review, comments []comment, publication id) []thread {
	first, byID := map[lines]int{}, map[string]int{}
	var threads []thread
	for _, c := range comments {
		var parent string
		parent, c.Body = cutReplyTag(c.Body)
		if i, ok := byID[parent]; ok {
			threads[i].replies = append(threads[i].replies, c)
			continue
		}
		t := thread{root: c, review: r.ID, at: placeOf(srv, c)}
		i, shared := first[t.at.lines]
		isCopy := func(t thread) bool { return t.root.Body == c.Body && t.root.User.ID == c.User.ID }
		switch {
		case !shared:
			first[t.at.lines] = len(threads)
		case c.User.ID != r.User.ID || publication != 0 && c.ID > publication && !slices.ContainsFunc(threads[i:], isCopy):
			threads[i].replies = append(threads[i].replies, c)
			continue
		default:
			if lead := threads[i].root; lead.Resolver != nil && lead.Resolver.ID != r.User.ID {
				t.resolvedWith = &lead
			}
		}
		byID[c.ID.String()] = len(threads)
		threads = append(threads, t)
	}
	return threads
}

func (s *session) thread(t thread) provider.Thread {
	out := provider.Thread{ID: t.root.ID.String(), Path: t.at.path, Code: t.at.code, Comments: []provider.Comment{s.comment(t.root)}}
	if t.at.old {
		out.OldStartLine, out.OldLine = t.at.start, t.at.end
	} else {
		out.StartLine, out.Line = t.at.start, t.at.end
	}
	if resolver := cmp.Or(t.root.Resolver, cmp.Or(t.resolvedWith, &t.root).Resolver); resolver != nil {
		out.Resolved = true
		if by := s.account(*resolver); by.ID != "" {
			out.ResolvedBy = &by
		}
	}
	for _, reply := range t.replies {
		out.Comments = append(out.Comments, s.comment(reply))
	}
	return out
}

func (s *session) comment(c comment) provider.Comment {
	return provider.Comment{ID: c.ID.String(), URL: c.URL, Author: s.account(c.User), Body: c.Body, Created: c.Created}
}
