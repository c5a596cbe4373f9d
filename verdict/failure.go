package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// recordFailure says why the run did not finish. The first reason stands.
func (d *document) recordFailure(why string) { d.verdict.Failure = cmp.Or(d.verdict.Failure, why) }

// refuseAsIncomplete is for a failed run that has nothing to post.
func (d *document) refuseAsIncomplete(why string) {
	if d.err() == nil {
		d.refusal = incomplete(why)
	}
}

// checkEnding records input that parses but seems cut off, as a model's YAML is
// when it runs out of tokens.
func (d *document) checkEnding() {
	sign := d.CutOff()
	if sign == "" {
		return
	}
	why := "the input seems cut off: " + sign
	if v := &d.verdict; v.Findings == nil && v.Actions == nil {
		d.refuseAsIncomplete(why)
	}
	d.recordFailure(why)
}

// declaresOutcome reports whether a verdict fails or rejects in this package's own
// words. Its writer then wants that posted, though it has no findings.
func (d *document) declaresOutcome() bool {
	o := d.header()
	return o.Look("failure").Present() || o.Look("decision").Scalar() == string(RequestChanges)
}

// excerpt shortens a tool's words for [Verdict.Failure]. It hides what may be a
// credential first, since a part of one could no longer be recognised.
func excerpt(text string) string {
	const most = 300
	text = tree.HideTokens(oneLine(withoutNoise(text)))
	if short := fmt.Sprintf("%.*s", most, text); short != text {
		return short + "..."
	}
	return text
}

// nativeFailure reads why the review did not finish. Wrappers of a model often
// put that under "error", beside an empty list of findings.
func nativeFailure(o *tree.Object) string {
	for _, key := range [...]string{"failure", "error"} {
		if !o.Has(key) {
			continue // Asking for it would make "errors" and "failures" count as slips.
		}
		switch v := o.Get(key); {
		case v.Kind == tree.Text && !isPlaceholder(strings.TrimSpace(v.Scalar())):
			return cmp.Or(excerpt(v.Text()), unexplainedFailure)
		case v.Kind == tree.Mapping:
			return cmp.Or(excerpt(v.Get("message").Scalar()), unexplainedFailure)
		case v.Kind == tree.Bool && v.Bool(), v.Kind == tree.List && v.First().Present():
			return unexplainedFailure
		}
	}
	if flagsFailure(o.Value) {
		return unexplainedFailure
	}
	// Another mapping may be about something else, such as the tests' status.
	for key, v := range o.Unused() {
		if containsAny(tree.Fold(key), []string{"summary", "meta"}) && flagsFailure(v) {
			return unexplainedFailure
		}
	}
	return ""
}

const unexplainedFailure = "the reviewer reports that it failed"

// failureFlags are the keys and values by which review tools say that they did not
// finish, as [tree.Fold] gives them.
var failureFlags = map[string][]string{
	"reviewcompleted": {"false"},
	"completed":       {"false"},
	"success":         {"false"},
	"ok":              {"false"},
	"failed":          {"true"},
	"finishreason":    {"length", "maxtokens", "contentfilter"},
	"stopreason":      {"length", "maxtokens", "refusal"},
	"iserror":         {"true"},
	"incomplete":      {"true"},
	"timedout":        {"true"},
	"aborted":         {"true"},
	"skipped":         {"true"},
	"partial":         {"true"},
	"truncated":       {"true"},
	"status":          {"error", "failed", "failure", "aborted", "cancelled", "canceled", "timedout", "partial", "incomplete", "skipped", "timeout", "completedwitherrors"},
}

// flagsFailure reports whether v is a mapping with one of the failureFlags.
func flagsFailure(v tree.Value) bool {
	if v.Kind != tree.Mapping {
		return false
	}
	for key, flag := range v.Object().All() {
		if values := failureFlags[tree.Fold(key)]; values != nil && slices.Contains(values, tree.Fold(flag.Scalar())) {
			return true
		}
	}
	return false
}
