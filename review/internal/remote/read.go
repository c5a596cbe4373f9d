package remote

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// Settings say what to read.
type Settings struct {
	Ref provider.Ref
	Bot string

	// Former, if set, is a name that some of the bot's bodies may still bear.
	Former ledger.Former

	// Predecessors are other names that the run's tools may have posted under.
	Predecessors []ledger.Predecessor

	// Diff is the host's copy of the diff, or nil to ask the forge.
	Diff []byte

	// SkipDiff leaves the diff until a stage asks for all of it.
	SkipDiff bool

	// Cited holds the files that the diff is needed for, or is nil for all.
	// Named holds the ids of the threads whose files it is needed for too.
	Cited *pathfind.Set
	Named map[string]bool

	// MayEnd is true when the run's silence can end earlier findings. It then needs
	// the diff of their files even if it cites none.
	MayEnd bool

	// Rechecks is true for a call that goes on to [Recheck] if it has anything to write.
	Rechecks bool

	// Adopt, if set, may choose another bot name once the account's bodies are known.
	Adopt func(*ledger.Ledger) (bot string, ok bool)

	// ForeignMarker is [ledger.Ledger.ForeignMarker].
	ForeignMarker *regexp.Regexp

	// OnlyMine spares reading the threads of others, where that costs more.
	OnlyMine bool

	// StatusOf, if set, names a bot's commit status, which is then read too.
	StatusOf func(bot string) string

	Reactions bool
}

func (s Settings) query() provider.Query {
	q := provider.Query{OnlyMine: s.OnlyMine, Reactions: s.Reactions}
	if s.StatusOf != nil {
		q.Status = s.StatusOf(s.Bot)
	}
	return q
}

// A PR is a pull request as one call knows it. A call that writes ends with [PR.Close].
type PR struct {
	provider.Session
	settings Settings

	// Ledger is the last snapshot, with this call's writes in it.
	Ledger *ledger.Ledger
	Code   *source.Code

	// author is who the forge says wrote our last comment or review.
	author atomic.Pointer[provider.Account]

	// readAt is when the first read began.
	readAt time.Time

	earlyDiff earlyRead[*provider.Diff]
	earlyNews earlyRead[*provider.Snapshot]
	earlyLook earlyRead[provider.PullRequest]

	seen    *provider.Snapshot
	journal journal
	parsed  ledger.Cache
}

// minBody leaves room for a marker and some text.
const minBody = 2000

// Read takes a snapshot and the diff at the same time. When only the diff fails, it
// returns the pull request too, without code.
func Read(ctx context.Context, session provider.Session, s Settings) (_ *PR, err error) {
	pr := &PR{Session: session, settings: s, readAt: time.Now(), parsed: ledger.Cache{}}
	var diff *source.Diff
	var diffErr error
	pr.readDiffEarly(ctx)
	defer func() {
		if pr.earlyDiff.abandon(); err != nil {
			pr.Close()
		}
	}()
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() (err error) {
		pr.seen, err = session.Snapshot(gctx, s.query())
		return err
	})
	g.Go(func() error {
		if diff, diffErr = pr.readDiff(gctx); diffErr == nil {
			pr.lookEarly(ctx, diff.Patch)
		}
		return nil
	})
	if err := g.Wait(); err != nil {
		return nil, err
	}
	if err := CheckAccount(pr.seen); err != nil {
		return nil, err
	}
	if most := pr.seen.Capabilities.MaxBody; most < minBody {
		return nil, outcome.Refuse(outcome.ReasonInvalidArgument, "the provider's MaxBody is %d; posting needs %d", most, minBody)
	}
	if err := pr.Replay(); err != nil {
		return nil, err
	}
	if s.Adopt != nil && pr.Ledger.Ours.OnlyAnswer() {
		if bot, ok := s.Adopt(pr.Ledger); ok {
			if err := pr.adopt(ctx, bot); err != nil {
				return nil, err
			}
		}
	}
	if diffErr == nil && !diff.Patch.Whole && !s.SkipDiff && s.Cited != nil && citeThreadFiles(s.Cited, pr.Ledger, s.Named) {
		if early, ok := pr.earlyDiff.take(); ok && early.Whole {
			diff, diffErr = forgesDiff(early)
		} else {
			diff, diffErr = pr.readDiff(ctx)
		}
	}
	if diffErr == nil {
		head := pr.seen.PullRequest.Head
		pr.Code = source.NewCode(source.Revision{Head: head, Base: pr.seen.PullRequest.Base, Analysed: head}, diff)
	}
	return pr, diffErr
}

// adopt goes on under another bot name.
func (pr *PR) adopt(ctx context.Context, bot string) error {
	if pr.settings.Bot = bot; pr.settings.StatusOf != nil {
		return pr.Reread(ctx, false, nil)
	}
	return pr.Replay()
}

// CheckAccount refuses a snapshot that does not say whose token it was read with.
// The refusal names the bots that have commented, as the account may be one of them.
func CheckAccount(snap *provider.Snapshot) error {
	if snap.Self.ID != "" {
		return nil
	}
	const mostNamed = 5
	var bots []string
	for _, t := range snap.Threads {
		for _, c := range t.Comments {
			if bot := fmt.Sprintf("%q is %s", c.Author.Name, c.Author.ID); c.Author.Bot && len(bots) < mostNamed && !slices.Contains(bots, bot) {
				bots = append(bots, bot)
			}
		}
	}
	how := "To learn it, post any comment on this pull request with the token and run again: this error will name it. " +
		"It is also the author's id in the forge's reply to that comment, such as Bitbucket's user.uuid"
	if len(bots) > 0 {
		how = "Of the bots that have commented here, " + strings.Join(bots, ", ") + ". If the token's is not among them, post any comment with it and run again"
	}
	return outcome.Refuse(outcome.ReasonUnknownAccount, "this token cannot ask the forge whose it is, so its earlier comments cannot be told from anyone else's; "+
		"state the account's id in REVIEWPOST_ACCOUNT or Config.Account. %s", how)
}

