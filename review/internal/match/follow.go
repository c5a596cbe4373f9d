package match

import (
	"bytes"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// lastPlace is where e was, under the name that its file has now.
func lastPlace(e *Earlier) source.Place {
	at := e.Place()
	at.Path = e.File
	return at
}

// changeTo leads from the file in which e was last seen to path at commit.
func changeTo(e *Earlier, commit, path string, code *source.Code) *source.Change {
	return code.Change(source.FileID{Commit: e.Head, Path: e.Path}, source.FileID{Commit: commit, Path: path})
}

// sighting says where e would be now, without reading a file.
func sighting(e *Earlier, code *source.Code) dedup.Sighting {
	s := dedup.Sighting{Key: e.Key, Path: e.File, Line: e.Line, Current: code.IsHead(e.Head)}
	if !s.Current {
		s.Gone = !code.InDiff(e.File)
		if line, ok := code.HunkLines(lastPlace(e)).Keys().Find(e.Key, e.Line); ok {
			s.Line = line
		}
	}
	return s
}

// carried is a sighting at the lines that the file's history leads to, if the
// code there is untouched.
func carried(e *Earlier, code *source.Code) dedup.Sighting {
	now, ok := changeTo(e, code.Head, e.File, code).Carry(e.Place())
	if !ok {
		return dedup.Sighting{}
	}
	return dedup.Sighting{Key: e.Key, Path: e.File, Line: now.End, Current: true}
}

// samePlace checks a pair that keys have made. A key cannot tell code that moved
// from the same mistake made again elsewhere, so when the neighbouring lines differ
// the two versions of the file decide. If those cannot be read, the pair stands.
func samePlace(e *Earlier, f *place.Finding, code *source.Code) bool {
	was, is := e.Place(), f.Place()
	switch {
	case !was.HasLines() || !is.HasLines() || code.IsHead(e.Head),
		e.Key.Fingerprint != 0 && e.Key.Fingerprint == f.Key.Fingerprint,
		e.Key.Around != 0 && e.Key.Around == f.Key.Around,
		was.End == is.End && !code.InDiff(e.File):
		return true
	}
	change := changeTo(e, f.Commit, f.Path, code)
	if change == nil {
		return true
	}
	if now, ok := change.Carry(was); ok {
		return is.Overlaps(now)
	}

	keyed := is
	if e.Key.Lines <= 1 {
		keyed = is.LastLine()
	}
	then, now := code.File(e.Head, e.Path).KeyOf(was), code.File(f.Commit, f.Path).KeyOf(keyed)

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
	replacement, replaced := change.Replacement(was)
	return !replaced || is.Overlaps(replacement)
}

// sameCode reports whether e is about the code that key was made from, or about
// code that is still as it was.
func sameCode(e *Earlier, key dedup.Key, code *source.Code) bool {
	if e.Path == "" || key.Code != 0 && key.Code == e.Key.Code {
		return true
	}
	_, unchanged := WhereNow(e, code)
	return unchanged
}

// WhereNow returns the line that the code of e stands on at the head, and whether
// that code is unchanged. What cannot be read counts as changed only when the
// commit that it was in is gone.
func WhereNow(e *Earlier, code *source.Code) (line int, unchanged bool) {
	if code.IsHead(e.Head) {
		return e.Line, true
	}
	if e.Path == "" {
		return 0, false
	}
	key := e.Key
	if key.Code != 0 {
		if line, ok := code.HunkLines(lastPlace(e)).Keys().Find(key, e.Line); ok {
			return line, true
		}
		if e.Added && !key.Twins && !code.Withholds(e.File) {
			return 0, false
		}
	}

	now := code.File(code.Head, e.File)
	if key.Code == 0 {
		then := code.File(e.Head, e.Path)
		if key = then.KeyOf(e.Place()); key.Code == 0 {
			unknown := then.State == source.FileUnknown || now.State == source.FileUnknown
			return e.Line, unknown || then.State == now.State && bytes.Equal(then.Content, now.Content)
		}
	}
	if now.State == source.FileUnknown {
		return e.Line, true
	}
	if line, ok := now.Keys().Find(key, e.Line); ok || !key.Twins {
		return line, ok
	}
	// A twin is known by its neighbours, and those may be all that changed.
	s := carried(e, code)
	return s.Line, s.Current
}

// LinesChanged reports whether the lines under a thread are no longer as they were.
// Ours is the finding in it, or nil for someone else's thread.
func LinesChanged(t *provider.Thread, ours *Earlier, code *source.Code) bool {
	if ours != nil {
		_, unchanged := WhereNow(ours, code)
		return !unchanged
	}
	if t.Outdated || t.Code == "" {
		return t.Outdated
	}
	at := source.At(t.Path, 0, t.Line)
	if lines, ok := code.HunkLines(at).At(at); ok && source.LineFingerprint(lines[0].Text) == source.LineFingerprint(t.Code) {
		return false
	}
	file := code.File(code.Head, t.Path)
	return file.State != source.FileUnknown && !bytes.Contains(file.Content, bytes.TrimSpace([]byte(t.Code)))
}
