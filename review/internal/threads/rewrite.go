package threads

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/view"
)

// rewrite returns the edit that makes a comment agree with the lives of its
// findings, or nil if it does.
func rewrite(group []*life.Life, in Input) *step.Step {
	changed := slices.IndexFunc(group, func(l *life.Life) bool { return l.Event != life.Unchanged })
	first, r := group[0], in.Renderer
	shrinks := len(group) == 1 && !r.LaysOutComments() && mustShrink(first, in)
	if changed < 0 && (!shrinks || first.In.Shrunk != "") {
		return nil
	}
	var note string
	if !slices.ContainsFunc(group, func(l *life.Life) bool { return l.Next.Closed == nil }) {
		closed := view.Closed{Head: source.ShortSHA(first.Next.Closed.Head), Settled: first.Next.Closed.Settled || first.Next.Closed.ByAction}
		closed.Fixed = !slices.ContainsFunc(group, func(l *life.Life) bool { return l.State != life.Fixed })
		note = strings.Join(strings.Fields(render.Execute(r, "closed", closed)), " ")
	}
	if changed < 0 && note == "" {
		return nil
	}
	st := first.In.Stamp
	st.Records, st.Shrunk = nil, ""
	for _, l := range group {
		rec := l.Next
		rec.Title, rec.Body = r.Redact(l.Title), l.Body
		rec.Body.Copy = r.Redact(rec.Body.Copy)
		if rec.Closed != nil {
			rec.Closed = new(*rec.Closed)
			rec.Closed.Noted = note != ""
		}
		st.Records = append(st.Records, rec)
	}

	// The text may date from before one of its secrets was known.
	text := r.Redact(first.In.Unnoted())
	if f := first.By; note != "" && shrinks {
		title, body, known := first.OwnWords()
		if !known {
			body = text
		}
		st.Shrunk, text = text, note+" "+r.Named(view.Finding{}, r.Redact(title), r.Redact(body)).Name
	} else if note != "" {
		text = note + "\n\n" + text
	} else if f != nil && f.Live() && st.Page == 0 {
		c := r.Comment(f, inThread(f.Placement, first.In.Thread), st, in.Ledger.Capabilities.Ranges)
		text, st = c.Text, c.Stamp
	}
	id := step.Update(first.In)
	if group[max(changed, 0)].Next.Closed != nil {
		id = step.Close(first.In)
	}
	return step.Edit(id, first.In, r.Marker.Seal(text, st))
}

// mustShrink reports whether a thread has just ended that can be neither resolved
// nor hidden. One that people have written in keeps the text that they answered.
func mustShrink(l *life.Life, in Input) bool {
	t, caps := l.In.Thread, in.Ledger.Capabilities
	inTheWay := !t.Resolved && !t.Minimized && !in.Feedback.CanResolve(t, caps) && !in.Feedback.CanHide(caps)
	discussed := l.In.Tail != "" || slices.ContainsFunc(t.Comments, func(c provider.Comment) bool { return !c.Author.Is(in.Ledger.Self) })
	return l.Next.Closed != nil && in.Code.IsHead(l.Next.Closed.Head) && inTheWay && !discussed && len(l.In.Unnoted()) <= caps.MaxBody/2
}

// inThread returns a placement as an existing thread would show it. A thread cannot
// move, so it keeps a suggestion only if it covers exactly the lines to replace.
func inThread(p place.Placement, t *provider.Thread) place.Placement {
	switch at := source.Under(t); {
	case t.Path == "":
		return p.MovedTo(outcome.General, p.Reason)
	case !at.HasLines():
		return p.MovedTo(outcome.OnFile, p.Reason)
	case p.Outcome != outcome.Inline || t.Outdated || at != source.Anchored(p.Anchor):
		return p.MovedTo(outcome.Inline, p.Reason)
	}
	return p
}
