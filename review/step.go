package review

import (
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/internal/terminal"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Step is one change to a pull request.
type Step struct {
	// ID names the step for [Plan.Strike]. The same change has the same ID when
	// the verdict is planned again.
	ID   string   `json:"id"`
	Kind StepKind `json:"kind"`

	// Path, Side and the lines say where the thread is, and URL gives the address
	// of one that exists.
	Path      string       `json:"path,omitempty"`
	Side      verdict.Side `json:"side,omitempty"`
	StartLine int          `json:"start_line,omitempty"`
	Line      int          `json:"line,omitempty"`
	URL       string       `json:"url,omitempty"`

	// Code is the numbered lines around a new thread.
	Code string `json:"code,omitempty"`

	// Body is what will be sent, marker included.
	Body string `json:"body,omitempty"`

	Struck bool `json:"struck,omitempty"`
}

// A StepKind says what a [Step] does.
type StepKind = step.Kind

// The kinds of step.
const (
	StepWithdraw       = step.KindWithdraw       // takes back an approval
	StepDiscardDraft   = step.KindDiscardDraft   // deletes a review that a crash left unpublished
	StepDelete         = step.KindDelete         // deletes a doubled or misplaced thread
	StepEdit           = step.KindEdit           // edits a comment of ours
	StepReply          = step.KindReply          // answers a thread
	StepResolve        = step.KindResolve        // resolves a thread
	StepReopen         = step.KindReopen         // reopens a thread
	StepHide           = step.KindHide           // hides an ended thread that cannot be resolved
	StepUnhide         = step.KindUnhide         // shows it again
	StepLike           = step.KindLike           // gives a thumbs-up
	StepComment        = step.KindComment        // starts a thread
	StepSummary        = step.KindSummary        // posts or edits a page of the summary
	StepAnnounce       = step.KindAnnounce       // tells of blockers that an edit brought
	StepRequestChanges = step.KindRequestChanges // requests changes
	StepApprove        = step.KindApprove        // approves
	StepLift           = step.KindLift           // takes back a request for changes
	StepStatus         = step.KindStatus         // sets the commit status
)

// writtenSteps describes steps without their bodies.
func writtenSteps(steps []*step.Step) (described []Step) {
	for _, s := range steps {
		described = append(described, Step{ID: string(s.ID), Kind: s.Kind, Path: s.At.Path, Side: s.At.Side, StartLine: s.At.StartLine(), Line: s.At.End, URL: s.URL})
	}
	return described
}

// String shows the step for a terminal, without its marker or control characters.
func (s Step) String() string {
	var b strings.Builder
	b.WriteString(strings.Join(strings.Fields(fmt.Sprintf("[%s] %s %s %s", s.ID, s.Kind, source.At(s.Path, s.StartLine, s.Line).On(s.Side), s.URL)), " "))
	if s.Struck {
		b.WriteString(" (struck)")
	}
	b.WriteByte('\n')
	for line := range strings.Lines(s.Code) {
		b.WriteString("  " + line)
	}
	for line := range strings.Lines(ledger.WithoutMarker(s.Body)) {
		b.WriteString(strings.TrimRight("  | "+line, " \r\n") + "\n")
	}
	return terminal.Printable(b.String())
}
