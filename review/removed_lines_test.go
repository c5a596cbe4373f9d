package review_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

const unguarded = "You removed the permission check."

func removed(start, end int, body string) finding {
	return finding{Path: "a.go", Side: verdict.OldSide, StartLine: start, Line: end, Body: body}
}

// dropping returns content without these lines of [numbered].
func dropping(content string, lines ...int) string {
	for _, n := range lines {
		content = strings.Replace(content, fmt.Sprintf("line(%d)\n", n), "", 1)
	}
	return content
}

// removal edits line 10, and removes lines 50 to 52 with nothing in their place.
var removal = dropping(numbered(100, 10), 50, 51, 52)

func onRemoval(t *testing.T, test func(*scene)) {
	t.Helper()
	onEveryForge(t, func(s *scene) {
		s.open(usualBase, files{"a.go": removal, "other.go": usualBase["other.go"]})
		test(s)
	})
}

func (s *scene) onOldLine(text string, line int, code string) {
	s.Helper()
	if t := s.thread(text); !t.OnOldSide() || t.OldLine != line || t.Code != code {
		s.Fatalf("%q is at %s on %q, want old line %d on %q\n%s", text, t.Position, t.Code, line, code, s.pr)
	}
}

func TestRemovedLinesTakeAThread(t *testing.T) {
	quoting := func(quote string, f finding) finding {
		f.Quote = quote
		return f
	}
	for name, tc := range map[string]struct {
		f    finding
		want string
		line int
	}{
		"one line":                 {removed(0, 51, unguarded), "a.go:51 (old)", 51},
		"a replaced line":          {removed(0, 10, unguarded), "a.go:10 (old)", 10},
		"a range":                  {removed(50, 52, unguarded), "a.go:50-52 (old)", 52},
		"a range into context":     {removed(49, 54, unguarded), "a.go:49-52 (old)", 52},
		"a range over two hunks":   {removed(10, 51, unguarded), "a.go:51 (old)", 51},
		"a quote corrects it":      {quoting("line(52)", removed(0, 48, unguarded)), "a.go:52 (old)", 52},
		"a quote without a side":   {quoting("line(51)", at(50, unguarded)), "a.go:51 (old)", 51},
		"a quote without a line":   {quoting("line(50)\nline(51)", at(0, unguarded)), "a.go:50-51 (old)", 51},
		"a side and only a quote":  {quoting("line(51)", removed(0, 0, unguarded)), "a.go:51 (old)", 51},
		"a quote as the diff's is": {quoting("-line(51)", at(50, unguarded)), "a.go:51 (old)", 51},
	} {
		t.Run(name, func(t *testing.T) {
			onRemoval(t, func(s *scene) {
				res := s.post(s.verdict(tc.f), review.WithScope(review.ScopeAdded))
				s.expect(res, "inline")
				equal(s, "location", res.Findings[0].Location(), tc.want)
				s.onOldLine(unguarded, tc.line, fmt.Sprintf("line(%d)", tc.line))
				s.holds(s.summary(), tc.want)
				equal(s, "notes", fmt.Sprint(res.Notes), "[]")
			})
		})
	}
}

func TestUnchangedLinesCitedOnTheOldSide(t *testing.T) {
	onRemoval(t, func(s *scene) {
		v := s.verdict(removed(0, 54, leak), removed(0, 80, overflow))
		s.expect(s.post(v, review.WithScope(review.ScopeAdded)), "withheld:out_of_scope", "withheld:out_of_scope")
		s.expect(s.post(v), "inline", s.offLines())
		equal(s, "line", s.thread(leak).Line, 51)
		equal(s, "code", s.thread(leak).Code, "line(54)")
		// Line 80 of the head is other code, so the number must not pass for the head's.
		text := s.body(overflow)
		if !strings.Contains(text, "old line 80") && !strings.Contains(text, "a.go:80 (old)") {
			s.Errorf("the side is not named in:\n%s", text)
		}
		s.lacks(text, "#L80")
	})
}

func TestRemovedLinesOfDeletedAndRenamedFiles(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.open(usualBase, files{"b.go": removal})
		quoted := finding{Path: "other.go", Line: 7, Quote: "line(7)", Body: "Callers still need this."}
		v := s.verdict(removed(0, 51, unguarded), in("b.go", removed(0, 10, leak)), in("other.go", removed(2, 3, overflow)), quoted)
		s.expect(s.post(v), "inline", "inline", "inline", "inline")
		s.onOldLine(unguarded, 51, "line(51)")
		s.onOldLine(leak, 10, "line(10)")
		s.onOldLine(overflow, 3, "line(3)")
		s.onOldLine(quoted.Body, 7, "line(7)")
		equal(s, "path", s.thread(unguarded).Path, "b.go")

		s.push("unrelated.go", "package a\n")
		equal(s, "open", s.openAfterSilence(), 4)
		s.push("other.go", usualBase["other.go"])
		equal(s, "open", s.openAfterSilence(), 2)
		equal(s, "ended", s.ended(overflow), true)
	})
}

