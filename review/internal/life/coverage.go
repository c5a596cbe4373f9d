package life

import (
	"path"

	"github.com/reviewpost/reviewpost/review/internal/place"
)

// Coverage holds the files and folders that the host declares a verdict to be the
// last word on. "." is all files, and "" the pull request as a whole.
type Coverage map[string]bool

// has reports whether c names file, or a folder that holds it.
func (c Coverage) has(file string) bool {
	for file != "" && !c[file] {
		folder := path.Dir(file)
		if folder == file {
			return c["."]
		}
		file = folder
	}
	return c[file]
}

// A Run is one verdict, and how much its silence proves.
type Run struct {
	*place.Wanted
	Declared Coverage
}

// Covers reports whether the run is the last word on a file.
func (r Run) Covers(file string) bool { return !r.Doubted[file] && r.Declared.has(file) }

// CoversAny reports whether the run is the last word on anything.
func (r Run) CoversAny() bool {
	for file := range r.Declared {
		if r.Covers(file) {
			return true
		}
	}
	return false
}
