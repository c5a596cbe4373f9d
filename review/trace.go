package review

import (
	"cmp"
	"strconv"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
)

// A trace is a finding that an earlier run left, in a thread or a summary.
type trace struct {
	record

	// path is the file's name now.
	path string

	// by is the finding of this verdict that the trace stands for.
	by *slot
}

func (f *facts) traceOf(rec record) trace {
	return trace{record: rec, path: cmp.Or(f.src.renamed[rec.Path], rec.Path)}
}

func (r *record) firstLine() int { return r.Line - max(r.Key.Lines-1, 0) }

// sighting says where a trace's finding would be now, without reading a file.
func (f *facts) sighting(t *trace) dedup.Sighting {
	s := dedup.Sighting{Key: t.Key, Path: t.path, Line: t.Line, Current: provider.SameCommit(t.Head, f.head)}
	if !s.Current {
		s.Gone = !f.src.inDiff(t.path)
		if line, ok := f.src.shown(t.path).keys().Find(t.Key, t.Line); ok {
			s.Line = line
		}
	}
	return s
}

// underFormerName is a sighting that does not follow a rename, for a finding that
// cites the name which its file used to have.
func (f *facts) underFormerName(t *trace) dedup.Sighting {
	s := f.sighting(t)
	s.Path = t.Path
	return s
}

// carried is a sighting at the lines that the file's history leads to, if the
// code there is untouched.
func (f *facts) carried(t *trace) dedup.Sighting {
	span, ok := f.src.change(fileID{t.Head, t.Path}, fileID{f.head, t.path}).carry(t.firstLine(), t.Line)
	if !ok {
		return dedup.Sighting{}
	}
	return dedup.Sighting{Key: t.Key, Path: t.path, Line: span.End, Current: true}
}

// samePlace checks a pair that keys have made. A key cannot tell code that moved
// from the same mistake made again elsewhere, so when the neighbouring lines differ
// the two versions of the file decide. If those cannot be read, the pair stands.
func (f *facts) samePlace(t *trace, it *Item) bool {
	switch {
	case t.Line == 0 || it.Line == 0 || provider.SameCommit(t.Head, f.head),
		t.Key.Fingerprint != 0 && t.Key.Fingerprint == it.key.Fingerprint,
		t.Key.Around != 0 && t.Key.Around == it.key.Around,
		t.Line == it.Line && !f.src.inDiff(t.path):
		return true
	}
	change := f.src.change(fileID{t.Head, t.Path}, fileID{it.commit, it.Path})
	if change == nil {
		return true
	}
	if span, ok := change.carry(t.firstLine(), t.Line); ok {
		return it.touches(span)
	}

	first := it.Line
	if t.Key.Lines > 1 {
		first = it.FirstLine()
	}
	then := f.src.file(t.Head, t.Path).keyOf(t.firstLine(), t.Line)
	now := f.src.file(it.commit, it.Path).keyOf(first, it.Line)

	// A neighbour that stayed behind only looks like the one here.
	cameAlong := func(from, to int) bool { return change.line(from) == 0 || change.line(from) == to }
	switch {
	case then.Around == now.Around,
		then.Top == now.Top && cameAlong(t.firstLine()-1, first-1),
		then.Bottom == now.Bottom && cameAlong(t.Line+1, it.Line+1):
		return true
	case then.Code != now.Code:
		return false
	}
	span, replaced := change.replacement(t.firstLine(), t.Line)
	return !replaced || it.touches(span)
}

// name identifies a finding at one commit.
func (r *record) name() string {
	return fingerprint(strconv.FormatUint(r.Key.Text, 16), r.Path, strconv.Itoa(r.Line), shortSHA(r.Head))
}
