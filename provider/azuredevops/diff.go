package azuredevops

import (
	"bytes"
	"context"
	"strings"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"

	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

func (s *session) Diff(ctx context.Context, want func(path string) bool) (*provider.Diff, error) {
	read := s.knownIterations
	if s.diffWasRead.Swap(true) {
		read = s.freshIterations
	}
	all, err := read(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := s.changesOf(ctx, all.latest().id)
	if err != nil {
		return nil, err
	}
	var wanted []change
	for _, c := range changes.files {
		if want == nil || want(c.path()) || c.old.path != "" && want(c.old.path) {
			wanted = append(wanted, c)
		}
	}
	diff := &provider.Diff{Head: all.latest().head, Whole: len(wanted) == len(changes.files)}
	if diff.Patch, diff.Withheld, err = s.patchOf(ctx, wanted); err != nil {
		return nil, err
	}
	return diff, nil
}

func (s *session) Compare(ctx context.Context, from, to string) ([]byte, error) {
	byCommit := new(git.GitVersionTypeValues.Commit)
	from, err := s.fullHash(ctx, from)
	if err != nil {
		return nil, err
	}
	if to, err = s.fullHash(ctx, to); err != nil {
		return nil, err
	}
	files, err := transport.Follow(ctx, 0, func(ctx context.Context, skip int) (files []change, next int, err error) {
		page, err := call(ctx, s, s.git.GetCommitDiffs, git.GetCommitDiffsArgs{
			Project: s.project, RepositoryId: s.repo, Skip: &skip, Top: new(pageSize), DiffCommonCommit: new(true),
			BaseVersionDescriptor:   &git.GitBaseVersionDescriptor{BaseVersion: &from, BaseVersionType: byCommit},
			TargetVersionDescriptor: &git.GitTargetVersionDescriptor{TargetVersion: &to, TargetVersionType: byCommit},
		})
		if err != nil {
			return nil, 0, err
		}
		if listed := len(value(page.Changes)); listed > 0 && !value(page.AllChangesIncluded) {
			next = skip + listed
		}
		files, err = decodeChanges(page.Changes)
		return files, next, err
	})
	if err != nil {
		return nil, err
	}
	diff, withheld, err := s.patchOf(ctx, files)
	if len(withheld) > 0 {
		// To leave a file out would say that it has not changed.
		return nil, fail(provider.ErrTooLarge, "the content of %s cannot be read", strings.Join(withheld, ", "))
	}
	return diff, err
}

// patchOf diffs files from their blobs, and names those whose blobs cannot be had.
func (s *session) patchOf(ctx context.Context, files []change) (diff []byte, withheld []string, err error) {
	var ids []string
	for _, c := range files {
		if c.hasLines() {
			ids = append(ids, c.old.blob, c.new.blob)
		}
	}
	blobs, err := s.readBlobs(ctx, ids)
	if err != nil {
		return nil, nil, err
	}
	var buf bytes.Buffer
	for _, c := range files {
		before, hasBefore := blobs[c.old.blob]
		after, hasAfter := blobs[c.new.blob]
		switch {
		case !c.hasLines():
			patch.WriteHunks(&buf, c.old.path, c.new.path, "")
		case (hasBefore || c.old.path == "") && (hasAfter || c.new.path == ""):
			patch.Write(&buf, patch.Change{OldPath: c.old.path, NewPath: c.new.path, Old: before, New: after})
		default:
			withheld = append(withheld, c.path())
		}
	}
	return buf.Bytes(), withheld, nil
}

// hasLines is false for a submodule, and for a file that only changed its name
// or mode.
func (c change) hasLines() bool {
	return !c.submodule && (c.old.blob != c.new.blob || c.old.blob == "")
}
