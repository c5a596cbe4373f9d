package review_test

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// These follow findings through later runs: what ends one, and what does not.

var incremental = review.WithIncremental()

func (s *scene) linted(all ...finding) *verdict.Verdict {
	v := s.verdict(all...)
	v.Linter, v.Tool = true, "lint"
	return v
}

func ruled(rule string, f finding) finding {
	f.Rule = rule
	return f
}

func in(path string, f finding) finding {
	f.Path = path
	return f
}

// opens checks the result's count and the summary's headline.
func (s *scene) opens(res *review.Result, findings, blockers int) {
	s.Helper()
	equal(s, "open", *res.Open, review.Open{Findings: findings, Blockers: blockers})
	if findings > 0 && s.shown("Reviewed `") == 1 {
		s.holds(s.summary(), fmt.Sprintf(": %d open finding", findings))
	}
}

func (s *scene) posted(body string, opts ...review.Option) review.PostedFinding {
	s.Helper()
	all := s.history(opts...).Findings
	i := slices.IndexFunc(all, func(f review.PostedFinding) bool { return f.Body == body })
	if i < 0 {
		s.Fatalf("no finding says %q: %+v", body, all)
	}
	return all[i]
}

func (s *scene) edit(path, old, text string) {
	s.push(path, strings.Replace(s.file(path), old, text, 1))
}

var everySummary = map[string]review.SummaryMode{"in place": review.SummaryInPlace, "in review": review.SummaryInReview, "as reply": review.SummaryAsReply}

func TestAnOverlookedFindingStaysWhereverItIsShown(t *testing.T) {
	for name, mode := range everySummary {
		for what, f := range map[string]finding{"outside the diff": elsewhere(3, leak), "no file": {Body: leak}, "over the cap": at(40, leak)} {
			t.Run(name+"/"+what, func(t *testing.T) {
				onEveryForge(t, func(s *scene) {
					opts := review.Options(review.WithSummary(mode), review.WithMaxThreads(0), complete, approval)
					s.post(s.verdict(rated(verdict.Critical, f)), opts)
					res := s.post(s.deciding(verdict.Approve), opts)
					equal(s, "why", res.EventReason, review.ReasonBlocker)
					equal(s, "open", *res.Open, review.Open{Findings: 1, Blockers: 1})
					s.shownOnce(leak)

					s.edit("a.go", "line(42)", "fixed(42)")
					res = s.post(s.deciding(verdict.Approve), opts)
					equal(s, "vote", s.vote(), provider.EventApprove)
					equal(s, "retired", res.Retired, 1)
					equal(s, "state", s.history().Findings[0].State, review.StateFixed)
				})
			})
		}
	}
}

func TestOnlyThePullRequestsOwnChangeFixesAModelsFinding(t *testing.T) {
	upstream := func(s *scene) {
		s.pr.MoveBase(fakeforge.Edit{Write: files{"a.go": strings.Replace(numbered(100), "line(47)", "upstream(47)", 1)}})
	}
	for name, change := range map[string]func(*scene){
		"a rename of an added file": func(s *scene) {
			s.pr.Push(fakeforge.Edit{Write: files{"newer.go": s.file("new.go")}, Delete: []string{"new.go"}})
		},
		"a rename of an old file": func(s *scene) {
			s.pr.Push(fakeforge.Edit{Write: files{"b.go": s.file("a.go")}, Delete: []string{"a.go"}})
		},
		"a rebase":            func(s *scene) { upstream(s); s.pr.Rebase() },
		"a merge of the base": func(s *scene) { upstream(s); s.pr.MergeBaseIn() },
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.push("new.go", numbered(30, 5))
				whole := finding{Path: "a.go", Body: "This file does too much."}
				s.post(s.verdict(rated(verdict.High, in("new.go", at(5, leak))), at(40, overflow), whole, finding{Body: "Split this change."}))
				change(s)
				res := s.post(s.deciding(verdict.Approve), complete, approval)
				equal(s, "why", res.EventReason, review.ReasonBlocker)
				s.opens(res, 4, 1)
			})
		})
	}
}

