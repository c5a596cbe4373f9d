package ledger

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/encoding"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// A Body is a comment or a review that the account wrote and marked.
type Body struct {
	*Parsed

	// Thread is nil for the body of a review.
	Thread  *provider.Thread
	ID, URL string
}

// Parsed is a body taken apart. Several snapshots share it, so it is never changed.
type Parsed struct {
	Bot string
	Stamp

	// Raw is the whole body, and Visible what stands above the marker.
	Raw, Visible string

	// Newer is true for a marker from a later release, of which only Bot is known.
	Newer bool

	// Ungarbled is the body as it was sent, if it was garbled and that can be undone.
	Ungarbled string
}

// Parse returns nil for a body without a marker.
func Parse(body string) *Parsed {
	text, marker, err := dedup.Unmark(body)
	p := &Parsed{Bot: marker.Bot, Raw: body, Visible: text, Newer: errors.Is(err, dedup.ErrNewerMarker)}
	if !p.Newer && (err != nil || json.Unmarshal(marker.Data, &p.Stamp) != nil) {
		return nil
	}
	if source.Fingerprint(text) != p.Text {
		// A person may have edited the text; only the fingerprint proves a repair right.
		if repaired, _ := encoding.Repair(text); source.Fingerprint(repaired) == p.Text {
			p.Ungarbled = repaired + body[len(text):]
		}
	}
	return p
}

// A Cache parses each body once, however many snapshots hold it.
type Cache map[string]*Parsed

func (c Cache) parse(body string) *Parsed {
	p, seen := c[body]
	if !seen {
		p = Parse(body)
		c[body] = p
	}
	return p
}

// Unnoted returns the text of a thread's first comment as it was before a note
// about its ending was put above it.
func (p *Parsed) Unnoted() string {
	text := p.Visible
	if c := p.Records[0].Closed; c != nil && c.Noted {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimLeft(text, "\r\n")
}

// WithoutMarker returns what a reader sees of any body.
func WithoutMarker(body string) string {
	text, _, _ := dedup.Unmark(body)
	return text
}

// MarkerLine returns the last line of a marked body, which no other body shares.
func MarkerLine(body string) string {
	body = strings.TrimSpace(body)
	return body[strings.LastIndexByte(body, '\n')+1:]
}

// SameText ignores what forges do to every body: line endings and outer space.
func SameText(a, b string) bool { return a == b || normalise(a) == normalise(b) }

func normalise(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r", "")) }
