package review

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// A History is what a reviewer needs to know before it looks again. All of it
// comes from the pull request.
type History struct {
	PullRequest provider.PullRequest
	Commits     []provider.Commit

	// LastReviewed is the newest head that this bot posted anything for, or "".
	LastReviewed string

	// Diff is the change since LastReviewed, and empty if that is the head. When
	// WholeDiff is set it is the whole pull request: there is no earlier review, or
	// a force-push removed its commit.
	Diff      []byte
	WholeDiff bool

	// Threads holds every thread, summaries too, oldest first.
	Threads []Thread

	// Questions holds the text of the questions that this bot has asked.
	Questions []string

	// Tags lists the tags in this bot's markers, sorted.
	Tags []string
}

// A Thread is a thread with what its marker and the code say about it.
type Thread struct {
	provider.Thread

	// Ours is true when this bot started the thread, and Replied when it answered in it.
	Ours, Replied bool

	// CodeChanged is true when the lines under the thread are no longer as they
	// were. For other people's threads it is false unless the forge lets us tell.
	CodeChanged bool

	// Closed is true when we marked the thread as ended, resolved or not.
	Closed bool

	// These describe our finding, and are zero on any other thread.
	Kind     verdict.Kind
	Severity verdict.Severity
	Blocks   bool
	RunID    string
	Tags     []string

	// Text is the first comment without our marker.
	Text string
}

func (f *facts) describeThreads() []Thread {
	posts := byThread(f.postsIn(f.ledger.ours))
	ours, answered := map[string]bool{}, map[string]bool{}
	for _, m := range f.ledger.ours {
		if m.thread != nil && f.ledger.roots[m.thread.ID] == m {
			ours[m.thread.ID] = true
		}
		if m.Answer != nil {
			answered[m.Answer.Thread] = true
		}
	}
	threads := make([]Thread, len(f.snap.Threads))
	for i, raw := range f.snap.Threads {
		t := Thread{Thread: raw, Ours: ours[raw.ID], Replied: answered[raw.ID], Text: withoutMarker(raw.Comments[0].Body)}
		po := posts[raw.ID]
		if po != nil {
			t.Kind, t.Severity, t.Blocks, t.RunID, t.Tags = po.Kind, po.Severity, po.Blocks, po.root.Run, po.Tags
			t.Closed, t.Text = po.Closed != nil, withoutNote(po)
		}
		t.CodeChanged = raw.Path != "" && f.codeChanged(&raw, po)
		threads[i] = t
	}
	return threads
}

// History reads what has happened on a pull request, and writes nothing. Without
// [WithBotName], every bot name on the account counts as ours.
func (p *Poster) History(ctx context.Context, ref provider.Ref, opts ...Option) (*History, error) {
	cfg, err := p.cfg.with(opts)
	if err != nil {
		return nil, err
	}
	r, err := p.open(ctx, ref, &cfg)
	if err != nil {
		return nil, err
	}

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
	h.PullRequest = snap.PullRequest
	h.readMarkers(r.ledger.ours)
	return h, h.readDiff(ctx, r)
}

func (h *History) readMarkers(ours []*marked) {
	position := func(sha string) int {
		return slices.IndexFunc(h.Commits, func(c provider.Commit) bool { return provider.SameCommit(c.SHA, sha) })
	}
	for _, m := range ours {
		h.Tags = append(h.Tags, m.Tags...)
		for _, rec := range m.Records {
			h.Tags = append(h.Tags, rec.Tags...)
			if rec.Kind == verdict.Question && rec.Entry != nil {
				h.Questions = append(h.Questions, rec.Entry.Finding.Body)
			}
		}
		if m.Head != "" && m.Role != roleAnswer && position(m.Head) >= position(h.LastReviewed) {
			h.LastReviewed = m.Head
		}
	}
	// A run that was cut short leaves threads for a head that its summary never reached.
	if front := frontPage(ours); front != nil && front.Role == roleSummary {
		h.LastReviewed = front.Head
	}
	for _, t := range h.Threads {
		if t.Kind == verdict.Question {
			h.Questions = append(h.Questions, t.Text)
		}
	}
	slices.Sort(h.Tags)
	h.Tags = slices.Compact(h.Tags)
}

func (h *History) readDiff(ctx context.Context, r *run) (err error) {
	if provider.SameCommit(h.LastReviewed, r.head) {
		return nil
	}
	if slices.ContainsFunc(h.Commits, func(c provider.Commit) bool { return provider.SameCommit(c.SHA, h.LastReviewed) }) {
		h.Diff, err = r.session.Compare(ctx, h.LastReviewed, r.head)
		if !isAny(err, provider.ErrNotFound, provider.ErrTooLarge, provider.ErrUnsupported) {
			return err
		}
	}
	h.Diff, h.WholeDiff = r.src.patch.Patch, true
	return nil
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
