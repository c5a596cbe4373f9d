package provider

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Ref names a pull request on the forge that a [Provider] reaches. Its parts
// are plain names, not escaped for a URL.
type Ref struct {
	// Owner is the user or organisation; on Bitbucket the workspace, on Azure
	// DevOps the project, and on GitLab the group with its subgroups ("a/b").
	Owner  string `json:"owner"`
	Repo   string `json:"repo"`
	Number int    `json:"number"`
}

// String returns the form owner/repo#number.
func (r Ref) String() string { return fmt.Sprintf("%s/%s#%d", r.Owner, r.Repo, r.Number) }

// Validate refuses a Ref that names no pull request, or whose parts could steer
// a request to another path. The error is an [ErrInvalid].
func (r Ref) Validate() error {
	if r.Number < 1 {
		return &Error{Kind: ErrInvalid, Message: fmt.Sprintf("pull request numbers start at 1, got %d", r.Number)}
	}
	return ValidateRepo(r.Owner, r.Repo)
}

// ValidateRepo is [Ref.Validate] for the names alone, as [Provider.Find] gets them.
func ValidateRepo(owner, repo string) error {
	switch {
	case slices.ContainsFunc(strings.Split(owner, "/"), badName):
		return &Error{Kind: ErrInvalid, Message: fmt.Sprintf("%q is not the name of an owner", owner)}
	case badName(repo):
		return &Error{Kind: ErrInvalid, Message: fmt.Sprintf("%q is not the name of a repository", repo)}
	}
	return nil
}

func badName(s string) bool {
	return s == "" || s == "." || s == ".." || strings.ContainsAny(s, `/\?#`) || strings.ContainsFunc(s, unicode.IsControl)
}

// SameCommit reports whether two hashes name one commit. Either may be
// abbreviated to seven or more digits, as Bitbucket's are.
func SameCommit(a, b string) bool {
	n := min(len(a), len(b))
	return n >= 7 && strings.EqualFold(a[:n], b[:n])
}
