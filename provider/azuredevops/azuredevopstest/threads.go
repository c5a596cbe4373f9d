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
	byAPI    bool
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
		p.place.LeftStart, p.place.LeftEnd = &position{cmp.Or(t.OldStartLine, t.OldLine), 1}, &position{t.OldLine, utf16Len(t.Code) + 1}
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
	extra := posted{status: in.Status, place: in.Place, context: in.Context, byAPI: true}
	if in.Place != nil {
		if slices.ContainsFunc([]*position{in.Place.RightStart, in.Place.RightEnd, in.Place.LeftStart, in.Place.LeftEnd}, outOfRange) {
			return badArgument("Lines and offsets start at 1.")
		}
		context := cmp.Or(in.Context, &threadContext{})
		iteration := cmp.Or(context.Iterations.Second, len(r.pr.Versions()))
		version, ok := r.version(iteration)
		if !ok {
			return noIteration()
		}
		t.Position = in.Place.at(version.Head)
		extra.detached = !r.attaches(in.Place, context.TrackingID, iteration)
	}
	t.Extra = extra
	return success(r.threadOf(r.pr.AddThread(t)))
}

func outOfRange(p *position) bool { return p != nil && (p.Line < 1 || p.Offset < 1) }

func (p *place) at(commit string) fakeforge.Position {
	at := fakeforge.Position{Commit: commit, Path: strings.TrimPrefix(p.FilePath, "/")}
	if p.RightStart != nil {
		end := cmp.Or(p.RightEnd, p.RightStart)
		at.StartLine, at.StartColumn, at.Line, at.EndColumn = p.RightStart.Line, p.RightStart.Offset, end.Line, end.Offset
	} else if p.LeftStart != nil {
		end := cmp.Or(p.LeftEnd, p.LeftStart)
		at.OldStartLine, at.StartColumn, at.OldLine, at.EndColumn = p.LeftStart.Line, p.LeftStart.Offset, end.Line, end.Offset
	}
	return at
}

func (r *request) attaches(p *place, trackingID, iteration int) bool {
	v, _ := r.version(iteration)
	path, rooted := strings.CutPrefix(p.FilePath, "/")
	diff, err := r.repo.Diff(v.MergeBase, v.Head)
	c, changed := diff.File(path)
	ended := (p.RightStart == nil) == (p.RightEnd == nil) && (p.LeftStart == nil) == (p.LeftEnd == nil)
	return err == nil && rooted && changed && trackingID == r.trackingID(c, iteration) && ended
}

func listThreads(r *request) reply {
	threads := r.notices()
	iteration := r.QueryInt("$iteration", 0)
	_, ok := r.version(iteration)
	if iteration != 0 && !ok {
		return noIteration()
	}
	for _, t := range r.pr.AllThreads() {
		if t.Comments[0].Pending {
			continue // unsent text never leaves its author's browser
		}
		view := r.threadOf(t)
		if ok && r.query("$baseIteration") != "" {
			view = r.track(view, t, iteration)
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

func (r *request) threadOf(t fakeforge.Thread) thread {
	p := postedOf(t)
	view := thread{ID: t.ID, Status: statusOf(t), Place: p.place, Context: p.context, Published: t.Comments[0].Created, IsDeleted: true}
	if t.Path != "" && !p.byAPI {
		view.Context = r.pageContext(t)
	}
	for i, c := range t.Comments {
		view.Comments = append(view.Comments, commentOf(i+1, c))
		view.IsDeleted = view.IsDeleted && c.Deleted
	}
	return view
}

// pageContext is the diff that a person was looking at when they started t.
func (r *request) pageContext(t fakeforge.Thread) *threadContext {
	n := slices.IndexFunc(r.pr.Versions(), func(v fakeforge.Version) bool { return v.Head == t.Commit }) + 1
	return &threadContext{Iterations: iterationPair{n, n}}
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
	return success(r.threadOf(t))
}
