// Watch follows pull requests, and has a reviewer look again whenever one gets a
// push or a comment.
//
//	watch [-forge KIND] [-name BOT] PR_URL... -- COMMAND [ARG...]
//
// COMMAND reads a review.History as JSON from standard input and prints a verdict,
// whose actions may answer and resolve the bot's own threads. It should review
// "diff_since", which is empty when just the "threads" need a look.
//
// Waits double from 15 minutes to 2 hours, and start over on activity. The watch on
// a pull request ends when it is clean or closed, when the longest wait passes with
// no activity, or after 24 hours. It never approves, requests changes or reminds.
//
// The token is REVIEWPOST_TOKEN, or else the forge's usual variable. COMMAND
// inherits the environment, so run a reviewer that you do not trust through env -i.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"sync"

	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/review"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Getenv, log.Default())
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string, getenv func(string) string, logger *log.Logger, opts ...connect.Option) error {
	flags := flag.NewFlagSet("watch", flag.ExitOnError)
	forge := flags.String("forge", "", "the `kind` of forge, if the URLs do not give it away")
	name := flags.String("name", "watch", "the `bot` to post as")
	_ = flags.Parse(args) // it exits on an error
	split := slices.Index(flags.Args(), "--")
	if split < 1 || split == flags.NArg()-1 {
		return errors.New("usage: watch [-forge KIND] [-name BOT] PR_URL... -- COMMAND [ARG...]")
	}
	urls, argv := flags.Args()[:split], flags.Args()[split+1:]
	if _, err := exec.LookPath(argv[0]); err != nil {
		return err
	}

	opts = append(opts, connect.WithKind(connect.Kind(*forge)))
	watchers := make([]*watcher, len(urls))
	for i, url := range urls {
		target, err := connect.Open(url, getenv, opts...)
		if err != nil {
			return err
		}
		poster, err := review.NewPoster(target.Provider, review.WithBotName(*name))
		if err != nil {
			return err
		}
		watchers[i] = &watcher{poster: poster, ref: target.Ref, reviewer: command(argv), log: logger}
	}

	// A failure on one pull request does not end the watch on the others.
	errs := make([]error, len(watchers))
	var wg sync.WaitGroup
	for i, w := range watchers {
		wg.Go(func() {
			if end, err := w.watch(ctx); err != nil {
				logger.Printf("%s: giving up", w.ref)
				errs[i] = fmt.Errorf("%s: %w", w.ref, err)
			} else {
				logger.Printf("%s: done: %s", w.ref, end)
			}
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}
