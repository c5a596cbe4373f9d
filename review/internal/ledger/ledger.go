package ledger

import (
	"regexp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
)

// A Ledger is a snapshot of a pull request, with what the account's markers say.
type Ledger struct {
	*provider.Snapshot
	Bot string

	// All holds the bodies of every bot name on the account, and Ours those of
	// this one: comments first, then reviews, each oldest first.
	All, Ours Bodies

	// Front is the body that holds this bot's stance, if any does.
	Front *Body

	// ForeignMarker, if set, matches the comments of a program that this bot took over from.
	ForeignMarker *regexp.Regexp

	roots   map[string]*Body
	markers map[string]bool
}

// Read believes a marker only in a body that the account itself wrote. It refuses
// one of this bot's that a later release wrote.
func Read(snap *provider.Snapshot, bot string, cache Cache) (*Ledger, error) {
	l := &Ledger{Snapshot: snap, Bot: bot, roots: map[string]*Body{}, markers: map[string]bool{}}
	seen := map[string]bool{}
	add := func(author provider.Account, text string, b Body) *Body {
		if !author.Is(snap.Self) {
			return nil
		}
		if b.Parsed = cache.parse(text); b.Parsed == nil {
			return nil
		}
		// A marker with text after it is in a comment of ours that someone added to,
		// unless it is out of place or came later than its original: then it was pasted.
		identity := b.identity()
		if b.Tail != "" && (seen[identity] || b.isOutOfPlace()) {
			return nil
		}
		l.All, seen[identity] = append(l.All, &b), true
		if b.Bot == bot {
			l.Ours = append(l.Ours, &b)
			l.markers[MarkerLine(b.Raw)] = true
		}
		return &b
	}
	for i := range snap.Threads {
		t := &snap.Threads[i]
		for n, c := range t.Comments {
			if b := add(c.Author, c.Body, Body{Thread: t, ID: c.ID, URL: c.URL}); b != nil && n == 0 {
				l.roots[t.ID] = b
			}
		}
	}
	for _, r := range snap.Reviews {
		add(r.Author, r.Body, Body{ID: r.ID, URL: r.URL})
	}
	if i := slices.IndexFunc(l.Ours, func(b *Body) bool { return b.Newer }); i >= 0 {
		return nil, outcome.Refuse(outcome.ReasonNewerMarker, "%s was posted by a newer release of reviewpost; upgrade, or its findings would be posted twice", l.Ours[i].URL)
	}
	l.Front = l.Ours.Front()
	return l, nil
}

// Root returns the first comment of t if the account marked it, under any bot name.
func (l *Ledger) Root(t *provider.Thread) *Body { return l.roots[t.ID] }

// Inherits reports whether the account wrote c through the program that this bot took over from.
func (l *Ledger) Inherits(c provider.Comment) bool {
	return l.ForeignMarker != nil && c.Author.Is(l.Self) && l.ForeignMarker.MatchString(c.Body) && Parse(c.Body) == nil
}

// Holds reports whether a body that this bot sent is on the pull request.
func (l *Ledger) Holds(body string) bool { return l.markers[MarkerLine(body)] }

// Stance returns this bot's stance as the last run left it.
func (l *Ledger) Stance() Stance {
	if l.Front == nil {
		return Stance{}
	}
	return *l.Front.Stance
}

// OtherBots returns the bodies of the account's other bot names.
func (l *Ledger) OtherBots() Bodies {
	return slices.DeleteFunc(slices.Clone(l.All), func(b *Body) bool { return b.Bot == l.Bot })
}

// Approves reports whether the account's approval stands, and was given for head.
func (l *Ledger) Approves(head string) bool {
	if l.Vote.Event != provider.EventApprove {
		return false
	}
	// GitHub may move a review to the new head after a force-push; its marker stays.
	for _, b := range l.All {
		if b.Thread == nil && b.ID == l.Vote.ReviewID {
			return provider.SameCommit(b.Head, head)
		}
	}
	if l.Vote.Commit != "" {
		return provider.SameCommit(l.Vote.Commit, head)
	}
	return l.All.AnyStance(func(s *Stance) bool { return provider.SameCommit(s.Approved, head) })
}

// ThreadsByID indexes threads as actions name them: by their own id or a comment's.
func ThreadsByID(threads []provider.Thread) map[string]int {
	index := map[string]int{}
	for i, t := range threads {
		for _, c := range t.Comments {
			index[c.ID] = i
		}
	}
	for i, t := range threads {
		index[t.ID] = i
	}
	return index
}