func TestAReplacementOnRemovedLinesIsPlainCode(t *testing.T) {
	onRemoval(t, func(s *scene) {
		sided, quoted, context := removed(0, 10, leak), at(50, unguarded), removed(0, 54, overflow)
		sided.Replacement, quoted.Replacement, context.Replacement, quoted.Quote = new("first()"), new("second()"), new("third()"), "line(51)"
		res := s.post(s.verdict(sided, quoted, context))
		for _, row := range res.Findings {
			equal(s, "plain code", !row.Suggestion && row.Demotion != "", true)
		}
		s.shownOnce("first()", "second()", "third()")
		equal(s, "suggestions", s.shown("```suggestion"), 0)
	})
}

func TestTheSameWordsOnBothSidesAreTwoFindings(t *testing.T) {
	onRemoval(t, func(s *scene) {
		res := s.post(s.verdict(removed(0, 10, leak), at(10, leak)))
		s.expect(res, "inline", "inline")
		equal(s, "one id", res.Findings[0].Key == res.Findings[1].Key, false)
		s.push("unrelated.go", "package a\n")
		again := s.post(s.verdict(at(10, leak), removed(0, 10, leak)), complete)
		s.expect(again, "duplicate:has_thread", "duplicate:has_thread")
		equal(s, "id", again.Findings[1].Key, res.Findings[0].Key)
		s.opens(again, 2, 0)
	})
}

func TestRemovedLinesAreFollowed(t *testing.T) {
	upstream := strings.Repeat("upstream()\n", 7)
	for name, catchUp := range map[string]func(*scene, fakeforge.Edit){
		"rebase": func(s *scene, e fakeforge.Edit) { s.pr.Rebase(); s.pr.ForcePush(e); s.pr.Prune() },
		"merge":  func(s *scene, e fakeforge.Edit) { s.pr.MergeBaseIn(); s.pr.Push(e) },
	} {
		t.Run(name, func(t *testing.T) {
			onRemoval(t, func(s *scene) {
				s.post(s.verdict(removed(0, 51, unguarded), removed(50, 52, leak)))
				s.shift(3)
				s.expect(s.post(s.verdict(removed(0, 51, unguarded)), complete), "duplicate:has_thread")

				head := upstream + s.file("a.go")
				s.pr.MoveBase(fakeforge.Edit{Write: files{"a.go": upstream + usualBase["a.go"]}})
				catchUp(s, fakeforge.Edit{Write: files{"a.go": head}})
				equal(s, "open", s.openAfterSilence(), 2)
				known := s.posted(unguarded)
				equal(s, "history", fmt.Sprint(known.Side, " ", known.Line), "old 58")
				res := s.post(s.verdict(removed(0, 58, unguarded), removed(57, 59, leak)), complete)
				s.expect(res, "duplicate:has_thread", "duplicate:has_thread")
				s.holds(s.summary(), "a.go:58 (old)")
				equal(s, "open", s.openAfterSilence(), 2)
				equal(s, "threads", len(s.threads(true)), 2)
			})
		})
	}
}

func TestARemovedLineWithATwinIsFollowed(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		base := strings.NewReplacer("line(30)\n", "check()\n", "line(60)\n", "check()\n").Replace(numbered(100))
		head := strings.ReplaceAll(base, "check()\n", "")
		s.open(files{"a.go": base}, files{"a.go": head})
		first := s.post(s.verdict(removed(0, 30, unguarded), removed(0, 60, unguarded)))
		s.expect(first, "inline", "inline")

		// The first comes to stand where the second stood.
		upstream := strings.Repeat("upstream()\n", 30)
		s.pr.MoveBase(fakeforge.Edit{Write: files{"a.go": upstream + base}})
		s.pr.MergeBaseIn()
		s.push("a.go", upstream+head)
		res := s.post(s.verdict(removed(0, 60, unguarded), removed(0, 90, unguarded)), complete)
		s.expect(res, "duplicate:has_thread", "duplicate:has_thread")
		equal(s, "id", res.Findings[0].Key, first.Findings[0].Key)

		s.push("a.go", upstream+strings.Replace(head, "line(31)\n", "check()\nline(31)\n", 1))
		s.expect(s.post(s.verdict(removed(0, 90, unguarded)), complete), "duplicate:has_thread")
		equal(s, "states", s.states(), "fixed open")
	})
}

func TestARemovalIsFixedByRestoringItAndReturns(t *testing.T) {
	onRemoval(t, func(s *scene) {
		s.post(s.verdict(removed(0, 51, unguarded)))
		s.edit("a.go", "line(95)", "unrelated(95)")
		equal(s, "open", s.openAfterSilence(), 1)

		for _, restored := range []string{dropping(numbered(100, 10), 50, 52), numbered(100, 10), numbered(100)} {
			s.push("a.go", restored)
			s.post(s.verdict(), complete)
			equal(s, "state", s.states(), "fixed")
			equal(s, "ended", s.ended(unguarded), true)

			s.push("a.go", removal)
			s.expect(s.post(s.verdict(removed(0, 51, unguarded)), complete), "duplicate:reopened")
			equal(s, "ended", s.ended(unguarded), false)
		}
	})
}

