package match

import (
	"bytes"
	"cmp"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// ChangeTo leads from the file in which e was last reported to path at commit. No
// push changes the old side, so there is none for that.
func (e *Earlier) ChangeTo(commit, path string, code *source.Code) *source.Change {
	if e.Side == source.OldSide {
		return nil
	}
	return code.Change(e.LastFile(), source.FileID{Commit: commit, Path: path})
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
		// Removed lines are unedited for as long as the diff removes them.
		line, ok := code.HunkLines(was).Keys().Find(e.Key, e.Line)
		now = endingAt(cmp.Or(line, was.End))
		lines, _ := code.HunkLines(now).At(now)
		restored := !ok && !e.Key.Twins || !source.AnyChanged(lines)
		return now, e.Added && !code.Withholds(e.File) && restored
	}
	if line, ok := code.HunkLines(was).Keys().Find(e.Key, e.Line); ok && !e.Key.Twins {
		// Among other neighbours it may be a copy, which only the whole file can tell.
		if there := code.HunkLines(was).KeyOf(endingAt(line)); !there.Twins && there.Around == e.Key.Around {
			return endingAt(line), false
		}
	}
	change := e.ChangeTo(code.Head, e.File, code)
	if change == nil {
		file := code.File(code.Head, e.File)
		if line, ok := file.Keys().Find(e.Key, e.Line); ok {
			return endingAt(line), false
		}
		wouldBeFound := file.State == source.FilePresent && e.Key.Code != 0 && !e.Key.Twins
		return was, file.State == source.FileMissing || wouldBeFound
	}
	if now, ok := change.Carry(was); ok {
		return now, false
	}
	if now, ok := change.CarryEnds(was); ok {
		return now, true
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
