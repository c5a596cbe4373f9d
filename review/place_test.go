package review_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestALineOutsideTheDiffDoesNotSinkTheReview(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		res, err := s.try(s.verdict(at(11, "Added."), at(14, "Context."), at(90, "Far away."), elsewhere(3, "Untouched."), finding{Body: "No tests."}))
		s.must(err)
		for _, r := range s.server.Writes() {
			if r.Status >= 400 {
				s.Errorf("%s was refused with %d", r, r.Status)
			}
		}
		s.expect(res, "inline", "inline", s.offLines()+":outside_hunks", "summary:file_not_in_diff", "summary:no_place")
		equal(s, "code", s.thread("Added.").Code, "changed(11)")
		equal(s, "code", s.thread("Context.").Code, "line(14)")
		s.holds(s.body("Far away."), "90")
		s.holds(s.summary(), "other.go:3", s.pr.Head()[:7], "5 open findings")
		s.shownOnce("Added.", "Context.", "Far away.", "Untouched.", "No tests.")
		for _, row := range res.Findings {
			if row.URL == "" {
				s.Errorf("no URL in %+v", row)
			}
		}
	})
}

func TestARangeAcrossHunksIsNarrowedAndItsFixIsPlain(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		res := s.post(s.verdict(fixing(11, 40, "Too long.", "short()")))
		s.expect(res, "inline:range_narrowed")
		thread := s.thread("Too long.")
		equal(s, "place", thread.String(), "a.go:40")
		s.holds(s.body("Too long."), "lines 11-40", "short()")
		s.lacks(s.body("Too long."), "```suggestion")
		equal(s, "suggestion", res.Findings[0].Suggestion, false)
	})
}

func TestOddFilesTakeComments(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.open(
			files{"util.py": numbered(30), "gone.go": "package gone\n", "logo.png": "\x00\x01"},
			files{"text.py": "import a\nimport b\n" + numbered(30), "notes/menü plan.md": "one\ntwo\n", "logo.png": "\x00\x02"},
		)
		res := s.post(s.verdict(
			finding{Path: "text.py", Line: 4, Body: "Renamed."},
			finding{Path: "notes/menü plan.md", Line: 2, Body: "Quoted."},
			finding{Path: "gone.go", Line: 1, Body: "Deleted."},
			finding{Path: "text.pyy", Line: 4, Body: "Misspelt."},
			finding{Path: "logo.png", Body: "Binary."},
		))
		s.expect(res, "inline", "inline", s.offLines()+":deleted_file", "summary:file_not_in_diff", s.offLines()+":binary_file")
		equal(s, "code", s.thread("Renamed.").Code, "line(2)")
		equal(s, "place", s.thread("Quoted.").String(), "notes/menü plan.md:2")
	})
}

func TestAPullRequestTooLargeForOneDiff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := githubtest.New()
		server.Configure(githubtest.Settings{NoPatch: []string{"f007.go"}})
		s := &scene{T: t, forge: everyforge.GitHub, server: server.Server, token: fakeforge.FullToken}
		head := files{}
		for i := 1; i <= 340; i++ {
			head[fmt.Sprintf("f%03d.go", i)] = fmt.Sprintf("file(%d)\n", i)
		}
		s.open(files{}, head)
		v := s.verdict(finding{Path: "f325.go", Line: 1, Body: "Late."}, finding{Path: "f007.go", Line: 1, Body: "Huge."})
		s.expect(s.post(v, review.WithScope(review.ScopeAdded)), "inline", "summary:diff_withheld")
	})
}

func TestASuppliedDiffSparesTheForge(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		res, err := s.try(s.verdict(at(11, "Here.")), review.WithDiff(s.pr.Diff().Patch))
		s.must(err)
		s.expect(res, "inline")
		for _, r := range s.server.Requests() {
			s.lacks(r.Header.Get("Accept"), "diff")
		}
		s.refused(review.ReasonBadDiff, s.verdict(at(11, "Here.")), review.WithDiff([]byte("<html>Sign in</html>\n")))
		_, err = s.poster().Post(s.Context(), s.pr.Ref(), s.verdict(), review.WithDiff(make([]byte, 11)), review.WithMaxDiffBytes(10))
		equal(s, "reason", review.ReasonOf(err), review.ReasonLimitExceeded)
	})
}

