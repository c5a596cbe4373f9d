package verdict

import (
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// An Error says why a verdict was refused.
type Error struct {
	Reason Reason `json:"reason"`

	// Guard is the guard, 1 to 9, that refused a [Dual] verdict, and otherwise 0.
	Guard int `json:"guard,omitempty"`

	// Problems are the faults found, up to a thousand. More counts the rest.
	Problems []Problem `json:"problems,omitempty"`
	More     int       `json:"more,omitempty"`

	// Code, Message and Missing are what an [Incomplete] review says about
	// itself: a code such as "reviewer_timeout", its own words, and the
	// reviewers that did not run.
	Code    string   `json:"incomplete_reason,omitempty"`
	Message string   `json:"message,omitempty"`
	Missing []string `json:"missing,omitempty"`
}

// A Reason is a stable code for a refusal.
type Reason string

// The reasons.
const (
	// Malformed means that the input must be corrected.
	Malformed Reason = "malformed_verdict"
	// Incomplete means that the reviewer did not finish, and must run again.
	Incomplete Reason = "incomplete_verdict"
	// LimitExceeded means that the input is past one of the [Limits].
	LimitExceeded Reason = "limit_exceeded"
)

// A Problem is one fault in a verdict.
type Problem struct {
	// Path names the field, such as "findings[2].line". It is empty for a fault
	// of the whole input.
	Path string `json:"path,omitempty"`

	// Line and Column are the place in the input, from 1, or 0 if unknown.
	// Columns count code points.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`

	Message string `json:"message"`
}

const problemsShown = 20

// Error gives the reason and the first 20 problems. It shows only the start of a
// long value, which could be a credential.
func (e *Error) Error() string {
	var b strings.Builder
	b.WriteString(string(e.Reason))
	if e.Guard != 0 {
		fmt.Fprintf(&b, " (guard %d)", e.Guard)
	}
	if e.Code != "" {
		fmt.Fprintf(&b, ": %s: %.500q", e.Code, tree.HideTokens(e.Message))
	}
	if len(e.Missing) > 0 {
		fmt.Fprintf(&b, " (missing: %s)", strings.Join(e.Missing, ", "))
	}
	shown := e.Problems[:min(len(e.Problems), problemsShown)]
	separator := " "
	if len(shown) > 0 {
		b.WriteString(":")
	}
	if len(shown) > 1 {
		separator = "\n  "
	}
	for _, p := range shown {
		b.WriteString(separator + p.String())
	}
	if more := len(e.Problems) - len(shown) + e.More; more > 0 {
		fmt.Fprintf(&b, "%sand %d more", separator, more)
	}
	return b.String()
}

// String gives the place, the path and the message.
func (p Problem) String() string {
	s := p.Message
	if p.Path != "" {
		s = p.Path + ": " + s
	}
	switch {
	case p.Column > 0:
		return fmt.Sprintf("line %d, column %d: %s", p.Line, p.Column, s)
	case p.Line > 0:
		return fmt.Sprintf("line %d: %s", p.Line, s)
	}
	return s
}

// errorOf gives an error of the tree its public form. Nil stays nil.
func errorOf(e *tree.Error) *Error {
	if e == nil {
		return nil
	}
	public := &Error{Reason: Malformed, More: e.More}
	if e.OverLimit {
		public.Reason = LimitExceeded
	}
	for _, p := range e.Problems {
		public.Problems = append(public.Problems, Problem(p))
	}
	return public
}

func malformed(message string) *Error { return malformedAt(0, message) }

func malformedAt(line int, message string) *Error {
	return &Error{Reason: Malformed, Problems: []Problem{{Line: line, Message: message}}}
}

func incomplete(why string) *Error {
	return &Error{Reason: Incomplete, Code: "reviewer_error", Message: why}
}
