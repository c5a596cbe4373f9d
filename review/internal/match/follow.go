package match

import (
	"bytes"
	"cmp"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// nowhere is a sighting that pairs with nothing.
var nowhere = dedup.Sighting{Current: true, Line: -1}

// changeTo leads from the file in which e was last reported to path at commit. No
// push changes the old side, so there is none for that.
func changeTo(e *Earlier, commit, path string, code *source.Code) *source.Change {
	if e.Side == source.OldSide {
		return nil
	}
	return code.Change(e.LastFile(), source.FileID{Commit: commit, Path: path})
}

// sighting says where e would be now, without reading a file.
func sighting(e *Earlier, code *source.Code) dedup.Sighting {
	s := dedup.Sighting{Key: e.Key, Path: e.File, Line: e.Line, Current: code.IsHead(e.Head)}
	if !s.Current {
		s.Gone = !code.InDiff(e.File)
		if line, ok := code.HunkLines(e.LastPlace()).Keys().Find(e.Key, e.Line); ok {
			s.Line = line
		}
	}
	return s
}

// certain is a sighting that pairs only with a finding on those lines.
func certain(e *Earlier, at source.Place) dedup.Sighting {
	return dedup.Sighting{Key: dedup.Key{Text: e.Key.Text, Lines: at.End - at.Start + 1}, Path: e.File, Line: at.End, Current: true}
}

// carried is a sighting at the lines that git's diff takes e to, if they are untouched.
func carried(e *Earlier, code *source.Code) dedup.Sighting {
	if now, ok := changeTo(e, code.Head, e.File, code).Carry(e.Place()); ok {
		return certain(e, now)
	}
	return nowhere
}

// followed is carried, but also takes e to as many lines as were written in place of its own.
func followed(e *Earlier, code *source.Code) dedup.Sighting {
	was := e.Place()
	if code.IsHead(e.Head) || !was.HasLines() {
		return certain(e, was)
	}
	change := changeTo(e, code.Head, e.File, code)
	if change == nil {
		return sighting(e, code)
	}
	if now, ok := change.Follow(was); ok && (now.End-now.Start == was.End-was.Start || !change.IsNew(now)) {
		return certain(e, now)
	}
	return nowhere
}

// samePlace checks a pair that keys have made. A key cannot tell code that moved
// from the same mistake made again elsewhere, so unless the code and its neighbours
// are unmistakable the two versions of the file decide. If those cannot be read, the
// pair stands.
func samePlace(e *Earlier, f *place.Finding, code *source.Code) bool {
	was, is := e.Place(), f.Place()
	if !was.HasLines() || !is.HasLines() || code.IsHead(e.Head) || was.End == is.End && !code.InDiff(e.File) && e.File == f.Path {
		return true
	}
	if e.File != f.Path && e.Path != f.Path && !mayHaveChangedFiles(e, f, code) {
		return false
	}
	if !e.Key.Twins && !f.Key.Twins {
		_, stillThere := code.HunkLines(e.LastPlace()).Keys().Find(e.Key, e.Line)
		sameNeighbours := e.Key.Around != 0 && e.Key.Around == f.Key.Around && (e.Key.Code == f.Key.Code || !stillThere)
		// A fix of the line next to it leaves the code where it was, with its other side as it was.
		unmoved := e.Key.Code != 0 && e.Key.Code == f.Key.Code && was.End == is.End && e.File == f.Path && (e.Key.Top == f.Key.Top || e.Key.Bottom == f.Key.Bottom)
		if sameNeighbours || unmoved || e.Key.Fingerprint != 0 && e.Key.Fingerprint == f.Key.Fingerprint {
			return true
		}
	}
	change := changeTo(e, f.Commit, f.Path, code)
	if change == nil {
		return true
	}
	if now, ok := change.Carry(was); ok {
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
	_, stayed := changeTo(e, f.Commit, e.File, code).Carry(e.Place())
	other := code.Change(source.FileID{Commit: e.Head, Path: f.Path}, source.FileID{Commit: f.Commit, Path: f.Path})
	return !stayed && (other == nil || other.IsNew(f.Place().LastLine()))
}

// sameCode reports whether e is about the code that key was made from, or about
// lines that are still as they were.
func sameCode(e *Earlier, key dedup.Key, code *source.Code) bool {
	if e.Path == "" || key.Code != 0 && key.Code == e.Key.Code {
		return true
	}
	_, edited := Locate(e, code)
	return !edited
}

// Locate returns where e is at the head, and whether its own lines, or its file if
// it has none, have been edited since it was last reported. What cannot be read is
// taken to be where it was.
func Locate(e *Earlier, code *source.Code) (now source.Place, edited bool) {
	was := e.LastPlace()
	switch {
	case code.IsHead(e.Head) || e.Path == "":
		return was, false
	case !was.HasLines():
		return was, code.FileSince(e.LastFile(), e.File) == source.Different
	}
	endingAt := func(line int) source.Place { return was.WithLines(line-(was.End-was.Start), line) }
	if was.Side == source.OldSide {
		// Removed lines are as they were for as long as the diff removes them.
		line, ok := code.HunkLines(was).Keys().Find(e.Key, e.Line)
		now = endingAt(cmp.Or(line, was.End))
		lines, _ := code.HunkLines(now).At(now)
		return now, e.Added && !code.Withholds(e.File) && (!ok && !e.Key.Twins || !source.AnyChanged(lines))
	}
	if line, ok := code.HunkLines(was).Keys().Find(e.Key, e.Line); ok && !e.Key.Twins {
		// Among other neighbours it may be a copy, which only the whole file can tell.
		if there := code.HunkLines(was).KeyOf(endingAt(line)); !there.Twins && there.Around == e.Key.Around {
			return endingAt(line), false
		}
	}
	change := changeTo(e, code.Head, e.File, code)
	if change == nil {
		file := code.File(code.Head, e.File)
		if line, ok := file.Keys().Find(e.Key, e.Line); ok {
			return endingAt(line), false
		}
		return was, file.State == source.FileMissing || file.State == source.FilePresent && e.Key.Code != 0 && !e.Key.Twins
	}
	if now, ok := change.Carry(was); ok {
		return now, false
	}
	if key := change.Before().KeyOf(was); !key.Twins {
		if line, moved := change.After().Keys().Find(key, e.Line); moved {
			return endingAt(line), false
		}
	}
	now, _ = change.Follow(was)
	return now, true
}

// LinesChanged reports whether the lines under a thread are no longer as they were.
// Ours is the finding in it, or nil for someone else's thread.
func LinesChanged(t *provider.Thread, ours *Earlier, code *source.Code) bool {
	if ours != nil {
		_, edited := Locate(ours, code)
		return edited || ours.Edited || ours.Path == "" && !code.IsHead(ours.Head)
	}
	if t.Outdated || t.Code == "" {
		return t.Outdated
	}
	at := source.Under(t).LastLine()
	if lines, ok := code.HunkLines(at).At(at); ok && source.LineFingerprint(lines[0].Text) == source.LineFingerprint(t.Code) {
		return false
	}
	if at.Side == source.OldSide {
		return true
	}
	file := code.File(code.Head, t.Path)
	return file.State != source.FileUnknown && !bytes.Contains(file.Content, bytes.TrimSpace([]byte(t.Code)))
}
