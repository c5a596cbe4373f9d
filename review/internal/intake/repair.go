package intake

import (
	"fmt"

	"github.com/reviewpost/reviewpost/encoding"
	"github.com/reviewpost/reviewpost/verdict"
)

// repairText mends mojibake in the prose of v.
func repairText(v *verdict.Verdict) (repairs []Repair) {
	repair := func(text *string, where func() string) {
		var subs []encoding.Substitution
		*text, subs = encoding.RepairMarkdown(*text)
		for _, sub := range subs {
			repairs = append(repairs, Repair{Where: where(), From: sub.From, To: sub.To})
		}
	}
	repair(&v.Summary, func() string { return "summary" })
	for i := range v.Findings {
		for _, text := range v.Findings[i].Prose() {
			repair(text, func() string { return fmt.Sprintf("findings[%d]", i) })
		}
	}
	for i := range v.Actions {
		repair(&v.Actions[i].Body, func() string { return fmt.Sprintf("actions[%d]", i) })
	}
	return repairs
}
