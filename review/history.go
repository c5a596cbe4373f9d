package review

import (
	"context"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/pipeline"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/verdict"
)

// A History is what a reviewer needs to know before it looks again. All of it
// comes from the pull request, and its JSON form suits a model's prompt.
type History struct {
	PullRequest provider.PullRequest `json:"pull_request"`
	Commits     []provider.Commit    `json:"commits"`

	// Self is the bot's account.
	Self provider.Account `json:"self"`

	// Bot is the name whose history this is, and OtherBots lists the account's other
	// names that have posted here.
	Bot       string   `json:"bot"`
	OtherBots []string `json:"other_bots,omitempty"`

	// LastReviewed is the newest commit whose review this bot posted in full, or "".
	// A review with nothing to say leaves no trace, except under [WithIncremental] or
	// [SummaryAlways].
	LastReviewed string `json:"last_reviewed"`

	// Diff is the whole change, apart from the Unseen files that the forge withheld.
	Diff   string   `json:"diff"`
	Unseen []string `json:"unseen,omitempty"`

	// NumberedDiff is Diff with a number before each line, for a reviewer to cite: that
	// in the new file, or for a removed line that in the old.
	NumberedDiff string `json:"numbered_diff"`

	// DiffSince is what the pull request itself has changed since LastReviewed, without
	// what a rebase or a merge of the base brought. It is Diff when there is no earlier
	// review, the forge no longer has its commit, or a new target branch has added to it.
	DiffSince string `json:"diff_since"`

	// Findings holds this bot's findings, open or not, in threads or in a summary.
	Findings []PostedFinding `json:"findings"`

	// Threads holds every thread, oldest first.
	Threads []Thread `json:"threads"`

	// Listed holds the findings that live only in this bot's summary.
	Listed []verdict.Finding `json:"listed,omitempty"`

	// Questions holds the text of the questions that this bot has asked.
	Questions []string `json:"questions,omitempty"`

	// Tags lists the tags in this bot's markers, sorted.
	Tags []string `json:"tags,omitempty"`
}

// History reads what has happened on a pull request, and writes nothing.
//
// A bot that goes by its verdicts' tool need not give that name, as long as it is
// the account's only model-driven bot here; among several, the call is refused. A
// lone linter's findings are given too, but its reviews do not count as LastReviewed.
func (p *Poster) History(ctx context.Context, ref provider.Ref, opts ...Option) (*History, error) {
	req, err := p.open(ctx, ref, opts)
	if err != nil {
		return nil, err
	}
	past, err := pipeline.Recall(ctx, req)
	if err != nil {
		return nil, err
	}
	pr, l, code := past.PR, past.PR.Ledger, past.PR.Code
	h := &History{
		PullRequest: l.PullRequest, Commits: past.Commits, Self: l.Self, Bot: l.Bot, OtherBots: slices.Sorted(maps.Keys(l.OtherBots().ByBot())),
		LastReviewed: past.LastReviewed, Diff: string(code.Patch.Patch), Unseen: code.Patch.Withheld, NumberedDiff: numberDiff(code.Diff), DiffSince: string(past.DiffSince),
	}
	h.Threads, err = remote.WithFiles(ctx, pr, func() ([]Thread, error) {
		inThreads, others := match.Collect(l, l.Ours.Openers(), code)
		h.Findings = describeFindings(inThreads, others, code)
		return withAnswersInPlace(describeThreads(l, inThreads, code), l), nil
	})
	if err != nil {
		return nil, err
	}
	h.readMarkers(l.Ours)
	return h, nil
}

func (h *History) readMarkers(ours ledger.Bodies) {
	for _, m := range ours {
		h.Tags = append(h.Tags, m.AllTags()...)
		for _, rec := range m.Records {
			if rec.Entry == nil {
				continue
			}
			if h.Listed = append(h.Listed, rec.Entry.Finding); rec.Kind == verdict.Question {
				h.Questions = append(h.Questions, rec.Entry.Finding.Body)
			}
		}
	}
	for _, t := range h.Threads {
		if t.Kind == verdict.Question {
			h.Questions = append(h.Questions, t.Comments[0].Body)
		}
	}
	slices.Sort(h.Tags)
	h.Tags = slices.Compact(h.Tags)
}

// Wrote reports whether a comment from a webhook is this bot's own, so that it
// does not answer itself. The author is the account's id or its name. Without
// [WithBotName], every bot name on the account counts. A body without a marker
// costs no request.
func (p *Poster) Wrote(ctx context.Context, ref provider.Ref, author, body string) (bool, error) {
	m := ledger.Parse(body)
	if m == nil || m.Tail != "" || author == "" || p.cfg.Bot != "" && m.Bot != p.cfg.Bot {
		return false, nil
	}
	req, err := p.open(ctx, ref, nil)
	if err != nil {
		return false, err
	}
	snap, err := req.Session.Snapshot(ctx, provider.Query{OnlyMine: true})
	if err != nil {
		return false, err
	}
	if err := remote.CheckAccount(snap); err != nil {
		return false, err
	}
	return author == snap.Self.ID || author == snap.Self.Name, nil
}
