package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/realgitea"
)

type giteaForge struct {
	server *realgitea.Server

	// crowded takes a long time to fill, so every run gets the same one, cleared.
	crowded *giteaPR
}

func startGitea(ctx context.Context) (forge, error) {
	server, err := realgitea.Start(ctx)
	return &giteaForge{server: server}, err
}

func (g *giteaForge) stop() error { return g.server.Stop() }

func (g *giteaForge) open(ctx context.Context, c change, crowded bool) (pullRequest, error) {
	if crowded && g.crowded != nil {
		return g.crowded, g.crowded.clear(ctx)
	}
	opened, err := g.server.Open(ctx, c.base(), c.head())
	if err != nil {
		return nil, err
	}
	p := &giteaPR{pr: opened, head: c.head()}
	if crowded {
		log.Printf("gitea: posting a person's %d reviews", crowdSize)
		g.crowded, err = p, p.crowd(ctx)
	}
	// Gitea's own check for conflicts would compete with the tool being timed.
	return p, errors.Join(err, opened.AwaitMergeable(ctx))
}

type giteaPR struct {
	pr   *realgitea.PullRequest
	head files
}

func (p *giteaPR) address() address {
	server := p.pr.Server
	return address{gitea, server.URL, strings.TrimPrefix(p.pr.URL, server.URL), p.pr.Ref, p.pr.Head, server.Token(realgitea.Bot)}
}

func (p *giteaPR) push(ctx context.Context, head files) error {
	p.head = head
	if err := p.pr.Push(ctx, "Add notes", head); err != nil {
		return err
	}
	return p.pr.AwaitMergeable(ctx)
}

func (p *giteaPR) crowd(ctx context.Context) error {
	for i := range crowdSize {
		var comments []realgitea.LineComment
		for _, r := range crowdReview(i) {
			comments = append(comments, realgitea.LineComment{Path: r.path, Line: r.line, Body: r.body})
		}
		if _, err := p.pr.Review(ctx, realgitea.Reviewer, "COMMENT", "Some thoughts.", comments...); err != nil {
			return err
		}
	}
	return nil
}

// clear deletes all that the bot has posted, and checks that it is gone.
func (p *giteaPR) clear(ctx context.Context) error {
	reviews, general, err := p.botsOwn(ctx)
	for _, r := range reviews {
		err = errors.Join(err, p.call(ctx, http.MethodDelete, nil, "pulls/%d/reviews/%d", p.pr.Ref.Number, r.ID))
	}
	for _, c := range general {
		err = errors.Join(err, p.call(ctx, http.MethodDelete, nil, "issues/comments/%d", c.ID))
	}
	if err != nil {
		return err
	}
	left, err := p.postings(ctx)
	if len(left) > 0 {
		return fmt.Errorf("%d of the bot's comments outlived their deletion", len(left))
	}
	return err
}

func (p *giteaPR) postings(ctx context.Context) ([]posting, error) {
	reviews, general, err := p.botsOwn(ctx)
	if err != nil {
		return nil, err
	}
	var all []posting
	for _, c := range general {
		all = append(all, posting{body: c.Body})
	}
	for _, r := range reviews {
		if r.State == "PENDING" {
			continue
		}
		var comments []realgitea.Comment
		if err := p.call(ctx, http.MethodGet, &comments, "pulls/%d/reviews/%d/comments", p.pr.Ref.Number, r.ID); err != nil {
			return nil, err
		}
		all = append(all, posting{body: r.Body})
		for _, c := range comments {
			if c.Resolver == nil {
				all = append(all, posting{c.Body, c.Path, c.Code(), lineOf(p.head[c.Path], c.Line)})
			}
		}
	}
	return all, nil
}

func (p *giteaPR) botsOwn(ctx context.Context) ([]realgitea.Review, []realgitea.Comment, error) {
	reviews, reviewsErr := p.pr.Reviews(ctx)
	general, generalErr := p.pr.IssueComments(ctx)
	return slices.DeleteFunc(reviews, func(r realgitea.Review) bool { return r.User.Login != realgitea.Bot }),
		slices.DeleteFunc(general, func(c realgitea.Comment) bool { return c.User.Login != realgitea.Bot }),
		errors.Join(reviewsErr, generalErr)
}

// call asks for a path below the repository's, as the bot.
func (p *giteaPR) call(ctx context.Context, method string, out any, format string, args ...any) error {
	path := "/repos/" + p.pr.Ref.Owner + "/" + p.pr.Ref.Repo + "/" + fmt.Sprintf(format, args...)
	return p.pr.Server.API(ctx, realgitea.Bot, method, path, nil, out)
}
