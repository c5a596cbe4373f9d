// Post puts reviewers' findings on a pull request.
//
//	post [flags] [PR_URL] FILE...          without a URL, the CI job's pull request
//	post -diff DIFF_FILE [flags] FILE...   no network: an in-memory pull request, printed
//	post -pending -name BOT [PR_URL]       mark the commit status as pending
//	post -history [PR_URL]                 print what has happened, as JSON
//
// Each FILE is in any format that verdict.Parse reads, and one may be "-". Several
// make one review. The token is REVIEWPOST_TOKEN, or else the forge's usual variable.
// No token is ever printed. In a workflow whose token cannot write, as for a fork, the
// findings go to the job's annotations and summary.
//
// The exit status is 0 when the work is done or there was none, 1 when it failed
// in whole or in part, 2 for bad input, 3 when the pull request's state
// refuses it, and otherwise 4 when the gate of -fail-on fails.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/review"
)

// A process is the program's surroundings.
type process struct {
	args           []string
	getenv         func(string) string
	stdin          io.Reader
	stdout, stderr io.Writer
	terminal       bool
	client         *http.Client
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	info, err := os.Stderr.Stat()
	terminal := err == nil && info.Mode()&os.ModeCharDevice != 0
	status := run(ctx, process{os.Args[1:], os.Getenv, os.Stdin, os.Stdout, os.Stderr, terminal, nil})
	stop()
	os.Exit(status)
}

func run(ctx context.Context, p process) int {
	redact := connect.Redactor(p.getenv)
	p.stdout, p.stderr = redactedWriter{p.stdout, redact}, redactedWriter{p.stderr, redact}

	f, err := parseFlags(p.args, p.stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	}
	res := review.Refused(nil, err)
	switch {
	case err != nil:
	case f.history:
		if err = printHistory(ctx, p, f); err == nil {
			return 0
		}
		res = review.Refused(nil, err)
	case f.pending:
		res, err = markPending(ctx, p, f)
	default:
		res, err = post(ctx, p, f)
		endPending(ctx, p, f, res, err)
	}
	report(p, f, res, err)
	return exitStatus(f, res, err)
}

func exitStatus(f *flags, res *review.Result, err error) int {
	switch remedy, _ := review.RemedyOf(err); remedy {
	case "":
	case review.FixInput:
		return 2
	case review.ReviewAgain, review.GiveUp:
		return 3
	default:
		return 1
	}
	// Where the token cannot set the status, the job's own result stands in for it.
	gated := f.failOn != "" || f.status && res.Reason == review.ReasonForbidden
	if gated && !f.pending && (res.Gate == nil || !res.Gate.Passes) {
		return 4
	}
	return 0
}

func post(ctx context.Context, p process, f *flags) (*review.Result, error) {
	v, err := readVerdict(p, f)
	if err != nil {
		return review.Refused(nil, err), err
	}
	poster, to, err := newPoster(p, f, v)
	if err != nil {
		return review.Refused(v, err), err
	}

	if f.dryRun {
		plan, err := poster.Plan(ctx, to.ref, v)
		if err != nil {
			return review.Refused(v, err), err
		}
		show(p, f, plan)
		return plan.Result, nil
	}
	res, err := poster.Post(ctx, to.ref, v)
	if to.preview != nil && err == nil {
		show(p, f, to.preview)
	}
	if job, ok := connect.FallbackFor(res, p.getenv); ok {
		plan, planErr := poster.Plan(ctx, to.ref, v)
		if planErr != nil {
			return res, err
		}
		cause := "The token cannot write, so the findings are in this job's annotations and summary."
		if !slices.ContainsFunc(plan.Steps, func(s review.Step) bool { return s.Kind != review.StepStatus }) {
			cause = statusDenied + " The exit status stands in for it."
		}
		fmt.Fprintf(p.stderr, "post: %v\n%s\n", err, cause)
		res.Gate, res.Open = plan.Result.Gate, plan.Result.Open
		return res, job.Show(plan, annotationLog(p, f))
	}
	return res, err
}

func printHistory(ctx context.Context, p process, f *flags) error {
	poster, to, err := newPoster(p, f, nil)
	if err != nil {
		return err
	}
	h, err := poster.History(ctx, to.ref)
	if err != nil {
		return err
	}
	printJSON(p, h)
	if len(h.OtherBots) > 0 {
		fmt.Fprintf(p.stderr, "This is the history of %q. The account has also posted as %q; choose with -name.\n", h.Bot, h.OtherBots)
	}
	return nil
}

func badInput(err error) error { return &review.Error{Reason: review.ReasonInvalidArgument, Err: err} }
