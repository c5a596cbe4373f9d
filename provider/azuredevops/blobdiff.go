package azuredevops

import (
	"bytes"
	"context"
	"errors"
	"maps"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/provider"
)

// A blobPair names two versions of a file.
type blobPair struct{ from, to string }

func (c change) blobs() blobPair { return blobPair{c.old.blob, c.new.blob} }

// blobDiffs holds the diffs of pairs, in each of which the file is called
// blobName. A diff is nil if its blobs cannot be read.
type blobDiffs map[blobPair]*anchor.Map

const blobName = "blob"

// compareBlobs returns the diffs of at least the pairs that have two blobs. It
// reads only those that the session has not compared yet.
func (s *session) compareBlobs(ctx context.Context, pairs []blobPair) (blobDiffs, error) {
	s.mu.Lock()
	diffs := maps.Clone(s.blobDiffs)
	s.mu.Unlock()

	var fresh []blobPair
	var ids []string
	for _, p := range pairs {
		if _, known := diffs[p]; !known && p.from != p.to && p.from != "" && p.to != "" {
			diffs[p], fresh, ids = nil, append(fresh, p), append(ids, p.from, p.to)
		}
	}
	blobs, err := s.readBlobs(ctx, ids)
	if err != nil && !errors.Is(err, provider.ErrTooLarge) {
		return nil, err
	}
	for _, p := range fresh {
		before, hasBefore := blobs[p.from]
		after, hasAfter := blobs[p.to]
		if hasBefore && hasAfter {
			var buf bytes.Buffer
			patch.Write(&buf, patch.Change{OldPath: blobName, NewPath: blobName, Old: before, New: after})
			if diffs[p], err = anchor.Parse(buf.Bytes()); err != nil {
				return nil, &provider.Error{Kind: provider.ErrUnavailable, Op: forgeName, Err: err}
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.blobDiffs, diffs)
	return diffs, nil
}

// carry returns where lines of the first blob are in the second, and false if
// they are known to have changed.
func (d blobDiffs) carry(p blobPair, lines anchor.Span) (anchor.Span, bool) {
	if d[p] == nil {
		return lines, true
	}
	_, moved, err := d[p].Carry(blobName, lines.Start, lines.End)
	return moved, err == nil
}

// removes reports whether c is known to remove a line of the old file.
func (d blobDiffs) removes(c change, line int) bool {
	_, kept := d.carry(c.blobs(), anchor.Span{Start: line, End: line})
	return !kept || c.new.path == ""
}

// keeps reports whether c is known to keep a line of the old file.
func (d blobDiffs) keeps(c change, line int) bool {
	return !c.hasLines() || d[c.blobs()] != nil && !d.removes(c, line)
}
