package fakeforge

import (
	"cmp"
	"slices"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

// A Thread is a comment and the replies to it.
type Thread struct {
	// ID is that of the comment that started the thread.
	ID int64

	// Position is as posted. [PR.Track] gives the place now.
	Position

	// Code is the text of the last line, on the side that it is on, or empty if there is no such line.
	Code string

	Resolved   bool
	ResolvedBy Account

	// Informational marks a thread that was posted so as not to block a merge.
	Informational bool

	Comments []Comment

	// Extra belongs to the fake, for what only its forge stores. Copies of the
	// thread share it, so replace it rather than change it.
	Extra any
}

// A Comment is one message in a [Thread].
type Comment struct {
	// ID is unique on the forge, and grows with time.
	ID     int64
	Author Account
	Body   string

	// ReviewID names the review that the comment came with, if any.
	ReviewID int64

	// Likes lists who gave it a thumbs-up, and Dislikes who a thumbs-down.
	Likes, Dislikes []Account

	// Minimized marks a comment that is hidden as outdated.
	Minimized bool

	Created, Updated time.Time

	// Pending marks part of a draft, Deleted what is left of a removed comment,
	// and System a notice from the forge. Only a [Store] shows such comments.
	Pending, Deleted, System bool

	// Extra is as [Thread.Extra].
	Extra any
}

// A Review is an event with a body.
type Review struct {
	ID      int64
	Author  Account
	Body    string
	Event   provider.Event
	Commit  string
	Created time.Time

	// Pending marks a draft, and Dismissed a review whose vote was taken back.
	Pending, Dismissed bool

	// Extra is as [Thread.Extra].
	Extra any
}

// A Vote is an account's standing approval or request for changes.
type Vote struct {
	Account Account
	Event   provider.Event

	// Commit is the commit voted on, or else the head at the time.
	Commit string

	// ReviewID names the review that cast the vote, if any.
	ReviewID int64

	// WithRemarks qualifies an approval, on a forge that can.
	WithRemarks bool
}

// A Draft is an unpublished review and its comments.
type Draft struct {
	Review
	Comments []Comment
}

// Each slice of a conversation is in order of creation, and so of ID.
type conversation struct {
	threads []Thread
	reviews []Review
	votes   []Vote
}

// Threads returns the published threads, oldest first, without deleted comments
// and the forge's own notices.
func (p *PR) Threads() []Thread {
	defer p.lock()()
	var threads []Thread
	for _, t := range p.view().threads {
		if t = t.published(); len(t.Comments) > 0 {
			threads = append(threads, t)
		}
	}
	return threads
}

// Reviews returns the published reviews, oldest first.
func (p *PR) Reviews() []Review {
	defer p.lock()()
	return slices.DeleteFunc(slices.Clone(p.view().reviews), func(r Review) bool { return r.Pending })
}

// Votes returns the standing votes, at most one for each account.
func (p *PR) Votes() []Vote {
	defer p.lock()()
	return slices.Clone(p.view().votes)
}

// VoteOf returns an account's standing vote, or the zero Vote.
func (p *PR) VoteOf(a Account) Vote {
	for _, v := range p.Votes() {
		if v.Account.ID == a.ID {
			return v
		}
	}
	return Vote{}
}

// Drafts returns everyone's unpublished reviews.
func (p *PR) Drafts() []Draft {
	defer p.lock()()
	var drafts []Draft
	for _, r := range p.view().reviews {
		if !r.Pending {
			continue
		}
		d := Draft{Review: r}
		for _, t := range p.view().threads {
			for _, c := range t.clone().Comments {
				if c.ReviewID == r.ID && !c.Deleted {
					d.Comments = append(d.Comments, c)
				}
			}
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// DraftOf returns an account's unpublished review, if it has one.
func (p *PR) DraftOf(a Account) (Draft, bool) {
	for _, d := range p.Drafts() {
		if d.Author.ID == a.ID {
			return d, true
		}
	}
	return Draft{}, false
}

func (p *PR) view() *conversation { return cmp.Or(p.stale, &p.talk) }

func (c *conversation) clone() *conversation {
	out := &conversation{reviews: slices.Clone(c.reviews), votes: slices.Clone(c.votes)}
	for _, t := range c.threads {
		out.threads = append(out.threads, t.clone())
	}
	return out
}

func (c *conversation) thread(id int64) *Thread {
	i, ok := slices.BinarySearchFunc(c.threads, id, func(t Thread, id int64) int { return cmp.Compare(t.ID, id) })
	if !ok {
		return nil
	}
	return &c.threads[i]
}

func (c *conversation) review(id int64) *Review {
	i, ok := slices.BinarySearchFunc(c.reviews, id, func(r Review, id int64) int { return cmp.Compare(r.ID, id) })
	if !ok {
		return nil
	}
	return &c.reviews[i]
}

// comment finds a comment that has not been deleted.
func (c *conversation) comment(id int64) (*Thread, *Comment) {
	for i := range c.threads {
		t := &c.threads[i]
		for j := range t.Comments {
			if t.Comments[j].ID == id && !t.Comments[j].Deleted {
				return t, &t.Comments[j]
			}
		}
	}
	return nil, nil
}

func (t Thread) clone() Thread {
	t.Comments = slices.Clone(t.Comments)
	for i, c := range t.Comments {
		t.Comments[i] = c.clone()
	}
	return t
}

func (t Thread) published() Thread {
	t = t.clone()
	t.Comments = slices.DeleteFunc(t.Comments, func(c Comment) bool { return c.Pending || c.Deleted || c.System })
	return t
}

func (c Comment) clone() Comment {
	c.Likes, c.Dislikes = slices.Clone(c.Likes), slices.Clone(c.Dislikes)
	return c
}
