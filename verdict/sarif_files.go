package verdict

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// maxPathBytes is the longest path of any system, which is Windows.
const maxPathBytes = 32 << 10

// A sarifFile is a path, relative to the folder that base names if there is one.
type sarifFile struct{ path, base string }

// sarifFiles turns the artifact locations of one run into paths.
type sarifFiles struct {
	artifacts []sarifFile
	bases     map[string]sarifFile

	// folders caches the resolved bases.
	folders map[string]string

	// root is the checkout, or empty if the run does not say.
	root string
}

func readSARIFFiles(run *tree.Object) sarifFiles {
	files := sarifFiles{bases: map[string]sarifFile{}, folders: map[string]string{}}
	var absolute, named []string
	for id, location := range run.Get("originalUriBaseIds").Object().Unused() {
		base := readSARIFFile(location.Object())
		files.bases[id] = base
		if isAbsolute(base.path) {
			absolute = append(absolute, base.path)
			if strings.Contains(strings.ToLower(id), "root") {
				named = append(named, base.path)
			}
		}
	}
	for artifact := range run.Get("artifacts").Items() {
		files.artifacts = append(files.artifacts, readSARIFFile(artifact.Get("location").Object()))
	}
	// The checkout is where version control says, or else the one base that is
	// called a root, or the only one there is.
	mapped := files.resolve(readSARIFFile(run.Get("versionControlProvenance").First().Get("mappedTo").Object()))
	switch {
	case isAbsolute(mapped):
		files.root = mapped
	case len(named) == 1:
		files.root = named[0]
	case len(absolute) == 1:
		files.root = absolute[0]
	}
	return files
}

func readSARIFFile(location *tree.Object) sarifFile {
	uri := location.Get("uri")
	file := sarifFile{path: uri.Text(), base: location.Get("uriBaseId").Name()}
	if len(file.path)+len(file.base) > maxPathBytes {
		uri.Fail(fmt.Sprintf("is longer than %d bytes", maxPathBytes))
		return sarifFile{}
	}
	file.path = uriPath(strings.TrimSpace(file.path))
	return file
}

// path resolves an artifact location. Its own URI outranks its index, which
// some tools leave at 0.
func (s *sarifFiles) path(location tree.Value) string {
	o := location.Object()
	file := readSARIFFile(o)
	if artifact, ok := indexed(s.artifacts, o.Get("index")); ok && (file.path == "" || file.path == artifact.path) {
		file = sarifFile{path: artifact.path, base: cmp.Or(file.base, artifact.base)}
	}
	if file.path == "" {
		return ""
	}
	p := s.resolve(file)
	// The top of the file system is a checkout only for paths given relative to it.
	if s.root == "" || s.root == "/" && isAbsolute(file.path) {
		return p
	}
	if relative, ok := repopath.Under(repopath.Slashed(s.root), repopath.Slashed(p)); ok {
		return relative
	}
	return p
}

// resolve follows a file's chain of bases. A base that the run does not define
// is the root, wherever that is, and so is one that leads in a circle.
func (s *sarifFiles) resolve(file sarifFile) string {
	const longestChain = 32
	folder, known := s.folders[file.base]
	if !known {
		base, defined := s.bases[file.base]
		for links := 0; defined && !isAbsolute(folder); links++ {
			if links == longestChain || len(folder) > maxPathBytes {
				folder = ""
				break
			}
			folder = joinPath(base.path, folder)
			base, defined = s.bases[base.base]
		}
		s.folders[file.base] = folder
	}
	return joinPath(folder, file.path)
}