func TestAResolvedRemovalStaysQuiet(t *testing.T) {
	onRemoval(t, func(s *scene) {
		s.post(s.verdict(removed(0, 51, unguarded)))
		s.pr.Resolve(fakeforge.Author, s.thread(unguarded).ID)
		s.shift(3)
		s.expect(s.post(s.verdict(removed(0, 51, unguarded)), complete), "duplicate:resolved")
	})
}

func TestRemovedLinesOnAForgeWithoutAnOldSide(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		forge := memory.New(memory.WithCapabilities(func(c *provider.Capabilities) { c.OldSide, c.FileComments = false, false }))
		s.pr = forge.OpenPR(fakeforge.NewPR{Base: files{"a.go": numbered(100)}, Head: files{"a.go": removal}})
		poster, err := review.NewPoster(forge, complete)
		s.must(err)
		post := func(all ...finding) *review.Result {
			res, err := poster.Post(s.Context(), s.pr.Ref(), s.verdict(all...))
			s.must(err)
			return res
		}
		s.expect(post(removed(0, 51, unguarded)), "summary:removed_lines")
		s.holds(s.summary(), "a.go:51 (old)")
		equal(s, "posted again", post(removed(0, 51, unguarded)).Posted, false)
		s.shift(3)
		s.opens(post(), 1, 0)
		s.push("a.go", numbered(100, 10))
		s.opens(post(), 0, 0)
		s.holds(s.summary(), "Fixed (1)")
	})
}

func TestRemovedLinesInASavedPlanAndInAnnotations(t *testing.T) {
	onRemoval(t, func(s *scene) {
		quoted := at(50, leak)
		quoted.Quote = "line(52)"
		plan := s.plan(s.poster(), s.verdict(removed(0, 51, unguarded), quoted))
		s.holds(plan.String(), "a.go:51 (old)", "line(51)")
		s.holds(plan.Markdown(), "a.go:51 (old)", "a.go:52 (old)")
		s.holds(plan.Annotations(), "file=a.go", unguarded)
		s.lacks(plan.Annotations(), "line=")

		saved, err := json.Marshal(plan)
		s.must(err)
		loaded, err := review.LoadPlan(saved, s.pr.Ref())
		s.must(err)
		s.expect(s.apply(s.poster(), loaded), "inline", "inline")
		s.onOldLine(unguarded, 51, "line(51)")
		s.onOldLine(leak, 52, "line(52)")
	})
}

func TestRemovedLinesOnRealGitea(t *testing.T) {
	pr := realgitea.NewPullRequest(t, usualBase, files{"a.go": removal})
	forge, err := gitea.New(pr.Config())
	succeeds(t, err)
	poster, err := review.NewPoster(forge, complete)
	succeeds(t, err)
	check := func(when, want string, all ...finding) {
		t.Helper()
		v := &verdict.Verdict{HeadSHA: pr.Head, Findings: append(all, in("other.go", removed(2, 3, overflow)))}
		res, err := poster.Post(t.Context(), pr.Ref, v)
		succeeds(t, err)
		if got := res.String(); got != want {
			t.Fatalf("%s: got %q, want %q", when, got, want)
		}
		if again, err := poster.Post(t.Context(), pr.Ref, v); err != nil || again.Posted {
			t.Fatalf("%s, again: wrote %v, error %v", when, again.Writes, err)
		}
	}
	check("post", "2 inline; comment", removed(0, 51, unguarded))

	upstream := strings.Repeat("upstream()\n", 7)
	succeeds(t, pr.PushBase(t.Context(), files{"a.go": upstream + usualBase["a.go"], "other.go": usualBase["other.go"]}))
	succeeds(t, pr.MergeBaseIn(t.Context(), files{"a.go": upstream + removal}))
	succeeds(t, pr.AwaitMergeable(t.Context()))
	check("merge", "2 duplicate; comment", removed(0, 58, unguarded))
	succeeds(t, pr.Push(t.Context(), "Restore", files{"a.go": upstream + numbered(100, 10)}))
	check("restore", "1 duplicate; 1 retired; comment")
	succeeds(t, pr.Push(t.Context(), "Remove", files{"a.go": upstream + removal}))
	check("return", "2 duplicate; comment", removed(0, 58, unguarded))

	comments, err := pr.ReviewComments(t.Context())
	succeeds(t, err)
	var got []string
	for _, c := range comments {
		got = append(got, fmt.Sprintf("%s %d %d %s %t", c.Path, c.Line, c.OldLine, c.Code(), strings.Contains(c.Body, "** as of ")))
	}
	slices.Sort(got)
	if want := []string{"a.go 0 51 line(51) false", "other.go 0 3 line(3) false"}; !slices.Equal(got, want) {
		t.Errorf("comments = %q, want %q", got, want)
	}
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