func TestAChangeNearAModelsFindingLetsItEnd(t *testing.T) {
	for name, c := range map[string]struct {
		old, text string
		open      int
	}{
		"a line added below":   {"line(44)\n", "line(44)\ndefer rows.Close()\n", 0},
		"a line removed above": {"line(25)\n", "", 0},
		"20 lines away":        {"line(60)", "edited(60)", 0},
		"21 lines away":        {"line(61)", "edited(61)", 1},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.post(s.verdict(rated(verdict.High, at(40, leak))))
				s.edit("a.go", c.old, c.text)
				s.opens(s.post(s.verdict(), complete), c.open, c.open)
			})
		})
	}
}

func TestAChangeCountsFromTheLastReport(t *testing.T) {
	for _, mode := range []review.SummaryMode{review.SummaryInPlace, review.SummaryIfNeeded, review.SummaryInReview} {
		onEveryForge(t, func(s *scene) {
			s.post(s.verdict(at(40, leak)), review.WithSummary(mode))
			s.edit("a.go", "line(42)", "attempt(42)")
			s.expect(s.post(s.verdict(at(40, leak)), review.WithSummary(mode), complete), "duplicate:has_thread")
			s.push("other.go", "unrelated\n")
			equal(s, "open", s.post(s.verdict(), review.WithSummary(mode), complete).Open.Findings, 1)
		})
	}
}

func TestAnApprovalIsForTheDiffThatWasReviewed(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		trunk, lower := s.pr.Info().Base, s.pr.Head()
		s.push("upper.go", numbered(5))
		s.pr.Retarget("lower", lower)
		v := s.deciding(verdict.Approve)
		v.BaseSHA = lower
		s.post(v, approval)
		equal(s, "vote", s.vote(), provider.EventApprove)

		s.pr.Retarget("main", trunk)
		equal(s, "merging", review.ReasonOf(s.poster().Merge(s.Context(), s.pr.Ref(), s.pr.Head(), provider.Squash)), review.ReasonNotApproved)
		equal(s, "why", s.post(v, approval).EventReason, review.ReasonDiffGrew)
		equal(s, "vote", s.vote(), "")
		s.holds(s.summary(), "Not approved:** the base has moved")

		v.BaseSHA = trunk
		s.post(v, approval)
		equal(s, "vote", s.vote(), provider.EventApprove)

		// A target that merely advances changes nothing.
		s.pr.MoveBase(fakeforge.Edit{Write: files{"upstream.go": "new\n"}})
		equal(s, "posted", s.post(v, approval).Posted, false)
	})
}

func TestAnyLaterRunWithdrawsAnOutgrownApproval(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		trunk, lower := s.pr.Info().Base, s.pr.Head()
		s.push("upper.go", numbered(5))
		s.pr.Retarget("lower", lower)
		s.post(s.deciding(verdict.Approve), approval)
		s.pr.Retarget("main", trunk)
		s.post(s.verdict())
		equal(s, "vote", s.vote(), "")
	})
}

func (s *scene) parsed(text string) *verdict.Verdict {
	s.Helper()
	v, err := verdict.Parse([]byte(text))
	s.must(err)
	v.HeadSHA = s.pr.Head()
	return v
}

// sarif returns a run of the tool "lint" with these extra fields and results.
func sarif(extra string, results ...string) string {
	return `{"version":"2.1.0","runs":[{"tool":{"driver":{"name":"lint"}},` + extra + `"results":[` + strings.Join(results, ",") + `]}]}`
}

func result(rule, path string, line int, message string) string {
	return fmt.Sprintf(`{"ruleId":%q,"level":"error","message":{"text":%q},"locations":[{"physicalLocation":{"artifactLocation":{"uri":%q},"region":{"startLine":%d}}}]}`, rule, message, path, line)
}

func TestARunThatFailedEndsNothing(t *testing.T) {
	for name, c := range map[string]struct {
		input string
		open  int
	}{
		"it says so":      {sarif(`"invocations":[{"executionSuccessful":false}],`, result("E1", "a.go", 11, "First.")), 2},
		"a compile error": {sarif("", result("typecheck", "other.go", 1, "undefined: x")), 3},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.post(s.parsed(sarif("", result("E1", "a.go", 11, "First."), result("E2", "a.go", 40, "Second."))), complete)
				reviewed := s.pr.Head()
				s.edit("a.go", "changed(40)", "broken(40")
				res := s.post(s.parsed(c.input), complete)
				equal(s, "open", res.Open.Findings, c.open)
				equal(s, "withheld", res.Count(review.Withheld), 0)
				s.holds(s.summary(), "did not finish")
				s.lacks(s.summary(), "Fixed")
				equal(s, "last reviewed", provider.SameCommit(s.history(review.WithBotName("lint")).LastReviewed, reviewed), true)
			})
		})
	}
}

