package gitlab

import (
	"bytes"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// largestPatch is GitLab's default limit on one file's diff. Past it, GitLab
// shows no lines and so takes no comments on them.
const largestPatch = 200 << 10

type changedFile struct {
	OldPath string `json:"old_path"`
	NewPath string `json:"new_path"`
	Added   bool   `json:"new_file"`
	Deleted bool   `json:"deleted_file"`
	Hunks   string `json:"diff"`

	// Before 18.4 neither flag is sent, and a file whose hunks were left out
	// looks like one that has none.
	Collapsed *bool `json:"collapsed"`
	TooLarge  bool  `json:"too_large"`
}

// sides returns the file's two names as the patch package wants them.
func (f changedFile) sides() (oldPath, newPath string) {
	switch {
	case f.Added:
		return "", f.NewPath
	case f.Deleted:
		return f.OldPath, ""
	}
	return f.OldPath, f.NewPath
}

// needsBlobs reports whether GitLab may have left out hunks that can be worked out.
func (f changedFile) needsBlobs() bool {
	return !f.TooLarge && f.Hunks == "" && (f.Collapsed == nil || *f.Collapsed)
}

// assemble makes one unified diff of files, and lists those that it leaves out.
func (s *session) assemble(ctx context.Context, files []changedFile, refs diffRefs) (diff []byte, withheld []string, err error) {
	patches := make([]bytes.Buffer, len(files))
	tooLarge := make([]bool, len(files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transport.MaxParallel)
	for i, f := range files {
		oldPath, newPath := f.sides()
		switch {
		case f.TooLarge:
			tooLarge[i] = true
		case f.needsBlobs():
			group.Go(func() error {
				err := s.compareBlobs(ctx, &patches[i], patch.Change{OldPath: oldPath, NewPath: newPath}, refs)
				if errors.Is(err, provider.ErrTooLarge) || errors.Is(err, provider.ErrNotFound) {
					tooLarge[i] = true
					return nil
				}
				tooLarge[i] = f.Collapsed == nil && patches[i].Len() > largestPatch
				return err
			})
		default:
			patch.WriteHunks(&patches[i], oldPath, newPath, f.Hunks)
		}
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	for i, f := range files {
		if tooLarge[i] {
			withheld = append(withheld, f.NewPath)
		} else {
			diff = append(diff, patches[i].Bytes()...)
		}
	}
	return diff, withheld, nil
}

// compareBlobs works out the hunks that GitLab left out from the two texts.
func (s *session) compareBlobs(ctx context.Context, buf *bytes.Buffer, c patch.Change, refs diffRefs) (err error) {
	if c.OldPath != "" {
		if c.Old, err = s.ReadFile(ctx, refs.Base, c.OldPath); err != nil {
			return err
		}
	}
	if c.NewPath != "" {
		if c.New, err = s.ReadFile(ctx, refs.Head, c.NewPath); err != nil {
			return err
		}
	}
	if patch.Write(buf, c); buf.Len() == 0 {
		patch.WriteHunks(buf, c.OldPath, c.NewPath, "") // only the mode changed
	}
	return nil
}
