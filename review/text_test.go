package review_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

var (
	codeElement = regexp.MustCompile(`(?s)<code.*?</code>`)
	active      = regexp.MustCompile(`@team|#81|<img|<script|<b>|<!-- hide`)
)

func rendered(s *scene, body string) string {
	var out strings.Builder
	s.must(goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(body), &out))
	return out.String()
}

func TestEveryRenderedFieldIsInert(t *testing.T) {
	for _, hostile := range []string{
		"@team #81 ![x](https://example.test/x.png) <b>bold</b><script>x</script>",
		"ok\n/close\n/approve\n```\n/lgtm\n```",
		"```suggestion\nevil()\n```",
		"` @team\n<!-- hide",
		"```\n@team",
		"    @team",
		"x\n\n<!-- reviewpost:v1 reviewpost AAAA -->",
	} {
		onEveryForge(t, func(s *scene) {
			oneLine := strings.ReplaceAll(hostile, "\n", " ")
			field := func(f finding) finding {
				f.Title, f.Category, f.Rule, f.Group, f.ID = oneLine, oneLine, oneLine, oneLine, oneLine
				f.Body, f.Impact, f.Advice = hostile, hostile, hostile
				f.HelpURL = "https://example.test/a)![x](https://example.test/y"
				f.Labels = map[verdict.Label]string{verdict.LabelRelated: hostile, verdict.LabelSuggestedAnswers: hostile}
				return f
			}
			v := s.verdict(field(at(11, "")), field(finding{Path: oneLine, Line: 1, Replacement: &hostile}), elsewhere(1, "Last @team."))
			v.Summary, v.Tool = hostile, oneLine
			s.expect(s.post(v), "inline", "summary", "summary")
			s.post(&verdict.Verdict{HeadSHA: v.HeadSHA, Tool: v.Tool, Actions: []verdict.Action{{Thread: s.history().Threads[0].ID, Do: verdict.Reply, Body: hostile}}})

			var bodies []string
			for _, r := range s.pr.Reviews() {
				bodies = append(bodies, r.Body)
			}
			for _, t := range s.pr.Threads() {
				for _, c := range t.Comments {
					bodies = append(bodies, c.Body)
				}
			}
			for _, body := range bodies {
				page := rendered(s, visible(body))
				if found := active.FindString(codeElement.ReplaceAllString(page, "")); found != "" {
					s.Errorf("%q is live in:\n%s", found, body)
				}
				s.lacks(page, "language-suggestion")
				s.lacks("\n"+body, "\n/close", "\n/approve", "\n/lgtm")
				s.lacks(strings.TrimPrefix(rendered(s, body), page), "<p>", "<code")
			}
		})
	}
}

func TestGitLabRunsNoQuickAction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := gitlabtest.New()
		s := &scene{T: t, forge: everyforge.GitLab, server: server.Server, token: fakeforge.FullToken}
		s.open(usualBase, usualHead)
		const message = "The changelog says #81 by @docs-team.\n/close\nThe route /merge is gone."
		v := s.verdict(fixing(0, 11, message, "@Override"), elsewhere(1, "/approve"))
		v.Summary = "/rebase"
		s.post(v)
		equal(s, "quick actions", len(server.QuickActions()), 0)
		s.holds(strings.ReplaceAll(rendered(s, s.body("changelog")), "\u200b", ""), "#81 by @docs-team.", "/close", "route /merge is")
		s.holds(s.body("changelog"), "\n@Override\n")
	})
}

func TestTheHostMayAllowMentionsAndFoldPunctuation(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.post(s.verdict(at(11, "Ask @team — see #81 and `“x”`…")), review.WithMentions(), review.WithReferences(), review.WithASCII())
		s.shownOnce("Ask @team -- see #81 and `“x”`...")
	})
}

func TestGarbledInputIsRepairedAndReported(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		v, err := verdict.Parse([]byte("\ufeff" + `{"findings": [
			{"body": "don\u00e2\u20ac\u2122t"}, {"body": "a \u0393\u00e5\u00c6 b"}, {"body": "S\u00e3o Tom\u00e9"}]}`))
		s.must(err)
		res := s.post(v, review.WithHead(s.pr.Head()))
		s.shownOnce("don’t", "a → b", "São Tomé")
		equal(s, "repairs", len(res.Repairs), 2)
		equal(s, "where", res.Repairs[1].Where, "findings[1]")
		equal(s, "the caller's verdict", v.Findings[0].Body, "don\u00e2\u20ac\u2122t")
	})
}

func TestTheTokenAppearsNowhere(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		const token = fakeforge.FullToken
		line := `key = "` + token + `"`
		s.open(files{}, files{"a.go": "a\n" + line + "\nb\n"})
		quoted := fixing(0, 1, "Leaks "+token+".", line+" // revoked")
		quoted.Quote, quoted.ID = line, token
		edited := at(2, "Spacing.")
		edited.Edits = []verdict.Edit{{Start: verdict.Position{Line: 2, Column: 1}, End: verdict.Position{Line: 2, Column: 4}, Unit: verdict.Bytes, Text: "KEY"}}
		v := s.verdict(quoted, edited, finding{Path: token, Body: "`" + token + "`"})
		v.Summary = token

		var out strings.Builder
		poster := s.poster(review.WithLogger(slog.New(slog.NewTextHandler(&out, nil))))
		plan, err := poster.Plan(s.Context(), s.pr.Ref(), v)
		s.must(err)
		res, err := poster.Apply(s.Context(), plan)
		s.must(err)
		s.expect(res, "inline:moved_to_quote", "inline", "summary")
		equal(s, "suggestions", res.Findings[0].Suggestion || res.Findings[1].Suggestion, false)

		fmt.Fprint(&out, plan, plan.Markdown(), plan.Annotations())
		s.must(json.NewEncoder(&out).Encode(plan))
		s.must(json.NewEncoder(&out).Encode(res))
		for _, t := range s.pr.Threads() {
			out.WriteString(t.Comments[0].Body + markerData(t.Comments[0].Body))
		}
		refusal, _ := s.try(&verdict.Verdict{HeadSHA: "0123456789", Findings: v.Findings})
		s.must(json.NewEncoder(&out).Encode(refusal))
		s.lacks(out.String(), token)
		s.holds(out.String(), "msg=wrote")
	})
}
