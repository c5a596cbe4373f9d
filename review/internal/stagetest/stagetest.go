package stagetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/internal/summary"
	"github.com/reviewpost/reviewpost/review/internal/threads"
	"github.com/reviewpost/reviewpost/verdict"
)

// Bot is the name that a [PR] posts and reads under.
const Bot = "bot"

// Complete declares that a run covers everything.
var Complete = life.Declared{Coverage: life.Coverage{"": true, ".": true}}

// File returns 100 distinct lines, with the given ones changed.
func File(changed ...int) string {
	var b strings.Builder
	for n := 1; n <= 100; n++ {
		if slices.Contains(changed, n) {
			fmt.Fprintf(&b, "changed(%d)\n", n)
		} else {
			fmt.Fprintf(&b, "line(%d)\n", n)
		}
	}
	return b.String()
}

// At returns a finding on a line of a.go.
func At(line int, body string) verdict.Finding {
	return verdict.Finding{Path: "a.go", Line: line, Body: body}
}

// Blocker is [At] for a finding that blocks.
func Blocker(line int, body string) verdict.Finding {
	f := At(line, body)
	f.Severity = verdict.High
	return f
}

// Saying returns a model's verdict.
func Saying(findings ...verdict.Finding) verdict.Verdict { return verdict.Verdict{Findings: findings} }

// Linting returns a linter's verdict.
func Linting(findings ...verdict.Finding) verdict.Verdict {
	return verdict.Verdict{Linter: true, Findings: findings}
}

// Kinds lists what the steps do, with spaces between.
func Kinds(steps []*step.Step) string {
	kinds := make([]string, len(steps))
	for i, s := range steps {
		kinds[i] = string(s.Kind)
	}
	return strings.Join(kinds, " ")
}

// A PR changes lines 10, 11 and 60 of a.go, and leaves other.go alone.
type PR struct {
	*fakeforge.PR
	Forge *memory.Provider

	t *testing.T
}

// Open returns a pull request on a forge of its own.
func Open(t *testing.T, opts ...memory.Option) *PR {
	forge := memory.New(opts...)
	base, head := fakeforge.Files{"a.go": File(), "other.go": "other()\n"}, fakeforge.Files{"a.go": File(10, 11, 60), "other.go": "other()\n"}
	return &PR{forge.OpenPR(fakeforge.NewPR{Base: base, Head: head}), forge, t}
}

func (pr *PR) must(err error) {
	if pr.t.Helper(); err != nil {
		pr.t.Fatal(err)
	}
}

// Write pushes a commit that writes one file.
func (pr *PR) Write(path, content string) {
	pr.Push(fakeforge.Edit{Write: fakeforge.Files{path: content}})
}

// Edit pushes a commit that replaces some text of a.go.
func (pr *PR) Edit(old, text string) {
	content, _ := pr.File("a.go")
	pr.Write("a.go", strings.Replace(content, old, text, 1))
}

// Post leaves on the pull request what an earlier run of v would have.
func (pr *PR) Post(v verdict.Verdict, opts ...review.Option) {
	pr.t.Helper()
	poster, err := review.NewPoster(pr.Forge, review.WithBotName(Bot), review.WithHead(pr.Head()))
	pr.must(err)
	_, err = poster.Post(pr.t.Context(), pr.Ref(), &v, opts...)
	pr.must(err)
}

// FirstThread returns the id of the oldest thread.
func (pr *PR) FirstThread() int64 { return pr.Threads()[0].ID }

// Settle has the author resolve the oldest thread.
func (pr *PR) Settle() { pr.Resolve(fakeforge.Author, pr.FirstThread()) }

// Read reads the pull request as a call does.
func (pr *PR) Read() *remote.PR {
	pr.t.Helper()
	session, err := pr.Forge.Open(pr.t.Context(), pr.Ref())
	pr.must(err)
	read, err := remote.Read(pr.t.Context(), session, remote.Settings{Ref: pr.Ref(), Bot: Bot})
	pr.must(err)
	return read
}

// WithFiles runs a stage until it has had all the code that it asks for.
func WithFiles[T any](t *testing.T, read *remote.PR, stage func() T) T {
	t.Helper()
	result, err := remote.WithFiles(t.Context(), read, func() (T, error) { return stage(), nil })
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Place takes v in, and places its findings at the head.
func (pr *PR) Place(read *remote.PR, v verdict.Verdict, s place.Settings) *place.Wanted {
	pr.t.Helper()
	in, err := intake.New(&v, intake.Settings{Head: pr.Head(), Redact: unmasked})
	pr.must(err)
	located := WithFiles(pr.t, read, func() place.Located { return place.Findings(in, read.Code, read.Ledger.Capabilities, s) })
	return &place.Wanted{Verdict: in.Verdict, Located: located, Decision: in.Decision, Summary: in.Summary, Actions: in.Actions, RunID: in.RunID}
}

func unmasked(text string) string { return text }

// A Call is a verdict that is placed and matched, and not yet planned.
type Call struct {
	plan.Call
	Remote   *remote.PR
	Ledger   *ledger.Ledger
	Board    *match.Board
	Feedback *step.Feedback

	pr *PR
}

// Call begins a call with v.
func (pr *PR) Call(v verdict.Verdict, declared life.Declared) *Call {
	pr.t.Helper()
	read := pr.Read()
	c := &Call{Remote: read, Ledger: read.Ledger, Feedback: step.NewFeedback(read.Ledger, map[step.ID]bool{}), pr: pr}
	c.Settings = plan.Settings{Declared: declared, Threads: threads.Settings{MaxThreads: 30}, Summary: summary.New(summary.InPlace, 1)}
	c.Wanted, c.Code, c.Cache = pr.Place(read, v, place.Settings{}), read.Code, threads.Cache{}
	c.Board = WithFiles(pr.t, read, func() *match.Board {
		return plan.NewSurvey(c.Wanted.Findings, c.Ledger, c.Code, c.Feedback, c.Settings).Board
	})
	forge := render.Forge{Permalink: read.Permalink, Redact: unmasked, HTML: c.Ledger.Capabilities.HTML}
	var err error
	c.Renderer, err = render.New(render.Layout{Templates: render.DefaultTemplates}, forge, ledger.NewWriter(c.Ledger, c.Code.Head, c.Wanted.RunID), nil)
	pr.must(err)
	return c
}

// Run returns the verdict with what the host declared of it.
func (c *Call) Run() life.Run { return life.NewRun(c.Wanted, c.Declared) }

// Lives decides the lives of the earlier findings, under these rulings.
func (c *Call) Lives(rulings map[*match.Earlier]life.Ruling) *life.Lives {
	limits := threads.Limits{Capabilities: c.Ledger.Capabilities, Feedback: c.Feedback, Remembered: true}
	return WithFiles(c.pr.t, c.Remote, func() *life.Lives { return life.Decide(c.Board, c.Run(), rulings, limits, c.Ledger, c.Code) })
}

// Replan plans the call from the pull request as the call knows it by now.
func (c *Call) Replan() (*plan.Plan, error) {
	return plan.Make(&c.Call, plan.NewSurvey(c.Wanted.Findings, c.Remote.Ledger, c.Code, c.Feedback, c.Settings), c.Feedback)
}

// Plan is Replan, with all the code that it asks for.
func (c *Call) Plan() *plan.Plan {
	c.pr.t.Helper()
	p, err := remote.WithFiles(c.pr.t.Context(), c.Remote, c.Replan)
	c.pr.must(err)
	return p
}
