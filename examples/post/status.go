package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/review"
)

const statusDenied = "The token may not set a commit status. That takes \"statuses: write\" among the workflow's permissions, and a fork's token never has it."

func markPending(ctx context.Context, p process, f *flags) (*review.Result, error) {
	poster, to, err := newPoster(p, f, nil)
	if err == nil && !f.dryRun {
		err = poster.Pending(ctx, to.ref)
	}
	res := review.Refused(nil, err)
	if _, ok := connect.FallbackFor(res, p.getenv); ok {
		fmt.Fprintf(p.stderr, "post: %v\n%s No status is pending.\n", err, statusDenied)
		return res, nil
	}
	return res, err
}

// endPending fails the status after a run that did not get as far as setting it.
// Only a bot with a -name can have one pending.
func endPending(ctx context.Context, p process, f *flags, res *review.Result, failure error) {
	if !f.status || f.name == "" || f.dryRun || f.diff != "" || failure == nil && res.Gate != nil {
		return
	}
	// Without -head, a run that a push overtook might fail the newer run's status.
	if f.head == "" && slices.Contains([]review.Reason{review.ReasonStale, review.ReasonHeadAdvanced, review.ReasonHeadAdvancedDuringPost}, res.Reason) {
		return
	}
	// The fault may be a cancelled job, or one of the other flags.
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
	defer stop()
	poster, to, err := newPoster(p, &flags{url: f.url, forge: f.forge, account: f.account, head: f.head, name: f.name}, nil)
	if err == nil {
		err = poster.Unfinished(ctx, to.ref)
	}
	if err != nil && review.ReasonOf(err) != res.Reason {
		fmt.Fprintln(p.stderr, "post: the status was not set:", err)
	}
}
