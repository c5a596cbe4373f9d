package review

import (
	"context"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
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
		c.Planning.Part, c.Planning.OthersThreads, c.Planning.Status = plan.AnswerOnly, true, false
		c.Head, c.rules, c.Triage = "", nil, nil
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
