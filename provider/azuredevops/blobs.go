package azuredevops

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"
	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// blobsPerZip is a guess on the safe side: the service documents no limit.
const blobsPerZip = 200

// A blobStore gathers blobs by id, up to a limit on their total size.
type blobStore struct {
	limit int64

	mu    sync.Mutex
	size  int64
	blobs map[string][]byte
}

// readBlobs returns the blobs by id, without those that the service does not
// have or that are too large. It asks for zips, then singly for what they lack.
func (s *session) readBlobs(ctx context.Context, ids []string) (map[string][]byte, error) {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == "" })
	store := &blobStore{limit: s.provider.client.MaxResponseBytes(), blobs: map[string][]byte{}}
	err := inParallel(ctx, slices.Collect(slices.Chunk(ids, blobsPerZip)), func(ctx context.Context, ids []string) error {
		archive, err := download(transport.ReadOnly(ctx), s, s.git.GetBlobsZip, git.GetBlobsZipArgs{Project: s.project, RepositoryId: s.repo, BlobIds: &ids})
		if errors.Is(err, provider.ErrRateLimited) {
			return err
		}
		return store.unzip(archive)
	})
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(ids, func(id string) bool { _, ok := store.blobs[id]; return ok })
	err = inParallel(ctx, missing, func(ctx context.Context, id string) error {
		blob, err := s.readBlob(ctx, id)
		if err == nil {
			return store.add(id, blob)
		}
		if isAny(err, provider.ErrNotFound, provider.ErrRejected, provider.ErrTooLarge) {
			return nil
		}
		return err
	})
	return store.blobs, err
}

// unzip adds what can be read of archive. Entries are known by their hash, as
// their names are not documented.
func (b *blobStore) unzip(archive []byte) error {
	var entries []*zip.File
	if reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive))); err == nil {
		entries = reader.File
	}
	for _, entry := range entries {
		// The reader holds an entry to its stated size.
		if entry.UncompressedSize64 > uint64(b.limit) {
			continue
		}
		if blob, err := readEntry(entry); err == nil {
			if err := b.add(blobID(blob), blob); err != nil {
				return err
			}
		}
	}
	return nil
}

func readEntry(entry *zip.File) ([]byte, error) {
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func (b *blobStore) add(id string, blob []byte) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.size += int64(len(blob)); b.size > b.limit {
		return fail(provider.ErrTooLarge, "the files to compare are past MaxResponseBytes, %d", b.limit)
	}
	b.blobs[id] = blob
	return nil
}

func (s *session) readBlob(ctx context.Context, id string) ([]byte, error) {
	blob, err := download(ctx, s, s.git.GetBlobContent, git.GetBlobContentArgs{Project: s.project, RepositoryId: s.repo, Sha1: &id})
	if err == nil && blobID(blob) != id {
		return nil, fail(provider.ErrUnavailable, "blob %s arrived damaged", id)
	}
	return blob, err
}

// blobID is git's name for content.
func blobID(content []byte) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}

func inParallel[T any](ctx context.Context, items []T, do func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transport.MaxParallelFiles)
	for _, item := range items {
		group.Go(func() error { return do(ctx, item) })
	}
	return group.Wait()
}

func isAny(err error, kinds ...error) bool {
	return slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
}
