package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"strings"
	"time"

	sdk "github.com/google/go-github/v62/github"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

const (
	botName   = "webhook"
	replyTask = "You reviewed this pull request. Reply briefly, in Markdown, to the comment with the id "
)

var reviewTask = `Review diff_since, and cite lines as numbered_diff does. If you repeat one of the earlier findings,
give its id as same_as. For each that is now fixed, give the action addressed-by-fix with its id.
Answer in JSON of this schema: ` + string(verdict.ModelSchema())

// A model answers a task about a pull request.
type model func(ctx context.Context, task string, h *review.History) ([]byte, error)

// An event only says where to look. What is to be done is read from the pull request,
// so events may come twice, late or out of order, and the next makes up for a lost one.
type event struct {
	ref    provider.Ref
	sender string
}

type bot struct {
	poster *review.Poster
	secret []byte
	model  model
	queue  chan event
}

func newBot(forge provider.Provider, secret string, m model) (*bot, error) {
	if secret == "" {
		return nil, errors.New("WEBHOOK_SECRET is empty, so anyone could send events")
	}
	poster, err := review.NewPoster(forge, review.WithBotName(botName), review.WithIncremental(), review.WithStatus(), review.WithSecrets(secret))
	return &bot{poster, []byte(secret), m, make(chan event, 1000)}, err
}

// ServeHTTP queues a signed event, as a forge waits only seconds. Gitea signs and
// spells its events as GitHub does.
func (b *bot) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 25<<20)
	payload, err := sdk.ValidatePayload(r, b.secret)
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnauthorized)
		return
	}
	var e struct {
		Repository struct {
			Name  string
			Owner struct{ Login string }
		}
		PullRequest struct{ Number int } `json:"pull_request"`
		Issue       struct {
			Number      int
			PullRequest *struct{} `json:"pull_request"`
		}
		Sender struct{ Login string }
	}
	if err := json.Unmarshal(payload, &e); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if e.PullRequest.Number == 0 && e.Issue.PullRequest == nil {
		return
	}
	ref := provider.Ref{Owner: e.Repository.Owner.Login, Repo: e.Repository.Name, Number: cmp.Or(e.PullRequest.Number, e.Issue.Number)}
	select {
	case b.queue <- event{ref, e.Sender.Login}:
		w.WriteHeader(http.StatusAccepted)
	default:
		http.Error(w, "the queue is full", http.StatusServiceUnavailable)
	}
}

// work handles one event at a time, until the queue is closed.
func (b *bot) work(ctx context.Context) {
	for e := range b.queue {
		ctx, cancel := context.WithTimeout(ctx, time.Hour)
		if err := b.handle(ctx, e); err != nil {
			log.Printf("%s: %v", e.ref, err)
		}
		cancel()
	}
}

func (b *bot) handle(ctx context.Context, e event) error {
	h, err := b.poster.History(ctx, e.ref)
	if err != nil || h.PullRequest.State != provider.Open || e.sender == h.Self.Name {
		return err
	}
	answerErr := b.answer(ctx, e.ref, h)
	if err = b.review(ctx, e.ref, h); err != nil {
		// This ends the pending status. The cause stays in the log, as it may hold a key.
		failed := &verdict.Verdict{HeadSHA: h.PullRequest.Head, Failure: "see the bot's log, and comment here to try again"}
		_, postErr := b.poster.Post(ctx, e.ref, failed)
		err = errors.Join(err, postErr)
	}
	return errors.Join(answerErr, err)
}

// review has the model look at what is new. With nothing new, an empty verdict brings
// the status and the vote up to date with the threads that people have resolved.
func (b *bot) review(ctx context.Context, ref provider.Ref, h *review.History) error {
	v := &verdict.Verdict{}
	if h.LastReviewed == "" || h.DiffSince != "" {
		if err := b.poster.Pending(ctx, ref, review.WithHead(h.PullRequest.Head)); err != nil {
			return err
		}
		answer, err := b.model(ctx, reviewTask, h)
		if err != nil {
			return err
		}
		if v, err = verdict.Parse(answer); err != nil {
			return err
		}
	}
	v.HeadSHA, v.BaseSHA = h.PullRequest.Head, h.PullRequest.Base
	res, err := b.poster.Post(ctx, ref, v)
	if err == nil && res.Gate.Reason == review.ReasonNotReviewed {
		return errors.New("the model only answered threads")
	}
	return err
}

// answer replies to people who wrote in the bot's open threads, or mentioned it.
func (b *bot) answer(ctx context.Context, ref provider.Ref, h *review.History) error {
	mention := "@" + strings.TrimSuffix(h.Self.Name, "[bot]")
	var errs []error
	for _, t := range h.Threads {
		for _, c := range t.Comments {
			forUs := t.Ours && t.Open || strings.Contains(c.Body, mention)
			if !forUs || c.ID != t.Unanswered || c.Author.Bot {
				continue
			}
			reply, err := b.model(ctx, replyTask+c.ID, h)
			if err == nil {
				_, err = b.poster.Answer(ctx, ref, c.ID, string(reply))
			}
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
