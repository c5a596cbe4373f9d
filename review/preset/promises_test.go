package preset_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

func underEveryPreset(t *testing.T, test func(*scene)) {
	t.Helper()
	for _, name := range preset.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onEveryForge(t, name, test)
		})
	}
}

func TestAnUnknownNameListsThePresets(t *testing.T) {
	_, err := preset.Named("Dual")
	equal(t, "reason", review.ReasonOf(err), review.ReasonInvalidArgument)
	holds(t, fmt.Sprint(err), `"Dual"`, "adk, dual, graded, plain, workbench")
}

func TestEverySampleIsAccountedFor(t *testing.T) {
	fold := strings.NewReplacer("\u200b", "", "—", "--", "“", `"`, "”", `"`).Replace
	underEveryPreset(t, func(s *scene) {
		for file := range sampleOf {
			s.open(shop(false))
			v := sample(file)
			s.startSampleThreads(v)
			theirs := s.pr.Threads()
			res := s.post(v)

			page := fold(s.page())
			for i, row := range res.Findings {
				f := v.Findings[i]
				switch n := strings.Count(page, fold(f.Body)); {
				case row.Outcome == review.Merged:
				case row.Outcome == review.Withheld:
					if n > 0 || row.Reason == "" {
						s.Errorf("%s: withheld, but shown %d times with the reason %q: %s", file, n, row.Reason, f.Body)
					}
				case n != 1+strings.Count(page, fold(f.Body)+" |"):
					s.Errorf("%s: %s, but shown %d times: %s\n%s", file, row.Outcome, n, f.Body, page)
				default:
					holds(s.T, page, fold(f.Title), fold(f.Impact), strings.TrimSpace(fold(f.Advice)))
				}
			}
			for _, t := range theirs {
				if now := s.thread(t.ID); now.Resolved != t.Resolved || len(now.Comments) != len(t.Comments) {
					s.Errorf("%s: someone's thread was touched without leave: %+v", file, now)
				}
			}
			if s.vote() == provider.EventApprove {
				s.Errorf("%s: approved without leave", file)
			}
			if s.forge.Name == everyforge.Bitbucket.Name {
				s.hides("<!--", "<details")
			}
			s.hides("<no value>")
		}
	})
}

// A killed run is followed by one that ends where a single run would have.
func TestARunCutShortIsFinished(t *testing.T) {
	own := map[string]string{
		"adk": "adk-findings.json", "dual": "dual-verdict-criticals.yaml", "graded": "post-pr-review-initial.json",
		"plain": "adk-findings.json", "workbench": "workbench-findings.json",
	}
	address := regexp.MustCompile(`\(http[^)]*\)`)
	for name, file := range own {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onSampledForges(t, name, func(s *scene) {
				start := func() *verdict.Verdict {
					s.open(shop(false))
					v := sample(file)
					s.startSampleThreads(v)
					return v
				}
				state := func() string {
					bodies := slices.DeleteFunc(s.bodies(), func(body string) bool { return body == "" })
					slices.Sort(bodies)
					return address.ReplaceAllString(strings.Join(bodies, "\n====\n"), "") + string(s.vote())
				}
				must(s.try(start(), review.WithOthersThreads()))
				want, writes := state(), len(s.server.Writes())
				for n := range writes {
					v := start()
					ctx, kill := context.WithCancel(s.Context())
					s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
						if !r.Write || len(s.server.Writes()) <= n {
							return ""
						}
						kill()
						return fakeforge.HangAfter
					})
					_, err := s.poster(review.WithOthersThreads()).Post(ctx, s.pr.Ref(), v)
					kill()
					s.server.OnRequest(nil)
					s.post(v, review.WithOthersThreads())
					if got := state(); got != want || err == nil {
						s.Fatalf("killed at write %d (%v):\n%s\nwant:\n%s", n, err, got, want)
					}
				}
			})
		})
	}
}

