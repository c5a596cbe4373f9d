package review_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

type (
	files    = fakeforge.Files
	finding  = verdict.Finding
	findings = []verdict.Finding
)

// A scene is one pull request on one fake forge.
type scene struct {
	*testing.T
	forge  everyforge.Forge
	server *fakeforge.Server
	pr     *fakeforge.PR
	token  string
}

// numbered returns a file of n distinct lines, with the given ones changed.
func numbered(n int, changed ...int) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		if slices.Contains(changed, i) {
			fmt.Fprintf(&b, "changed(%d)\n", i)
		} else {
			fmt.Fprintf(&b, "line(%d)\n", i)
		}
	}
	return b.String()
}

func span(from, to int) []int {
	var lines []int
	for i := from; i <= to; i++ {
		lines = append(lines, i)
	}
	return lines
}

// The usual pull request has hunks at lines 7-16 and 37-43 of a.go.
var (
	usualBase = files{"a.go": numbered(100), "other.go": numbered(20)}
	usualHead = files{"a.go": numbered(100, 10, 11, 12, 13, 40), "other.go": numbered(20)}
)

func newScene(t *testing.T, f everyforge.Forge) *scene {
	s := &scene{T: t, forge: f, server: f.NewServer(), token: fakeforge.FullToken}
	s.open(usualBase, usualHead)
	return s
}

func onEveryForge(t *testing.T, test func(*scene)) {
	t.Helper()
	everyforge.Run(t, func(t *testing.T, f everyforge.Forge) { test(newScene(t, f)) })
}

// onSampledForges is for slow tests, which by default run on GitHub alone.
func onSampledForges(t *testing.T, test func(*scene)) {
	t.Helper()
	everyforge.Sample(t, everyforge.GitHub, func(t *testing.T, f everyforge.Forge) { test(newScene(t, f)) })
}

func on(t *testing.T, f everyforge.Forge, test func(*scene)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(newScene(t, f)) })
}

func (s *scene) open(base, head files) {
	s.pr = s.server.OpenPR(fakeforge.NewPR{Base: base, Head: head})
}

func (s *scene) push(path, content string) string {
	return s.pr.Push(fakeforge.Edit{Write: files{path: content}})
}

func (s *scene) file(path string) string {
	content, _ := s.pr.File(path)
	return content
}

func (s *scene) provider() provider.Provider {
	s.Helper()
	cfg := s.server.Config()
	cfg.Token = s.token
	forge, err := s.forge.NewProvider(cfg)
	s.must(err)
	return forge
}

func (s *scene) poster(opts ...review.Option) *review.Poster {
	s.Helper()
	p, err := review.NewPoster(s.provider(), opts...)
	s.must(err)
	return p
}

