package verdict

import (
	"cmp"
	"fmt"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// recordFailure says why the run did not finish. The first reason stands.
func (d *document) recordFailure(why string) { d.verdict.Failure = cmp.Or(d.verdict.Failure, why) }

// refuseAsIncomplete is for a failed run that has nothing to post.
func (d *document) refuseAsIncomplete(why string) {
	if d.err() == nil {
		d.refusal = &Error{Reason: Incomplete, Code: "reviewer_error", Message: why}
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
