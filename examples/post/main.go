// Post puts a reviewer's findings on a pull request.
//
//	post [flags] [PR_URL] FILE       without a URL, the CI job's pull request
//	post -diff DIFF_FILE [flags] FILE   no network: an in-memory pull request, printed
//
// FILE is in any format that verdict.Parse reads, and may be "-". The token is
// REVIEWPOST_TOKEN, or else the forge's usual variable. No token is ever printed.
//
// The exit status is 0 when the work is done or there was none, 1 when it failed
// in whole or in part, 2 for bad input, and 3 when the pull request's state
// refuses it.
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"net/http"
	"os"
	"os/signal"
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
	if err == nil {
		res, err = post(ctx, p, f)
	}
	report(p, f, res, err)

	switch remedy, _ := review.RemedyOf(err); remedy {
	case "":
		return 0
	case review.FixInput:
		return 2
	case review.ReviewAgain, review.GiveUp:
		return 3
	default:
		return 1
	}
}

func post(ctx context.Context, p process, f *flags) (*review.Result, error) {
	v, err := readVerdict(p, f)
	if err != nil {
		return review.Refused(nil, err), err
	}
	to, err := findDestination(p, f, v)
	if err != nil {
		return review.Refused(v, err), err
	}
	opts, err := f.options(p)
	if err != nil {
		return review.Refused(v, err), err
	}
	poster, err := review.NewPoster(to.forge, append(to.defaults, opts...)...)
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
	return res, err
}

func badInput(err error) error { return &review.Error{Reason: review.ReasonInvalidArgument, Err: err} }
