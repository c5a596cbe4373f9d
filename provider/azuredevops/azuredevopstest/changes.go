package azuredevopstest

import (
	"bytes"
	"path"
	"strings"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// listChanges has the forms that clients of the service meet: blob ids in upper
// case, and a deleted file named only by originalPath.
func listChanges(r *request) reply {
	version, ok := r.version(r.number("iterationId"))
	from := version.MergeBase
	if earlier := r.QueryInt("$compareTo", 0); earlier != 0 && ok {
		var v fakeforge.Version
		v, ok = r.version(earlier)
		from = v.Head
	}
	diff, err := r.repo.Diff(from, version.Head)
	if !ok || err != nil {
		return noIteration()
	}
	files, next := window(r, diff.Changes)
	page := iterationChanges{Entries: []change{}, NextSkip: next}
	for _, c := range files {
		entry := r.changeOf(c)
		entry.TrackingID = r.trackingID(c, r.number("iterationId"))
		entry.Item.ObjectID, entry.Item.OriginalObjectID = strings.ToUpper(entry.Item.ObjectID), strings.ToUpper(entry.Item.OriginalObjectID)
		if c.OldPath != "" && c.OldPath != c.NewPath {
			entry.OriginalPath = "/" + c.OldPath
		}
		if c.NewPath == "" {
			entry.Item.Path = ""
		}
		page.Entries = append(page.Entries, entry)
	}
	return success(page)
}

// diffCommits lists folders too, and each rename a second time as a deletion.
func diffCommits(r *request) reply {
	if r.query("baseVersionType") != "commit" || r.query("targetVersionType") != "commit" {
		return badArgument("The fake compares only commits.")
	}
	from, to := r.query("baseVersion"), r.query("targetVersion")
	for _, sha := range []string{from, to} {
		if _, refusal := r.findCommit(sha); refusal != nil {
			return refusal
		}
	}
	common, _ := r.repo.MergeBase(from, to)
	if r.query("diffCommonCommit") != "false" {
		from = common
	}
	diff, err := r.repo.Diff(from, to)
	if err != nil {
		return badArgument("The commits have no common ancestor.")
	}
	entries, folders := []change{}, map[string]bool{"/": true}
	for _, c := range diff.Changes {
		entry := r.changeOf(c)
		entry.Item.GitObjectType = "blob"
		if folder := path.Dir(entry.Item.Path); !folders[folder] {
			folders[folder] = true
			entries = append(entries, change{Type: "edit", Item: item{Path: folder, GitObjectType: "tree", IsFolder: true}})
		}
		if strings.Contains(entry.Type, "rename") {
			entry.SourceServerItem = "/" + c.OldPath
			source := item{Path: entry.SourceServerItem, OriginalObjectID: entry.Item.OriginalObjectID, GitObjectType: "blob"}
			entries = append(entries, change{Type: "delete, sourceRename", Item: source})
		}
		entries = append(entries, entry)
	}
	page, next := window(r, entries)
	return success(commitDiffs{AllChangesIncluded: next == 0, Changes: page, CommonCommit: common})
}

func (r *request) changeOf(c fakeforge.Change) change {
	entry := change{Item: item{Path: "/" + c.Path(), ObjectID: r.keepBlob(c.New), OriginalObjectID: r.keepBlob(c.Old)}}
	switch {
	case c.OldPath == "":
		entry.Type = "add"
	case c.NewPath == "":
		entry.Type = "delete"
	case c.OldPath == c.NewPath:
		entry.Type = "edit"
	case bytes.Equal(c.Old, c.New):
		entry.Type = "rename"
	default:
		entry.Type = "edit, rename"
	}
	return entry
}
