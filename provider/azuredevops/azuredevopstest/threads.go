package azuredevopstest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// posted is what a thread that came through the API said about itself.
type posted struct {
	status   status
	place    *place
	context  *threadContext
	detached bool
}

// postedOf makes up for a person's thread what the web page would have sent.
func postedOf(t fakeforge.Thread) posted {
	if p, ok := t.Extra.(posted); ok {
		return p
	}
	p := posted{status: "active"}
	if t.Path == "" {
		return p
	}
	p.place = &place{FilePath: "/" + t.Path}
	if t.Line > 0 {
		p.place.RightStart = &position{t.StartLine, cmp.Or(t.StartColumn, 1)}
		p.place.RightEnd = &position{t.Line, cmp.Or(t.EndColumn, utf16Len(strings.TrimPrefix(t.Code, byteOrderMark))+1)}
	} else if t.OldLine > 0 {
		p.place.LeftStart, p.place.LeftEnd = &position{t.OldLine, 1}, &position{t.OldLine, 2}
	}
	return p
}

// Status returns a thread's status by the service's name for it, such as
// "active" or "closed". It is empty for a thread posted without one.
func Status(t fakeforge.Thread) string { return string(statusOf(t)) }

// statusOf gives way to a person who has resolved or reopened the thread since.
func statusOf(t fakeforge.Thread) status {
	switch s := postedOf(t).status; {
	case s.resolved() == t.Resolved:
		return s
	case t.Resolved:
		return "fixed"
	}
	return "active"
}

// Detached reports whether the web page would fail to show a thread on the code
// that it names: its path lacks the leading slash or is not in the pull request,
// its changeTrackingId is not that file's, or its range has no end.
func Detached(t fakeforge.Thread) bool { return postedOf(t).detached }

func createThread(r *request) reply {
	var in struct {
		Status   status
		Comments []newComment
		Place    *place         `json:"threadContext"`
		Context  *threadContext `json:"pullRequestThreadContext"`
	}
	if err := r.Decode(&in); err != nil {
		return badArgument(err.Error())
	}
	if len(in.Comments) == 0 {
		return badArgument("A thread needs a comment.")
	}
	t := fakeforge.Thread{Resolved: in.Status.resolved(), Informational: !in.Status.blocks()}
	for _, c := range in.Comments {
		if refusal := c.check(); refusal != nil {
			return refusal
		}
		t.Comments = append(t.Comments, fakeforge.Comment{Author: r.Account, Body: c.Content})
	}
	extra := posted{status: in.Status, place: in.Place, context: in.Context}
	if in.Place != nil {
		if slices.ContainsFunc([]*position{in.Place.RightStart, in.Place.RightEnd, in.Place.LeftStart, in.Place.LeftEnd}, outOfRange) {
			return badArgument("Lines and offsets start at 1.")
		}
		context := cmp.Or(in.Context, &threadContext{})
		version, ok := r.version(cmp.Or(context.Iterations.Second, len(r.pr.Versions())))
		if !ok {
			return noIteration()
		}
		t.Position = in.Place.at(version.Head)
		extra.detached = !r.attaches(in.Place, context.TrackingID, version)
	}
	t.Extra = extra
	return success(threadOf(r.pr.AddThread(t)))
}

func outOfRange(p *position) bool { return p != nil && (p.Line < 1 || p.Offset < 1) }

func (p *place) at(commit string) fakeforge.Position {
	at := fakeforge.Position{Commit: commit, Path: strings.TrimPrefix(p.FilePath, "/")}
	if p.RightStart != nil {
		end := cmp.Or(p.RightEnd, p.RightStart)
		at.StartLine, at.StartColumn, at.Line, at.EndColumn = p.RightStart.Line, p.RightStart.Offset, end.Line, end.Offset
	} else if p.LeftStart != nil {
		at.OldLine = p.LeftStart.Line
	}
	return at
}

func (r *request) attaches(p *place, trackingID int, v fakeforge.Version) bool {
	path, rooted := strings.CutPrefix(p.FilePath, "/")
	diff, err := r.repo.Diff(v.MergeBase, v.Head)
	c, changed := diff.File(path)
	return err == nil && rooted && changed && trackingID == r.state.trackingID(c) && (p.RightStart == nil) == (p.RightEnd == nil)
}

func listThreads(r *request) reply {
	threads := r.notices()
	iteration := r.QueryInt("$iteration", 0)
	version, ok := r.version(iteration)
	if iteration != 0 && !ok {
		return noIteration()
	}
	for _, t := range r.pr.AllThreads() {
		if t.Comments[0].Pending {
			continue // unsent text never leaves its author's browser
		}
		view := threadOf(t)
		if ok && r.query("$baseIteration") != "" && t.Path != "" && t.Commit != version.Head {
			at, current := r.repo.Track(t.Position, version.Head)
			view.track(at, current, iteration)
		}
		threads = append(threads, view)
	}
	return collectionOf(threads)
}

// notices are the threads in which the service tells of each push.
func (r *request) notices() []thread {
	service := identityOf(fakeforge.Account{ID: 1, Login: "Microsoft.VisualStudio.Services.TFS", Bot: true})
	var threads []thread
	for i, v := range r.pr.Versions() {
		threads = append(threads, thread{ID: int64(i + 1), Comments: []comment{{
			ID: 1, Author: service, Type: "system", Content: fmt.Sprintf("The source branch is at %s.", v.Head), UsersLiked: []identity{},
		}}})
	}
	return threads
}

// track moves t to at, or to line 0 if its lines are gone, and notes where it was.
func (t *thread) track(at fakeforge.Position, current bool, iteration int) {
	before, context := *t.Place, *cmp.Or(t.Context, &threadContext{})
	context.Tracking = &tracking{iterationPair{iteration, iteration}, before.FilePath, before.RightStart, before.RightEnd}
	after := before
	after.FilePath = "/" + at.Path
	if before.RightStart != nil {
		after.RightStart, after.RightEnd = &position{}, &position{}
		if current {
			*after.RightStart = position{at.StartLine, before.RightStart.Offset}
			*after.RightEnd = position{at.Line, cmp.Or(before.RightEnd, before.RightStart).Offset}
		}
	}
	t.Place, t.Context = &after, &context
}

func threadOf(t fakeforge.Thread) thread {
	p := postedOf(t)
	view := thread{ID: t.ID, Status: statusOf(t), Place: p.place, Context: p.context, IsDeleted: true}
	for i, c := range t.Comments {
		view.Comments = append(view.Comments, commentOf(i+1, c))
		view.IsDeleted = view.IsDeleted && c.Deleted
	}
	return view
}

func setStatus(r *request) reply {
	if r.NoResolve {
		return cannotContribute()
	}
	var in struct{ Status status }
	if err := r.Decode(&in); err != nil {
		return badArgument(err.Error())
	}
	t, _ := r.pr.UpdateThread(r.thread.ID, func(t *fakeforge.Thread) {
		extra := postedOf(*t)
		extra.status = cmp.Or(in.Status, statusOf(*t))
		t.Extra, t.Resolved, t.ResolvedBy = extra, extra.status.resolved(), fakeforge.Account{}
		if t.Resolved {
			t.ResolvedBy = r.Account
		}
	})
	return success(threadOf(t))
}
