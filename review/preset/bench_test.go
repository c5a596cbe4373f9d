package preset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

// crowded opens a pull request for n findings of every kind, one on each line of a new file.
func crowded(name string, n int) (*fakeforge.PR, *review.Poster, *verdict.Verdict) {
	p := shop(false)
	p.Head["long.go"] = strings.Repeat("step()\n", n)
	forge := memory.New()
	pr, poster := forge.OpenPR(p), must(review.NewPoster(forge, named(name)))
	v := &verdict.Verdict{HeadSHA: sampleHead, Findings: many(n, finding{Title: "Check it", Category: "correctness", Advice: "Return the error."})}
	for i := range v.Findings {
		v.Findings[i].Kind = []verdict.Kind{verdict.Issue, verdict.Issue, verdict.Question, verdict.Praise}[i%4]
		v.Findings[i].Severity = []verdict.Severity{verdict.High, verdict.Medium, verdict.Low}[i%3]
	}
	return pr, poster, v
}

func planner(b *testing.B, name string, n int) func() *review.Plan {
	pr, poster, v := crowded(name, n)
	return func() *review.Plan { return must(poster.Plan(b.Context(), pr.Ref(), v)) }
}

func bySize(b *testing.B, name string, prepare func(b *testing.B, n int) func()) {
	for _, n := range []int{10, 1000, 10_000} {
		b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
			b.ReportAllocs()
			for run := prepare(b, n); b.Loop(); {
				run()
			}
		})
	}
}

func BenchmarkPlan(b *testing.B) {
	for _, name := range preset.Names() {
		bySize(b, name, func(b *testing.B, n int) func() {
			plan := planner(b, name, n)
			return func() { plan() }
		})
	}
}

// BenchmarkSecondReview follows a push that moves every line, and drops half of the findings.
func BenchmarkSecondReview(b *testing.B) {
	for _, name := range preset.Names() {
		bySize(b, name, func(b *testing.B, n int) func() {
			pr, poster, v := crowded(name, n)
			must(poster.Post(b.Context(), pr.Ref(), v))
			v.HeadSHA = pr.Push(fakeforge.Edit{Write: fakeforge.Files{"long.go": "first()\n" + strings.Repeat("step()\n", n/2) + strings.Repeat("mended()\n", n/2)}})
			v.Findings = v.Findings[:n/2]
			for i := range v.Findings {
				v.Findings[i].Line++
			}
			return func() { must(poster.Plan(b.Context(), pr.Ref(), v, review.WithComplete())) }
		})
	}
}

func BenchmarkReports(b *testing.B) {
	for name, report := range map[string]func(*review.Result){
		"adk":       func(res *review.Result) { preset.ADKReport(res); preset.ADKChat(res) },
		"dual":      func(res *review.Result) { preset.DualResultOf(res) },
		"graded":    func(res *review.Result) { preset.GradedReport(provider.Ref{}, res, false) },
		"plain":     func(res *review.Result) { preset.CycleSummary("", res) },
		"workbench": func(res *review.Result) { preset.WorthFollowUp(res) },
	} {
		bySize(b, name, func(b *testing.B, n int) func() {
			res := planner(b, name, n)().Result
			return func() { report(res) }
		})
	}
}

func BenchmarkText(b *testing.B) {
	for name, read := range map[string]func(string){
		"AcceptableReply": func(text string) { preset.AcceptableReply(text) },
		"CheckVoice":      func(text string) { preset.CheckVoice(text) },
		"LinkedPRs":       func(text string) { preset.LinkedPRs(provider.Ref{}, provider.PullRequest{Description: text}) },
	} {
		bySize(b, name, func(_ *testing.B, n int) func() {
			text := strings.Repeat("It is not `tracked`, see https://a.test/b and depends on #x.\n", n)
			return func() { read(text) }
		})
	}
}
