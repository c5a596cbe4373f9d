package provider

import (
	"fmt"
	"strings"
	"unicode"
)

// A Status is a named result on a commit, which a forge can require for a merge.
// One that passes [Status.Validate] reads back equal on every forge, except that
// an empty URL may come back as the pull request's.
type Status struct {
	// Name tells it from the commit's other statuses. Some forges ignore its case.
	Name  string      `json:"name"`
	State StatusState `json:"state"`

	// Description and URL are optional.
	Description string `json:"description,omitempty"`
	URL         string `json:"url,omitempty"`
}

// A StatusState is the result that a [Status] reports. A forge's other states
// read as the nearest of these, and as StatusSuccess only if they let a merge pass.
type StatusState string

// The states of a status.
const (
	StatusPending StatusState = "pending"
	StatusSuccess StatusState = "success"
	StatusFailure StatusState = "failure"
)

// The most bytes that every forge keeps of a [Status].
const (
	MaxStatusName        = 40  // Bitbucket's limit
	MaxStatusDescription = 140 // GitHub's
	MaxStatusURL         = 255 // GitLab's
)

// Validate refuses a status that some forge would refuse or alter: one with no
// name or an unknown state, or with a text that is too long, has space at either
// end, or holds a control character or one past U+FFFF, as most emoji are. The
// error is an [ErrInvalid].
func (s Status) Validate() error {
	invalid := func(format string, args ...any) error {
		return &Error{Kind: ErrInvalid, Message: fmt.Sprintf(format, args...)}
	}
	switch {
	case s.Name == "":
		return invalid("a status needs a name")
	case s.State != StatusPending && s.State != StatusSuccess && s.State != StatusFailure:
		return invalid("%q is not the state of a status", s.State)
	}
	for _, field := range []struct {
		name, text string
		limit      int
	}{{"name", s.Name, MaxStatusName}, {"description", s.Description, MaxStatusDescription}, {"URL", s.URL, MaxStatusURL}} {
		switch {
		case len(field.text) > field.limit:
			return invalid("the %s of a status has %d bytes and the limit is %d", field.name, len(field.text), field.limit)
		case strings.TrimSpace(field.text) != field.text || strings.ContainsFunc(field.text, notInStatus):
			return invalid("the %s of a status must be one trimmed line with no character past U+FFFF, got %q", field.name, field.text)
		}
	}
	return nil
}

// notInStatus includes U+FFFD, which is how bytes that are not UTF-8 read.
func notInStatus(r rune) bool { return unicode.IsControl(r) || r >= unicode.ReplacementChar }