func TestTheQuoteWins(t *testing.T) {
	quoting := func(line int, quote string) finding {
		return finding{Path: "a.go", Line: line, Quote: quote, Body: fmt.Sprintf("About %s at %d.", quote, line)}
	}
	onEveryForge(t, func(s *scene) {
		res := s.post(s.verdict(
			quoting(10, "  changed(10)"),
			quoting(10, "changed(40)"),
			quoting(0, "changed(12)\nchanged(13)"),
			quoting(11, "nowhere()"),
			quoting(25, "changed("),
			quoting(11, "line(77)"),
		))
		off := s.offLines()
		s.expect(res, "inline:", "inline:moved_to_quote", "inline:moved_to_quote", off+":quote_not_found", off+":quote_ambiguous", off+":outside_hunks")
		equal(s, "code", s.thread("About changed(40)").Code, "changed(40)")
		equal(s, "line of a lost quote", res.Findings[3].Line, 0)
		equal(s, "line of a quote outside the diff", res.Findings[5].Line, 77)
	})
}

func TestScopes(t *testing.T) {
	all := findings{at(11, "Added."), at(14, "Context."), at(90, "Same file."), elsewhere(3, "Other file."), {Body: "Nowhere."}}
	for scope, want := range map[review.Scope][]string{
		review.ScopeAdded: {"inline", "withheld:out_of_scope", "withheld", "withheld", "summary"},
		review.ScopeHunks: {"inline", "inline", "withheld", "withheld", "summary"},
		review.ScopeFiles: {"inline", "inline", "file", "withheld", "summary"},
		review.ScopeAll:   {"inline", "inline", "file", "summary", "summary"},
	} {
		on(t, everyforge.GitHub, func(s *scene) { s.expect(s.post(s.verdict(all...), review.WithScope(scope)), want...) })
	}
}

func TestALegacyRepositoryGivesFiveCommentsAndOneCount(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict()
		v.Format, v.Tool, v.Decision = verdict.SARIF, "lint", verdict.Approve
		for i := range 2995 {
			v.Findings = append(v.Findings, finding{Path: fmt.Sprintf("old/f%d.go", i%300), Line: i + 1, Severity: verdict.High, Rule: "R", Body: "Old."})
		}
		for _, line := range []int{10, 11, 12, 13, 40} {
			v.Findings = append(v.Findings, finding{Path: "a.go", Line: line, Rule: "R", Body: "New."})
		}
		res, err := s.try(v, review.WithApproval())
		s.must(err)
		equal(s, "result", res.String(), "5 inline, 2995 withheld; approve")
		s.holds(s.summary(), "### lint: 5 open findings", "2995 findings")
		if n := len(s.server.Requests()); n > 30 {
			s.Errorf("%d requests; withheld findings should cost none", n)
		}
	})
}

func TestPathsAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct {
		path  string
		roots []string
		want  string
	}{
		{"./svc/x.go", nil, "inline"},
		{"/svc/x.go", nil, "inline"},
		{"a/svc/x.go", nil, "inline"},
		{"b/svc/x.go", nil, "inline"},
		{`svc\x.go`, nil, "inline"},
		{`.\svc\x.go`, nil, "inline"},
		{"x.go", []string{"svc"}, "inline"},
		{"svc/x.go", []string{"./svc/"}, "inline"},
		{"../svc/x.go", []string{"web"}, "inline"},
		{"/builds/demo/svc/x.go", []string{"/builds/demo/"}, "inline"},
		{"/builds/demo/svc/x.go", []string{"/builds/demo", "svc"}, "inline"},
		{"c:/Build/demo/svc/x.go", []string{`C:\build\demo`}, "inline"},
		{"/builds/demo/svc/x.go", nil, "summary:ambiguous_path"},
		{"/builds/demo2/svc/x.go", []string{"/builds/demo"}, "summary:ambiguous_path"},
		{"x.go", nil, "summary:ambiguous_path"},
		{"b/y.go", nil, "withheld:out_of_scope"}, // a file that really has this name
		{"y.go", []string{"b"}, "withheld:out_of_scope"},
		{"y.go", []string{"svc"}, "summary:ambiguous_path"},
		{"../../etc/x.go", nil, "withheld:out_of_scope"},
	} {
		t.Run(c.path+" in "+strings.Join(c.roots, ","), func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.open(files{"b/y.go": "old\n"}, files{"b/y.go": "old\n", "svc/x.go": "x\n", "y.go": "y\n"})
				opts := []review.Option{review.WithScope(review.ScopeAdded)}
				for _, root := range c.roots {
					opts = append(opts, review.WithRoot(root))
				}
				s.expect(s.post(s.verdict(finding{Path: c.path, Line: 1, Body: "Here."}), opts...), c.want)
				if c.want == "inline" {
					equal(s, "place", s.thread("Here.").String(), "svc/x.go:1")
				}
			})
		})
	}
}

