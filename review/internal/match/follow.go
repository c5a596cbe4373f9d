package match

import (
	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// nowhere is a sighting that pairs with nothing.
var nowhere = dedup.Sighting{Current: true, Line: -1}

// guessFromHunks says where e would be now, without reading a file.
func guessFromHunks(e *Earlier, code *source.Code) dedup.Sighting {
	s := dedup.Sighting{Key: e.Key, Path: e.File, Line: e.Line, Current: code.IsHead(e.Head)}
	if !s.Current {
		s.Gone = !code.InDiff(e.File)
		if line, ok := code.HunkLines(e.LastPlace()).Keys().Find(e.Key, e.Line); ok {
			s.Line = line
		}
	}
	return s
}

// exactlyAt is a sighting that pairs only with a finding on those lines.
func exactlyAt(e *Earlier, at source.Place) dedup.Sighting {
	return dedup.Sighting{Key: dedup.Key{Text: e.Key.Text, Lines: at.End - at.Start + 1}, Path: e.File, Line: at.End, Current: true}
}

// ifUntouched is a sighting at the lines that git's diff takes the ends of e to, if those are untouched.
func ifUntouched(e *Earlier, code *source.Code) dedup.Sighting {
	if now, ok := e.ChangeTo(code.Head, e.File, code).CarryEnds(e.Place()); ok {
		return exactlyAt(e, now)
	}
	return nowhere
}

// evenIfEdited is like ifUntouched, but also takes e to as many lines as were written in place of its own.
func evenIfEdited(e *Earlier, code *source.Code) dedup.Sighting {
	was := e.Place()
	if code.IsHead(e.Head) || !was.HasLines() {
		return exactlyAt(e, was)
	}
	change := e.ChangeTo(code.Head, e.File, code)
	if change == nil {
		return guessFromHunks(e, code)
	}
	if now, ok := change.Follow(was); ok && (now.End-now.Start == was.End-was.Start || !change.IsNew(now)) {
		return exactlyAt(e, now)
	}
	return nowhere
}

// samePlace checks a pair that keys have made. A key cannot tell code that moved
// from the same mistake made again elsewhere, so unless the code and its neighbours
// are unmistakable the two versions of the file decide. If those cannot be read, the
// pair stands.
func samePlace(e *Earlier, f *place.Finding, code *source.Code) bool {
	was, is := e.Place(), f.Place()
	sameLineOfUnchangedFile := was.End == is.End && e.File == f.Path && !code.InDiff(e.File)
	if !was.HasLines() || !is.HasLines() || code.IsHead(e.Head) || sameLineOfUnchangedFile {
		return true
	}
	if e.File != f.Path && e.Path != f.Path && !mayHaveChangedFiles(e, f, code) {
		return false
	}
	if keysAreConclusive(e, f, code) {
		return true
	}
	change := e.ChangeTo(f.Commit, f.Path, code)
	return change == nil || leadsTo(change, e, f)
}

// keysAreConclusive reports whether the keys alone show e and f to be at one place.
func keysAreConclusive(e *Earlier, f *place.Finding, code *source.Code) bool {
	then, now := e.Key, f.Key
	if then.Twins || now.Twins {
		return false
	}
	_, stillThere := code.HunkLines(e.LastPlace()).Keys().Find(then, e.Line)
	sameNeighbours := then.Around != 0 && then.Around == now.Around && (then.Code == now.Code || !stillThere)
	// An edit of the line next to it leaves the code on its line, with its other neighbours.
	unmoved := then.Code != 0 && then.Code == now.Code && e.Line == f.Line && e.File == f.Path
	oneSideIntact := then.Top == now.Top || then.Bottom == now.Bottom
	sameFingerprint := then.Fingerprint != 0 && then.Fingerprint == now.Fingerprint
	return sameNeighbours || unmoved && oneSideIntact || sameFingerprint
}

// leadsTo reports whether change keeps, rewrites or moves the lines of e to those of f.
func leadsTo(change *source.Change, e *Earlier, f *place.Finding) bool {
	was, is := e.Place(), f.Place()
	if now, ok := change.CarryEnds(was); ok {
		return is.Overlaps(now)
	}
	replacement, replaced := change.Follow(was)
	if !change.IsNew(is.LastLine()) && e.File == f.Path && (!replaced || !is.Overlaps(replacement)) {
		// Its line was there all along, beside the one that is gone.
		return false
	}

	keyed := is
	if e.Key.Lines <= 1 {
		keyed = is.LastLine()
	}
	then, now := change.Before().KeyOf(was), change.After().KeyOf(keyed)

	// A neighbour that stayed behind only looks like the one here.
	cameAlong := func(from, to int) bool { return change.Line(from) == 0 || change.Line(from) == to }
	switch {
	case then.Around == now.Around,
		then.Top == now.Top && cameAlong(was.Start-1, keyed.Start-1),
		then.Bottom == now.Bottom && cameAlong(was.End+1, keyed.End+1):
		return true
	case then.Code != now.Code:
		return false
	}
	return !replaced || is.Overlaps(replacement)
}

// mayHaveChangedFiles is false if the lines of e are still in their own file, or
// those of f were in the other all along.
func mayHaveChangedFiles(e *Earlier, f *place.Finding, code *source.Code) bool {
	_, stayed := e.ChangeTo(f.Commit, e.File, code).Carry(e.Place())
	now := source.FileID{Commit: f.Commit, Path: f.Path}
	other := code.Change(source.FileID{Commit: e.Head, Path: f.Path}, now)
	if file, _ := code.Map.File(f.Path); other == nil && file.Status == anchor.Renamed && file.OldPath != e.Path {
		other = code.Change(source.FileID{Commit: e.Head, Path: file.OldPath}, now)
	}
	return !stayed && (other == nil || other.IsNew(f.Place().LastLine()))
}
