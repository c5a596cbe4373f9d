package review

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Result says what a call did. It is filled in even when the call fails.
type Result struct {
	// Posted is true when the call changed the pull request.
	Posted bool `json:"posted"`

	// Reason is empty when the call did all that it had to. Error and Remedy go
	// with the reason for a failure.
	Reason Reason `json:"reason"`
	Error  string `json:"error,omitempty"`
	Remedy Remedy `json:"remedy,omitempty"`

	// RetryAt goes with [RetryAfter].
	RetryAt time.Time `json:"retry_at,omitzero"`

	// Decision is what the verdict asked for, after the host's rules, and Event
	// what it came to. EventReason says why, when they differ.
	Decision    verdict.Decision `json:"decision,omitempty"`
	Event       provider.Event   `json:"event"`
	EventReason Reason           `json:"event_reason,omitempty"`

	// URL leads to the summary, or else to the pull request.
	URL string `json:"url"`

	// SummaryID is the forge's id of the review or comment that holds the summary.
	SummaryID string `json:"summary_id,omitempty"`

	// Head is the pull request's head when the call began.
	Head string `json:"head,omitempty"`

	// Findings and Actions have one row for each in the verdict, in its order.
	Findings []FindingResult `json:"findings"`
	Actions  []ActionResult  `json:"actions,omitempty"`

	// Open is what this bot has open on the whole pull request after the call. It is
	// nil when the call was refused.
	Open *Open `json:"open,omitempty"`

	// Gate is set by [WithGate] and [WithStatus], unless the call was refused.
	Gate *Gate `json:"gate,omitempty"`

	// Retired counts the findings that the call ended as fixed or no longer reported.
	Retired int `json:"retired,omitempty"`

	// Writes lists the steps that were carried out, without their bodies.
	Writes []Step `json:"writes,omitempty"`

	Repairs []Repair `json:"repairs,omitempty"`

	// Notes lists what the forge or the token did not allow, such as
	// [ReasonCannotResolve] and [ReasonDraftExists].
	Notes []Reason `json:"notes,omitempty"`

	// InputNotes is [verdict.Verdict.Notes]: what was left out in reading the verdict.
	InputNotes []string `json:"input_notes,omitempty"`

	// Vars is what the host's rules left in [Proposal.Vars].
	Vars map[string]string `json:"vars,omitempty"`

	// HeadAdvancedDuringPost is true when a push landed after the last check, and
	// BaseUnverifiable when the verdict or the forge names no base to compare.
	HeadAdvancedDuringPost bool `json:"head_advanced_during_post,omitempty"`
	BaseUnverifiable       bool `json:"base_sha_unverifiable,omitempty"`
}

// Open counts a bot's open findings, as the summary's headline does.
type Open struct {
	// Findings leaves out praise, and includes the Blockers.
	Findings int `json:"findings"`
	Blockers int `json:"blockers"`
}

// An Outcome is where a finding ended up.
type Outcome = outcome.Outcome

// The outcomes.
const (
	// Inline is a new thread on lines, OnFile one on a whole file, and General a
	// comment on the pull request.
	Inline  = outcome.Inline
	OnFile  = outcome.OnFile
	General = outcome.General

	InSummary = outcome.InSummary

	// Duplicate was on the pull request already, and Merged is part of another
	// finding of the same verdict.
	Duplicate = outcome.Duplicate
	Merged    = outcome.Merged

	// Withheld was kept back by scope, suppression, triage or a rule. Omitted
	// found no room, and is counted on the pull request.
	Withheld = outcome.Withheld
	Omitted  = outcome.Omitted

	Failed = outcome.Failed
)

var outcomes = []Outcome{Inline, OnFile, General, InSummary, Duplicate, Merged, Withheld, Omitted, Failed}

