package preset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

// In each life, a first review finds both of these. The author fixes the blocker, and
// a second review leaves the other open. The author fixes that, and a third approves.
const (
	leak = "The handle is never closed."
	slow = "This sorts on every call."
)

func (s *scene) fixLeak() { s.edit("step(5)\n", "defer step(5)\ncheck()\n") }
func (s *scene) fixSlow() { s.edit("step(80)\n", "cached(80)\n") }

// stands checks the states of the two findings and the vote. Neither finding may
// have a second thread.
func (s *scene) stands(states string, vote provider.Event, opts ...review.Option) {
	s.Helper()
	var got []string
	posted := s.history(opts...).Findings
	for _, text := range []string{leak, slow} {
		for _, f := range posted {
			if f.Body == text {
				got = append(got, string(f.State))
			}
		}
		threads := 0
		for _, t := range s.pr.Threads() {
			if t.Path != "" && strings.Contains(t.Comments[0].Body, text) {
				threads++
				equal(s, "resolved: "+text, t.Resolved, s.caps().Resolve && len(got) > 0 && got[len(got)-1] != "open")
			}
		}
		equal(s, "threads: "+text, threads, 1)
	}
	equal(s, "states", strings.Join(got, " "), states)
	equal(s, "vote", s.vote(), vote)
}

// read parses a verdict in a workflow's own format, as made at the head.
func (s *scene) read(format string, args ...any) *verdict.Verdict {
	v := must(verdict.Parse(fmt.Appendf(nil, format, args...)))
	v.HeadSHA = s.pr.Head()
	return v
}

// lifted is the vote once our request for changes has nothing behind it.
func (s *scene) lifted() provider.Event {
	if s.caps().LiftRequest {
		return ""
	}
	return provider.EventRequestChanges
}

func TestDualLife(t *testing.T) {
	onEveryForge(t, "dual", func(s *scene) {
		round := func(n int, word, outcome, findings string) preset.DualResult {
			v := s.read("{verdict: %s, round: %d, run_id: r1, head_sha: '%s', reviewer_a: {model: a, outcome: %s}, reviewer_b: {model: b, outcome: %[4]s}, agreed_findings: [%s]}",
				word, n, s.pr.Head(), outcome, findings)
			res := preset.DualResultOf(s.post(v, review.WithApproval(), review.WithComplete(), review.WithBotName("bot")))
			equal(s, "status", res.Status, preset.Completed)
			return res
		}
		row := func(line int, severity, text string) string {
			return fmt.Sprintf("{file: long.go, line: %d, severity: %s, scenario: %s, fix: Mend it.},", line, severity, text)
		}
		bot := review.WithBotName("bot")
		equal(s, "new comments", round(1, "CRITICALS_FOUND", "findings", row(5, "critical", leak)+row(80, "medium", slow)).InlineComments, 2)
		s.stands("open open", provider.EventRequestChanges, bot)

		s.fixLeak()
		equal(s, "new comments", round(2, "FINDINGS_FOUND", "findings", row(81, "medium", slow)).InlineComments, 0)
		s.stands("fixed open", s.lifted(), bot)

		s.fixSlow()
		equal(s, "event", round(3, "CONVERGED", "greenlight", "").Event, "APPROVE")
		s.stands("fixed fixed", provider.EventApprove, bot)
		s.shows("Round 1", "Round 2", "Round 3")
	})
}

func TestWorkbenchLife(t *testing.T) {
	onEveryForge(t, "workbench", func(s *scene) {
		bot := review.WithBotName("bot")
		post := func(decision verdict.Decision, rows ...string) *review.Result {
			s.preset = must(preset.Workbench(preset.WorkbenchConfig{Decision: decision}))
			v := must(verdict.ParseWorkbench([]byte("[" + strings.Join(rows, ",") + "]")))
			return s.post(v, review.WithHead(s.pr.Head()), review.WithApproval(), review.WithComplete(), bot)
		}
		row := func(line int, severity, text string) string {
			return fmt.Sprintf(`{"anchor": "inline", "path": "long.go", "line": %d, "severity": %q, "body": %q}`, line, severity, text)
		}
		equal(s, "follow up", preset.WorthFollowUp(post(verdict.Comment, row(5, "Critical", leak), row(80, "Medium", slow))), true)
		s.stands("open open", "", bot)
		equal(s, "follow up on an approval that overlooks the blocker", preset.WorthFollowUp(post(verdict.Approve)), true)
		s.stands("open open", "", bot)

		s.fixLeak()
		post(verdict.Comment, row(81, "Medium", slow))
		s.stands("fixed open", "", bot)
		s.shows("Posted 0 inline comment(s) and 0 PR-level note(s), deduped 1.")
		equal(s, "liked", len(s.saying(slow).Comments[0].Likes) == 1, s.caps().Like)

		s.fixSlow()
		equal(s, "follow up", preset.WorthFollowUp(post(verdict.Approve)), false)
		s.stands("fixed fixed", provider.EventApprove, bot)
		s.shows("**Review Decision: APPROVE**")
	})
}

