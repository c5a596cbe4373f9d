package azuredevopstest

import (
	"archive/zip"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// keepBlob returns the id of content, or "" for nil, and serves it from now on.
func (r *request) keepBlob(content []byte) string {
	if content == nil {
		return ""
	}
	id := fakeforge.BlobID(content)
	r.server.blobs[id] = content
	return id
}

func getBlob(r *request) reply {
	content, ok := r.server.blobs[r.param("sha1")]
	if !ok {
		return noObject()
	}
	return raw("application/octet-stream", content)
}

func zipBlobs(r *request) reply {
	var ids []string
	if err := r.Decode(&ids); err != nil {
		return badArgument(err.Error())
	}
	for i, id := range ids {
		if ids[i] = strings.ToLower(id); r.server.blobs[ids[i]] == nil {
			return noObject()
		}
	}
	return func(w http.ResponseWriter) {
		w.Header().Set("Content-Type", "application/zip")
		archive := zip.NewWriter(w)
		defer archive.Close()
		for _, id := range ids {
			if entry, err := archive.Create(id); err == nil {
				_, _ = entry.Write(r.server.blobs[id])
			}
		}
	}
}

func getItem(r *request) reply {
	if r.query("versionDescriptor.versionType") != "commit" {
		return badArgument("The fake reads items only at a commit.")
	}
	c, refusal := r.findCommit(r.query("versionDescriptor.version"))
	if refusal != nil {
		return refusal
	}
	path := strings.TrimPrefix(r.query("path"), "/")
	content, err := r.repo.ReadFile(c.SHA, path)
	switch {
	case path == "":
		return success(item{Path: "/", GitObjectType: "tree", IsFolder: true})
	case err != nil:
		return refuse(http.StatusNotFound, "GitItemNotFoundException", "TF401174: The item could not be found in the repository at that version.")
	case strings.HasPrefix(r.Header.Get("Accept"), "application/octet-stream"):
		return raw("application/octet-stream", content)
	}
	return success(item{Path: "/" + path, ObjectID: r.keepBlob(content), GitObjectType: "blob"})
}

func getCommit(r *request) reply {
	c, refusal := r.findCommit(r.param("commitId"))
	if refusal != nil {
		return refusal
	}
	return success(commit{CommitID: c.SHA, Comment: c.Message, Parents: c.Parents})
}

// listCommits goes from the newest, and cuts long messages short.
func listCommits(r *request) reply {
	const pageSize, maxMessage = 100, 100
	var commits []commit
	for _, c := range slices.Backward(r.pr.Commits()) {
		message := []rune(c.Message)
		commits = append(commits, commit{
			CommitID: c.SHA, Comment: string(message[:min(len(message), maxMessage)]), CommentTruncated: len(message) > maxMessage,
		})
	}
	page, next := cut(commits, r.QueryInt("continuationToken", 0), r.QueryInt("$top", pageSize))
	return func(w http.ResponseWriter) {
		if next != 0 {
			w.Header().Set("X-MS-ContinuationToken", strconv.Itoa(next))
		}
		collectionOf(page).write(w)
	}
}

// findCommit returns the commit with a full hash, or a refusal.
func (r *request) findCommit(sha string) (fakeforge.Commit, reply) {
	c, ok := r.repo.Commit(sha)
	switch {
	case len(sha) != 40:
		return c, badArgument("An object ID must be 40 characters long and only have hex digits.")
	case !ok:
		return c, noObject()
	}
	return c, nil
}

func noObject() reply {
	return refuse(http.StatusNotFound, "GitObjectDoesNotExistException", "TF401035: The object does not exist.")
}
