package threads

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/view"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// Started is the plan for new threads.
type Started struct {
	step.List

	// Placements says where each of the verdict's findings goes.
	Placements []place.Placement

	// unsealed holds the text and stamp that each step's body was made from.
	unsealed map[*step.Step]render.Comment
}

// A Cache keeps the rendered threads of one call, as a thread may wait through
// many rounds for its turn.
type Cache map[cacheKey]cached

// A cacheKey is all that can change a new thread from one round to the next.
type cacheKey struct {
	index    int
	outcome  outcome.Outcome
	reason   outcome.Reason
	demotion suggest.Demotion
	promoted bool
	id       string
}

type cached struct {
	render.Comment
	body, excerpt string
}

// Start plans a thread for each finding that is to get one, the weightiest first.
func Start(in Input, s Settings, cache Cache) Started {
	started := Started{Placements: allot(in, s.MaxThreads), unsealed: map[*step.Step]render.Comment{}}
	if s.ThumbsUp {
		started.List = likes(in, s.ThumbsUpOnOwn)
	}
	var batch []*place.Finding
	ranked, strict := in.Wanted.Ranked(started.Placements), s.StrictOrder && in.Ledger.Capabilities.HasReviews()
	if strict {
		linesFirstAmongEquals(ranked, started.Placements)
	}
	var firstOnLines *place.Finding
	for _, f := range ranked {
		switch p := started.Placements[f.Index]; {
		case in.Board.Rows[f.Index].Thread != nil || !p.Outcome.IsThread() || in.Feedback.Threads[f.Index].Sent != nil:
		case p.Batched:
			batch = append(batch, f)
		default:
			c, onLines := cache.opener(f, p, in), p.Outcome == outcome.Inline
			if onLines {
				firstOnLines = cmp.Or(firstOnLines, f)
			}
			started.add(&step.Step{
				ID: step.Finding(f.Index), Kind: step.KindComment, At: source.Anchored(p.Anchor),
				Excerpt: c.excerpt, Body: c.body, Anchor: p.Anchor, Informational: f.Kind == verdict.Praise,
				Shows: map[int]place.Placement{f.Index: c.Shown}, Weight: f.Weight(),
				AfterReview: strict && !onLines && firstOnLines != nil && f.Weight() < firstOnLines.Weight(),
			}, c.Comment, in.Feedback)
		}
	}
	started.addBatches(batch, in, s.MaxBatches)
	return started
}

// linesFirstAmongEquals lets the line comments of one weight share the review of the weightier.
func linesFirstAmongEquals(ranked []*place.Finding, placements []place.Placement) {
	turn := func(f *place.Finding) int {
		if placements[f.Index].Outcome == outcome.Inline {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(ranked, func(a, b *place.Finding) int {
		return cmp.Or(cmp.Compare(b.Weight(), a.Weight()), cmp.Compare(turn(a), turn(b)))
	})
}

// add plans a thread. The findings of one that the host struck are withheld.
func (s *Started) add(thread *step.Step, from render.Comment, fb *step.Feedback) {
	planned := s.Add(thread, fb)
	s.unsealed[thread] = from
	for index, shown := range thread.Shows {
		if s.Placements[index] = shown; !planned {
			s.Placements[index] = shown.MovedTo(outcome.Withheld, outcome.ReasonStruck)
		}
	}
}

// opener renders the first comment of a finding's thread.
func (cache Cache) opener(f *place.Finding, p place.Placement, in Input) cached {
	r, rec := in.Renderer, in.Board.Record(f, in.Code.Head)
	key := cacheKey{f.Index, p.Outcome, p.Reason, p.Demotion, in.Board.Rows[f.Index].Entry != nil, rec.ID}
	c, ok := cache[key]
	if ok {
		return c
	}
	rec.Promoted = key.promoted
	if p.Outcome == outcome.Inline {
		last := p.Anchor.Lines[len(p.Anchor.Lines)-1]
		rec.Intended = &ledger.IntendedLine{Line: last.Number, Code: source.LineFingerprint(last.Text)}
	}
	c.Comment = r.Comment(f, p, r.Marker.Stamp(ledger.RoleFindings, rec), in.Ledger.Capabilities.Ranges)
	if c.body = r.Marker.Seal(c.Text, c.Stamp); !f.Secret {
		c.excerpt = r.Excerpt(p.Anchor, in.Code.Diff)
	}
	cache[key] = c
	return c
}

// addBatches packs findings into as few general comments as will hold them. Those
// that are left after the most comments go to the summary.
func (s *Started) addBatches(batch []*place.Finding, in Input, most int) {
	r, used := in.Renderer, 0
	for _, b := range in.Ledger.Ours.WithRole(ledger.RoleFindings) {
		if b.Run == in.Wanted.RunID {
			used = max(used, b.Page)
		}
	}
	for page := used + 1; len(batch) > 0 && page <= most; page++ {
		compose := func(n int) (*step.Step, render.Comment) {
			c := render.Comment{Stamp: r.Marker.Stamp(ledger.RoleFindings)}
			c.Stamp.Page = page
			views, shows := make([]view.Finding, n), map[int]place.Placement{}
			for i, f := range batch[:n] {
				rec, p := in.Board.Record(f, in.Code.Head), s.Placements[f.Index]
				e := r.Entry(f, p)
				p.Cut = e.Cut
				c.Stamp.Records, views[i], shows[f.Index] = append(c.Stamp.Records, rec.WithGist(&e.Finding)), r.EntryView(&rec, e), p
			}
			c.Text = render.Execute(r, "batch", views)
			return &step.Step{ID: step.Batch(page), Kind: step.KindComment, Body: r.Marker.Seal(c.Text, c.Stamp), Shows: shows}, c
		}
		n := r.Marker.MostThatFit(len(batch), func(n int) string {
			thread, _ := compose(n)
			return thread.Body
		})
		if n == 0 {
			break
		}
		thread, from := compose(n)
		s.add(thread, from, in.Feedback)
		batch = batch[n:]
	}
	for _, f := range batch {
		s.Placements[f.Index] = s.Placements[f.Index].MovedTo(outcome.InSummary, outcome.ReasonOverCap)
	}
}

// SayingReviewed returns the steps with the last thread's marker saying that the
// review of commit is whole. It serves a run that writes no summary to say so.
func (s *Started) SayingReviewed(commit string, marker ledger.Writer, caps provider.Capabilities) step.List {
	last := -1
	for i, thread := range s.Steps {
		// Where line comments go out together, they go last.
		if thread.Kind == step.KindComment && (last < 0 || thread.OnLines() || thread.AfterReview || !s.Steps[last].OnLines() || !caps.HasReviews()) {
			last = i
		}
	}
	list := step.List{Steps: slices.Clone(s.Steps), Notes: s.Notes}
	if last >= 0 {
		thread, from := *s.Steps[last], s.unsealed[s.Steps[last]]
		from.Stamp.Reviewed = commit
		thread.Body, thread.Weight = marker.Seal(from.Text, from.Stamp), 0
		list.Steps[last] = &thread
	}
	return list
}
