package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// tenfold times what prepare returns, at a tenth of a size and at all of it.
func tenfold(b *testing.B, name string, large int, prepare func(b *testing.B, n int) func()) {
	for _, n := range []int{large / 10, large} {
		b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
			b.ReportAllocs()
			for run := prepare(b, n); b.Loop(); {
				run()
			}
		})
	}
}

// layouts put n findings in many files, or all in one.
var layouts = []struct {
	name string
	of   func(n int) shape
}{
	{"spread", func(n int) shape { return shape{n, n / 20} }},
	{"one-file", func(n int) shape { return shape{n, 1} }},
}

func tenfoldInEachLayout(b *testing.B, name string, large int, prepare func(*workload) func()) {
	for _, layout := range layouts {
		tenfold(b, name+"/"+layout.name, large, func(b *testing.B, n int) func() { return prepare(newWorkload(b, layout.of(n))) })
	}
}

// planning returns a call of Plan that fails unless n findings have the outcome.
func (w *workload) planning(n int, outcome review.Outcome, opts ...review.Option) func() {
	return func() {
		if res := w.plan(opts...).Result; res.Count(outcome) != n {
			w.Fatalf("want %d findings to be %s: %s", n, outcome, res)
		}
	}
}

func (w *workload) history() *review.History {
	h, err := w.poster().History(w.Context(), w.pr.Ref())
	w.check(err)
	return h
}

// reopen replaces the pull request.
func (w *workload) reopen(base, head files) {
	w.pr = w.forge.OpenPR(fakeforge.NewPR{Base: base, Head: head})
	w.pr.Diff()
	w.verdict.HeadSHA = w.pr.Head()
}

// eachFile returns the changed files with the content that edit gives them.
func (w *workload) eachFile(edit func(content string) string) files {
	all := files{}
	for _, c := range w.pr.Diff().Changes {
		all[c.Path()] = edit(string(c.New))
	}
	return all
}

func treeOf(n int, content func(name string) string) files {
	tree := files{}
	for i := range n {
		tree[fmt.Sprintf("pkg%d/index.go", i)] = content(fmt.Sprint("step", i))
	}
	return tree
}

func BenchmarkHistory(b *testing.B) {
	tenfoldInEachLayout(b, "threads", 5000, func(w *workload) func() {
		w.giveThreads(w.verdict.Findings)
		w.pr.Push(fakeforge.Edit{Write: w.eachFile(func(content string) string { return "// A new first line.\n" + content })})
		return func() {
			if n := len(w.history().Findings); n != len(w.verdict.Findings) {
				w.Fatal(n, "findings")
			}
		}
	})
	// The base and the author have both edited every file since the review.
	tenfold(b, "files-after-a-merge", 3000, func(b *testing.B, n int) func() {
		w := newWorkload(b, shape{})
		before := func(name string) string { return linesOf(name, 60) }
		w.reopen(treeOf(n, before), treeOf(n, func(name string) string { return before(name) + "reviewed()\n" }))
		w.post(w.verdict, incremental)
		w.pr.MoveBase(fakeforge.Edit{Write: treeOf(n, func(name string) string { return "upstream()\n" + before(name) })})
		w.pr.MergeBaseIn()
		w.pr.Push(fakeforge.Edit{Write: treeOf(n, func(name string) string { return "upstream()\n" + before(name) + "reviewed()\nlater()\n" })})
		w.history()
		return func() {
			h := w.history()
			if strings.Count(h.DiffSince, "+later()") != n || strings.Contains(h.DiffSince, "+upstream()") || strings.Count(h.NumberedDiff, "63 + later()") != n {
				b.Fatalf("the diffs are wrong: %.300s\n%.300s", h.DiffSince, h.NumberedDiff)
			}
		}
	})
}

func BenchmarkAnswer(b *testing.B) {
	tenfoldInEachLayout(b, "threads", 5000, func(w *workload) func() {
		w.giveThreads(w.verdict.Findings)
		thread := w.pr.Threads()[0].ID
		id := w.history().Threads[0].ID
		return func() {
			w.pr.Reply(fakeforge.Author, thread, "Why?")
			if res, err := w.poster().Answer(w.Context(), w.pr.Ref(), id, "It leaks."); err != nil || res.Outcome != review.ActionDone {
				w.Fatal(res, err)
			}
		}
	})
}