func TestARunThatFailedNeitherApprovesNorLifts(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.deciding(verdict.RequestChanges, at(11, leak)))
		before := s.vote()
		v := s.deciding(verdict.Approve)
		v.Failure = "the model timed out"
		equal(s, "why", s.post(v, complete, approval).EventReason, review.ReasonRunFailed)
		equal(s, "vote", s.vote(), before)
	})
}

func TestAnAnswerThatIsNoReviewCoversNothing(t *testing.T) {
	for _, input := range []string{"summary: rate limit exceeded\n", "decision: approve\nsummary: Fine.\nfindings:"} {
		onEveryForge(t, func(s *scene) {
			s.post(s.verdict(at(11, leak)))
			s.edit("a.go", "changed(11)", "edited(11)")
			v, err := verdict.Parse([]byte(input))
			if err != nil {
				equal(s, "reason", review.ReasonOf(err), review.ReasonIncomplete)
				return
			}
			v.HeadSHA = s.pr.Head()
			s.opens(s.post(v, complete, approval), 1, 0)
			equal(s, "vote", s.vote(), "")
		})
	}
}

func TestALintersCapOnRepeatsFixesNothing(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.push("z.go", numbered(9))
		three := func(path string, first int) (all findings) {
			for n := range 3 {
				all = append(all, ruled("errcheck", in(path, at(first+n, unchecked))))
			}
			return all
		}
		s.post(s.linted(three("z.go", 1)...), complete)
		s.push("b.go", numbered(9))
		s.opens(s.post(s.linted(three("b.go", 1)...), complete), 6, 0)

		s.edit("b.go", "line(1)", "checked(1)")
		res := s.post(s.linted(), complete)
		s.opens(res, 0, 0)
		s.holds(s.summary(), "Fixed (3)", "No longer reported (3)")
	})
}

func TestOtherNumbersInAMessageEditItsComment(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		returns := func(line, n int) finding {
			return ruled("PLR0911", at(line, fmt.Sprintf("Too many return statements (%d > 6)", n)))
		}
		id := s.post(s.linted(returns(11, 8)), complete).Findings[0].Key
		s.shift(2)
		res := s.post(s.linted(returns(13, 9)), complete)
		s.expect(res, "duplicate:has_thread")
		equal(s, "id", res.Findings[0].Key, id)
		equal(s, "old text", s.shown("(8 "), 0)
		s.holds(s.body("Too many"), "(9 ")
		s.lacks(s.summary(), "Fixed")
	})
}

func TestAnAnalysisCoversOnlyItsOwnFindings(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		job := func(id string, results ...string) *verdict.Verdict {
			return s.parsed(sarif(`"automationDetails":{"id":"`+id+`/"},`, results...))
		}
		s.post(job("backend", result("E1", "a.go", 11, "First.")), complete)
		s.opens(s.post(job("frontend", result("E2", "a.go", 40, "Second.")), complete), 2, 2)
		s.opens(s.post(s.parsed(sarif("")), complete), 2, 2)
		s.opens(s.post(job("backend"), complete), 1, 1)
		equal(s, "ended", s.ended("First."), true)
	})
}

func TestACommentThatAPersonAddedToIsStillOurs(t *testing.T) {
	for _, addition := range []string{"\r\n\r\nI will look at this.", " I will look at this."} {
		onEveryForge(t, func(s *scene) {
			s.post(s.verdict(blocker, elsewhere(1, leak)))
			for _, t := range s.pr.Threads() {
				s.pr.EditComment(t.Comments[0].ID, t.Comments[0].Body+addition)
			}
			res := s.post(s.deciding(verdict.Approve), complete, approval)
			equal(s, "why", res.EventReason, review.ReasonBlocker)
			s.expect(s.post(s.verdict(rated(verdict.Critical, blocker), elsewhere(1, leak))), "duplicate:escalated", "duplicate")
			s.shownOnce(blocker.Body, leak)
			equal(s, "what the person wrote", s.shown("I will look at this."), 2)
		})
	}
}

