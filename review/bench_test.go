package review_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// A workload is a verdict with a finding on every added line of a pull request.
type workload struct {
	*testing.B
	forge   *memory.Provider
	pr      *fakeforge.PR
	verdict *verdict.Verdict
	random  *rand.Rand
}

// A shape is a number of findings, and of the files that they are in.
type shape struct{ findings, files int }

func (s shape) String() string { return fmt.Sprintf("findings=%d/files=%d", s.findings, s.files) }

var shapes = []shape{{20, 2}, {1000, 50}, {10_000, 500}, {1000, 1}, {10_000, 1}}

func newWorkload(b *testing.B, s shape) *workload {
	w := &workload{B: b, forge: memory.New(), verdict: &verdict.Verdict{}, random: rand.New(rand.NewPCG(1, 2))}
	head := files{}
	for n := range s.files {
		path, lines := fmt.Sprintf("pkg/file%d.go", n), s.findings/s.files
		head[path] = numbered(lines)
		for line := 1; line <= lines; line++ {
			w.verdict.Findings = append(w.verdict.Findings, finding{Path: path, Line: line, Body: w.remark()})
		}
	}
	w.pr = w.forge.OpenPR(fakeforge.NewPR{Head: head})
	w.pr.Diff() // the forge keeps it, so that its making is not timed
	w.verdict.HeadSHA = w.pr.Head()
	return w
}

var reviewersWords = strings.Fields(`buffer cache caller channel check client close config context copy cursor deadline
	decoder error file flush goroutine handler header index input key leak length limit lock loop map mutex nil offset
	order overflow panic parser path pointer query queue race read request reset result retry return row slice socket
	state stream string timeout token transaction update user value worker write`)

// remark shares words with every other, as real findings do, and repeats none.
func (w *workload) remark() string {
	words := make([]string, 16)
	for i := range words {
		words[i] = reviewersWords[w.random.IntN(len(reviewersWords))]
	}
	return fmt.Sprintf("The %s of `item%d` is wrong: %s.", words[0], w.random.IntN(1e6), strings.Join(words[1:], " "))
}

func (w *workload) check(err error) {
	if err != nil {
		w.Fatal(err)
	}
}

func (w *workload) poster(opts ...review.Option) *review.Poster {
	p, err := review.NewPoster(w.forge, opts...)
	w.check(err)
	return p
}

func (w *workload) post(v *verdict.Verdict, opts ...review.Option) {
	_, err := w.poster(opts...).Post(w.Context(), w.pr.Ref(), v)
	w.check(err)
}

func (w *workload) plan(opts ...review.Option) *review.Plan {
	plan, err := w.poster(opts...).Plan(w.Context(), w.pr.Ref(), w.verdict)
	w.check(err)
	return plan
}

// half returns a copy of every second finding.
func (w *workload) half() findings {
	var half findings
	for pair := range slices.Chunk(w.verdict.Findings, 2) {
		half = append(half, pair[0])
	}
	return half
}

func (w *workload) giveThreads(all findings) {
	w.post(&verdict.Verdict{HeadSHA: w.pr.Head(), Findings: all}, review.WithMaxThreads(len(all)))
}

// pasts are what a pull request may hold already. Each kind of thread comes to
// half as many as there are findings.
var pasts = []struct {
	name string
	make func(*workload)
}{
	{"nothing", func(*workload) {}},
	{"own-threads", func(w *workload) { w.giveThreads(w.half()) }},
	{"own-threads-moved", func(w *workload) {
		w.giveThreads(w.half())
		edit := fakeforge.Edit{Write: files{}}
		for _, c := range w.pr.Diff().Changes {
			edit.Write[c.Path()] = "// A new first line.\n" + string(c.New)
		}
		w.verdict.HeadSHA = w.pr.Push(edit)
		for i := range w.verdict.Findings {
			w.verdict.Findings[i].Line++
		}
	}},
	{"own-threads-unmatched", func(w *workload) {
		earlier := w.half()
		for i := range earlier {
			earlier[i].Body = w.remark()
		}
		w.giveThreads(earlier)
	}},
	{"others-threads", func(w *workload) {
		for _, f := range w.half() {
			w.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: f.Path, Line: f.Line}, w.remark())
		}
	}},
	{"same-verdict", func(w *workload) { w.post(w.verdict) }},
}

func withEveryPast(b *testing.B, measure func(b *testing.B, prepare func() *workload)) {
	for _, past := range pasts {
		for _, s := range shapes {
			b.Run(fmt.Sprintf("past=%s/%s", past.name, s), func(b *testing.B) {
				b.ReportAllocs()
				measure(b, func() *workload {
					w := newWorkload(b, s)
					past.make(w)
					return w
				})
			})
		}
	}
}

// BenchmarkPlan shows whether ten times the findings and threads cost about ten
// times as much. From 1,000 findings up, they fill every page of the summary.
func BenchmarkPlan(b *testing.B) {
	withEveryPast(b, func(b *testing.B, prepare func() *workload) {
		w := prepare()
		for b.Loop() {
			w.plan()
		}
	})
}

// BenchmarkPost needs a new pull request for each post. Give -benchtime as a
// count, such as 3x, since making one can take longer than the post.
func BenchmarkPost(b *testing.B) {
	withEveryPast(b, func(b *testing.B, prepare func() *workload) {
		for b.Loop() {
			b.StopTimer()
			w := prepare()
			b.StartTimer()
			w.post(w.verdict)
		}
	})
}

// BenchmarkRender plans a body for every finding: as a thread with a suggestion,
// and as an entry of a summary that has as many pages as it needs.
func BenchmarkRender(b *testing.B) {
	for _, s := range shapes[:3] {
		for _, as := range []struct {
			outcome review.Outcome
			option  review.Option
		}{
			{review.Inline, review.WithMaxThreads(s.findings)},
			{review.InSummary, review.Options(review.WithMaxThreads(0), review.WithSummaryPages(s.findings))},
		} {
			b.Run(fmt.Sprintf("%s/%s", as.outcome, s), func(b *testing.B) {
				w := newWorkload(b, s)
				for i := range w.verdict.Findings {
					f := &w.verdict.Findings[i]
					f.Body += "\n\nAsk @someone about #12, or see [the guide](https://example.com/guide)."
					f.Replacement = new(fmt.Sprintf("mended(%d)\n", i))
				}
				b.ReportAllocs()
				for b.Loop() {
					if result := w.plan(as.option).Result; result.Count(as.outcome) != s.findings {
						b.Fatalf("not every finding is %s: %s", as.outcome, result)
					}
				}
			})
		}
	}
}
