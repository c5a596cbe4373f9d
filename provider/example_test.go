package provider_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// A forge with the fewest abilities: flat comments, an approval, and plain diffs.
// It keeps its state in memory, where a real one would send requests.
func Example() {
	f := newForge()
	pr := f.propose("Add a cart", nil, files{"cart.go": "package shop\n\nvar total int\n"})

	poster, err := review.NewPoster(f)
	if err != nil {
		log.Fatal(err)
	}
	res, err := poster.Post(context.Background(), pr.ref, &verdict.Verdict{
		HeadSHA:  pr.Head,
		Findings: []verdict.Finding{{Path: "cart.go", Line: 3, Body: "Every cart shares this total."}},
	})
	fmt.Println(res.Findings[0].Outcome, res.Findings[0].URL, err)
	// Output: inline https://forge.test/pulls/1#1 <nil>
}

type files = map[string]string

type commit struct {
	provider.Commit
	parents []string
	files   files
}

type pull struct {
	provider.PullRequest
	ref     provider.Ref
	branch  string
	commits []provider.Commit
	threads []provider.Thread
	lastID  int
	vote    provider.Vote
}

type forge struct {
	mu      sync.Mutex
	commits map[string]commit
	pulls   map[provider.Ref]*pull
}

var bot, person = provider.Account{ID: "1", Name: "bot"}, provider.Account{ID: "2", Name: "author"}

func newForge() *forge { return &forge{commits: map[string]commit{}, pulls: map[provider.Ref]*pull{}} }

func (f *forge) commit(message string, tree files, parents ...string) provider.Commit {
	c := provider.Commit{SHA: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, len(f.commits)))), Message: message}
	f.commits[c.SHA] = commit{c, parents, maps.Clone(tree)}
	return c
}

func (f *forge) propose(title string, base, head files) *pull {
	n := len(f.pulls) + 1
	pr := &pull{ref: provider.Ref{Owner: "example", Repo: "shop", Number: n}, branch: fmt.Sprint("topic-", n)}
	pr.PullRequest = provider.PullRequest{URL: fmt.Sprint("https://forge.test/pulls/", n), Title: title, Author: person, State: provider.Open}
	pr.Base = f.commit("Start", base).SHA
	pr.Head, f.pulls[pr.ref] = pr.Base, pr
	f.push(pr, head)
	return pr
}

func (f *forge) push(pr *pull, tree files) {
	c := f.commit(pr.Title, tree, pr.Head)
	pr.Head, pr.commits = c.SHA, append(pr.commits, c)
}

func (pr *pull) comment(by provider.Account, path string, line int, body string) provider.Thread {
	pr.lastID++
	id := strconv.Itoa(pr.lastID)
	t := provider.Thread{ID: id, Path: path, StartLine: line, Line: line}
	t.Comments = []provider.Comment{{ID: id, URL: pr.URL + "#" + id, Author: by, Body: body}}
	pr.threads = append(pr.threads, t)
	return t
}

func (f *forge) diff(from, to string) ([]byte, error) {
	if f.commits[from].SHA == "" || f.commits[to].SHA == "" {
		return nil, notFound("commit")
	}
	side := func(sha, prefix, path string) (label, text string) {
		if text, ok := f.commits[sha].files[path]; ok {
			return prefix + path, text
		}
		return "/dev/null", ""
	}
	both := files{}
	maps.Copy(both, f.commits[from].files)
	maps.Copy(both, f.commits[to].files)
	var patch []byte
	for _, path := range slices.Sorted(maps.Keys(both)) {
		oldLabel, oldText := side(from, "a/", path)
		newLabel, newText := side(to, "b/", path)
		patch = append(patch, udiff.Unified(oldLabel, newLabel, oldText, newText)...)
	}
	return patch, nil
}

func notFound(what string) error {
	return &provider.Error{Kind: provider.ErrNotFound, Message: "no such " + what}
}

func (f *forge) Open(_ context.Context, ref provider.Ref) (provider.Session, error) {
	if err := ref.Validate(); err != nil {
		return nil, err
	}
	return &session{forge: f, ref: ref}, nil
}

func (f *forge) Find(_ context.Context, owner, repo, branch string) (refs []provider.Ref, _ error) {
	if err := provider.ValidateRepo(owner, repo); err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for ref, pr := range f.pulls {
		if ref.Owner == owner && ref.Repo == repo && pr.branch == branch && pr.State == provider.Open {
			refs = append(refs, ref)
		}
	}
	return refs, nil
}

type session struct {
	provider.Unsupported // replies, resolving, likes, drafts and merging

	forge *forge
	ref   provider.Ref
}