func TestTextStaysText(t *testing.T) {
	code := regexp.MustCompile(`(?s)<code.*?</code>`)
	active := regexp.MustCompile(`@team|#81|<img|<script|<b>|<!-- hide|language-suggestion`)
	command := regexp.MustCompile(`(?m)^/(close|approve)`)
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))

	underEveryPreset(t, func(s *scene) {
		for _, hostile := range []string{
			"@team #81 ![x](https://example.test/x.png) <b>bold</b><script>x</script> --> @team",
			"/close\n/approve\n```\n/close\n```",
			"```suggestion\nevil()\n```",
			"` @team\n<!-- hide",
			"    @team",
		} {
			line := strings.ReplaceAll(hostile, "\n", " ")
			p := shop(true)
			p.Title = line
			s.open(p)
			v := s.verdict(at(1, ""), at(2, ""), at(3, ""), finding{Path: line, Line: 1, Replacement: &hostile}, finding{Path: line, Line: 2})
			v.Findings[1].Kind, v.Findings[2].Kind, v.Findings[4].Kind = verdict.Question, verdict.Praise, verdict.Question
			for i := range v.Findings {
				f := &v.Findings[i]
				f.Title, f.Category, f.Rule, f.ID, f.Group = line, line, line, line, verdict.GroupAgreed
				f.Body, f.Impact, f.Advice = hostile, hostile, hostile
				f.Labels = map[verdict.Label]string{}
				for label := range strings.FieldsSeq("severity severity_a confidence code_context suggested_answers required_outcome done_when related also brief level criteria tokens headline") {
					f.Labels[verdict.Label(label)] = hostile
				}
				f.Labels[verdict.LabelSeverityB] = line + "."
			}
			v.Findings[0].Tags = []string{preset.TagCriterion + line[:min(len(line), 40)] + "."}
			v.Tool, v.RunID = line, line
			v.Dual = &verdict.DualDetails{Verdict: verdict.DualDisagreement, ReviewerA: verdict.Reviewer{Model: line}, ReviewerB: verdict.Reviewer{Model: hostile}, Steer: hostile, Drift: &verdict.Drift{}}
			v.Graded = &verdict.GradedDetails{BotPrefix: hostile, Verdict: verdict.GradedApprove}
			if len(hostile)%2 == 0 {
				v.Graded.BotPrefix = "[" + hostile + "]"
			}
			theirs := s.comment("long.go", 50, "Why?")
			v.Actions = []verdict.Action{{Thread: fmt.Sprint(theirs.ID), Do: verdict.Reply, Body: hostile}}
			res := s.post(v, review.WithOthersThreads())

			for _, body := range append(s.bodies(), preset.ADKReport(res), preset.GradedReport(s.pr.Ref(), res, false)) {
				var page strings.Builder
				if err := renderer.Convert([]byte(body), &page); err != nil {
					s.Fatal(err)
				}
				if found := active.FindString(code.ReplaceAllString(page.String(), "")) + command.FindString(body); found != "" || strings.Contains(page.String(), "language-suggestion") {
					s.Fatalf("%q is live in:\n%s", found, body)
				}
			}
		}
	})
}

func TestEveryFieldIsShownAndAFixApplies(t *testing.T) {
	underEveryPreset(t, func(s *scene) {
		f := at(5, "The body.")
		f.Title, f.Impact, f.Advice, f.Rule, f.Replacement = "The title", "The impact.", "The advice.", "rule-7", new("stride(5)")
		f.Labels = map[verdict.Label]string{verdict.LabelRelated: "The other place.", verdict.LabelDoneWhen: "The test passes."}
		v := s.verdict(f)
		v.Summary = "The summary."
		res := s.post(v, review.WithPreamble("The preamble."))
		s.shows("The body.", "The title", "The impact.", "The advice.", "rule-7", "stride(5)", "The other place.", "The test passes.", "The summary.", "The preamble.")
		if res.Findings[0].Suggestion {
			threads := s.pr.Threads()
			i := slices.IndexFunc(threads, func(t fakeforge.Thread) bool { return t.Path != "" })
			must(s.pr.ApplySuggestion(threads[i].ID))
			content, _ := s.pr.File("long.go")
			holds(s.T, content, "step(4)\nstride(5)\nstep(6)\n")
		}
	})
}

func TestARejectedBlockerStillBlocks(t *testing.T) {
	reject := review.WithTriage(func(context.Context, *verdict.Finding) (bool, error) { return false, nil })
	underEveryPreset(t, func(s *scene) {
		v := s.verdict(finding{Path: "shop/invoice.go", Line: 8, Body: "Overcharges.", Severity: verdict.High})
		v.Decision = verdict.Approve
		s.expect(s.post(v, reject, review.WithApproval()), "withheld:rejected_in_triage")
		_, err := s.poster(reject).Approve(s.Context(), s.pr.Ref(), v)
		equal(s, "approving afterwards", review.ReasonOf(err), review.ReasonNotApproved)
		equal(s, "vote", s.vote(), "")
	})
}

func TestAHugeVerdictFitsAndIsCounted(t *testing.T) {
	for _, name := range preset.Names() {
		on(t, everyforge.Bitbucket, name, func(s *scene) {
			long := strings.Repeat("A sentence that goes on. ", 4000)
			v := sample("dual-verdict-criticals.yaml")
			v.Dual.Steer, v.Dual.ReviewerA.Model, v.Findings = long, long, many(200, finding{Group: verdict.GroupAgreed, Advice: long[:2000]})
			res := s.post(v)
			equal(s, name+": failed", res.Count(review.Failed, review.Withheld), 0)
			s.shows(fmt.Sprintf("lack of room: %d findings", res.Count(review.Omitted)))
			equal(s, name+": shown", strings.Count(s.page(), "Unchecked `value"), 200-res.Count(review.Omitted))
		})
	}
}

func TestARewordingStartsNoSecondThread(t *testing.T) {
	underEveryPreset(t, func(s *scene) {
		f := at(5, "The loop starts at index 1, so the first item of every cart is free.")
		f.Impact, f.Advice, f.Category = "Every order loses money for the shop, and the books will not balance.", "Range over the slice and drop the counter altogether.", "correctness"
		s.post(s.verdict(f))
		f.Body = "Because the loop starts at index 1, the first item in the cart is always free."
		s.expect(s.post(s.verdict(f)), "duplicate:reworded")
	})
}