func TestAPastedCommentIsNotOursEvenFromOurAccount(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(blocker, elsewhere(1, leak)))
		for _, t := range s.pr.Threads() {
			s.pr.Comment(fakeforge.Bot, fakeforge.Position{}, t.Comments[0].Body+"\n\nIs this right?")
			s.pr.Comment(fakeforge.Bot, fakeforge.Position{}, "> "+strings.ReplaceAll(t.Comments[0].Body, "\n", "\n> ")+"\n\nIs this right?")
		}
		res := s.post(s.verdict(blocker, elsewhere(1, leak)))
		equal(s, "posted", res.Posted, false)
		equal(s, "open", *res.Open, review.Open{Findings: 2, Blockers: 1})
	})
}

func TestAReplyIsNoReview(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.deciding(verdict.RequestChanges, blocker, rated(verdict.Low, finding{Body: "Set aside.", Suppressed: "noise"}))
		v.Summary = strings.TrimSpace(strings.Repeat("A long walkthrough. ", s.caps().MaxBody/7/20))
		s.post(v)
		before := s.summary()
		s.edit("a.go", "changed(11)", "edited(11)")

		s.post(s.acting(blocker.Body, verdict.Reply, "Looking."), complete)
		equal(s, "the summary", s.summary(), before)
		h := s.history()
		equal(s, "last reviewed", provider.SameCommit(h.LastReviewed, v.HeadSHA), true)
		s.holds(h.DiffSince, "+edited(11)")
	})
}

func TestATwinInsertedBelowGetsItsOwnThread(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		check := func(call string) string { return "\terr = " + call + "()\n\tif err != nil {\n\t\treturn err\n\t}\n" }
		s.open(files{}, files{"a.go": "func f() error {\n" + check("a") + "\treturn nil\n}\n"})
		first := s.post(s.linted(at(4, unchecked)), complete).Findings[0].Key
		s.push("a.go", "func f() error {\n"+check("a")+check("b")+"\treturn nil\n}\n")
		res := s.post(s.linted(at(4, unchecked), at(8, unchecked)), complete)
		s.expect(res, "duplicate", "inline")
		equal(s, "id", res.Findings[0].Key, first)
	})
}

func TestARenameThatTheDiffDoesNotShowKeepsItsThreads(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		// The first push rewrites too much for the pull request's diff to see a rename.
		s.push("a.go", numbered(100, span(1, 70)...))
		s.post(s.linted(at(11, leak)), complete)
		s.pr.Push(fakeforge.Edit{Write: files{"b.go": "top()\n" + s.file("a.go")}, Delete: []string{"a.go"}})
		res := s.post(s.linted(in("b.go", at(12, leak))), complete)
		s.expect(res, "duplicate:has_thread")
		equal(s, "retired", res.Retired, 0)
	})
}

func TestARewordingIsAtTheSamePlace(t *testing.T) {
	for name, c := range map[string]struct {
		old, text string
		line      int
		want      string
	}{
		"near":        {"line(90)", "edited(90)", 13, "duplicate:reworded"},
		"far":         {"line(90)", "edited(90)", 40, "inline"},
		"on new code": {"line(15)\n", "line(15)\nopen()\n", 16, "inline"},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.post(s.verdict(at(11, leak)))
				s.edit("a.go", c.old, c.text)
				s.expect(s.post(s.verdict(at(c.line, leakToo))), c.want)
			})
		})
	}
}

func TestAnotherBotsFindingDoesNotStandInForOurs(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		other := review.WithBotName("other")
		s.post(s.linted(ruled("ANN001", at(11, leak))), other)
		s.expect(s.post(s.linted(ruled("ANN201", at(11, leakToo)))), "inline")

		s.open(usualBase, usualHead)
		s.post(s.verdict(at(11, leak)), other)
		res := s.post(s.verdict(at(11, leakToo)))
		s.expect(res, "duplicate:reworded")
		s.holds(s.body(leakToo), "reviewpost: 1 open finding")
		equal(s, "open", s.post(s.verdict()).Open.Findings, 1)

		s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
		equal(s, "open", s.post(s.verdict()).Open.Findings, 0)
	})
}

