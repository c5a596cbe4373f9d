package fakeforge

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// A Store is a pull request as its forge sees it, for authors of fakes. It
// stores whatever it is given, and fills in ids, times and defaults. A false
// result means that an id names nothing. A function passed to an Update method
// runs under the forge's lock, and must not call the forge.
type Store struct{ *PR }

// Store returns the forge's view of the pull request.
func (p *PR) Store() Store { return Store{p} }

// NewThread returns a thread of one comment, ready to be added to a [Store].
func NewThread(by Account, at Position, body string) Thread {
	return Thread{Position: at, Comments: []Comment{{Author: by, Body: body}}}
}

// AllThreads is [PR.Threads] with pending, deleted and system comments too.
func (s Store) AllThreads() []Thread {
	defer s.lock()()
	return s.view().clone().threads
}

// AllReviews is [PR.Reviews] with everyone's drafts too.
func (s Store) AllReviews() []Review {
	defer s.lock()()
	return slices.Clone(s.view().reviews)
}

// Thread returns one of [Store.AllThreads].
func (s Store) Thread(id int64) (Thread, bool) {
	defer s.lock()()
	if t := s.view().thread(id); t != nil {
		return t.clone(), true
	}
	return Thread{}, false
}

// FindComment returns a comment that has not been deleted, and its thread.
func (s Store) FindComment(id int64) (Thread, Comment, bool) {
	defer s.lock()()
	if t, c := s.view().comment(id); t != nil {
		return t.clone(), c.clone(), true
	}
	return Thread{}, Comment{}, false
}

// FindReview returns one of [Store.AllReviews].
func (s Store) FindReview(id int64) (Review, bool) {
	defer s.lock()()
	if r := s.view().review(id); r != nil {
		return *r, true
	}
	return Review{}, false
}

// AddThread stores t, which must have a comment.
func (s Store) AddThread(t Thread) Thread {
	defer s.lock()()
	return s.addThread(t.clone())
}

func (p *pull) addThread(t Thread) Thread {
	for i := range t.Comments {
		p.stamp(&t.Comments[i])
	}
	t.ID = t.Comments[0].ID
	t.Commit = cmp.Or(t.Commit, p.info.Head)
	t.StartLine = cmp.Or(t.StartLine, t.Line)
	if base := p.repo.mergeBaseAt(p.repo.lookup(t.Commit)); t.OnOldSide() && base != nil {
		t.OldStartLine, t.MergeBase = cmp.Or(t.OldStartLine, t.OldLine), cmp.Or(t.MergeBase, base.SHA)
		_, line, _ := p.repo.oldSide(t.Position)
		t.Code = cmp.Or(t.Code, line.Text)
	}
	if t.Code == "" {
		t.Code, _ = p.repo.line(t.Commit, t.Path, t.Line)
	}
	p.talk.threads = append(p.talk.threads, t)
	return t.clone()
}

// AddComment adds c to a thread. It is pending if c.ReviewID names a draft.
func (s Store) AddComment(threadID int64, c Comment) (Comment, bool) {
	_, ok := s.UpdateThread(threadID, func(t *Thread) {
		s.stamp(&c)
		t.Comments = append(t.Comments, c.clone())
	})
	return c, ok
}

func (p *pull) stamp(c *Comment) {
	p.forge.lastComment++
	c.ID = p.forge.lastComment
	c.Created = p.forge.tick()
	c.Updated = c.Created
	if r := p.talk.review(c.ReviewID); r != nil {
		c.Pending = r.Pending
	}
}

// UpdateThread changes a thread and returns the result.
func (s Store) UpdateThread(id int64, change func(*Thread)) (Thread, bool) {
	defer s.lock()()
	t := s.talk.thread(id)
	if t == nil {
		return Thread{}, false
	}
	change(t)
	return t.clone(), true
}

// UpdateComment changes a comment that has not been deleted, and returns the result.
func (s Store) UpdateComment(id int64, change func(*Comment)) (Comment, bool) {
	defer s.lock()()
	_, c := s.talk.comment(id)
	if c == nil {
		return Comment{}, false
	}
	before := c.Body
	if change(c); c.Body != before {
		c.Updated = s.forge.tick()
	}
	return c.clone(), true
}

// AddReview stores r with its threads, whose commit defaults to r's, and that
// to the head. Unless r is pending, its approval or request for changes becomes
// its author's vote.
func (s Store) AddReview(r Review, threads ...Thread) (Review, []Thread) {
	defer s.lock()()
	s.forge.lastReview++
	r.ID, r.Created, r.Commit = s.forge.lastReview, s.forge.tick(), cmp.Or(r.Commit, s.info.Head)
	s.talk.reviews = append(s.talk.reviews, r)
	s.castVote(r)

	stored := make([]Thread, len(threads))
	for i, t := range threads {
		t = t.clone()
		t.Commit = cmp.Or(t.Commit, r.Commit)
		for j := range t.Comments {
			t.Comments[j].ReviewID = r.ID
		}
		stored[i] = s.addThread(t)
	}
	return r, stored
}

// UpdateReview changes a review and returns the result. Clearing Pending
// publishes its comments and casts its vote; setting Dismissed ends that vote.
func (s Store) UpdateReview(id int64, change func(*Review)) (Review, bool) {
	defer s.lock()()
	r := s.talk.review(id)
	if r == nil {
		return Review{}, false
	}
	wasPending := r.Pending
	if change(r); wasPending && !r.Pending {
		r.Created = s.forge.tick()
		s.castVote(*r)
		for _, t := range s.talk.threads {
			for i, c := range t.Comments {
				t.Comments[i].Pending = c.Pending && c.ReviewID != id
			}
		}
	}
	if r.Dismissed {
		s.dropVoteOf(id)
	}
	return *r, true
}

// DeleteReview removes a review, its comments and its vote, leaving no trace.
func (s Store) DeleteReview(id int64) bool {
	defer s.lock()()
	if s.talk.review(id) == nil {
		return false
	}
	s.talk.reviews = slices.DeleteFunc(s.talk.reviews, func(r Review) bool { return r.ID == id })
	for i, t := range s.talk.threads {
		s.talk.threads[i].Comments = slices.DeleteFunc(t.Comments, func(c Comment) bool { return c.ReviewID == id })
	}
	s.talk.threads = slices.DeleteFunc(s.talk.threads, func(t Thread) bool { return len(t.Comments) == 0 })
	s.dropVoteOf(id)
	return true
}

// SetVote replaces the vote of v.Account. An empty v.Event withdraws it.
func (s Store) SetVote(v Vote) {
	defer s.lock()()
	s.setVote(v)
}

func (p *pull) setVote(v Vote) {
	p.talk.votes = slices.DeleteFunc(p.talk.votes, func(old Vote) bool { return old.Account.ID == v.Account.ID })
	if v.Event != "" {
		v.Commit = cmp.Or(v.Commit, p.info.Head)
		p.talk.votes = append(p.talk.votes, v)
	}
}

func (p *pull) castVote(r Review) {
	if !r.Pending && (r.Event == provider.EventApprove || r.Event == provider.EventRequestChanges) {
		p.setVote(Vote{Account: r.Author, Event: r.Event, Commit: r.Commit, ReviewID: r.ID})
	}
}

func (p *pull) dropVoteOf(reviewID int64) {
	p.talk.votes = slices.DeleteFunc(p.talk.votes, func(v Vote) bool { return v.ReviewID == reviewID })
}