func (s *scene) caps() provider.Capabilities {
	s.Helper()
	session, err := s.provider().Open(s.Context(), s.pr.Ref())
	s.must(err)
	snap, err := session.Snapshot(s.Context(), provider.Query{})
	s.must(err)
	return snap.Capabilities
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// verdict returns a verdict on the present head.
func (s *scene) verdict(all ...finding) *verdict.Verdict {
	return &verdict.Verdict{HeadSHA: s.pr.Head(), Findings: all}
}

func (s *scene) deciding(d verdict.Decision, all ...finding) *verdict.Verdict {
	v := s.verdict(all...)
	v.Decision = d
	return v
}

// try posts as a new process would.
func (s *scene) try(v *verdict.Verdict, opts ...review.Option) (*review.Result, error) {
	s.Helper()
	s.server.ResetRequests()
	return s.poster(opts...).Post(s.Context(), s.pr.Ref(), v)
}

var nothingWritten = []review.Reason{review.ReasonAlreadyPosted, review.ReasonNothingToPost, review.ReasonAllWithheld, review.ReasonUnnamedTool}

// post also checks what holds for every post: repeating it writes nothing.
func (s *scene) post(v *verdict.Verdict, opts ...review.Option) *review.Result {
	s.Helper()
	res, err := s.try(v, opts...)
	if err != nil {
		s.Fatalf("post: %v\n%s", err, s.pr)
	}
	again, err := s.try(v, opts...)
	s.must(err)
	if writes := s.server.Writes(); len(writes) > 0 || !slices.Contains(nothingWritten, again.Reason) || res.Count(review.Withheld) < len(res.Findings) && again.Reason != review.ReasonAlreadyPosted {
		s.Fatalf("the same post again gave %q and wrote %v: %v\n%s", again, again.Writes, writes, s.pr)
	}
	return res
}

func (s *scene) refused(want review.Reason, v *verdict.Verdict, opts ...review.Option) (message string) {
	s.Helper()
	res, err := s.try(v, opts...)
	if review.ReasonOf(err) != want || res.Reason != want || res.Posted || len(s.server.Writes()) > 0 {
		s.Fatalf("got %v, %q and the writes %v; want %s and none", err, res, s.server.Writes(), want)
	}
	if res.Count(review.Failed) != len(v.Findings) {
		s.Errorf("a refusal must fail every finding: %s", res)
	}
	return res.Error
}

// expect compares rows with "outcome" or "outcome:reason".
func (s *scene) expect(res *review.Result, want ...string) {
	s.Helper()
	got := make([]string, len(res.Findings))
	for i, row := range res.Findings {
		if got[i] = string(row.Outcome); i < len(want) && strings.Contains(want[i], ":") {
			got[i] += ":" + string(row.Reason)
		}
	}
	if !slices.Equal(got, want) {
		s.Fatalf("outcomes = %v, want %v\n%+v\n%s", got, want, res.Findings, s.pr)
	}
}

// offLines is the outcome of a finding in a changed file but on none of its hunks.
func (s *scene) offLines() string {
	if s.caps().FileComments {
		return "file"
	}
	return "summary"
}

func visible(body string) string {
	text, _, _ := dedup.Unmark(body)
	return text
}

// index matches a summary's lists of threads and the lines of an announcement, which
// name findings that are shown elsewhere.
var index = regexp.MustCompile(`(?m)(^#### (?:New threads|Still open|Fixed|No longer reported) |new blocking findings? at ).*\n(?:[^#\n-].*\n|- .*\n?|\n)*`)

// inFull is visible, without the lines that only name a finding.
func inFull(body string) string { return index.ReplaceAllString(visible(body), "$1") }

func (s *scene) threads(onCode bool) []fakeforge.Thread {
	return slices.DeleteFunc(s.pr.Threads(), func(t fakeforge.Thread) bool { return (t.Path != "") != onCode })
}

// thread returns the one thread whose first comment holds text.
func (s *scene) thread(text string) fakeforge.Thread {
	s.Helper()
	found := slices.DeleteFunc(s.pr.Threads(), func(t fakeforge.Thread) bool { return !strings.Contains(inFull(t.Comments[0].Body), text) })
	if len(found) != 1 {
		s.Fatalf("%d threads hold %q, want 1\n%s", len(found), text, s.pr)
	}
	return found[0]
}

func (s *scene) body(text string) string {
	s.Helper()
	return visible(s.thread(text).Comments[0].Body)
}

func (s *scene) summary() string {
	s.Helper()
	return s.body("Reviewed `")
}

// shown counts the times that text can be read on the pull request.
func (s *scene) shown(text string) int {
	n := 0
	for _, t := range s.pr.Threads() {
		for _, c := range t.Comments {
			n += strings.Count(inFull(c.Body), text)
		}
	}
	for _, r := range s.pr.Reviews() {
		n += strings.Count(inFull(r.Body), text)
	}
	return n
}

func (s *scene) shownOnce(texts ...string) {
	s.Helper()
	for _, text := range texts {
		if n := s.shown(text); n != 1 {
			s.Fatalf("%q is shown %d times, want once\n%s", text, n, s.pr)
		}
	}
}

func (s *scene) holds(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func (s *scene) lacks(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			s.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

func (s *scene) vote() provider.Event { return s.pr.VoteOf(fakeforge.Bot).Event }

// ended reports whether a thread is resolved or, where the forge cannot, says so.
func (s *scene) ended(text string) bool {
	s.Helper()
	t := s.thread(text)
	if s.caps().Resolve {
		return t.Resolved
	}
	return t.Resolved || strings.Contains(t.Comments[0].Body, "** as of `")
}

func equal[T comparable](s *scene, what string, got, want T) {
	s.Helper()
	if got != want {
		s.Fatalf("%s = %v, want %v\n%s", what, got, want, s.pr)
	}
}

func at(line int, body string) finding { return finding{Path: "a.go", Line: line, Body: body} }

func rated(severity verdict.Severity, f finding) finding {
	f.Severity = severity
	return f
}

func fixing(start, end int, body, replacement string) finding {
	return finding{Path: "a.go", StartLine: start, Line: end, Body: body, Replacement: &replacement}
}

func elsewhere(line int, body string) finding {
	return finding{Path: "other.go", Line: line, Body: body}
}

func markerData(body string) string {
	_, marker, _ := dedup.Unmark(body)
	return string(marker.Data)
}
