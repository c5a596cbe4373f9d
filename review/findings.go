package review

import (
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// A State is where a finding stands in its life on a pull request.
type State = life.State

// The states.
const (
	// StateOpen is reported, or had ended and is reported again.
	StateOpen = life.Open
	// StateFixed is no longer reported by a run that covers it, and its code has
	// changed; or an action said that it was fixed.
	StateFixed = life.Fixed
	// StateNoLongerReported was dropped by a linter, though its file is unchanged.
	StateNoLongerReported = life.NoLongerReported
	// StateSettled was resolved by a person, or conceded by an action.
	StateSettled = life.Settled
)

// A PostedFinding is one of this bot's findings on a pull request.
type PostedFinding struct {
	// ID stays the same for the finding's whole life. An action may name it.
	ID string `json:"id"`

	// Path and Line are those of the head. A finding whose code is gone has the
	// nearest line that is left.
	Path string `json:"path"`
	Line int    `json:"line"`

	// Side is set for a finding on removed lines, which count in the merge base.
	Side verdict.Side `json:"side,omitempty"`

	State State `json:"state"`

	// Title and Body are the finding's own words, without the layout around them.
	// For one in a run's own summary, or one there that has ended, Body is cut short.
	Title string `json:"title"`
	Body  string `json:"body"`

	Severity verdict.Severity `json:"severity"`
	Blocks   bool             `json:"blocks,omitempty"`
	Tags     []string         `json:"tags,omitempty"`

	// Thread is the id of the finding's thread, if it has one.
	Thread string `json:"thread,omitempty"`
}

// describeFindings leaves out folded rewordings of our own findings, and the
// findings that are only counted.
func describeFindings(inThreads, others []*match.Earlier, code *source.Code) []PostedFinding {
	findings := []PostedFinding{}
	for _, e := range slices.Concat(inThreads, others) {
		if e.Home == match.OnlyCounted || e.IsEcho() {
			continue
		}
		at, _ := match.Locate(e, code)
		f := PostedFinding{ID: e.ID, Path: at.Path, Line: at.End, Side: at.Side, State: life.AsLeft(e).State, Severity: e.Severity, Blocks: e.Blocks, Tags: e.Tags}
		var known bool
		if f.Title, f.Body, known = e.OwnWords(); e.Home == match.InThread {
			if f.Thread = e.In.Thread.ID; !known {
				f.Body = e.In.Unnoted()
			}
		}
		findings = append(findings, f)
	}
	return findings
}
