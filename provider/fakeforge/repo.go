package fakeforge

import (
	"crypto/sha1"
	"fmt"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// A Repo holds commits. Its methods take hashes of seven digits or more, and
// their errors are of type [*provider.Error].
type Repo struct {
	ID          int64
	Owner, Name string

	forge   *Forge
	pulls   []*pull
	commits map[string]*commit
	made    int
	diffs   map[span]Diff
}

// A Commit is one state of a repository's files.
type Commit struct {
	SHA     string
	Message string
	Parents []string
}

type commit struct {
	Commit
	parents  []*commit
	files    Files
	statuses []Status

	// order counts the repository's commits as they are made, so parents come first.
	order int

	// partial marks a commit known only through a diff, and pruned one that the
	// forge no longer serves, though threads are still tracked from it.
	partial, pruned bool
}

type span struct{ from, to *commit }

func newRepo(f *Forge, owner, name string) *Repo {
	r := &Repo{
		ID: int64(301 + len(f.repos)), Owner: owner, Name: name,
		forge: f, commits: map[string]*commit{}, diffs: map[span]Diff{},
	}
	f.repos = append(f.repos, r)
	return r
}

// PRs returns the repository's pull requests, oldest first.
func (r *Repo) PRs() []*PR {
	r.forge.mu.Lock()
	defer r.forge.mu.Unlock()
	prs := make([]*PR, len(r.pulls))
	for i, p := range r.pulls {
		prs[i] = &PR{pull: p}
	}
	return prs
}

// Commit returns a commit, with its full hash.
func (r *Repo) Commit(sha string) (Commit, bool) {
	r.forge.mu.Lock()
	defer r.forge.mu.Unlock()
	c, err := r.find(sha)
	if err != nil {
		return Commit{}, false
	}
	return c.public(), true
}

// ReadFile returns the bytes of path at a commit.
func (r *Repo) ReadFile(sha, path string) ([]byte, error) {
	r.forge.mu.Lock()
	defer r.forge.mu.Unlock()
	c, err := r.find(sha)
	if err != nil {
		return nil, err
	}
	return c.read(path)
}

// Paths returns the paths of a commit's files, sorted.
func (r *Repo) Paths(sha string) ([]string, error) {
	r.forge.mu.Lock()
	defer r.forge.mu.Unlock()
	c, err := r.find(sha)
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(c.files)), nil
}

// MergeBase returns the newest commit that both a and b descend from.
func (r *Repo) MergeBase(a, b string) (string, bool) {
	r.forge.mu.Lock()
	defer r.forge.mu.Unlock()
	s, err := r.findSpan(a, b)
	if err != nil {
		return "", false
	}
	shared := mergeBaseOf(s.from, s.to)
	if shared == nil {
		return "", false
	}
	return shared.SHA, true
}

// mergeBaseOf returns nil for commits that share no history.
func mergeBaseOf(a, b *commit) *commit {
	behindA := a.history()
	for _, c := range b.ancestors() {
		if behindA[c] {
			return c
		}
	}
	return nil
}

// Diff compares the trees of two commits.
func (r *Repo) Diff(from, to string) (Diff, error) {
	r.forge.mu.Lock()
	defer r.forge.mu.Unlock()
	s, err := r.findSpan(from, to)
	if err != nil {
		return Diff{}, err
	}
	return r.diff(s), nil
}

// BlobID returns the id that git gives to a file with this content.
func BlobID(content []byte) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

// add makes a commit, unless the host has named this one before.
func (r *Repo) add(sha, message string, files Files, parents ...*commit) *commit {
	r.made++
	if sha == "" {
		sha = BlobID(fmt.Appendf(nil, "%s/%s %d", r.Owner, r.Name, r.made))
	}
	if named := r.commits[sha]; named != nil {
		if !maps.Equal(named.files, files) {
			panic(fmt.Sprintf("fakeforge: commit %s exists already, with other files", sha))
		}
		return named
	}
	c := &commit{Commit: Commit{SHA: sha, Message: message}, parents: parents, files: files, order: r.made}
	for _, p := range parents {
		c.Parents = append(c.Parents, p.SHA)
	}
	r.commits[sha] = c
	return c
}

// lookup finds pruned commits too. It returns nil for an unknown one.
func (r *Repo) lookup(sha string) *commit {
	if c := r.commits[sha]; c != nil {
		return c
	}
	var found *commit
	for full, c := range r.commits {
		if len(sha) <= len(full) && provider.SameCommit(sha, full) {
			if found != nil {
				return nil // ambiguous
			}
			found = c
		}
	}
	return found
}

func (r *Repo) find(sha string) (*commit, error) {
	c := r.lookup(sha)
	if c == nil || c.pruned {
		return nil, &provider.Error{Kind: provider.ErrNotFound, Message: fmt.Sprintf("no commit %q in %s/%s", sha, r.Owner, r.Name)}
	}
	return c, nil
}

func (r *Repo) findSpan(from, to string) (s span, err error) {
	if s.from, err = r.find(from); err != nil {
		return s, err
	}
	s.to, err = r.find(to)
	return s, err
}

func (r *Repo) diff(s span) Diff {
	d, ok := r.diffs[s]
	if !ok {
		d = compare(s.from.files, s.to.files)
		r.diffs[s] = d
	}
	return d
}

func (c *commit) public() Commit {
	out := c.Commit
	out.Parents = slices.Clone(out.Parents)
	return out
}

func (c *commit) read(path string) ([]byte, error) {
	content, ok := c.files[path]
	switch {
	case ok:
		return []byte(content), nil
	case c.partial:
		return nil, &provider.Error{Kind: provider.ErrUnsupported, Message: fmt.Sprintf("the diff does not hold all of %q", path)}
	}
	return nil, &provider.Error{Kind: provider.ErrNotFound, Message: fmt.Sprintf("no file %q at %s", path, c.SHA)}
}

// ancestors returns c and all that it descends from, newest first.
func (c *commit) ancestors() []*commit {
	all, seen := []*commit{c}, map[*commit]bool{}
	for i := 0; i < len(all); i++ {
		for _, p := range all[i].parents {
			if !seen[p] {
				seen[p] = true
				all = append(all, p)
			}
		}
	}
	slices.SortFunc(all, func(a, b *commit) int { return b.order - a.order })
	return all
}

// history is [commit.ancestors] as a set.
func (c *commit) history() map[*commit]bool {
	set := map[*commit]bool{}
	for _, ancestor := range c.ancestors() {
		set[ancestor] = true
	}
	return set
}
