package review

import (
	"context"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/verdict"
)

// Answer replies to a comment, in its thread or, where the forge cannot, in a general
// comment that links to it. It needs no head, and touches nothing else.
//
// Each comment is answered once, whatever the words, so a webhook that is delivered
// again is harmless. The id of a thread, or of a comment of ours, stands for the last
// comment that someone else wrote in the thread. The call is the authority to write in
// a person's thread, so it needs no [WithOthersThreads].
func (p *Poster) Answer(ctx context.Context, ref provider.Ref, commentID, body string, opts ...Option) (*ActionResult, error) {
	// The verdict is about no commit, so any will do until the head is read.
	v := &verdict.Verdict{HeadSHA: strings.Repeat("0", 40), Actions: []verdict.Action{{Thread: commentID, Do: verdict.Reply, Body: body}}}
	answering := func(c *config) {
		c.planning.Part, c.planning.OthersThreads, c.planning.Status = plan.AnswerOnly, true, false
		c.head, c.rules, c.triage = "", nil, nil
	}
	req, _, err := p.newRequest(ctx, ref, v, append(slices.Clip(opts), answering))
	if err != nil {
		return nil, err
	}
	res, err := p.carryOut(ctx, req)
	if len(res.Actions) == 0 {
		return nil, err
	}
	return &res.Actions[0], err
}

// ownerOf finds the bot name to answer a comment under: the one that started its thread
// or has answered there, or else that of the account's only model-driven bot.
func ownerOf(id string) func(*ledger.Ledger) (bot string, ok bool) {
	return func(l *ledger.Ledger) (string, bool) {
		thread := id
		if i, ok := ledger.ThreadsByID(l.Threads)[id]; ok {
			thread = l.Threads[i].ID
		}
		for _, b := range l.All {
			spokeThere := b.Thread != nil && b.Thread.ID == thread || b.Answer != nil && b.Answer.Thread == thread
			if spokeThere || slices.ContainsFunc(b.Records, func(rec ledger.Record) bool { return rec.Identity() == id }) {
				return b.Bot, true
			}
		}
		models, _ := botsBySort(l.All)
		return strings.Join(models, ""), len(models) == 1
	}
}
