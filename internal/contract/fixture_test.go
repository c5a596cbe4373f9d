package contract_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A fixture is a session on a fake's pull request, whose requests pass through a checker.
type fixture struct {
	provider.Session
	t     *testing.T
	forge provider.Provider
	pr    *fakeforge.PR
}

func newFixture(t *testing.T, forge everyforge.Forge, cfg provider.Config, checker http.RoundTripper, pr *fakeforge.PR) *fixture {
	t.Helper()
	f := &fixture{t: t, pr: pr}
	cfg.HTTPClient = &http.Client{Transport: checker}
	var err error
	f.forge, err = forge.NewProvider(cfg)
	f.ok(err)
	f.Session, err = f.forge.Open(t.Context(), pr.Ref())
	f.ok(err)
	return f
}

func errorOf[T any](_ T, err error) error { return err }

func (f *fixture) ok(err error) {
	f.t.Helper()
	f.fails(err, nil)
}

func (f *fixture) fails(err, want error) {
	f.t.Helper()
	if !errors.Is(err, want) {
		f.t.Fatalf("got the error %v, want %v", err, want)
	}
}

func (f *fixture) snapshot() *provider.Snapshot {
	f.t.Helper()
	snap, err := f.Snapshot(f.t.Context(), provider.Query{})
	f.ok(err)
	return snap
}

func (f *fixture) find() {
	f.t.Helper()
	info := f.pr.Info()
	f.ok(errorOf(f.forge.Find(f.t.Context(), info.Ref.Owner, info.Ref.Repo, info.Branch)))
}

// on returns a comment on lines of path at the head.
func (f *fixture) on(path string, start, end int) provider.NewComment {
	f.t.Helper()
	m, err := anchor.Parse(f.pr.Diff().Patch)
	f.ok(err)
	a, err := m.Resolve(path, start, end)
	f.ok(err)
	return provider.NewComment{Commit: f.pr.Head(), Anchor: a, Body: "On lines."}
}

func (f *fixture) onFile(path string) provider.NewComment {
	return provider.NewComment{Commit: f.pr.Head(), Anchor: anchor.Anchor{Path: path}, Body: "On a file."}
}

func (f *fixture) post(c provider.NewComment) provider.Thread {
	f.t.Helper()
	thread, err := f.Comment(f.t.Context(), c)
	f.ok(err)
	return thread
}

func (f *fixture) submit(event provider.Event, body string, comments ...provider.NewComment) (provider.Review, error) {
	return f.Submit(f.t.Context(), provider.Submission{Commit: f.pr.Head(), Event: event, Body: body, Comments: comments})
}

// numbered returns n distinct lines.
func numbered(n int) (text string) {
	for i := range n {
		text += fmt.Sprintln("line", i+1)
	}
	return text
}

func manyFiles(n int) fakeforge.Files {
	files := fakeforge.Files{}
	for i := range n {
		files[fmt.Sprintf("f%04d.go", i)] = fmt.Sprintf("package f%d\n", i)
	}
	return files
}