// request stands for one round trip.
func request[T any](ctx context.Context, s *session, serve func(*pull) (T, error)) (none T, _ error) {
	if err := ctx.Err(); err != nil {
		return none, err
	}
	s.forge.mu.Lock()
	defer s.forge.mu.Unlock()
	if pr, ok := s.forge.pulls[s.ref]; ok {
		return serve(pr)
	}
	return none, notFound("pull request")
}

func (s *session) change(ctx context.Context, apply func(*pull)) error {
	_, err := request(ctx, s, func(pr *pull) (*pull, error) { apply(pr); return pr, nil })
	return err
}

func (s *session) Snapshot(ctx context.Context, _ provider.Query) (*provider.Snapshot, error) {
	return request(ctx, s, func(pr *pull) (*provider.Snapshot, error) {
		return &provider.Snapshot{
			PullRequest: pr.PullRequest, Self: bot, Threads: slices.Clone(pr.threads), Vote: pr.vote,
			Capabilities: provider.Capabilities{MaxBody: 4000},
		}, nil
	})
}

func (s *session) PullRequest(ctx context.Context) (provider.PullRequest, error) {
	return request(ctx, s, func(pr *pull) (provider.PullRequest, error) { return pr.PullRequest, nil })
}

func (s *session) Diff(ctx context.Context, _ func(string) bool) (*provider.Diff, error) {
	return request(ctx, s, func(pr *pull) (*provider.Diff, error) {
		patch, err := s.forge.diff(pr.Base, pr.Head)
		return &provider.Diff{Patch: patch, Head: pr.Head, Whole: true}, err
	})
}

func (s *session) Compare(ctx context.Context, from, to string) ([]byte, error) {
	return request(ctx, s, func(*pull) ([]byte, error) {
		// No history forks here, so the merge base is the older of the two.
		for c := s.forge.commits[from]; len(c.parents) > 0; c = s.forge.commits[c.parents[0]] {
			if c.parents[0] == to {
				return nil, nil
			}
		}
		return s.forge.diff(from, to)
	})
}

func (s *session) Commits(ctx context.Context) ([]provider.Commit, error) {
	return request(ctx, s, func(pr *pull) ([]provider.Commit, error) { return slices.Clone(pr.commits), nil })
}

func (s *session) Parents(ctx context.Context, sha string) ([]string, error) {
	return request(ctx, s, func(*pull) ([]string, error) {
		if c, ok := s.forge.commits[sha]; ok {
			return c.parents, nil
		}
		return nil, notFound("commit")
	})
}

func (s *session) ReadFile(ctx context.Context, sha, path string) ([]byte, error) {
	return request(ctx, s, func(*pull) ([]byte, error) {
		if text, ok := s.forge.commits[sha].files[path]; ok {
			return []byte(text), nil
		}
		return nil, notFound("file")
	})
}

func (s *session) Comment(ctx context.Context, c provider.NewComment) (provider.Thread, error) {
	if c.Anchor.Path != "" && c.Anchor.End() == 0 {
		return provider.Thread{}, &provider.Error{Kind: provider.ErrUnsupported, Op: "comment on a file"}
	}
	return request(ctx, s, func(pr *pull) (provider.Thread, error) {
		return pr.comment(bot, c.Anchor.Path, c.Anchor.End(), c.Body), nil
	})
}

func (s *session) Edit(ctx context.Context, _ provider.Thread, id, body string) (provider.Comment, error) {
	return request(ctx, s, func(pr *pull) (provider.Comment, error) {
		for i, t := range pr.threads {
			if c := t.Comments[0]; c.ID == id {
				c.Body = body
				pr.threads[i].Comments = []provider.Comment{c}
				return c, nil
			}
		}
		return provider.Comment{}, notFound("comment")
	})
}

func (s *session) Delete(ctx context.Context, gone provider.Thread) error {
	return s.change(ctx, func(pr *pull) {
		pr.threads = slices.DeleteFunc(pr.threads, func(t provider.Thread) bool { return t.ID == gone.ID })
	})
}

func (s *session) Submit(ctx context.Context, sub provider.Submission) (provider.Review, error) {
	if sub.Event != provider.EventApprove {
		return provider.Review{}, &provider.Error{Kind: provider.ErrUnsupported, Op: string(sub.Event)}
	}
	return provider.Review{}, s.change(ctx, func(pr *pull) { pr.vote.Event = sub.Event })
}

func (s *session) Withdraw(ctx context.Context, _ provider.Vote, _ string) error {
	return s.change(ctx, func(pr *pull) { pr.vote = provider.Vote{} })
}

func (s *session) Permalink(sha, path string, start, end int) string {
	link := url.URL{Scheme: "https", Host: "forge.test", Path: "/files/" + sha + "/" + path}
	if end > 0 {
		link.Fragment = fmt.Sprintf("%d-%d", start, end)
	}
	return link.String()
}

// Redact has no credential to mask.
func (s *session) Redact(text string) string { return text }