func (pr *PR) readDiff(ctx context.Context) (*source.Diff, error) {
	var want func(string) bool
	switch s := pr.settings; {
	case s.SkipDiff:
		return source.NewDiff(&provider.Diff{})
	case s.Diff != nil:
		return source.NewDiff(&provider.Diff{Patch: s.Diff, Whole: true})
	case s.Cited == nil:
	case s.Cited.Empty():
		return source.NewDiff(&provider.Diff{})
	default:
		want = s.Cited.MayName
	}
	diff, err := pr.Diff(ctx, want)
	if err != nil {
		return nil, err
	}
	return forgesDiff(diff)
}

func forgesDiff(given *provider.Diff) (*source.Diff, error) {
	diff, err := source.NewDiff(given)
	if err != nil {
		return nil, forgesFault(err)
	}
	return diff, nil
}

// forgesFault rewords a bad diff that the forge sent, which is no fault of the host's input.
func forgesFault(badDiff error) error {
	return &outcome.Error{Reason: outcome.ReasonUnavailable, Message: "the forge sent a diff that does not parse", Err: errors.Unwrap(badDiff)}
}

// citeThreadFiles adds the files of our earlier findings and of the named threads,
// and reports whether any is new.
func citeThreadFiles(cited *pathfind.Set, l *ledger.Ledger, named map[string]bool) (more bool) {
	cite := func(path string) {
		if path != "" && !cited.MayName(path) {
			cited.Add(path)
			more = true
		}
	}
	for _, b := range l.Ours {
		for _, rec := range b.Records {
			cite(rec.Path)
		}
		for _, rec := range b.Ended {
			cite(rec.Path)
		}
		for _, u := range b.Updates {
			cite(u.Path)
		}
		for _, group := range b.Counted {
			if !group.Folder {
				cite(group.Path)
			}
		}
	}
	for id, i := range ledger.ThreadsByID(l.Threads) {
		if named[id] {
			cite(l.Threads[i].Path)
		}
	}
	return more
}

// Replay makes the ledger afresh from the last snapshot and the writes since.
func (pr *PR) Replay() error { return pr.readLedger(pr.journal.replay(pr.seen)) }

// Presume is [PR.Replay] that also believes what the forge's replies said of new threads,
// which no read has shown yet.
func (pr *PR) Presume() error {
	snap := pr.journal.replay(pr.seen)
	snap.Threads = mergeByID(snap.Threads, pr.journal.claimed, threadID)
	return pr.readLedger(snap)
}

// Claimed counts the new threads that replies have told of since the last read.
func (pr *PR) Claimed() int { return len(pr.journal.claimed) }

func (pr *PR) readLedger(snap *provider.Snapshot) error {
	l, err := ledger.Read(snap, pr.settings.Bot, pr.parsed)
	if err == nil {
		pr.Ledger, l.ForeignMarker = l, pr.settings.ForeignMarker
		l.Reclaim(&pr.settings.Former)
		for i := range pr.settings.Predecessors {
			l.Succeed(&pr.settings.Predecessors[i])
		}
	}
	return err
}

// Reread takes a new snapshot. With onlyNew it asks just for what was added since
// the last. Existed holds the threads that were there when the call began.
func (pr *PR) Reread(ctx context.Context, onlyNew bool, existed map[string]bool) error {
	snap, err := pr.snapshotAgain(ctx, onlyNew)
	if err != nil {
		return err
	}
	if onlyNew {
		snap.Threads, snap.Status = mergeByID(pr.seen.Threads, snap.Threads, threadID), pr.seen.Status
	} else {
		// A new thread that one read has shown is there, though a later one may lag.
		recent := slices.DeleteFunc(slices.Clone(pr.seen.Threads), func(t provider.Thread) bool { return existed[t.ID] })
		snap.Threads = mergeByID(slices.Concat(snap.Threads, recent), snap.Threads, threadID)
	}
	snap.Reviews = mergeByID(pr.seen.Reviews, snap.Reviews, func(r provider.Review) string { return r.ID })
	pr.seen, pr.journal.claimed = snap, nil
	return pr.Replay()
}

func (pr *PR) snapshotAgain(ctx context.Context, onlyNew bool) (*provider.Snapshot, error) {
	early, ok := pr.earlyNews.take()
	switch {
	case !onlyNew:
		return pr.Snapshot(ctx, pr.settings.query())
	case ok:
		return early, nil
	}
	return pr.readNews(ctx)
}

func (pr *PR) readNews(ctx context.Context) (*provider.Snapshot, error) {
	q := pr.settings.query()
	q.OnlyNew, q.Status = true, ""
	return pr.Snapshot(ctx, q)
}

func threadID(t provider.Thread) string { return t.ID }

// mergeByID returns one item for each id, in order of first appearance, taking
// it from fresh where that has it.
func mergeByID[T provider.Thread | provider.Review](old, fresh []T, id func(T) string) []T {
	var merged []T
	at := make(map[string]int, len(old))
	for _, v := range slices.Concat(old, fresh) {
		if i, ok := at[id(v)]; ok {
			merged[i] = v
		} else {
			at[id(v)], merged = len(merged), append(merged, v)
		}
	}
	return merged
}