func TestMergingDropsOnlyTheSameText(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		wide, narrow := at(13, leak), at(11, leakToo)
		wide.StartLine, wide.Advice, narrow.Advice = 10, "Close it.", "Use defer."
		s.expect(s.post(s.verdict(wide, narrow, narrow)), "merged", "inline", "merged")
		s.shownOnce(leak, leakToo, "Close it.", "Use defer.")
	})
}

func TestAnotherFixEditsTheComment(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(fixing(0, 11, leak, "first(11)")))
		s.expect(s.post(s.verdict(fixing(0, 11, leak, "second(11)"))), "duplicate:has_thread")
		s.holds(s.body(leak), "second(11)")
		s.lacks(s.body(leak), "first(11)")
		s.post(s.verdict(at(11, leak)))
		s.lacks(s.body(leak), "second(11)")
	})
}

func TestABodyHasNoLineNumberThatAPushCanFalsify(t *testing.T) {
	unpinned := regexp.MustCompile(`lines? [\d-]+([^\d -]|$| [^a])`)
	onEveryForge(t, func(s *scene) {
		before := fixing(0, 12, overflow, "guard()")
		before.Insert = verdict.Before
		s.post(s.verdict(fixing(0, 11, leak, ""), before, fixing(0, 70, unchecked, "checked(70)")))
		for _, t := range s.threads(true) {
			equal(s, "an unpinned number in "+t.Comments[0].Body, unpinned.FindString(visible(t.Comments[0].Body)), "")
		}
	})
}

func TestATrialMergeOfManyFilesKeepsOldFindingsOut(t *testing.T) {
	onSampledForges(t, func(s *scene) {
		base, head, upstream := files{}, files{}, files{}
		var all findings
		for n := range 160 {
			path := fmt.Sprintf("f%03d.go", n)
			base[path], head[path] = numbered(30), numbered(30, 25)
			line := 5
			if n%2 == 1 {
				upstream[path], line = "upstream()\n"+numbered(30), 6
			}
			all = append(all, rated(verdict.High, in(path, at(line, unchecked))))
		}
		s.open(base, head)
		s.pr.MoveBase(fakeforge.Edit{Write: upstream})
		v := s.linted(append(all, in("f159.go", at(26, leak)))...)
		v.HeadSHA = s.pr.TrialMerge()
		res := s.post(v)
		s.opens(res, 1, 0)
		equal(s, "line", res.Findings[160].Line, 25)
	})
}

func TestFindingsThatAreOnlyCountedHaveALifeToo(t *testing.T) {
	corpus.SkipUnlessExhaustive(t)
	layouts := []int{100}
	if corpus.Exhaustive() {
		layouts = append(layouts, 1)
	}
	for _, perFile := range layouts {
		onSampledForges(t, func(s *scene) {
			folder := func(name, text string, n int) (written files, all findings) {
				written = files{}
				for i := range n {
					path := fmt.Sprintf("%s/f%04d.go", name, i/perFile)
					written[path] += fmt.Sprintf("%s(%d)\n", text, i)
					all = append(all, in(path, at(i%perFile+1, fmt.Sprintf("Name `n%d` is unused. %s", i, strings.Repeat("Really. ", s.caps().MaxBody/2000)))))
				}
				return written, all
			}
			one, first := folder("one", "bad", 600)
			two, second := folder("two", "bad", 400)
			maps.Copy(one, two)
			s.open(files{}, one)
			opts := review.Options(review.WithSummaryPages(0), review.WithMaxThreads(2))
			s.opens(s.post(s.linted(first...), opts), 600, 0)
			res := s.post(s.linted(second...), opts)
			equal(s, "some are omitted", res.Count(review.Omitted) > 0, true)
			s.opens(res, 1000, 0)
			s.opens(s.post(s.linted(first...), opts), 1000, 0)

			fixed, _ := folder("one", "good", 600)
			s.pr.Push(fakeforge.Edit{Write: fixed})
			s.opens(s.post(s.linted(), opts, review.WithCompletePaths("one")), 400, 0)
			s.holds(s.summary(), "Fixed (600)")
		})
	}
}

