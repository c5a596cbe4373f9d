package review

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// A History is what a reviewer needs to know before it looks again. All of it
// comes from the pull request, and its JSON form suits a model's prompt.
type History struct {
	PullRequest provider.PullRequest `json:"pull_request"`
	Commits     []provider.Commit    `json:"commits"`

	// Self is the bot's account.
	Self provider.Account `json:"self"`

	// LastReviewed is the newest commit whose review this bot posted in full, or "".
	// A review with nothing to say leaves no trace.
	LastReviewed string `json:"last_reviewed"`

	// Diff is the whole change, apart from the Unseen files that the forge withheld.
	Diff   string   `json:"diff"`
	Unseen []string `json:"unseen,omitempty"`

	// DiffSince is the change since LastReviewed, and empty if that is the head. It
	// is Diff when there is no earlier review, or a force-push removed its commit.
	DiffSince string `json:"diff_since"`

	// Threads holds every thread, oldest first.
	Threads []Thread `json:"threads"`

	// Listed holds the findings that live only in this bot's summary.
	Listed []verdict.Finding `json:"listed,omitempty"`

	// Questions holds the text of the questions that this bot has asked.
	Questions []string `json:"questions,omitempty"`

	// Tags lists the tags in this bot's markers, sorted.
	Tags []string `json:"tags,omitempty"`
}

// A Thread is a thread with what its marker and the code say about it. Its
// comments are without our markers.
type Thread struct {
	provider.Thread

	// Ours is true when this bot started the thread, and Replied when it answered in it.
	Ours    bool `json:"ours"`
	Replied bool `json:"replied"`

	// Bot is the name under which the account started the thread, if it did so
	// through this library.
	Bot string `json:"bot,omitempty"`

	// Open is false once the thread is resolved, or we have marked it as ended.
	Open bool `json:"open"`

	// CodeChanged is true when the lines under the thread are no longer as they
	// were. For other people's threads it is false unless the forge lets us tell.
	CodeChanged bool `json:"code_changed"`

	// These describe our finding, and are zero on any other thread, such as a summary.
	Kind     verdict.Kind     `json:"kind,omitempty"`
	Severity verdict.Severity `json:"severity,omitempty"`
	Blocks   bool             `json:"blocks,omitempty"`
	RunID    string           `json:"run_id,omitempty"`
	Tags     []string         `json:"tags,omitempty"`
}

func (f *facts) describeThreads() []Thread {
	posts := byThread(f.postsIn(f.ledger.ours))
	answered := map[string]bool{}
	for _, m := range f.ledger.ours {
		if m.Answer != nil {
			answered[m.Answer.Thread] = true
		}
	}
	threads := make([]Thread, len(f.snap.Threads))
	for i, raw := range f.snap.Threads {
		t := Thread{Thread: raw, Replied: answered[raw.ID], Open: !raw.Resolved}
		if root := f.ledger.roots[raw.ID]; root != nil {
			t.Bot, t.Ours = root.bot, root.bot == f.bot
		}
		t.Comments = slices.Clone(raw.Comments)
		for n, c := range t.Comments {
			t.Comments[n].Body = withoutMarker(c.Body)
		}
		po := posts[raw.ID]
		if po != nil {
			t.Kind, t.Severity, t.Blocks, t.RunID, t.Tags = po.Kind, po.Severity, po.Blocks, po.root.Run, po.Tags
			t.Open, t.Comments[0].Body = po.open(), withoutNote(po)
		}
		t.CodeChanged = raw.Path != "" && f.codeChanged(&raw, po)
		threads[i] = t
	}
	return threads
}

// History reads what has happened on a pull request, and writes nothing. A bot
// that goes by its verdicts' tool must give that name here, with [WithBotName].
func (p *Poster) History(ctx context.Context, ref provider.Ref, opts ...Option) (*History, error) {
	cfg, err := p.cfg.with(opts)
	if err != nil {
		return nil, err
	}
	r, err := p.open(ctx, ref, &cfg)
	if err != nil {
		return nil, err
	}
	r.bot = botName(&cfg, &verdict.Verdict{})

	h := &History{}
	var snap *provider.Snapshot
	diff := &provider.Diff{Patch: cfg.diff, Whole: true}
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() (err error) { snap, err = r.session.Snapshot(gctx, provider.Query{}); return err })
	g.Go(func() (err error) { h.Commits, err = r.session.Commits(gctx); return err })
	if cfg.diff == nil {
		g.Go(func() (err error) { diff, err = r.session.Diff(gctx, nil); return err })
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	if err := r.adopt(snap); err != nil {
		return nil, err
	}
	if r.src, err = newSources(diff); err != nil {
		return nil, err
	}
	if h.Threads, err = withFiles(ctx, r, func() ([]Thread, error) { return r.describeThreads(), nil }); err != nil {
		return nil, err
	}
	h.PullRequest, h.Self, h.Diff, h.Unseen = snap.PullRequest, snap.Self, string(diff.Patch), diff.Withheld
	h.readMarkers(r.ledger.ours)
	if h.DiffSince, err = h.diffSince(ctx, r); err != nil {
		return nil, err
	}
	return h, nil
}

func (h *History) readMarkers(ours []*marked) {
	position := func(sha string) int {
		return slices.IndexFunc(h.Commits, func(c provider.Commit) bool { return provider.SameCommit(c.SHA, sha) })
	}
	for _, m := range ours {
		h.Tags = append(h.Tags, m.Tags...)
		for _, rec := range m.Records {
			h.Tags = append(h.Tags, rec.Tags...)
			if rec.Entry == nil {
				continue
			}
			if h.Listed = append(h.Listed, rec.Entry.Finding); rec.Kind == verdict.Question {
				h.Questions = append(h.Questions, rec.Entry.Finding.Body)
			}
		}
		if m.Reviewed != "" && position(m.Reviewed) >= position(h.LastReviewed) {
			h.LastReviewed = m.Reviewed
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

func (h *History) diffSince(ctx context.Context, r *run) (string, error) {
	if provider.SameCommit(h.LastReviewed, r.head) {
		return "", nil
	}
	if slices.ContainsFunc(h.Commits, func(c provider.Commit) bool { return provider.SameCommit(c.SHA, h.LastReviewed) }) {
		patch, err := r.session.Compare(ctx, h.LastReviewed, r.head)
		if !isAny(err, provider.ErrNotFound, provider.ErrTooLarge, provider.ErrUnsupported) {
			return string(patch), err
		}
	}
	return h.Diff, nil
}

// Wrote reports whether a comment from a webhook is this bot's own, so that it
// does not answer itself. The author is the account's id or its name. Without
// [WithBotName], every bot name on the account counts. A body without a marker
// costs no request.
func (p *Poster) Wrote(ctx context.Context, ref provider.Ref, author, body string) (bool, error) {
	m := unmark(body)
	if m == nil || author == "" || p.cfg.bot != "" && m.bot != p.cfg.bot {
		return false, nil
	}
	r, err := p.open(ctx, ref, &p.cfg)
	if err != nil {
		return false, err
	}
	snap, err := r.session.Snapshot(ctx, provider.Query{OnlyMine: true})
	if err != nil {
		return false, err
	}
	if snap.Self.ID == "" {
		return false, errUnknownAccount()
	}
	return author == snap.Self.ID || author == snap.Self.Name, nil
}
