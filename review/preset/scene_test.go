package preset_test

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

const (
	sampleHead = "717e465b513c1e33d49d601a1002788a10083339"
	sampleBase = "1d14ce8481cd6cf06a33460275adfb837d07fa03"
)

var samples = os.DirFS("../../testdata/samples")

// sampleOf names the preset that each sample was written for.
var sampleOf = map[string]string{
	"adk-findings-approve.json":       "adk",
	"adk-findings.json":               "adk",
	"dual-verdict-converged.yaml":     "dual",
	"dual-verdict-criticals.yaml":     "dual",
	"post-pr-review-initial.json":     "graded",
	"post-pr-review-small-delta.json": "graded",
	"workbench-findings-later.json":   "workbench",
	"workbench-findings.json":         "workbench",
}

type finding = verdict.Finding

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func tree(dir string) fakeforge.Files {
	files := fakeforge.Files{}
	for _, name := range must(fs.Glob(samples, dir+"/*/*")) {
		files[strings.TrimSuffix(strings.TrimPrefix(name, dir+"/"), ".txt")] = string(must(fs.ReadFile(samples, name)))
	}
	return files
}

// shop is the samples' pull request, with a new file of 100 lines if long is set.
func shop(long bool) fakeforge.NewPR {
	p := fakeforge.NewPR{
		Ref: provider.Ref{Owner: "example", Repo: "shop", Number: 7}, Title: "Add coupon codes",
		Base: tree("base"), Head: tree("head"), BaseSHA: sampleBase, HeadSHA: sampleHead,
	}
	for i := 1; long && i <= 100; i++ {
		p.Head["long.go"] += fmt.Sprintf("step(%d)\n", i)
	}
	return p
}

func sample(name string) *verdict.Verdict {
	v := must(verdict.Parse(must(fs.ReadFile(samples, name))))
	v.HeadSHA = sampleHead
	return v
}

func named(name string) review.Option { return must(preset.Named(name)) }

// A scene is a pull request on one fake forge, and the preset under test.
type scene struct {
	*testing.T
	forge  everyforge.Forge
	server *fakeforge.Server
	pr     *fakeforge.PR
	preset review.Option
}

func (s *scene) open(p fakeforge.NewPR) {
	s.server = s.forge.NewServer()
	s.pr = s.server.OpenPR(p)
}

func newScene(t *testing.T, f everyforge.Forge, name string) *scene {
	s := &scene{T: t, forge: f, preset: named(name)}
	s.open(shop(true))
	return s
}

func on(t *testing.T, f everyforge.Forge, name string, test func(*scene)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(newScene(t, f, name)) })
}

func onGitHub(t *testing.T, name string, test func(*scene)) {
	t.Helper()
	on(t, everyforge.GitHub, name, test)
}

// onSampledForges is for slow tests, which by default give each preset one forge.
func onSampledForges(t *testing.T, name string, test func(*scene)) {
	t.Helper()
	if corpus.Exhaustive() {
		onEveryForge(t, name, test)
		return
	}
	on(t, everyforge.All[slices.Index(preset.Names(), name)%len(everyforge.All)], name, test)
}

func onEveryForge(t *testing.T, name string, test func(*scene)) {
	t.Helper()
	everyforge.Run(t, func(t *testing.T, f everyforge.Forge) { test(newScene(t, f, name)) })
}

func (s *scene) poster(opts ...review.Option) *review.Poster {
	return must(review.NewPoster(must(s.forge.NewProvider(s.server.Config())), s.preset, review.Options(opts...)))
}

func (s *scene) verdict(all ...finding) *verdict.Verdict {
	return &verdict.Verdict{HeadSHA: s.pr.Head(), Findings: all}
}

func (s *scene) try(v *verdict.Verdict, opts ...review.Option) (*review.Result, error) {
	s.server.ResetRequests()
	return s.poster(opts...).Post(s.Context(), s.pr.Ref(), v)
}

// post also checks that repeating the post writes nothing.
func (s *scene) post(v *verdict.Verdict, opts ...review.Option) *review.Result {
	s.Helper()
	res, err := s.try(v, opts...)
	if err != nil {
		s.Fatalf("post: %v\n%s", err, s.pr)
	}
	if again, err := s.try(v, opts...); err != nil || len(s.server.Writes()) > 0 {
		s.Fatalf("the same post again gave %v and wrote %v\n%s", err, again.Writes, s.pr)
	}
	return res
}

