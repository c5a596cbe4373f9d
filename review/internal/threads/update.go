package threads

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/view"
	"github.com/reviewpost/reviewpost/verdict"
)

// Updated is the plan for the threads that exist.
type Updated struct {
	step.List

	// Done holds the keys of the resolves that need never be made again.
	Done []string
}

// Update makes each thread agree with the lives of its findings. It leaves the
// state of the decided threads, by id, to the actions that name them.
func Update(in Input, decided map[string]bool) Updated {
	var u Updated
	caps, fb := in.Ledger.Capabilities, in.Feedback
	for rest := in.Lives.Threads; len(rest) > 0; {
		root := rest[0].In
		group := rest[:len(root.Records)]
		rest = rest[len(group):]

		reopens := slices.ContainsFunc(group, func(l *life.Life) bool { return !l.ByAction && l.Event != life.Unchanged && l.Next.Closed == nil })
		if reopens && root.Thread.Resolved {
			// Reopening comes first: until the marker is rewritten, the next run
			// knows that there is something to finish.
			u.SetResolved(root.Thread, false, caps, fb)
		}
		// A thread is marked before it is resolved, since one that is resolved
		// without a mark looks like a person's doing.
		u.Add(rewrite(group, in), fb)
		if key, due := resolveIsDue(group, in.Ledger, in.Code); due && !decided[root.Thread.ID] && (root.Thread.Resolved || u.SetResolved(root.Thread, true, caps, fb)) {
			u.Done = append(u.Done, key)
		}
	}
	for _, t := range openedByOurReplies(in.Ledger) {
		if !decided[t.ID] {
			u.SetResolved(t, true, caps, fb)
		}
	}
	return u
}

// resolveIsDue reports whether every finding in a thread is retired, and no person
// has had a say since. The key names that one resolve.
func resolveIsDue(group []*life.Life, l *ledger.Ledger, code *source.Code) (key string, due bool) {
	if slices.ContainsFunc(group, func(l *life.Life) bool { return !l.State.Retired() }) {
		return "", false
	}
	t, ending := group[0].In.Thread, group[0].Next.Closed
	if ending.ByAction {
		return "", false // The action resolves it, once.
	}
	// After a push, only a full record tells a crash from a person who reopened it.
	if !code.IsHead(ending.Head) && !l.KnowsAllFinished() {
		return "", false
	}
	key = source.Fingerprint("retire", t.ID, ending.Head)
	// It may have ended at this head before, and returned since.
	return key, (group[0].Event == life.Ended || !l.Finished(key)) && ending.Comments == len(t.Comments)
}

// openedByOurReplies returns our informational threads that block a merge only
// because we replied in them, on a forge where a reply does that.
func openedByOurReplies(l *ledger.Ledger) []*provider.Thread {
	if !l.Capabilities.ReplyOpens {
		return nil
	}
	theirs := func(c provider.Comment) bool { return !c.Author.Is(l.Self) }
	var found []*provider.Thread
	for _, b := range l.Ours {
		t := b.Thread
		if t == nil || l.Root(t) != b || t.Path != "" || t.Resolved || len(t.Comments) == 1 {
			continue
		}
		informational := b.Role != ledger.RoleFindings || len(b.Records) == 1 && b.Records[0].Kind == verdict.Praise
		if informational && !slices.ContainsFunc(t.Comments, theirs) {
			found = append(found, t)
		}
	}
	return found
}

// rewrite returns the edit that makes a comment agree with the lives of its
// findings, or nil if it does.
func rewrite(group []*life.Life, in Input) *step.Step {
	changed := slices.IndexFunc(group, func(l *life.Life) bool { return l.Event != life.Unchanged })
	if changed < 0 {
		return nil
	}
	first, r := group[0], in.Renderer
	var note string
	if !slices.ContainsFunc(group, func(l *life.Life) bool { return l.Next.Closed == nil }) {
		closed := view.Closed{Head: source.ShortSHA(first.Next.Closed.Head), Settled: first.Next.Closed.Settled || first.Next.Closed.ByAction}
		note = strings.Join(strings.Fields(render.Execute(r, "closed", closed)), " ")
	}
	st := first.In.Stamp
	st.Records = nil
	for _, l := range group {
		rec := l.Next
		rec.Title, rec.Body = l.Title, l.Body
		if rec.Closed != nil {
			rec.Closed = new(*rec.Closed)
			rec.Closed.Noted = note != ""
		}
		st.Records = append(st.Records, rec)
	}

	text := first.In.Unnoted()
	if f := first.By; note != "" {
		text = note + "\n\n" + text
	} else if f != nil && f.Live() && st.Page == 0 {
		c := r.Comment(f, inThread(f.Placement, first.In.Thread), st, in.Ledger.Capabilities.Ranges)
		text, st = c.Text, c.Stamp
	}
	id := step.Update(first.In)
	if group[changed].Next.Closed != nil {
		id = step.Close(first.In)
	}
	return step.Edit(id, first.In, r.Marker.Seal(text, st))
}

// inThread returns a placement as an existing thread would show it. A thread cannot
// move, so it keeps a suggestion only if it covers exactly the lines to replace.
func inThread(p place.Placement, t *provider.Thread) place.Placement {
	switch {
	case t.Path == "":
		return p.MovedTo(outcome.General, p.Reason)
	case t.Line == 0:
		return p.MovedTo(outcome.OnFile, p.Reason)
	case p.Outcome != outcome.Inline || t.Outdated || t.Line != p.Anchor.End() || t.StartLine != p.Anchor.Start():
		return p.MovedTo(outcome.Inline, p.Reason)
	}
	return p
}