func TestGradedLife(t *testing.T) {
	onEveryForge(t, "graded", func(s *scene) {
		bot := review.WithBotName("bot")
		post := func(kind, word, more string, rows ...string) *verdict.Verdict {
			v := s.read(`{"prNumber": 7, "repository": "shop", "botPrefix": "[Bo's bot]", "reviewType": %q, "verdict": %q, "outputFormatMarkdown": "Seen.",
				"questions": [{"file": "long.go", "line": 40, "uncertainty": "Who calls this?"}], %s "findings": [%s]}`, kind, word, more, strings.Join(rows, ","))
			s.post(v, review.WithApproval(), review.WithComplete(), bot)
			return v
		}
		row := func(line int, severity, text string) string {
			return fmt.Sprintf(`{"file": "long.go", "line": %d, "severity": %q, "blocker": %t, "category": "Bug", "issue": %q}`, line, severity, text == leak, text)
		}
		post("initial", "REQUEST_CHANGES", "", row(5, "CRITICAL", leak), row(80, "MEDIUM", slow))
		s.stands("open open", provider.EventRequestChanges, bot)

		s.fixLeak()
		post("re-review", "APPROVE_WITH_COMMENTS", "", row(81, "MEDIUM", slow))
		s.stands("fixed open", s.lifted(), bot)

		s.fixSlow()
		v := post("re-review", "APPROVE", `"isSmallDelta": true, "smallDeltaSummary": "Cached vs. Sorted is settled.", "mergeStrategy": "noFastForward",`)
		s.stands("fixed fixed", provider.EventApprove, bot)
		for _, once := range []string{"# PR Review:", "## Re-Review Summary:", "Cached vs. Sorted", "[QUESTION]"} {
			equal(s, "times shown: "+once, strings.Count(s.page(), once), 1)
		}
		equal(s, "merging", s.poster(bot).Merge(s.Context(), s.pr.Ref(), v.HeadSHA, preset.GradedMergeStrategy(v)), nil)
		equal(s, "state", s.pr.Info().State, provider.Merged)
	})
}

func TestADKLife(t *testing.T) {
	onEveryForge(t, "adk", func(s *scene) {
		bot := review.WithBotName("bot")
		post := func(recommendation, fixed string, rows ...string) (ready bool) {
			var action string
			if fixed != "" {
				action = fmt.Sprintf(`{"comment_id": "%d", "decision": "resolve", "reason": "The diff mends it."}`, s.saying(fixed).ID)
			}
			v := s.read(`{"recommendation": %q, "summary": "Seen.", "existing_comment_actions": [%s], "findings": [%s]}`, recommendation, action, strings.Join(rows, ","))
			return preset.ADKAudit(s.post(v, review.WithApproval(), review.WithIncremental(), bot)).ApproveReady
		}
		row := func(line int, severity, text string) string {
			return fmt.Sprintf(`{"file": "long.go", "line_start": %d, "line_end": %[1]d, "severity": %q, "body": %q, "suggestion": "Mend it there."}`, line, severity, text)
		}
		equal(s, "ready", post("request_changes", "", row(5, "blocker", leak), row(80, "should-have", slow)), false)
		s.stands("open open", provider.EventRequestChanges, bot)

		s.fixLeak()
		equal(s, "ready", post("comment_only", leak, row(81, "should-have", slow)), true)
		s.stands("settled open", s.lifted(), bot)

		s.fixSlow()
		equal(s, "ready", post("approve", slow), true)
		s.stands("settled settled", provider.EventApprove, bot)
		equal(s, "replies", strings.Count(s.page(), "Resolving: The diff mends it."), 2)
		equal(s, "state", s.pr.Info().State, provider.Open)
	})
}

func TestPlainLife(t *testing.T) {
	onEveryForge(t, "plain", func(s *scene) {
		v := s.verdict(at(5, leak), at(80, slow))
		v.Findings[0].Severity = verdict.Critical
		s.post(v)
		s.stands("open open", "")
		equal(s, "why not approved", s.whyNotApproved(v), review.ReasonBlocker)

		s.fixLeak()
		s.pr.Reply(fakeforge.Author, s.saying(slow).ID, "It is only ten items.")
		v = s.verdict()
		v.Actions = []verdict.Action{act(verdict.AddressedByFix, s.saying(leak)), act(verdict.NeedsOurPushback, s.saying(slow))}
		s.post(v, review.WithIncremental())
		s.stands("fixed open", "")
		equal(s, "replies", strings.Count(s.page(), "Because."), 1)
		equal(s, "why not approved", s.whyNotApproved(v), preset.ReasonOpenThread)

		s.fixSlow()
		v = s.verdict()
		v.Actions, v.Decision = []verdict.Action{act(verdict.AddressedByFix, s.saying(slow))}, verdict.Approve
		s.post(v, review.WithIncremental(), review.WithApproval())
		s.stands("fixed fixed", "")
		equal(s, "why not approved", s.whyNotApproved(v), "")
		s.stands("fixed fixed", provider.EventApprove)
		s.shows("Looks good to me.")
	})
}
