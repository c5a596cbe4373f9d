package verdict_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

func TestOnlyAVerbThatResolvesEndsAFinding(t *testing.T) {
	_, _, action := decodeSchema(t, verdict.Schema())
	endings := map[verdict.Verb]verdict.Ending{}
	for _, word := range action.Properties["do"].Enum {
		verb := parse(t, "actions: [{thread: 1, body: x, do: "+*word+"}]").Actions[0].Do
		e := verb.Effect()
		if e == (verdict.Effect{}) || e.Resolves && e.Reopens || e.Resolves != (e.Ends != verdict.NotEnded) {
			t.Errorf("%s has the effect %+v", verb, e)
		}
		if e.Resolves {
			endings[verb] = e.Ends
		}
	}
	equal(t, endings, map[verdict.Verb]verdict.Ending{
		verdict.AddressedByFix:        verdict.EndedFixed,
		verdict.Resolve:               verdict.EndedConceded,
		verdict.AddressedByValidReply: verdict.EndedConceded,
		verdict.FalsePositiveOrStale:  verdict.EndedConceded,
	})
}
