package review_test

import (
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestHistorySaysWhatPeopleDid(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak), at(40, overflow)))
		id := s.thread(leak).ID
		reply, _ := s.pr.Reply(fakeforge.Author, id, "No.")
		s.pr.Like(fakeforge.Reviewer, id)
		s.pr.Dislike(fakeforge.Author, id)
		s.pr.Resolve(fakeforge.Reviewer, id)

		threads := s.history(review.WithReactions()).Threads
		got, untouched := threads[0], threads[1]
		equal(s, "time of the reply", got.Comments[1].Created.Equal(reply.Created), true)
		equal(s, "time of the finding", got.Comments[0].Created.Equal(s.thread(leak).Comments[0].Created), true)
		equal(s, "states", s.states(), "settled open")
		equal(s, "resolver of an open thread", untouched.ResolvedBy, nil)
		if s.forge.Name != everyforge.AzureDevOps.Name { // It does not say.
			equal(s, "resolver", got.ResolvedBy.Name, fakeforge.Reviewer.Login)
		}
		thumbs := map[string][2]int{"github": {1, 1}, "gitlab": {1, 1}, "gitea": {1, 1}, "azuredevops": {1, 0}}[s.forge.Name]
		equal(s, "thumbs", [2]int{got.Comments[0].ThumbsUp, got.Comments[0].ThumbsDown}, thumbs)
		equal(s, "other thumbs", untouched.Comments[0].ThumbsUp+untouched.Comments[0].ThumbsDown, 0)
	})
}

func TestHistoryFindsABotThatGoesByItsTool(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		by := func(tool string, v *verdict.Verdict) {
			v.Tool = tool
			s.post(v)
		}
		by("vet", s.linted(at(40, overflow)))
		equal(s, "last reviewed beside a linter", s.history().LastReviewed, "")

		by("sage", s.verdict(at(11, leak)))
		h := s.history()
		equal(s, "bot", h.Bot, "sage")
		equal(s, "other bots", strings.Join(h.OtherBots, " "), "vet")
		equal(s, "findings", len(h.Findings), 1)
		equal(s, "finding", h.Findings[0].Body, leak)
		equal(s, "last reviewed", provider.SameCommit(h.LastReviewed, s.pr.Head()), true)

		by("oracle", s.verdict(at(13, unchecked)))
		_, err := s.poster().History(s.Context(), s.pr.Ref())
		equal(s, "reason", review.ReasonOf(err), review.ReasonInvalidArgument)
		s.holds(err.Error(), "sage", "oracle")
		equal(s, "findings by name", s.history(review.WithBotName("oracle")).Findings[0].Body, unchecked)
	})
}

func TestACleanReviewCanBeRemembered(t *testing.T) {
	for name, opt := range map[string]review.Option{"always": review.WithSummary(review.SummaryAlways), "incremental": incremental} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				for range 2 {
					s.post(s.verdict(), opt)
					h := s.history()
					equal(s, "last reviewed", provider.SameCommit(h.LastReviewed, s.pr.Head()), true)
					equal(s, "diff since", h.DiffSince, "")
					equal(s, "comments", len(s.pr.Threads()), 1)
					s.shift(1)
				}

				// What a failed run should have seen is still to be reviewed.
				reviewed, failed := s.history().LastReviewed, s.verdict()
				failed.Failure = "the model timed out"
				s.post(failed, opt)
				equal(s, "last reviewed after a failure", s.history().LastReviewed, reviewed)
				s.holds(s.history().DiffSince, "+inserted()")
			})
		})
	}
}

func TestHeaderFooterAndWalkthroughOutlastPushes(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		frame := review.Options(review.WithPreamble("## Sage"), review.WithFooter("_Ask @sage._"))
		saying := func(words string) *verdict.Verdict {
			v := s.verdict(at(11, leak))
			v.Summary = words
			return v
		}
		shows := func(parts ...string) {
			s.Helper()
			summary := strings.TrimSpace(s.summary())
			equal(s, "framed", strings.HasPrefix(summary, "## Sage") && strings.HasSuffix(summary, "_Ask @sage._"), true)
			s.shownOnce(parts...)
		}
		s.post(saying("First words."), frame, review.WithWalkthrough("It adds a cache."))
		shows("It adds a cache.", "First words.")

		s.edit("a.go", "line(90)", "more(90)")
		s.post(s.verdict(), frame, incremental)
		shows("It adds a cache.", "First words.")

		s.post(s.acting(leak, verdict.Reply, "Noted."), frame)
		shows("It adds a cache.", "First words.")

		s.edit("a.go", "line(91)", "more(91)")
		s.post(saying("Second words."), frame, complete)
		shows("It adds a cache.", "Second words.")
		s.lacks(s.summary(), "First words.")

		s.post(saying("Second words."), frame, review.WithWalkthrough("It adds a queue."))
		shows("It adds a queue.", "Second words.")
		s.lacks(s.summary(), "cache")
	})
}

func TestAWalkthroughAloneStartsASummary(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(), review.WithWalkthrough("It adds a cache."))
		s.shownOnce("It adds a cache.")
	})
}

func TestTheWalkthroughIsInertAndMasked(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		const password = "correct-horse-battery"
		text := "Ask @team ![x](https://example.test/x.png) <script>x</script>\n/close\n\n" + password + " " + s.token + "\n\n```\n<!-- open"
		s.post(s.verdict(at(11, leak)), review.WithWalkthrough(text), review.WithSecrets(password))
		for range 2 {
			body := s.thread("Reviewed `").Comments[0].Body
			s.lacks(body+markerData(body), password, s.token)
			s.lacks(visible(body), "\n/close")
			html := rendered(s, visible(body))
			s.lacks(html, " @team", "<img", "<script")
			s.holds(html, "Ask ", "Reviewed <code>")
			s.shift(1)
			s.post(s.verdict(), incremental)
		}
	})
}

func TestAReviewEndsThePendingStatus(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		opts := review.Options(review.WithBotName("sage"), review.WithStatus(), incremental)
		status := func(want provider.StatusState) {
			s.Helper()
			got, _ := s.pr.Status("reviewpost/sage")
			equal(s, "status", got.State, want)
		}
		failed := s.verdict()
		failed.Failure = "the model timed out"
		for _, run := range []struct {
			v    *verdict.Verdict
			want provider.StatusState
		}{
			{failed, provider.StatusFailure},
			{s.verdict(), provider.StatusSuccess},
			{s.verdict(), provider.StatusSuccess},
			{s.verdict(rated(verdict.High, at(11, leak))), provider.StatusFailure},
		} {
			s.must(s.poster(opts).Pending(s.Context(), s.pr.Ref()))
			status(provider.StatusPending)
			s.post(run.v, opts)
			status(run.want)
		}

		old := s.pr.Head()
		s.shift(1)
		err := s.poster(opts).Pending(s.Context(), s.pr.Ref(), review.WithHead(old))
		equal(s, "reason", review.ReasonOf(err), review.ReasonStale)
		status("")
	})
}

func TestAMovedBaseIsNoNewsForARunsOwnSummary(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		inReview := review.WithSummary(review.SummaryInReview)
		equal(s, "posted a clean review", s.post(s.verdict(), inReview).Posted, false)
		s.post(s.verdict(at(11, leak)), inReview)
		s.pr.MoveBase(fakeforge.Edit{Write: files{"upstream.go": "new\n"}})
		s.pr.MergeBaseIn()
		equal(s, "posted after a merge", s.post(s.verdict(at(11, leak)), inReview).Posted, false)
	})
}