// A FindingResult is what became of one finding.
type FindingResult struct {
	// ID is the reviewer's name for the finding. Key is its id on the pull request, as
	// in [PostedFinding.ID], and is empty for one that is withheld.
	ID  string `json:"id"`
	Key string `json:"key,omitempty"`

	Title string `json:"title,omitempty"`

	// Path and the lines are the repository's, where the finding could be located.
	Path      string       `json:"path"`
	Side      verdict.Side `json:"side,omitempty"`
	StartLine int          `json:"start_line,omitempty"`
	Line      int          `json:"line"`

	Kind     verdict.Kind     `json:"kind,omitempty"`
	Severity verdict.Severity `json:"severity,omitempty"`
	Blocker  bool             `json:"blocker,omitempty"`

	Outcome Outcome `json:"outcome"`
	Reason  Reason  `json:"reason"`

	// MergedInto is the index of the finding that a merged one is part of.
	MergedInto *int `json:"merged_into,omitempty"`

	// Suggestion is true when a new thread offers the fix with one click,
	// Reindented when that took restoring its indentation, and Mended when markup or
	// repeated lines came off. Otherwise Demotion says why a fix is plain code.
	Suggestion bool             `json:"suggestion"`
	Reindented bool             `json:"reindented,omitempty"`
	Mended     bool             `json:"mended,omitempty"`
	Demotion   suggest.Demotion `json:"demotion,omitempty"`

	// Cut is true when the text was shortened to fit.
	Cut bool `json:"cut,omitempty"`

	URL string `json:"url"`

	// Vars is what the host's rules left with [Item.SetVar].
	Vars map[string]string `json:"vars,omitempty"`
}

// Location returns "path", "path:7" or "path:7-9", or "" for a finding about the whole change.
func (f FindingResult) Location() string {
	return source.At(f.Path, f.StartLine, f.Line).On(f.Side).String()
}

// An ActionOutcome is what became of a thread action.
type ActionOutcome = outcome.Action

// The outcomes of an action.
const (
	ActionDone        = outcome.ActionDone
	ActionAlreadyDone = outcome.ActionAlreadyDone
	ActionSkipped     = outcome.ActionSkipped
	ActionFailed      = outcome.ActionFailed
)

// An ActionResult is what became of one thread action.
type ActionResult struct {
	Thread  string        `json:"thread"`
	Do      verdict.Verb  `json:"do"`
	Outcome ActionOutcome `json:"outcome"`
	Reason  Reason        `json:"reason,omitempty"`

	// Location is the thread's place, in the form of [FindingResult.Location].
	Location string `json:"location,omitempty"`
	URL      string `json:"url,omitempty"`

	// Vars is what the host's rules left with [Proposal.SetActionVar].
	Vars map[string]string `json:"vars,omitempty"`
}

// A Repair is garbled text that was put right.
type Repair struct {
	// Where is a part of the verdict, such as "findings[2]", or the address of a
	// comment that was garbled on its way to the forge.
	Where string `json:"where"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
}

// Count returns how many findings ended in any of these outcomes.
func (r *Result) Count(of ...Outcome) int {
	n := 0
	for _, f := range r.Findings {
		if slices.Contains(of, f.Outcome) {
			n++
		}
	}
	return n
}

// String sums the result up in one line, such as "2 inline, 1 summary; comment".
func (r *Result) String() string {
	var counts []string
	for _, o := range outcomes {
		if n := r.Count(o); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, o))
		}
	}
	s := strings.Join(counts, ", ")
	if s == "" {
		s = "no findings"
	}
	if r.Retired > 0 {
		s += fmt.Sprintf("; %d retired", r.Retired)
	}
	for _, o := range []ActionOutcome{ActionDone, ActionSkipped, ActionFailed} {
		if n := len(slices.DeleteFunc(slices.Clone(r.Actions), func(a ActionResult) bool { return a.Outcome != o })); n > 0 {
			s += fmt.Sprintf("; %s %s", render.Count(n, "action"), o)
		}
	}
	if r.Event != "" {
		s += "; " + string(r.Event)
	}
	if r.EventReason != "" {
		s += fmt.Sprintf(" (not %s: %s)", r.Decision, r.EventReason)
	}
	if r.Gate != nil && !r.Gate.Passes {
		s += fmt.Sprintf("; gate fails (%s)", r.Gate.Reason)
	}
	if r.Reason != "" {
		s += "; " + string(r.Reason)
	}
	return s
}

// Refused returns the result of a call that ended in err before it wrote anything.
// The verdict may be nil, as when it could not be parsed.
func Refused(v *verdict.Verdict, err error) *Result {
	r := &Result{Findings: []FindingResult{}}
	r.fail(err)
	if v != nil {
		r.Decision = v.Decision
		for _, f := range v.Findings {
			r.Findings = append(r.Findings, FindingResult{
				ID: f.ID, Path: f.Path, Side: f.Side, StartLine: f.StartLine, Line: f.Line, Kind: f.Kind, Severity: f.Severity, Blocker: f.Blocks(),
				Outcome: Failed, Reason: r.Reason,
			})
		}
	}
	return r
}

func (r *Result) fail(err error) {
	if err != nil {
		r.Reason, r.Error = ReasonOf(err), err.Error()
		r.Remedy, r.RetryAt = RemedyOf(err)
	}
}