func (s *scene) refused(want review.Reason, v *verdict.Verdict, opts ...review.Option) *review.Result {
	s.Helper()
	res, err := s.try(v, opts...)
	if review.ReasonOf(err) != want || len(s.server.Writes()) > 0 {
		s.Fatalf("got %v and the writes %v; want %s and none", err, s.server.Writes(), want)
	}
	return res
}

// expect compares rows with a list of "outcome" or "outcome:reason".
func (s *scene) expect(res *review.Result, list string) {
	s.Helper()
	want := strings.Fields(list)
	var got []string
	for i, row := range res.Findings {
		if got = append(got, string(row.Outcome)); i >= len(want) || strings.Contains(want[i], ":") {
			got[i] += ":" + string(row.Reason)
		}
	}
	if !slices.Equal(got, want) {
		s.Fatalf("outcomes = %v, want %v\n%s", got, want, s.pr)
	}
}

// bodies returns each review and comment, without the library's marker.
func (s *scene) bodies() (all []string) {
	add := func(body string) {
		text, _, _ := dedup.Unmark(body)
		all = append(all, text)
	}
	for _, r := range s.pr.Reviews() {
		add(r.Body)
	}
	for _, t := range s.pr.Threads() {
		for _, c := range t.Comments {
			add(c.Body)
		}
	}
	return all
}

func (s *scene) page() string { return strings.Join(s.bodies(), "\n\n") }

func (s *scene) shows(parts ...string) {
	s.Helper()
	holds(s.T, s.page(), parts...)
}

func (s *scene) hides(parts ...string) {
	s.Helper()
	for _, part := range parts {
		if page := s.page(); strings.Contains(page, part) {
			s.Errorf("%q should not be in:\n%s", part, page)
		}
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func (s *scene) vote() provider.Event { return s.pr.VoteOf(fakeforge.Bot).Event }

// comment starts a person's thread.
func (s *scene) comment(path string, line int, body string) fakeforge.Thread {
	return s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: path, Line: line}, body)
}

func (s *scene) thread(id int64) fakeforge.Thread {
	threads := s.pr.Threads()
	return threads[slices.IndexFunc(threads, func(t fakeforge.Thread) bool { return t.ID == id })]
}

// at is a finding on an added line.
func at(line int, body string) finding { return finding{Path: "long.go", Line: line, Body: body} }

// many returns n findings that have nothing in common but what is in like.
func many(n int, like finding) []finding {
	all := make([]finding, n)
	for i := range all {
		all[i] = like
		all[i].Path, all[i].Line, all[i].Body = "long.go", like.Line+i+1, fmt.Sprintf("Unchecked `value%d`.", like.Line+i+1)
	}
	return all
}

// edit pushes a commit that replaces some text in long.go.
func (s *scene) edit(old, with string) string {
	content, _ := s.pr.File("long.go")
	return s.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"long.go": strings.Replace(content, old, with, 1)}})
}

// saying returns the newest thread whose first comment holds text.
func (s *scene) saying(text string) fakeforge.Thread {
	s.Helper()
	for _, t := range slices.Backward(s.pr.Threads()) {
		if strings.Contains(t.Comments[0].Body, text) {
			return t
		}
	}
	s.Fatalf("no thread says %q\n%s", text, s.pr)
	return fakeforge.Thread{}
}

func (s *scene) caps() provider.Capabilities {
	session := must(must(s.forge.NewProvider(s.server.Config())).Open(s.Context(), s.pr.Ref()))
	return must(session.Snapshot(s.Context(), provider.Query{})).Capabilities
}

func (s *scene) history(opts ...review.Option) *review.History {
	return must(s.poster(opts...).History(s.Context(), s.pr.Ref()))
}

// whyNotApproved calls Approve, and returns "" if that approved.
func (s *scene) whyNotApproved(v *verdict.Verdict) review.Reason {
	res, _ := s.poster().Approve(s.Context(), s.pr.Ref(), v)
	return res.EventReason
}