func TestTheCapHoldsAcrossRerunsAndPushes(t *testing.T) {
	onSampledForges(t, func(s *scene) {
		s.open(files{}, files{"a.go": numbered(200)})
		many := func(shift int) *verdict.Verdict {
			v := s.verdict()
			for i := 1; i <= 200; i++ {
				v.Findings = append(v.Findings, rated([]verdict.Severity{verdict.Low, verdict.Medium}[i%2], at(i+shift, fmt.Sprintf("Problem p%dq.", i))))
			}
			return v
		}
		res := s.post(many(0))
		equal(s, "result", res.String(), "30 inline, 170 summary; comment")
		for _, row := range res.Findings {
			if row.Outcome == review.Inline && row.Severity != verdict.Medium {
				s.Errorf("a low finding got a thread before a medium one: %+v", row)
			}
		}

		s.push("a.go", "new()\n"+numbered(200))
		v := many(1)
		v.Findings = append(v.Findings, at(1, "One more."), rated(verdict.Critical, at(2, "Urgent.")))
		res = s.post(v)
		equal(s, "result", res.String(), "1 inline, 1 summary, 200 duplicate; comment")
		equal(s, "threads", len(s.threads(true)), 31)
		for i := 1; i <= 200; i++ {
			s.shownOnce(fmt.Sprintf("p%dq", i))
		}
	})
}

func TestRepeatsInOneInputAreMerged(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		twin := rated(verdict.High, fixing(0, 11, "The error is dropped.", "checked(11)"))
		res := s.post(s.verdict(at(11, "The error is dropped."), twin, at(12, "The error is dropped.")))
		s.expect(res, "inline", "merged", "inline")
		equal(s, "severity", res.Findings[0].Severity, verdict.High)
		equal(s, "merged into", *res.Findings[1].MergedInto, 0)
		s.holds(s.body("checked(11)"), "High")
	})
}

func TestASuppressedFindingIsCountedAndDoesNotBlock(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		muted := rated(verdict.Critical, at(11, "Muted."))
		muted.Suppressed = "inSource"
		res := s.post(s.deciding(verdict.Approve, muted, at(12, "Shown.")), review.WithApproval())
		s.expect(res, "withheld:suppressed", "inline")
		equal(s, "result", res.String(), "1 inline, 1 withheld; approve")
		s.holds(s.summary(), "Withheld: 1 finding")
	})
}

func TestAWrongRootNeitherHidesFindingsNorRetiresThem(t *testing.T) {
	for _, path := range []string{"/app/src/a.go", "/build/shop/src/a.go", "shop/src/a.go", "a.go"} {
		onEveryForge(t, func(s *scene) {
			s.open(files{"src/a.go": numbered(50)}, files{"src/a.go": numbered(50, 40)})
			s.pr.MoveBase(fakeforge.Edit{Write: files{"src/a.go": "theirs()\n" + numbered(50)}})
			lint := func(path string) *review.Result {
				v := &verdict.Verdict{Format: verdict.SARIF, HeadSHA: s.pr.TrialMerge(), Findings: findings{{Path: path, Line: 41, Body: leak}}}
				return s.post(v, complete, review.WithRoot("/build"))
			}
			s.expect(lint("/build/src/a.go"), "inline")
			res := lint(path)
			s.expect(res, "summary:ambiguous_path")
			equal(s, "retired", res.Retired, 0)
		})
	}
}

func TestAccentsMatchHoweverTheyAreEncoded(t *testing.T) {
	const composed, decomposed = "caf\u00e9.go", "cafe\u0301.go"
	for stored, written := range map[string]string{composed: decomposed, decomposed: "/build/" + composed} {
		onEveryForge(t, func(s *scene) {
			s.open(files{}, files{stored: "x\n"})
			v := s.verdict(finding{Path: written, Line: 1, Body: "Here."})
			s.expect(s.post(v, review.WithScope(review.ScopeAdded), review.WithRoot("/build")), "inline")
			equal(s, "path", s.thread("Here.").Path, stored)
		})
	}
}

func TestAQuoteTellsManyFilesOfOneNameApart(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.open(nil, treeOf(30, func(name string) string { return linesOf(name, 3) + "shared()\n" }))
		quoting := func(line int, quote string) finding {
			return finding{Path: "index.go", Line: line, Quote: quote, Body: "Look at " + quote}
		}
		res := s.post(s.verdict(quoting(2, "step17(2)"), quoting(1, "`step0( 1 )`"), quoting(4, "shared()"), quoting(3, "step5(1)")))
		s.expect(res, "inline", "inline", "summary:ambiguous_path", "summary:ambiguous_path")
		equal(s, "places", res.Findings[0].Path+" "+res.Findings[1].Path, "pkg17/index.go pkg0/index.go")
	})
}
