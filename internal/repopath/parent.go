package repopath

import "path"

// Parent returns the folder that holds p. That is "." at the top of the repository,
// and "" above that.
func Parent(p string) string {
	if folder := path.Dir(p); folder != p {
		return folder
	}
	if p == "." {
		return ""
	}
	return "."
}
