package azuredevops

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// A change is one file before and after. An added file has no old side, and a
// deleted one no new side.
type change struct {
	old, new   side
	trackingID *int
	submodule  bool
}

// A side is a file's path and the lower-case id of its blob.
type side struct{ path, blob string }

func (c change) path() string { return cmp.Or(c.new.path, c.old.path) }

// A changeList is what one iteration changes against the merge base.
type changeList struct {
	files        []change
	byPath       map[string]change
	byTrackingID map[int]change
}

func (s *session) changesOf(ctx context.Context, iteration int) (*changeList, error) {
	s.mu.Lock()
	once := s.changes[iteration]
	if once == nil {
		once = new(transport.Once[*changeList])
		s.changes[iteration] = once
	}
	s.mu.Unlock()

	return once.Get(ctx, func(ctx context.Context) (*changeList, error) {
		files, err := transport.Follow(ctx, 0, func(ctx context.Context, skip int) ([]change, int, error) {
			page, err := call(ctx, s, s.git.GetPullRequestIterationChanges, git.GetPullRequestIterationChangesArgs{
				Project: s.project, RepositoryId: s.repo, PullRequestId: s.number,
				IterationId: &iteration, Skip: &skip, Top: new(pageSize),
			})
			if err != nil {
				return nil, 0, err
			}
			files, err := decodeChanges(page.ChangeEntries)
			return files, value(page.NextSkip), err
		})
		if err != nil {
			return nil, err
		}
		changes := &changeList{files: files, byPath: make(map[string]change, len(files)), byTrackingID: make(map[int]change, len(files))}
		for _, c := range files {
			changes.byPath[c.path()], changes.byTrackingID[value(c.trackingID)] = c, c
		}
		return changes, nil
	})
}

// A changeEntry is a change as the service lists it, for an iteration or
// between two commits.
type changeEntry struct {
	ChangeType                     string
	ChangeTrackingID               *int
	OriginalPath, SourceServerItem string
	Item                           struct {
		Path, ObjectID, OriginalObjectID, GitObjectType string
		IsFolder                                        bool
	}
}

// decodeChanges goes by way of JSON because the SDK leaves entries untyped.
func decodeChanges[Entry any](untyped *[]Entry) ([]change, error) {
	var entries []changeEntry
	data, err := json.Marshal(untyped)
	if err == nil {
		err = json.Unmarshal(data, &entries)
	}
	if err != nil || untyped == nil {
		return nil, &provider.Error{Kind: provider.ErrUnavailable, Op: forgeName, Message: "the reply holds no list of changes", Err: err}
	}
	var files []change
	for _, e := range entries {
		// A rename is listed a second time, as the deletion of its source.
		if !e.Item.IsFolder && e.Item.GitObjectType != "tree" && (!e.is("sourceRename") || !e.is("delete")) {
			files = append(files, e.change())
		}
	}
	return files, nil
}

// is looks for a flag in the change's type, which reads like "edit, rename".
func (e changeEntry) is(flag string) bool {
	return slices.Contains(strings.Fields(strings.ReplaceAll(e.ChangeType, ",", " ")), flag)
}

func (e changeEntry) change() change {
	c := change{
		old:        side{relative(cmp.Or(e.OriginalPath, e.SourceServerItem, e.Item.Path)), strings.ToLower(e.Item.OriginalObjectID)},
		new:        side{relative(e.Item.Path), strings.ToLower(e.Item.ObjectID)},
		trackingID: e.ChangeTrackingID,
		submodule:  e.Item.GitObjectType == "commit",
	}
	switch {
	case e.is("delete"):
		c.old.blob, c.new = cmp.Or(c.old.blob, c.new.blob), side{}
	case e.is("rename"):
		if !e.is("edit") {
			c.old.blob = cmp.Or(c.old.blob, c.new.blob)
		}
	case e.is("add"), e.is("undelete"):
		c.old = side{}
	}
	return c
}