// BenchmarkStatus marks a review as pending and ends that, with every finding posted already.
func BenchmarkStatus(b *testing.B) {
	tenfoldInEachLayout(b, "threads", 5000, func(w *workload) func() {
		w.giveThreads(w.verdict.Findings)
		return func() {
			w.check(w.poster().Pending(w.Context(), w.pr.Ref()))
			w.post(w.verdict, withStatus, review.WithGate(verdict.Low))
		}
	})
}

func BenchmarkCombined(b *testing.B) {
	for name, tools := range map[string]func(findings int) int{"five-tools": func(int) int { return 5 }, "a-tool-for-each-100": func(n int) int { return n / 100 }} {
		tenfold(b, name, 10_000, func(b *testing.B, n int) func() {
			w := newWorkload(b, shape{n, n / 20})
			parts := make([]*verdict.Verdict, tools(n))
			for i := range parts {
				parts[i] = linted(w.pr.Head())
				parts[i].Tool = fmt.Sprint("tool", i)
			}
			for i, f := range w.verdict.Findings {
				part := parts[i%len(parts)]
				part.Findings = append(part.Findings, f)
			}
			plan := w.planning(0, review.Withheld)
			return func() {
				var err error
				w.verdict, err = verdict.Combine(parts...)
				w.check(err)
				plan()
			}
		})
	}
}

// BenchmarkFormatter reads and plans a diff that mends ten places in each file.
func BenchmarkFormatter(b *testing.B) {
	tenfold(b, "files", 500, func(b *testing.B, n int) func() {
		w := newWorkload(b, shape{})
		head := treeOf(n, func(name string) string { return strings.ReplaceAll(linesOf(name, 100), "0)", "0 )") })
		w.reopen(nil, head)
		var diff []byte
		for _, c := range w.pr.Diff().Changes {
			diff = append(diff, udiff.Unified("a/"+c.Path(), "b/"+c.Path(), string(c.New), strings.ReplaceAll(string(c.New), " )", ")"))...)
		}
		plan := w.planning(0, review.Withheld, review.WithHead(w.pr.Head()))
		return func() {
			var err error
			if w.verdict, err = verdict.Parse(diff); err != nil || len(w.verdict.Findings) != 10*n {
				b.Fatal(len(w.verdict.Findings), err)
			}
			plan()
		}
	})
}

// trialMerge changes n files, each of which a linter finds fault with. The target
// branch has moved the lines of the first two.
func trialMerge(open func(base, head files) *fakeforge.PR, n int) *verdict.Verdict {
	base := treeOf(n, func(name string) string { return linesOf(name, 20) })
	pr := open(base, treeOf(n, func(name string) string { return linesOf(name, 21) }))
	pr.MoveBase(fakeforge.Edit{Write: treeOf(2, func(name string) string { return "upstream()\n" + linesOf(name, 20) })})
	v := linted(pr.TrialMerge())
	for i := range n {
		f := finding{Path: fmt.Sprintf("pkg%d/index.go", i), Line: 21, Rule: "unused", Body: fmt.Sprintf("rate%d is never used", i)}
		if i < 2 {
			f.Line++
		}
		v.Findings = append(v.Findings, f)
	}
	return v
}

func BenchmarkTrialMerge(b *testing.B) {
	tenfold(b, "files", 3000, func(b *testing.B, n int) func() {
		w := newWorkload(b, shape{})
		w.verdict = trialMerge(func(base, head files) *fakeforge.PR { w.reopen(base, head); return w.pr }, n)
		return w.planning(0, review.Withheld)
	})
}

