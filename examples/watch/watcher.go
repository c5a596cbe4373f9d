package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
)

const (
	firstWait   = 15 * time.Minute
	longestWait = 2 * time.Hour
	lifetime    = 24 * time.Hour
)

// An ending is why a watch is over. It is empty while the watch goes on.
type ending string

const (
	clean   ending = "clean"
	closed  ending = "closed"
	quiet   ending = "no activity"
	expired ending = "watched for 24 hours"
)

// A watcher follows one pull request.
type watcher struct {
	poster   *review.Poster
	ref      provider.Ref
	reviewer reviewer
	log      *log.Logger

	// last is the newest review that was posted in full. The pull request cannot
	// stand in for it, as a review with nothing to say leaves no marker.
	last *round

	// pending is a review that the forge has yet to take in full.
	pending *round
}

func (w *watcher) watch(ctx context.Context) (ending, error) {
	ctx, cancel := context.WithTimeout(ctx, lifetime)
	defer cancel()

	var wait time.Duration
	for {
		before := w.last
		end, err := w.pass(ctx)
		remedy, retryAt := review.RemedyOf(err)
		switch remedy {
		case review.FixInput, review.FixToken:
			return "", err
		case review.GiveUp:
			switch review.ReasonOf(err) {
			case review.ReasonPRNotOpen, review.ReasonPRClosed, review.ReasonPRMerged:
				return closed, nil
			}
			return "", err
		case review.ReviewAgain:
			w.pending = nil
		}

		switch active := w.last != before || remedy == review.ReviewAgain; {
		case end != "":
			return end, nil
		case active:
			wait = firstWait
		case wait == longestWait && remedy != review.RetryAfter:
			return quiet, err
		default:
			wait = min(max(2*wait, firstWait), longestWait)
		}
		pause := max(wait, time.Until(retryAt))
		if err != nil && ctx.Err() == nil {
			w.log.Printf("%s: %v; trying again in %s", w.ref, err, pause.Round(time.Second))
		}

		select {
		case <-time.After(pause):
		case <-ctx.Done():
			switch {
			case w.pending != nil:
				return "", fmt.Errorf("the last review was not posted in full: %w", err)
			case errors.Is(ctx.Err(), context.DeadlineExceeded):
				return expired, nil
			}
			return "", ctx.Err()
		}
	}
}

// pass reviews and posts until a read shows nothing new, so that what arrives
// while the reviewer runs is not missed.
func (w *watcher) pass(ctx context.Context) (ending, error) {
	for {
		if w.pending != nil {
			if err := w.post(ctx); err != nil {
				return "", err
			}
		}
		h, err := w.poster.History(ctx, w.ref)
		switch {
		case err != nil:
			return "", err
		case h.PullRequest.State != provider.Open:
			return closed, nil
		case w.last == nil || hasNews(w.last.history, h):
			if w.pending, err = w.review(ctx, h); err != nil {
				return "", err
			}
		case hasOpenFinding(h):
			return "", nil
		default:
			return clean, nil
		}
	}
}
