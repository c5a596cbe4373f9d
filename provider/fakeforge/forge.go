package fakeforge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

// A Forge holds repositories and their pull requests.
type Forge struct {
	apply ApplyFunc

	// mu guards the forge and all that is in it.
	mu          sync.Mutex
	repos       []*Repo
	pulls       map[provider.Ref]*pull
	lastComment int64
	lastReview  int64
	lastStatus  int64
	clock       time.Time
}

// NewForge returns an empty forge that applies suggestions with apply, which is
// nil if it has none. Comment ids count from 1001, review ids from 501 and
// status ids from 7001. Its clock starts in 2000, and moves a second at each write.
func NewForge(apply ApplyFunc) *Forge {
	return &Forge{
		apply:       apply,
		pulls:       map[provider.Ref]*pull{},
		lastComment: 1000,
		lastReview:  500,
		lastStatus:  7000,
		clock:       time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC),
	}
}

// Files maps paths to contents.
type Files map[string]string

// A NewPR describes a pull request to open. Every field is optional.
type NewPR struct {
	// Ref defaults to example/shop, and its number to the first that is free.
	Ref provider.Ref

	// Base and Head are the whole tree before and after the change.
	Base, Head Files

	// BaseSHA and HeadSHA name the two commits.
	BaseSHA, HeadSHA string

	// Title is also the message of the head commit.
	Title, Description string

	// Author defaults to [Author]. With [Bot], the bot reviews its own work.
	Author Account

	// Branch is the source branch. The default is "topic-" and the number.
	Branch string

	// Public says that anyone can see the repository.
	Public bool
}

// OpenPR opens a pull request. It panics if p.Ref is taken, or if a hash that p
// names belongs to other files.
func (f *Forge) OpenPR(p NewPR) *PR {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.open(p)
}

func (f *Forge) open(p NewPR) *PR {
	ref := provider.Ref{Owner: cmp.Or(p.Ref.Owner, "example"), Repo: cmp.Or(p.Ref.Repo, "shop"), Number: cmp.Or(p.Ref.Number, 1)}
	for p.Ref.Number == 0 && f.pulls[ref] != nil {
		ref.Number++
	}
	if f.pulls[ref] != nil {
		panic(fmt.Sprintf("fakeforge: %v is open already", ref))
	}
	repo := f.findRepo(ref.Owner, ref.Repo)
	if repo == nil {
		repo = newRepo(f, ref.Owner, ref.Repo)
	}
	title := cmp.Or(p.Title, "A change")
	base := repo.add(p.BaseSHA, "Start", maps.Clone(p.Base))
	head := repo.add(p.HeadSHA, title, maps.Clone(p.Head), base)
	state := &pull{forge: f, repo: repo, info: Info{
		Ref:         ref,
		ID:          int64(9001 + len(f.pulls)),
		Title:       title,
		Description: p.Description,
		Author:      cmp.Or(p.Author, Author),
		State:       provider.Open,
		Public:      p.Public,
		Branch:      cmp.Or(p.Branch, fmt.Sprintf("topic-%d", ref.Number)),
		Target:      "main",
		Base:        base.SHA,
	}}
	state.setHead(base, head)
	f.pulls[ref] = state
	repo.pulls = append(repo.pulls, state)
	return &PR{pull: state}
}

// PR returns the pull request that ref names.
func (f *Forge) PR(ref provider.Ref) (*PR, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if p := f.pulls[ref]; p != nil {
		return &PR{pull: p}, true
	}
	return nil, false
}

// Repo returns the repository owner/name, which exists from its first pull
// request on.
func (f *Forge) Repo(owner, name string) (*Repo, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	r := f.findRepo(owner, name)
	return r, r != nil
}

// Repos returns every repository, oldest first.
func (f *Forge) Repos() []*Repo {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.repos)
}

func (f *Forge) findRepo(owner, name string) *Repo {
	for _, r := range f.repos {
		if r.Owner == owner && r.Name == name {
			return r
		}
	}
	return nil
}

// tick returns the next moment of the forge's own clock, which makes every
// timestamp distinct and repeatable.
func (f *Forge) tick() time.Time {
	f.clock = f.clock.Add(time.Second)
	return f.clock
}
