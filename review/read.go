package review

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
)

// A run is one call on one pull request: the facts that planning needs, and the
// reads and writes that keep them true.
type run struct {
	facts
	ref      provider.Ref
	session  provider.Session
	unmarker unmarker

	// wanted is the files that the diff was asked for.
	wanted *pathSet

	baseUnverifiable bool

	// author is who the forge says made our last comment or review.
	author provider.Account

	// seen is the pull request as last read. With the journal, it makes facts.snap.
	seen    *provider.Snapshot
	journal journal

	// writes is the steps carried out, of about total, and repaired those among
	// them that mended a garbled body.
	writes   []Step
	total    int
	repaired []*step
}

const (
	parallelReads = 8

	// minBody leaves room for a marker and some text.
	minBody = 2000
)

// start reads the pull request, applies the guards and makes the first plan.
func (r *run) start(ctx context.Context) (*planner, error) {
	if err := r.read(ctx); err != nil {
		return nil, err
	}
	if err := r.guard(ctx); err != nil {
		return nil, err
	}
	var err error
	if r.proposal, err = withFiles(ctx, r, r.propose); err != nil {
		return nil, err
	}
	question, err := withFiles(ctx, r, r.listRewordings)
	if err != nil {
		return nil, err
	}
	if r.reworded, err = question.judge(ctx, r.cfg.matcher); err != nil {
		return nil, err
	}
	return withFiles(ctx, r, r.reconcile)
}

// read takes the snapshot and the diff at the same time.
func (r *run) read(ctx context.Context) error {
	r.wanted = newPathSet()
	for i := range r.in.Findings {
		r.wanted.addWritten(r.cfg.roots, r.in.Findings[i].Path)
	}
	var snap *provider.Snapshot
	var diffErr error
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() (err error) {
		snap, err = r.session.Snapshot(gctx, r.query())
		return err
	})
	g.Go(func() error {
		r.src, diffErr = r.readDiff(gctx)
		return nil
	})
	if err := g.Wait(); err != nil {
		return err
	}
	if err := r.adopt(snap); err != nil {
		return err
	}
	if diffErr != nil {
		// A closed pull request may have no diff; its state is the better answer.
		return cmp.Or(r.guardState(), diffErr)
	}
	if !r.src.patch.Whole && r.wantThreadFiles() {
		r.src, diffErr = r.readDiff(ctx)
	}
	return diffErr
}

func (r *run) query() provider.Query {
	return provider.Query{OnlyMine: r.cfg.ownOnly && !r.cfg.othersThreads}
}

// adopt takes the first snapshot of a call.
func (r *run) adopt(snap *provider.Snapshot) error {
	if snap.Self.ID == "" {
		return errUnknownAccount()
	}
	if snap.Capabilities.MaxBody < minBody {
		return refuse(ReasonInvalidArgument, "the provider's MaxBody is %d; posting needs %d", snap.Capabilities.MaxBody, minBody)
	}
	if err := r.setSnapshot(snap); err != nil {
		return err
	}
	r.seen, r.head, r.tried = snap, snap.PullRequest.Head, newTried(snap, r.ledger)
	r.render = &renderer{cfg: r.cfg, number: r.ref.Number, redact: r.session.Redact, permalink: r.session.Permalink}
	if !snap.Capabilities.HTML {
		r.render.style = dedup.LinkDefinition
	}
	return r.render.bind()
}

func errUnknownAccount() error {
	return refuse(ReasonUnknownAccount, "this token cannot ask the forge whose it is, so its earlier comments cannot be told from anyone else's; state the account's id")
}

func (r *run) setSnapshot(snap *provider.Snapshot) error {
	ledger, err := readLedger(snap, r.bot, r.unmarker)
	if err == nil {
		r.snap, r.ledger = snap, ledger
	}
	return err
}

func (r *run) readDiff(ctx context.Context) (*sources, error) {
	switch {
	case r.cfg.diff != nil:
		return newSources(&provider.Diff{Patch: r.cfg.diff, Whole: true})
	case len(r.wanted.whole) == 0:
		return newSources(&provider.Diff{})
	}
	diff, err := r.session.Diff(ctx, r.wanted.mayName)
	if err != nil {
		return nil, err
	}
	return newSources(diff)
}

// wantThreadFiles adds the files that our earlier findings and the verdict's
// actions name, and reports whether any is new.
func (r *run) wantThreadFiles() (more bool) {
	want := func(path string) {
		if path != "" && !r.wanted.mayName(path) {
			r.wanted.add(path)
			more = true
		}
	}
	for _, m := range r.ledger.ours {
		for _, rec := range m.Records {
			want(rec.Path)
		}
	}
	named := map[string]bool{}
	for _, a := range r.in.Actions {
		named[a.Thread] = true
	}
	for _, t := range r.snap.Threads {
		if named[t.ID] || slices.ContainsFunc(t.Comments, func(c provider.Comment) bool { return named[c.ID] }) {
			want(t.Path)
		}
	}
	return more
}

// withFiles runs a stage of planning until it has had every file that it asks for.
func withFiles[T any](ctx context.Context, r *run, stage func() (T, error)) (T, error) {
	for {
		result, err := stage()
		if len(r.src.wanted) == 0 {
			return result, cmp.Or(r.src.err, err)
		}
		if err := r.fetchFiles(ctx); err != nil {
			return result, err
		}
	}
}

func (r *run) fetchFiles(ctx context.Context) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(parallelReads)
	for _, id := range r.src.wanted {
		t := r.src.files[id]
		g.Go(func() error {
			content, err := r.session.ReadFile(ctx, id.commit, id.path)
			switch {
			case err == nil:
				*t = text{state: FilePresent, content: content, lines: anchor.Split(content)}
			case errors.Is(err, provider.ErrNotFound):
				t.state = FileMissing
			case !isAny(err, provider.ErrUnsupported, provider.ErrTooLarge, provider.ErrForbidden, provider.ErrInvalid, provider.ErrRejected):
				return err
			}
			return nil
		})
	}
	r.src.wanted = nil
	return g.Wait()
}

func isAny(err error, kinds ...provider.ErrorKind) bool {
	return slices.ContainsFunc(kinds, func(k provider.ErrorKind) bool { return errors.Is(err, k) })
}