func TestACleanRunThatNamesNoTool(t *testing.T) {
	const clean = `{"version":"2.1.0","runs":[]}`
	onEveryForge(t, func(s *scene) {
		equal(s, "a first review", s.post(s.parsed(clean), complete).Reason, review.ReasonNothingToPost)
		equal(s, "nothing in scope", s.post(s.parsed(sarif("", result("E1", "a.go", 90, "Old."))), complete).Reason, review.ReasonAllWithheld)

		s.post(s.parsed(sarif("", result("E1", "a.go", 11, "First."))), complete)
		equal(s, "retired with no change", s.post(s.parsed(clean), complete).Retired, 0)
		s.edit("a.go", "changed(11)", "edited(11)")
		equal(s, "retired", s.post(s.parsed(clean), complete).Retired, 1)
		s.holds(s.summary(), "lint: no open findings")

		s.post(s.parsed(strings.Replace(sarif("", result("E2", "a.go", 40, "Second.")), "lint", "vet", 1)), complete)
		s.edit("a.go", "changed(40)", "edited(40)")
		equal(s, "one of two tools", s.post(s.parsed(clean), complete).Reason, review.ReasonUnnamedTool)
	})
}

func TestTemplatesThatWouldMisleadAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{{define "summary"}}{{.Summary}}{{end}}`:                                                                           "each of .Entries",
		`{{define "continued"}}{{range .Entries}}{{if .Blocks}}{{.Body}}{{end}}{{end}}{{end}}`:                              "each of .Entries",
		`{{define "comment"}}{{.Label}}{{end}}`:                                                                             "hide findings",
		`{{define "overview"}}x{{end}}`:                                                                                     `"overview"`,
		`{{.Body}}`:                                                                                                         "outside a block",
		`{{define "note"}}{{template "footer" .}}{{end}}`:                                                                   `"footer"`,
		`{{define "note"}}{{if .Comments}}{{.Counts.Opne}}{{end}}{{end}}`:                                                   "Opne",
		`{{define "announcement"}}{{range $f := .Blockers.Findings}}{{$f.Raw.Bdy}}{{end}}{{end}}`:                           "Bdy",
		`{{define "note"}}{{with .Vars}}{{.anything}}{{end}}{{$.Verdict.Dual.Round}}{{end}}`:                                "",
		`{{define "summary"}}{{range .Entries}}{{template "row" .}}{{end}}{{end}}{{define "row"}}{{line .Raw.Body}}{{end}}`: "",
	} {
		_, err := review.NewPoster(memory.New(), review.WithTemplates(text))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestAnIncrementalRunLiftsABlockThatItsActionsEnd(t *testing.T) {
	for name, mode := range everySummary {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				opts := review.Options(review.WithSummary(mode), incremental)
				s.post(s.deciding(verdict.RequestChanges, blocker, rated(verdict.High, elsewhere(3, leak))), opts)
				requested := s.vote()
				s.edit("a.go", "changed(11)", "edited(11)")
				s.opens(s.post(s.verdict(), opts), 2, 2)

				fixed := func(body string) *verdict.Verdict {
					v := s.verdict()
					v.Actions = []verdict.Action{{Thread: s.posted(body).ID, Do: verdict.AddressedByFix}}
					return v
				}
				res := s.post(fixed(blocker.Body), opts)
				s.acted(res, review.ActionDone, "")
				equal(s, "open", *res.Open, review.Open{Findings: 1, Blockers: 1})
				equal(s, "vote", s.vote(), requested)

				res = s.post(fixed(leak), opts)
				s.acted(res, review.ActionDone, "")
				equal(s, "open", *res.Open, review.Open{})
				equal(s, "state", s.posted(leak).State, review.StateFixed)
				equal(s, "lifted", s.vote() == "", s.caps().LiftRequest || requested == "")
			})
		})
	}
}

func TestAConcededEntryStaysQuiet(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(elsewhere(3, leak)))
		v := s.verdict()
		v.Actions = []verdict.Action{{Thread: s.posted(leak).ID, Do: verdict.FalsePositiveOrStale, Body: "It is closed by the caller."}}
		s.post(v)
		s.shownOnce("It is closed by the caller.")
		s.shift(1)
		res := s.post(s.verdict(elsewhere(3, leak)), complete)
		s.expect(res, "duplicate:resolved")
		equal(s, "open", res.Open.Findings+s.shown(leak), 0)
	})
}

func TestTheSummarySaysWhyARequestStands(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.post(s.deciding(verdict.RequestChanges, blocker))
		s.post(s.verdict())
		s.holds(s.summary(), "request for changes stands:** a blocker is open")
		s.pr.Resolve(fakeforge.Author, s.thread(blocker.Body).ID)
		s.post(s.verdict())
		s.holds(s.summary(), "A complete or an incremental one lifts it")
		s.post(s.verdict(), incremental)
		equal(s, "vote", s.vote(), "")
		s.lacks(s.summary(), "stands")
	})
}

func TestASettledBlockerDoesNotRenewADismissedRequest(t *testing.T) {
	for _, again := range []string{leak, leakToo} {
		onEveryForge(t, func(s *scene) {
			s.post(s.deciding(verdict.RequestChanges, rated(verdict.High, at(11, leak))))
			s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
			s.pr.DismissVote(fakeforge.Bot)

			res := s.post(s.deciding(verdict.RequestChanges, rated(verdict.High, at(11, again))), complete)
			equal(s, "why", res.EventReason, review.ReasonResolved)
			equal(s, "vote", s.vote(), "")
			s.holds(s.summary(), "no open findings; 1 blocker resolved but still reported")
			s.lacks(s.summary(), "Changes requested")

			equal(s, "why", s.post(s.deciding(verdict.Approve, rated(verdict.High, at(11, again))), approval).EventReason, review.ReasonBlocker)
			s.holds(s.summary(), "Not approved:** a blocker was resolved")

			// A rewording ends with its original.
			s.post(s.deciding(verdict.Approve), approval)
			equal(s, "vote", s.vote(), provider.EventApprove)
			s.lacks(s.summary(), leakToo)
		})
	}
}

func TestHistoryGivesFindingsAtTheHeadsLines(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		f := at(40, leak+" Ask @ada.")
		f.Title, f.Advice = "Leak", "Close it."
		id := s.post(s.verdict(f)).Findings[0].Key
		s.shift(3)
		got := s.posted(f.Body)
		got.Thread = ""
		equal(s, "finding", fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", review.PostedFinding{ID: id, Path: "a.go", Line: 43, State: review.StateOpen, Title: "Leak", Body: f.Body, Severity: verdict.Medium}))
	})
}

func TestACountedFindingThatGetsAThreadIsCountedOnce(t *testing.T) {
	for _, mode := range []review.SummaryMode{review.SummaryInPlace, review.SummaryAsReply} {
		onSampledForges(t, func(s *scene) {
			const total = 12
			head, all := files{}, findings{}
			for i := range total {
				path := fmt.Sprintf("f%02d.go", i)
				head[path] = fmt.Sprintf("bad(%d)\n", i)
				all = append(all, in(path, grave(1, fmt.Sprintf("Case %d fails. %s", i, strings.Repeat("Really. ", s.caps().MaxBody/40)))))
			}
			s.open(files{}, head)
			opts := review.Options(review.WithSummary(mode), review.WithSummaryPages(0), complete)
			res := s.post(s.verdict(all...), opts, review.WithMaxThreads(1))
			equal(s, "the last", res.Findings[total-1].Outcome, review.Omitted)

			s.opens(s.post(s.verdict(all...), opts, review.WithMaxThreads(8)), total, total)
			s.push("notes.txt", "More.\n")
			s.opens(s.post(s.verdict(all...), opts, review.WithMaxThreads(10)), total, total)
			s.opens(s.post(s.verdict(), opts), total, total)
		})
	}
}

func TestAReplyDoesNotClearABlockerThatIsNotShown(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		reject := review.WithTriage(func(_ context.Context, f *verdict.Finding) (bool, error) { return !f.Blocks(), nil })
		s.post(s.verdict(rated(verdict.High, at(10, overflow)), at(11, leak)), reject)
		reply := s.verdict()
		reply.Actions = []verdict.Action{{Thread: s.posted(leak).ID, Do: verdict.Reply, Body: "It still does."}}
		s.post(reply)

		res := s.post(s.deciding(verdict.Approve), review.WithBotName("other"), review.WithApproval())
		equal(s, "why it is held", res.EventReason, review.ReasonOtherBotBlocks)
	})
}
