package review_test

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func (s *scene) announcements() (bodies []string) {
	for _, t := range s.threads(false) {
		if body := visible(t.Comments[0].Body); strings.Contains(body, "new blocking finding") {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

func TestOneAnnouncementStaysCurrent(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		all := review.WithScope(review.ScopeAll)
		message := func(n int) string { return fmt.Sprintf("Problem p%dq.", n) }
		s.post(s.linted(at(11, leak)), all)
		for push := 1; push <= 33; push++ {
			s.push("unrelated.go", numbered(push))
			// Every other push brings a blocker outside the diff, which lasts for three.
			v := s.linted(at(11, leak))
			for n := max(push-2, 1); n <= push; n++ {
				if n%2 == 0 && n < 30 {
					v.Findings = append(v.Findings, ruled(fmt.Sprint("r", n), rated(verdict.High, elsewhere(n/2, message(n)))))
				}
			}
			_, err := s.try(v, all, complete)
			s.must(err)
			current := s.announcements()
			equal(s, "announcements", len(current), min(len(v.Findings)-1, 1))
			for _, body := range current {
				equal(s, "findings announced", strings.Count(body, "Problem p"), len(v.Findings)-1)
				s.holds(body, v.Findings[1].Body)
			}
			if push == 10 {
				s.pr.Reply(fakeforge.Author, s.thread("new blocking finding").ID, "On it.")
			}
		}
		equal(s, "at most the summary and what was answered", len(s.threads(false)) <= 2, true)
	})
}

func TestAnEndedThreadIsHiddenWhereTheTokenCannotResolve(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.token = fakeforge.NoResolveToken
		hidden := func() bool { return s.thread(leak).Comments[0].Minimized }
		s.post(s.linted(at(11, leak)))
		for range 2 {
			s.edit("a.go", "changed(11)", "closed(11)")
			s.post(s.linted(), complete)
			equal(s, "hidden", hidden(), true)
			s.edit("a.go", "closed(11)", "changed(11)")
			s.expect(s.post(s.linted(at(11, leak)), complete), "duplicate:reopened")
			equal(s, "hidden", hidden(), false)
		}

		s.edit("a.go", "changed(11)", "closed(11)")
		s.post(s.linted(), complete)
		s.pr.SetMinimized(s.thread(leak).ID, false)
		for range 2 {
			s.post(s.linted(), complete)
			equal(s, "hidden after a person showed it", hidden(), false)
			s.shift(1)
		}
	})
}

func TestAnEndedThreadShrinksWhereItCannotBeResolved(t *testing.T) {
	on(t, everyforge.Gitea, func(s *scene) {
		f := fixing(0, 11, leak+"\n\nA second paragraph.", "closed(11)")
		f.Title, f.Advice = "Leaked handle", "Defer the close."
		s.post(s.verdict(f, at(13, overflow+"\n\nIn detail.")))
		whole := s.body(leak)
		s.pr.Reply(fakeforge.Author, s.thread(overflow).ID, "Will do.")

		s.edit("a.go", "changed(11)", "closed(11)")
		s.post(s.verdict(), complete)
		equal(s, "lines", strings.Count(strings.TrimSpace(s.body(f.Title)), "\n"), 0)
		s.holds(s.body(overflow), "In detail.")
		s.holds(s.summary(), "Fixed (2)", f.Title)
		s.shift(0)
		s.post(s.verdict(), complete)
		known := s.history().Findings[0]
		equal(s, "words", known.Title+known.Body, f.Title+f.Body)

		s.edit("a.go", "closed(11)", "changed(11)")
		s.expect(s.post(s.verdict(f), complete), "duplicate:reopened")
		s.holds(s.body(leak), f.Title, f.Body, f.Advice, "closed(11)")
		equal(s, "first line", strings.Split(s.body(leak), "\n")[0], strings.Split(whole, "\n")[0])

		// A rewording brings back the first words.
		before := s.body(leak)
		s.edit("a.go", "line(14)", "tried(14)")
		s.post(s.verdict(), complete)
		equal(s, "shown", s.shown(f.Advice), 0)
		s.post(s.verdict(finding{Path: "a.go", Line: 11, Title: f.Title, Body: leakToo}), complete)
		equal(s, "body", s.body(f.Advice), before)
	})
}

func TestTheSummaryNamesEachFindingAndLinksToItsThread(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		titled := at(40, overflow)
		titled.Title = "Integer overflow"
		res := s.post(s.verdict(at(11, "Never closed.\n\nAt length."), titled))
		s.holds(s.summary(), "("+res.Findings[0].URL+") · Never closed.\n", "("+res.Findings[1].URL+") · Integer overflow\n")
		s.lacks(s.summary(), "At length", "<details>", "|---")
	})
}

var tableRow = regexp.MustCompile(`(?s)<tr>\s*<td>(.*?)</td>\s*<td>(.*?)</td>\s*<td>(.*?)</td>\s*<td>(.*?)</td>\s*</tr>`)

