package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/verdict"
)

// A scenario is what the pull request holds beforehand, and what the run decides.
type scenario struct {
	name     string
	decision verdict.Decision

	// later is true when an earlier run has posted on an earlier head. The run
	// then edits the summary and retires a thread too.
	later bool

	// retires is true when the run finds the mendable problems of an earlier one
	// fixed, and returns when it finds them again after that.
	retires, returns bool

	// drafted is true when a person who shares the bot's account has a draft.
	drafted bool

	// gates is true when the run sets a status, and also finds fault with a removed
	// line. With passed, an earlier run has let the same head pass.
	gates, passed bool

	// hides is true when the token cannot resolve threads.
	hides bool
}

var (
	firstRequests = scenario{name: "first post requests changes", decision: verdict.RequestChanges}
	firstApproves = scenario{name: "first post approves", decision: verdict.Approve}
	laterRequests = scenario{name: "later post requests changes", decision: verdict.RequestChanges, later: true}
	laterApproves = scenario{name: "later post approves", decision: verdict.Approve, later: true}
	firstComments = scenario{name: "first post casts no vote", decision: verdict.Comment, gates: true}
	retiring      = scenario{name: "several are fixed", decision: verdict.Comment, retires: true}
	returning     = scenario{name: "several come back", decision: verdict.Comment, returns: true}
	besideDraft   = scenario{name: "beside a draft", decision: verdict.RequestChanges, drafted: true}
	revoking      = scenario{name: "a blocker follows a pass", decision: verdict.RequestChanges, gates: true, passed: true}
	hiding        = scenario{name: "several are hidden", decision: verdict.Comment, retires: true, hides: true}
	unhiding      = scenario{name: "several are shown again", decision: verdict.Comment, returns: true, hides: true}
)

// A problem is a finding that can be recognised in any layout: by a word that
// only its second paragraph holds.
type problem struct {
	word, lead string

	// code is the line of path that the finding is about.
	path, code string
}

var (
	onLine     = problem{"aardvark", "The lock is never released.", changedFile, "changed(10)"}
	withFix    = problem{"buffalo", "An index runs past the slice.", changedFile, "changed(12)"}
	furtherOn  = problem{"caribou", "This query takes raw user input.", changedFile, "changed(40)"}
	offHunks   = problem{"dormouse", "Nothing closes the response.", changedFile, "line(25)"}
	offDiff    = problem{"echidna", "A caller still passes seconds.", untouchedFile, "line(5)"}
	persisting = problem{"flamingo", "Overflow wraps the total.", changedFile, "changed(41)"}
	fixedSince = problem{"gazelle", "That map can be nil.", changedFile, "broken(11)"}
	onRemoved  = problem{"lemur", "Without this, anyone may call.", changedFile, "line(14)"}

	mendable = []problem{
		fixedSince,
		{"jackal", "The retry never gives up.", changedFile, "broken(12)"},
		{"koala", "A secret reaches the log.", changedFile, "broken(40)"},
	}
	beforeMending = append([]problem{persisting}, mendable...)
)

const (
	changedFile   = "a.go"
	untouchedFile = "other.go"

	question = "Why was this renamed?"
	answer   = "To match the schema, hedgehog."
	nitpick  = "Please drop the debugging output."
	thought  = "A thought that is not ready, ibex."
)

func (sc scenario) problems() []problem {
	all := []problem{onLine, withFix, furtherOn, offHunks, offDiff}
	switch {
	case sc.later:
		return append(all, persisting)
	case sc.retires:
		return []problem{persisting}
	case sc.returns:
		return beforeMending
	case sc.gates:
		return append(all, onRemoved)
	}
	return all
}

// earlierProblems is what the earlier run of a later scenario reports.
var earlierProblems = []problem{persisting, fixedSince, offDiff}

func source(n int, special map[int]string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		name := "line"
		if special[i] != "" {
			name = special[i]
		}
		fmt.Fprintf(&b, "%s(%d)\n", name, i)
	}
	return b.String()
}

var (
	baseSource    = source(50, nil)
	headSource    = source(50, map[int]string{10: "changed", 11: "changed", 12: "changed", 13: "changed", 14: "changed", 40: "changed", 41: "changed"})
	earlierSource = strings.Replace(headSource, "changed(11)", fixedSince.code, 1)
	brokenSource  = strings.NewReplacer("changed(12)", "broken(12)", "changed(40)", "broken(40)").Replace(earlierSource)
)

func tree(changed string) map[string]string {
	return map[string]string{changedFile: changed, untouchedFile: baseSource}
}

// shifted moves every line down by one, so that a comment on an old line number
// still lands in a hunk, on the wrong code.
func shifted(content string) string { return fmt.Sprintf("inserted(%d)\n", len(content)) + content }

func (p problem) finding(content string) verdict.Finding {
	line := slices.Index(strings.Split(tree(content)[p.path], "\n"), p.code) + 1
	f := verdict.Finding{ID: p.word[:1], Path: p.path, Line: line, Severity: verdict.Medium, Body: p.lead + "\n\nSee " + p.word + "."}
	switch p {
	case withFix:
		f.Replacement = new("mended(12)")
	case onRemoved:
		f.Side, f.Line = verdict.OldSide, slices.Index(strings.Split(baseSource, "\n"), p.code)+1
	}
	return f
}
