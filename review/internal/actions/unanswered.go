package actions

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// answerKey names the one answer that a comment gets.
func answerKey(thread, comment string) string { return source.Fingerprint(thread, "answer", comment) }

// Unanswered returns the id of the last comment in t that is not the account's, or ""
// if there is none or one of the thread's answers is to it.
func Unanswered(t *provider.Thread, answers []*ledger.Answer, self provider.Account) string {
	last, heard, askedBy := "", 0, map[string]string{}
	for _, c := range t.Comments {
		if !c.Author.Is(self) {
			last, heard, askedBy[answerKey(t.ID, c.ID)] = c.ID, heard+1, c.ID
		}
	}
	answersLast := func(a *ledger.Answer) bool {
		if comment, named := askedBy[a.Action]; named {
			return comment == last
		}
		return a.Heard >= heard // A verdict's action answers all that came before it.
	}
	if slices.ContainsFunc(answers, answersLast) {
		return ""
	}
	return last
}