func TestManyFindingsAreATableWhoseCellsStayText(t *testing.T) {
	const path = "a|b`@team<b>.go"
	names := []string{"a | b", `a \| b`, `a \\| b`, "`a | b`", "@team #81", "<b>x</b> </details><script>", "![x](https://example.test/x.png)", "a\r\n| b |", "a\r| b |", "a `b", `a\`, "<!-- hide"}
	for _, threads := range []int{30, 0} {
		onEveryForge(t, func(s *scene) {
			s.open(files{"README": "x\n"}, files{path: numbered(20)})
			var parts []*verdict.Verdict
			for i, name := range names {
				oneLine := strings.NewReplacer("\r", "", "\n", " ").Replace(name)
				parts = append(parts, s.lintedBy(oneLine, in(path, ruled(oneLine, at(i+1, fmt.Sprintf("N%dq %s", i, name))))))
			}
			s.post(s.combined(parts...), review.WithMaxThreads(threads))
			page := rendered(s, s.summary())
			folds := map[bool]int{true: 1}[s.caps().HTML]
			equal(s, "folds", fmt.Sprint(strings.Count(page, "<details>"), strings.Count(page, "</details>")), fmt.Sprint(folds, folds))
			if found := active.FindString(regexp.MustCompile(`href="[^"]*"`).ReplaceAllString(codeElement.ReplaceAllString(page, ""), "")); found != "" {
				s.Errorf("%q is live in:\n%s", found, page)
			}
			rows := tableRow.FindAllStringSubmatch(strings.NewReplacer("<code>", "", "</code>", "").Replace(page), -1)
			for _, row := range rows {
				equal(s, "severity", row[2], "Medium")
				s.holds(html.UnescapeString(row[3]), path)
				// A bar that ended the cell early would take the rest of the name with it.
				if s.holds(row[4], "q "); regexp.MustCompile(`N[0-3]q`).MatchString(row[4]) {
					s.holds(row[4], "| b")
				}
			}
			for i := range names {
				s.holds(page, fmt.Sprintf("N%dq", i))
			}
			equal(s, "most are rows", len(rows) >= len(names)-2, true)
		})
	}
}

func TestTheCapSpreadsOverRulesAndFiles(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.open(files{"README": "x\n"}, files{"a.go": numbered(40), "b.go": numbered(40), "c.go": numbered(40)})
		report := func(from int) *verdict.Verdict {
			v := s.linted()
			for _, path := range []string{"a.go", "b.go", "c.go"} {
				for line := 1; line <= 10; line++ {
					v.Findings = append(v.Findings, in(path, ruled("long", at(line+map[string]int{"a.go": from}[path], "Too long."))))
				}
			}
			v.Findings = append(v.Findings, in("c.go", ruled("leak", at(30, leak))), in("c.go", ruled("wrap", at(35, overflow))))
			return v
		}
		spread := func() string {
			counts := map[string]int{}
			for _, t := range s.threads(true) {
				if strings.Contains(t.Comments[0].Body, "Too long.") {
					counts[t.Path]++
				}
			}
			return fmt.Sprint(len(s.threads(true)), counts)
		}
		limit := review.WithMaxThreads(8)
		s.post(report(0), limit, complete)
		s.shownOnce(leak, overflow)
		const want = "8 map[a.go:2 b.go:2 c.go:2]"
		equal(s, "threads", spread(), want)

		s.shift(3)
		v := report(3)
		slices.Reverse(v.Findings)
		s.opens(s.post(v, limit, complete), 32, 0)
		equal(s, "threads", spread(), want)
	})
}

func TestAFindingThatReturnsToAThreadWhichCannotBeReopenedGetsAnother(t *testing.T) {
	for forge, token := range map[*everyforge.Forge]string{&everyforge.Gitea: fakeforge.FullToken, &everyforge.GitHub: fakeforge.NoResolveToken} {
		for _, words := range []string{leak, leakToo} {
			on(t, *forge, func(s *scene) {
				s.token = token
				s.post(s.verdict(grave(11, leak)), complete)
				for threads := 2; threads <= 3; threads++ {
					s.edit("a.go", "changed(11)", "closed(11)")
					s.post(s.verdict(), complete)
					ended := s.threads(true)[threads-2]
					s.holds(ended.Comments[0].Body, "Fixed")
					s.pr.Resolve(fakeforge.Author, ended.ID) // to tidy up, as the bot could not

					s.edit("a.go", "closed(11)", "changed(11)")
					for range 2 {
						res := s.gated(gateBlocked, s.verdict(grave(11, words)), complete)
						equal(s, "open blockers", res.Open.Blockers, 1)
						equal(s, "threads", len(s.threads(true)), threads)
						s.push("unrelated.go", s.pr.Head())
					}
				}
			})
		}
	}
}