// BenchmarkAmbiguousPath has as many findings in "index.go" as there are files of that name.
func BenchmarkAmbiguousPath(b *testing.B) {
	for _, c := range []struct {
		name   string
		format verdict.Format
		line   int
		quote  string
		want   review.Reason
	}{
		{"model", "", 21, "", review.ReasonAmbiguousPath},
		{"model-quoting", "", 21, "step%d(21)", ""},
		{"linter-on-added-lines", verdict.SARIF, 21, "", review.ReasonAmbiguousPath},
		{"linter-on-old-lines", verdict.SARIF, 3, "", review.ReasonOutOfScope},
	} {
		tenfold(b, c.name, 5000, func(b *testing.B, n int) func() {
			w := newWorkload(b, shape{})
			w.reopen(treeOf(n, func(name string) string { return linesOf(name, 20) }), treeOf(n, func(name string) string { return linesOf(name, 21) }))
			w.verdict.Format = c.format
			for i := range n {
				f := finding{Path: "index.go", Line: c.line, Rule: fmt.Sprint("R", i), Body: w.remark()}
				if c.quote != "" {
					f.Quote = fmt.Sprintf(c.quote, i)
				}
				w.verdict.Findings = append(w.verdict.Findings, f)
			}
			return func() {
				if res := w.plan().Result; !slices.ContainsFunc(res.Findings, func(f review.FindingResult) bool { return f.Reason == c.want }) {
					b.Fatalf("no finding has the reason %q: %s", c.want, res)
				}
			}
		})
	}
}

// BenchmarkLinter has far more findings than the cap, under 40 rules and every severity.
func BenchmarkLinter(b *testing.B) {
	lint := func(w *workload) int {
		w.verdict.Format, w.verdict.Tool = verdict.SARIF, "lint"
		for i := range w.verdict.Findings {
			f := &w.verdict.Findings[i]
			f.Rule, f.Severity = fmt.Sprint("R", w.random.IntN(40)), []verdict.Severity{verdict.High, verdict.Medium, verdict.Low}[i%3]
		}
		return len(w.verdict.Findings)
	}
	tenfoldInEachLayout(b, "on-added-lines", 50_000, func(w *workload) func() {
		lint(w)
		return w.planning(100, review.Inline, review.WithMaxThreads(100))
	})
	tenfoldInEachLayout(b, "on-old-lines", 50_000, func(w *workload) func() {
		w.reopen(w.eachFile(func(content string) string { return content + "removed()\n" }), w.eachFile(func(content string) string { return content }))
		return w.planning(lint(w), review.Withheld)
	})
	tenfoldInEachLayout(b, "excluded", 50_000, func(w *workload) func() {
		return w.planning(lint(w), review.Withheld, review.WithExclude("vendor", "*.pb.go", "**/testdata/**", "docs/*.md", "node_modules/", "file*.go"))
	})
}

func BenchmarkSameAs(b *testing.B) {
	tenfoldInEachLayout(b, "findings", 5000, func(w *workload) func() {
		w.giveThreads(w.verdict.Findings)
		for i, posted := range w.history().Findings {
			w.verdict.Findings[i] = sameAs(posted.ID, finding{Path: posted.Path, Line: posted.Line, Body: w.remark()})
		}
		return w.planning(len(w.verdict.Findings), review.Duplicate)
	})
}

// BenchmarkFixed follows a push that rewrites every line which has a thread.
func BenchmarkFixed(b *testing.B) {
	tenfoldInEachLayout(b, "threads", 5000, func(w *workload) func() {
		w.giveThreads(w.verdict.Findings)
		n := len(w.verdict.Findings)
		head := w.pr.Push(fakeforge.Edit{Write: w.eachFile(func(content string) string { return strings.ReplaceAll(content, "line", "mended") })})
		w.verdict = &verdict.Verdict{HeadSHA: head}
		return func() {
			if res := w.plan(complete).Result; res.Retired != n {
				w.Fatal(res)
			}
		}
	})
}

func BenchmarkRemovedLines(b *testing.B) {
	for _, name := range []string{"numbered", "quoted", "posted"} {
		tenfoldInEachLayout(b, name, 5000, func(w *workload) func() {
			w.reopen(w.eachFile(func(content string) string { return content }), w.eachFile(func(string) string { return "rewritten()\n" }))
			all := w.verdict.Findings
			for i := range all {
				if all[i].Side = verdict.OldSide; name == "quoted" {
					all[i].Quote, all[i].Line = fmt.Sprintf("line(%d)", all[i].Line), 0
				}
			}
			if name == "posted" {
				w.giveThreads(all)
				return w.planning(len(all), review.Duplicate)
			}
			return w.planning(100, review.Inline, review.WithMaxThreads(100))
		})
	}
}
