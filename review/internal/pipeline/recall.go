package pipeline

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/botname"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// A Past is what has happened on a pull request, as one bot knows it.
type Past struct {
	PR      *remote.PR
	Commits []provider.Commit

	// LastReviewed and DiffSince are as package review explains them.
	LastReviewed string
	DiffSince    []byte
}

// Recall reads a bot's past. One that has no name of its own yet takes that of the
// account's only model-driven bot, or else of its only bot.
func Recall(ctx context.Context, req Request) (past Past, err error) {
	namer := req.namer()
	settings := remote.Settings{Ref: req.Ref, Bot: namer.For(""), Former: namer.Former(""), Diff: req.Diff, ForeignMarker: req.ForeignMarker, Reactions: req.Reactions}
	var models, linters []string
	if req.Bot == "" {
		settings.Adopt = func(l *ledger.Ledger) (string, bool) {
			models, linters = botname.Reviewers(l.All)
			names := slices.Concat(models, linters)
			return cmp.Or(names...), len(models) == 1 || len(names) == 1
		}
	}
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() (err error) { past.Commits, err = req.Session.Commits(gctx); return err })
	g.Go(func() (err error) { past.PR, err = remote.Read(gctx, req.Session, settings); return err })
	if err := g.Wait(); err != nil {
		return Past{}, err
	}
	if len(models) > 1 {
		return Past{}, outcome.Refuse(outcome.ReasonInvalidArgument, "the bots %q have all reviewed %s; say which is meant with its bot name", models, req.Ref)
	}
	// A linter's reviews are not the caller's, if that is a model that has not posted yet.
	l := past.PR.Ledger
	if !slices.Contains(linters, l.Bot) {
		past.LastReviewed = lastReviewed(l.Ours, past.Commits)
	}
	past.DiffSince, err = remote.WithFiles(ctx, past.PR, func() ([]byte, error) {
		return diffSince(past.LastReviewed, l.Stance().ReviewedBase, past.PR.Code), nil
	})
	return past, err
}

func lastReviewed(ours ledger.Bodies, commits []provider.Commit) (last string) {
	position := func(sha string) int {
		return slices.IndexFunc(commits, func(c provider.Commit) bool { return provider.SameCommit(c.SHA, sha) })
	}
	for _, b := range ours {
		if b.Reviewed != "" && position(b.Reviewed) >= position(last) {
			last = b.Reviewed
		}
	}
	return last
}

// diffSince returns what is new since a commit was reviewed against a base, or else the whole diff.
func diffSince(reviewed, base string, code *source.Code) []byte {
	switch {
	case reviewed == "" || code.GrewAt(reviewed, base, code.Base) != source.Same:
		return code.Patch.Patch
	case code.IsHead(reviewed):
		return nil
	}
	if since, ok := code.OwnDiffSince(reviewed); ok {
		return since
	}
	return code.Patch.Patch
}
