package azuredevopstest

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// track moves the view of t to an iteration, as unreliably as the service does.
// That leaves alone a thread whose lines were edited in place, one that was made
// while comparing two pushes, and many others for no known reason.
func (r *request) track(view thread, t fakeforge.Thread, iteration int) thread {
	const oneIn = 3
	version, _ := r.version(iteration)
	context := *cmp.Or(view.Context, &threadContext{})
	if t.Path == "" || t.OnOldSide() || t.Commit == version.Head || context.Iterations.First != context.Iterations.Second || t.ID%oneIn != 0 {
		return view
	}
	at, current := r.repo.Track(t.Position, version.Head)
	if !current && r.editedInPlace(t.Position, version.Head) {
		return view
	}

	before, after := *view.Place, *view.Place
	context.Tracking = &tracking{iterationPair{iteration, iteration}, before.FilePath, before.RightStart, before.RightEnd}
	after.FilePath = "/" + at.Path
	if before.RightStart != nil {
		// Lines that are gone end at line 0.
		after.RightStart, after.RightEnd = &position{}, &position{}
		if current {
			*after.RightStart = position{at.StartLine, before.RightStart.Offset}
			*after.RightEnd = position{at.Line, cmp.Or(before.RightEnd, before.RightStart).Offset}
		}
	}
	view.Place, view.Context = &after, &context
	return view
}

// editedInPlace reports whether commit has new lines where those at p were.
func (r *request) editedInPlace(p fakeforge.Position, commit string) bool {
	diff, err := r.repo.Diff(p.Commit, commit)
	return err == nil && slices.ContainsFunc(diff.Changes, func(c fakeforge.Change) bool {
		return c.OldPath == p.Path && slices.ContainsFunc(c.Lines, func(l fakeforge.DiffLine) bool {
			return l.Added && p.StartLine < l.Old && l.Old <= p.Line+1
		})
	})
}

// trackingID returns the number that follows a changed file through the
// iterations, whatever it is renamed to.
func (r *request) trackingID(c fakeforge.Change, iteration int) int {
	name := c.OldPath
	if name == "" {
		name = r.firstName(c.NewPath, iteration)
	}
	if r.state.trackingIDs[name] == 0 {
		r.state.trackingIDs[name] = len(r.state.trackingIDs) + 1
	}
	return r.state.trackingIDs[name]
}

// firstName undoes the renames of a file in the pushes up to an iteration.
func (r *request) firstName(path string, iteration int) string {
	versions := r.pr.Versions()
	for i := iteration - 1; i > 0; i-- {
		if diff, err := r.repo.Diff(versions[i-1].Head, versions[i].Head); err == nil {
			if c, ok := diff.File(path); ok {
				path = cmp.Or(c.OldPath, path)
			}
		}
	}
	return path
}
