package review

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/encoding"
	"github.com/reviewpost/reviewpost/provider"
)

// A ledger is what the account has put on a pull request, read from its markers.
type ledger struct {
	// all holds the bodies of every bot name on the account, and ours those of
	// this one: comments first, then reviews, each oldest first.
	all, ours []*marked

	// roots maps a thread to its first comment, under any bot name.
	roots map[string]*marked

	// markers holds the last lines of ours.
	markers map[string]bool

	// front is the body that holds this bot's stance, if any does.
	front *marked
}

// A marked is a body that ends in a marker and was written by the account.
type marked struct {
	*unmarked

	// thread is nil for the body of a review.
	thread *provider.Thread
	id     string
	url    string
	body   string
}

// An unmarked is a body taken apart. It is shared, so it is never changed.
type unmarked struct {
	bot  string
	text string
	stamp
	newer bool

	// ungarbled is the body as it was sent, if it was garbled and that can be undone.
	ungarbled string
}

// unmarker takes bodies apart once each, however often a run plans.
type unmarker map[string]*unmarked

func (u unmarker) open(body string) *unmarked {
	m, seen := u[body]
	if !seen {
		m = unmark(body)
		u[body] = m
	}
	return m
}

func unmark(body string) *unmarked {
	text, marker, err := dedup.Unmark(body)
	m := &unmarked{bot: marker.Bot, text: text, newer: errors.Is(err, dedup.ErrNewerMarker)}
	if !m.newer && (err != nil || json.Unmarshal(marker.Data, &m.stamp) != nil) {
		return nil
	}
	if fingerprint(text) != m.Text {
		// A person may have edited the text; only the fingerprint proves a repair right.
		if repaired, _ := encoding.Repair(text); fingerprint(repaired) == m.Text {
			m.ungarbled = repaired + body[len(text):]
		}
	}
	return m
}

func readLedger(snap *provider.Snapshot, bot string, u unmarker) (*ledger, error) {
	l := &ledger{roots: map[string]*marked{}, markers: map[string]bool{}}
	add := func(author provider.Account, m marked) *marked {
		if !author.Is(snap.Self) {
			return nil
		}
		if m.unmarked = u.open(m.body); m.unmarked == nil {
			return nil
		}
		l.all = append(l.all, &m)
		if m.bot == bot {
			l.ours = append(l.ours, &m)
			l.markers[markerLine(m.body)] = true
		}
		return &m
	}
	for i := range snap.Threads {
		t := &snap.Threads[i]
		for n, c := range t.Comments {
			if m := add(c.Author, marked{thread: t, id: c.ID, url: c.URL, body: c.Body}); m != nil && n == 0 {
				l.roots[t.ID] = m
			}
		}
	}
	for _, r := range snap.Reviews {
		add(r.Author, marked{id: r.ID, url: r.URL, body: r.Body})
	}
	if i := slices.IndexFunc(l.ours, func(m *marked) bool { return m.newer }); i >= 0 {
		return nil, refuse(ReasonNewerMarker, "%s was posted by a newer release of reviewpost; upgrade, or its findings would be posted twice", l.ours[i].url)
	}
	l.front = frontPage(l.ours)
	return l, nil
}

// stance returns this bot's stance as the last run left it.
func (l *ledger) stance() stance {
	if l.front == nil {
		return stance{}
	}
	return *l.front.Stance
}

func withRole(bodies []*marked, r role) []*marked {
	var found []*marked
	for _, m := range bodies {
		if m.Role == r {
			found = append(found, m)
		}
	}
	return found
}

// frontPage returns the body that holds a bot's present stance: its summary, or
// else its newest report.
func frontPage(bodies []*marked) *marked {
	var front *marked
	for _, m := range bodies {
		switch {
		case m.Page != 1 || m.Stance == nil:
		case m.Role == roleSummary:
			return m
		default:
			front = m
		}
	}
	return front
}

// sameText ignores what forges do to every body: line endings and outer space.
func sameText(a, b string) bool {
	tidy := func(s string) string { return strings.TrimSpace(strings.ReplaceAll(s, "\r", "")) }
	return a == b || tidy(a) == tidy(b)
}
