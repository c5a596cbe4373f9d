package ledger

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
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

	// Raw is the body as far as the end of its marker, and Visible what stands above
	// the marker. Tail is what a person has typed after it.
	Raw, Visible, Tail string

	// Newer is true for a marker from a later release, of which only Bot is known.
	Newer bool

	// Ungarbled is the body as it was sent, if it was garbled and that can be undone.
	Ungarbled string
}

// markerLine finds what may be a marker. One that is quoted or indented is none.
var markerLine = regexp.MustCompile(`(?m)^(?:<!-- reviewpost:v[^>\n]* -->|\[//\]: # \(reviewpost:v[^)\n]*\))`)

// Parse returns nil for a body without a marker. Of several it takes the first that
// was made for the text above it, or else the first.
func Parse(body string) *Parsed {
	const prefix, mostTried = "reviewpost:v", 8
	if n := strings.Count(body, prefix); n == 0 {
		return nil
	} else if n == 1 {
		if p := parseEnding(body); p != nil {
			return p
		}
	}
	var found *Parsed
	for _, at := range markerLine.FindAllStringIndex(body, mostTried) {
		p := parseEnding(body[:at[1]])
		if p == nil {
			continue
		}
		p.Tail = strings.TrimSpace(body[at[1]:])
		if source.Fingerprint(strings.ReplaceAll(p.Visible, "\r", "")) == p.Text {
			return p
		}
		found = cmp.Or(found, p)
	}
	return found
}

// parseEnding parses a body that ends in its marker.
func parseEnding(body string) *Parsed {
	text, marker, err := dedup.Unmark(body)
	p := &Parsed{Bot: marker.Bot, Raw: body, Visible: text, Newer: errors.Is(err, dedup.ErrNewerMarker)}
	if !p.Newer && (err != nil || json.Unmarshal(marker.Data, &p.Stamp) != nil) {
		return nil
	}
	if source.Fingerprint(text) != p.Text {
		// A person may have edited the text; only the fingerprint proves a repair right.
		if repaired, ok := encoding.Restore(text, func(s string) bool { return source.Fingerprint(s) == p.Text }); ok {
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
	if p.Shrunk != "" {
		return p.Shrunk
	}
	text := p.Visible
	if c := p.Records[0].Closed; c != nil && c.Noted {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimLeft(text, "\r\n")
}

// WithoutMarker returns what a reader sees of any body.
func WithoutMarker(body string) string {
	if p := Parse(body); p != nil {
		return strings.TrimRight(p.Visible+"\n\n"+p.Tail, "\n")
	}
	return strings.TrimRight(body, " \t\r\n")
}

// MarkerLine returns the last line of a marked body, which no other body shares.
func MarkerLine(body string) string {
	body = strings.TrimSpace(body)
	return body[strings.LastIndexByte(body, '\n')+1:]
}

// SameText ignores what forges do to every body: line endings and outer space.
func SameText(a, b string) bool { return a == b || normalise(a) == normalise(b) }

func normalise(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r", "")) }

// identity is the same for a body and for any copy of it, from before or after an edit.
func (b *Body) identity() string {
	switch {
	case b.Role == RoleFindings && len(b.Records) > 0:
		return b.Bot + " " + b.Records[0].Identity()
	case b.Role == RoleSummary:
		return b.Bot + " page " + strconv.Itoa(b.Page)
	}
	return MarkerLine(b.Raw)
}

// isOutOfPlace reports whether b is not where a body with its marker was posted.
func (b *Body) isOutOfPlace() bool {
	starts := b.Thread != nil && b.Thread.Comments[0].ID == b.ID
	switch b.Role {
	case RoleFindings:
		return !starts || len(b.Records) == 0 || b.Records[0].Intended != nil && b.Thread.Path == ""
	case RoleSummary:
		return !starts || b.Thread.Path != ""
	}
	return false
}
