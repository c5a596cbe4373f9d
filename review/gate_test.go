package review_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

var withStatus = review.WithStatus()

func grave(line int, body string) finding { return rated(verdict.High, at(line, body)) }

func flagged(f finding) finding {
	f.Blocker = true
	return f
}

// statusOf returns the state of the newest status on a commit, whatever its name, or "".
func (s *scene) statusOf(commit string) provider.StatusState {
	all := s.pr.Statuses(commit)
	if len(all) == 0 {
		return ""
	}
	return all[len(all)-1].State
}

// gated posts with a status. It checks that the gate fails for a reason, or passes
// for none, and that the dry run, the result and the head's status all say so.
func (s *scene) gated(why review.Reason, v *verdict.Verdict, opts ...review.Option) *review.Result {
	s.Helper()
	opts = append(slices.Clip(opts), withStatus)
	predicted := s.plan(s.poster(opts...), v).Result.Gate
	res, err := s.try(v, opts...)
	s.must(err)
	equal(s, "gate's reason", res.Gate.Reason, why)
	equal(s, "gate passes", res.Gate.Passes, why == "")
	equal(s, "predicted gate", *predicted, *res.Gate)
	equal(s, "status", s.statusOf(s.pr.Head()), map[bool]provider.StatusState{true: provider.StatusSuccess, false: provider.StatusFailure}[why == ""])
	again, err := s.try(v, opts...)
	s.must(err)
	equal(s, "gate of a rerun", *again.Gate, *res.Gate)
	equal(s, "writes of a rerun", fmt.Sprint(s.server.Writes()), "[]")
	return res
}

const gatePasses, gateBlocked review.Reason = "", review.ReasonOpenFindings

func TestAnOpenBlockerFailsTheGateUntilItEnds(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		first := s.pr.Head()
		res := s.gated(gateBlocked, s.deciding(verdict.RequestChanges, grave(11, leak), at(40, overflow)), complete)
		equal(s, "failing", res.Gate.Findings, 1)
		status, _ := s.pr.Status("reviewpost")
		equal(s, "link", status.URL, res.URL)
		s.holds(status.Description, "1 finding")

		// Silence about unchanged code, and that of a run which covers less, is no evidence.
		s.gated(gateBlocked, s.verdict(), complete)
		s.edit("a.go", "changed(11)", "closed(11)")
		s.gated(gateBlocked, s.verdict())
		s.gated(gateBlocked, s.verdict(), review.WithCompletePaths("other.go"))
		s.gated(gateBlocked, s.verdict(), complete, review.WithIncremental())

		s.gated(gatePasses, s.deciding(verdict.Approve, at(40, overflow)), complete, approval)
		equal(s, "vote", s.vote(), provider.EventApprove)
		equal(s, "status of the first head", s.statusOf(first), provider.StatusFailure)
	})
}

func TestASettledBlockerFailsOnlyALintersGate(t *testing.T) {
	for linter, want := range map[bool]review.Reason{true: gateBlocked, false: gatePasses} {
		onEveryForge(t, func(s *scene) {
			v := s.deciding(verdict.Approve, grave(11, leak))
			v.Linter = linter
			s.gated(gateBlocked, v, complete, approval)
			s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
			res := s.gated(want, v, complete, approval)
			s.opens(res, 0, 0)
			equal(s, "approval held by", res.EventReason, review.ReasonBlocker)
			s.gated(want, s.acting(leak, verdict.Reply, "Noted."))
		})
	}
}

func TestTheGatesThreshold(t *testing.T) {
	question, suppressed := grave(11, leak), grave(11, leak)
	question.Kind, suppressed.Suppressed = verdict.Question, "nolint"
	for name, tc := range map[string]struct {
		f      finding
		failOn verdict.Severity
		want   review.Reason
	}{
		"below":        {at(11, leak), verdict.High, gatePasses},
		"at":           {at(11, leak), verdict.Medium, gateBlocked},
		"above":        {at(11, leak), verdict.Low, gateBlocked},
		"high":         {grave(11, leak), verdict.Critical, gatePasses},
		"flagged low":  {flagged(rated(verdict.Low, at(11, leak))), verdict.Critical, gateBlocked},
		"flagged high": {flagged(grave(11, leak)), verdict.Critical, gateBlocked},
		"no thread":    {elsewhere(3, leak), verdict.Medium, gateBlocked},
		"question":     {question, verdict.Low, gatePasses},
		"suppressed":   {suppressed, verdict.Low, gatePasses},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.gated(tc.want, s.verdict(tc.f), review.WithGate(tc.failOn))
				// The markers alone lead to the same answer.
				s.push("unrelated.go", "package a\n")
				s.gated(tc.want, s.verdict(), review.WithGate(tc.failOn), review.WithIncremental())
			})
		})
	}
}

func TestOldAndExcludedFindingsPassTheGate(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.gated(gatePasses, s.linted(grave(9, leak), grave(90, leak), flagged(elsewhere(3, overflow))))
		s.gated(gatePasses, s.linted(flagged(grave(11, leak))), review.WithExclude("a.go"))
	})
}

func TestFindingsThatAreOnlyCountedFailTheGate(t *testing.T) {
	onSampledForges(t, func(s *scene) {
		var all findings
		for n := range 30 {
			all = append(all, bulky(n, s.caps().MaxBody/8, verdict.Medium))
		}
		opts := []review.Option{review.WithMaxThreads(0), review.WithSummaryPages(1), review.WithGate(verdict.Medium)}
		res := s.gated(gateBlocked, s.verdict(all...), opts...)
		equal(s, "some are omitted", res.Count(review.Omitted) > 0, true)
		equal(s, "failing", res.Gate.Findings, 30)
		s.push("unrelated.go", "package a\n")
		equal(s, "failing", s.gated(gateBlocked, s.verdict(), opts...).Gate.Findings, 30)
	})
}

func TestARunThatProvesNothingFailsTheGate(t *testing.T) {
	for name, tc := range map[string]struct {
		spoil func(*verdict.Verdict)
		want  review.Reason
	}{
		"failed":       {func(v *verdict.Verdict) { v.Failure = "timed out" }, review.ReasonRunFailed},
		"summary only": {func(v *verdict.Verdict) { v.SummaryOnly, v.Summary = true, "I could not look." }, review.ReasonRunFailed},
		"wrong root": {func(v *verdict.Verdict) {
			v.Linter, v.Findings = true, findings{in("/elsewhere/src/x.go", grave(3, leak))}
		}, review.ReasonNoFileMatched},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.gated(gatePasses, s.verdict(at(11, leak)))
				v := s.verdict()
				tc.spoil(v)
				s.gated(tc.want, v, complete)
				s.gated(gatePasses, s.verdict(at(11, leak)))
			})
		})
	}
}

func TestAnAnswerIsNoReviewForTheGate(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.gated(gateBlocked, s.verdict(grave(11, leak), at(40, overflow)))
		s.gated(gateBlocked, s.acting(leak, verdict.Reply, "It still leaks."))
		s.gated(gatePasses, s.acting(leak, verdict.AddressedByValidReply, "You are right."))

		failed := s.verdict()
		failed.Failure = "timed out"
		s.gated(review.ReasonRunFailed, failed)
		s.gated(review.ReasonRunFailed, s.acting(overflow, verdict.Reply, "Yes."))

		s.shift(2)
		res := s.post(s.acting(overflow, verdict.Reply, "Still so."), withStatus)
		equal(s, "gate's reason", res.Gate.Reason, review.ReasonNotReviewed)
		equal(s, "status", s.statusOf(s.pr.Head()), "")
	})
}

func TestAnAnswerKeepsWhatFailedTheLastReview(t *testing.T) {
	reject := review.WithTriage(func(context.Context, *finding) (bool, error) { return false, nil })
	onEveryForge(t, func(s *scene) {
		s.gated(gatePasses, s.verdict(at(40, overflow)))
		s.gated(gateBlocked, s.verdict(grave(11, leak)), reject)
		s.gated(gateBlocked, s.acting(overflow, verdict.Reply, "Yes."))

		lost := s.verdict(in("/elsewhere/src/x.go", grave(3, leak)))
		lost.Linter = true
		s.gated(review.ReasonNoFileMatched, lost)
		s.gated(review.ReasonNoFileMatched, s.acting(overflow, verdict.Reply, "Indeed."))

		grow := s.stacked()
		s.gated(gatePasses, s.verdict(at(40, overflow)))
		grow()
		s.gated(review.ReasonDiffGrew, s.acting(overflow, verdict.Reply, "Yes."))
		s.gated(gatePasses, s.verdict(at(40, overflow)))
	})
}

// stacked opens a pull request on top of another, and returns what gives it both changes.
func (s *scene) stacked() (grow func()) {
	s.open(usualBase, files{"a.go": usualBase["a.go"], "other.go": numbered(20, 5)})
	trunk, lower := s.pr.Info(), s.pr.Head()
	s.push("a.go", usualHead["a.go"])
	s.pr.Retarget("lower", lower)
	return func() { s.pr.Retarget(trunk.Target, trunk.Base) }
}

func TestAPassIsForTheDiffThatWasReviewed(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		grow := s.stacked()
		v := s.verdict(at(11, leak))
		v.BaseSHA = s.pr.Info().Base
		s.gated(gatePasses, v)
		grow()
		s.gated(review.ReasonDiffGrew, v)
		v.BaseSHA = s.pr.Info().Base
		s.gated(gatePasses, v)

		// A target that merely advances changes nothing.
		s.pr.MoveBase(fakeforge.Edit{Write: files{"new.go": "package a\n"}})
		equal(s, "posted", s.gated(gatePasses, v).Posted, false)
	})
}

func TestAVerdictRefusedForItsBaseTakesAPassBack(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		grow := s.stacked()
		v := s.verdict(elsewhere(5, leak))
		v.BaseSHA = s.pr.Info().Base
		s.gated(gatePasses, v)
		grow()
		_, err := s.try(v, withStatus)
		equal(s, "reason", review.ReasonOf(err), review.ReasonStaleBase)
		// Azure DevOps ties a status to an iteration, and a new target starts one without it.
		if s.forge.Name != everyforge.AzureDevOps.Name {
			equal(s, "status", s.statusOf(s.pr.Head()), provider.StatusFailure)
		}
		s.refused(review.ReasonStaleBase, v, withStatus)
	})
}

func TestAStatusIsForTheReviewedHead(t *testing.T) {
	anyHead := review.WithOverrides(review.ReasonStale)
	onEveryForge(t, func(s *scene) {
		clean, blocking := s.verdict(at(40, overflow)), s.verdict(grave(11, leak))
		s.push("unrelated.go", "package a\n")
		s.refused(review.ReasonStale, clean, withStatus)
		equal(s, "gate's reason", s.post(clean, withStatus, anyHead).Gate.Reason, review.ReasonOlderHead)
		equal(s, "status", s.statusOf(s.pr.Head()), "")

		// A late verdict leaves the head's pass alone, unless it leaves a blocker open.
		s.gated(gatePasses, s.verdict())
		s.refused(review.ReasonStale, blocking, withStatus)
		s.post(clean, withStatus, anyHead)
		equal(s, "status", s.statusOf(s.pr.Head()), provider.StatusSuccess)
		s.gated(gateBlocked, blocking, anyHead)
	})
}

func TestAPushDuringThePostGetsNoPass(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.atFirstWrite(func() { s.shift(2) })
		res, _ := s.try(s.verdict(at(11, leak)), withStatus)
		equal(s, "gate passes", res.Gate.Passes, false)
		equal(s, "status", s.statusOf(s.pr.Head()), "")
	})
}

func TestATrialMergesStatusIsOnTheHead(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.pr.MoveBase(fakeforge.Edit{Write: files{"new.go": "package a\n"}})
		v := s.verdict(at(11, leak))
		v.HeadSHA = s.pr.TrialMerge()
		s.must(s.poster().Pending(s.Context(), s.pr.Ref(), review.WithHead(v.HeadSHA)))
		equal(s, "status", s.statusOf(s.pr.Head()), provider.StatusPending)
		s.gated(gatePasses, v)
		s.gated(gatePasses, s.acting(leak, verdict.Reply, "Yes."))
		equal(s, "status of the merge", s.statusOf(v.HeadSHA), "")
	})
}

func TestPendingThenPost(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		old := s.pr.Head()
		for range 2 {
			s.must(s.poster().Pending(s.Context(), s.pr.Ref()))
			s.must(s.poster().Pending(s.Context(), s.pr.Ref(), review.WithHead(old)))
			equal(s, "status", s.statusOf(old), provider.StatusPending)
			s.gated(gatePasses, s.verdict())
		}
		s.shift(1)
		for _, opt := range []review.Option{review.WithHead(old), review.WithCheckout(old, "")} {
			equal(s, "reason", review.ReasonOf(s.poster().Pending(s.Context(), s.pr.Ref(), opt)), review.ReasonStale)
		}
		s.pr.Close()
		equal(s, "reason", review.ReasonOf(s.poster().Pending(s.Context(), s.pr.Ref())), review.ReasonPRNotOpen)
		equal(s, "status", s.statusOf(s.pr.Head()), "")
	})
}

func TestEachBotHasItsOwnStatus(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.gated(gateBlocked, s.verdict(grave(11, leak)), review.WithBotName("security"))
		for _, name := range []string{"style", "reviewpost/security", "bug \U0001F41B", strings.Repeat("long", 50)} {
			s.gated(gatePasses, s.verdict(), review.WithBotName(name), complete)
		}
		status, _ := s.pr.Status("reviewpost/security")
		equal(s, "state", status.State, provider.StatusFailure)
		equal(s, "statuses", len(fakeforge.Newest(s.pr.Statuses(s.pr.Head()))), 5)
	})
}

func TestTheStatusFollowsTheSummary(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict(grave(11, leak))
		s.gated(gateBlocked, v)
		s.pr.DeleteThread(s.thread("Reviewed `").ID)
		res := s.gated(gateBlocked, v)
		status, _ := s.pr.Status("reviewpost")
		equal(s, "link", status.URL, res.URL)
	})
}

// forbidding answers 403 to the writes that it picks.
type forbidding struct {
	http.RoundTripper
	picks func(*http.Request) bool
}

func (f forbidding) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method != http.MethodGet && f.picks(r) {
		return answer(http.StatusForbidden, `{"message": "Resource not accessible by integration"}`, "Content-Type", "application/json")
	}
	return f.RoundTripper.RoundTrip(r)
}

func (s *scene) forbid(picks func(*http.Request) bool) (restore func()) {
	allowed := s.forge
	s.forge.NewProvider = func(cfg provider.Config) (provider.Provider, error) {
		cfg.HTTPClient = &http.Client{Transport: forbidding{cfg.HTTPClient.Transport, picks}}
		return allowed.NewProvider(cfg)
	}
	return func() { s.forge = allowed }
}

func setsStatus(r *http.Request) bool {
	return strings.Contains(strings.ToLower(r.URL.Path), "/statuses")
}

func TestATokenThatMayNotSetAStatus(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.gated(gatePasses, s.verdict())
		s.forbid(setsStatus)
		res, err := s.try(s.verdict(grave(11, leak)), withStatus)
		equal(s, "reason", review.ReasonOf(err), review.ReasonOf(provider.ErrForbidden))
		s.expect(res, "inline")
		s.holds(s.summary(), "1 blocking")
		equal(s, "gate's reason", res.Gate.Reason, gateBlocked)
	})
}

func TestACallThatFailsLeavesNoPass(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.gated(gatePasses, s.verdict())
		for range 2 {
			restore := s.forbid(func(r *http.Request) bool { return !setsStatus(r) && !strings.HasSuffix(r.URL.Path, "graphql") })
			res, err := s.try(s.verdict(at(11, leak)), withStatus)
			equal(s, "failed", err != nil && !res.Gate.Passes, true)
			equal(s, "status", s.statusOf(s.pr.Head()), provider.StatusFailure)
			restore()
			s.shift(0)
		}
		s.gated(gatePasses, s.verdict(at(11, leak)))
	})
}

func TestAPassIsTakenBackBeforeABlockerIsPosted(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.gated(gatePasses, s.verdict())
		ctx, kill := context.WithCancel(s.Context())
		defer kill()
		s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
			if r.Write && bytes.Contains(r.Body, []byte("readConfig")) {
				kill()
				return fakeforge.HangAfter
			}
			return fakeforge.NoFault
		})
		_, err := s.poster(withStatus).Post(ctx, s.pr.Ref(), s.verdict(grave(11, leak)))
		equal(s, "failed", err != nil, true)
		equal(s, "status", s.statusOf(s.pr.Head()), provider.StatusFailure)
	})
}

func TestAStatusNeverStandsInForGitLabsCI(t *testing.T) {
	for name, tc := range map[string]struct {
		settings gitlabtest.Settings
		noted    bool
	}{
		"no pipeline":    {gitlabtest.Settings{Pipelines: gitlabtest.NoPipelines}, true},
		"skipped":        {gitlabtest.Settings{CI: gitlabtest.CISkipped}, true},
		"fork":           {gitlabtest.Settings{CI: gitlabtest.CIFailed, FromFork: true}, true},
		"branch":         {gitlabtest.Settings{CI: gitlabtest.CIFailed}, false},
		"merge request":  {gitlabtest.Settings{CI: gitlabtest.CIFailed, Pipelines: gitlabtest.MergeRequestPipelines}, false},
		"merged results": {gitlabtest.Settings{CI: gitlabtest.CIFailed, Pipelines: gitlabtest.MergedResultsPipelines}, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				forge, server := everyforge.GitLab, gitlabtest.New()
				tc.settings.PipelinesMustSucceed = true
				server.Configure(tc.settings)
				forge.NewServer = func() *fakeforge.Server { return server.Server }
				s := newScene(t, forge)

				res, err := s.try(s.verdict(at(11, leak)), withStatus)
				s.must(err)
				equal(s, "gate passes", res.Gate.Passes, true)
				equal(s, "noted", slices.Contains(res.Notes, review.ReasonCannotSetStatus), tc.noted)
				session, err := s.provider().Open(s.Context(), s.pr.Ref())
				s.must(err)
				err = session.Merge(s.Context(), s.pr.Head(), provider.Squash)
				equal(s, "merged", err == nil, false)
			})
		})
	}
}

func TestAProtectedBranchBlocksAndThenMergesOnRealGitea(t *testing.T) {
	ctx, pr := t.Context(), realgitea.NewPullRequest(t, usualBase, usualHead)
	succeeds(t, pr.RequireStatus(ctx, "reviewpost/lint"))
	forge, err := gitea.New(pr.Config())
	succeeds(t, err)
	poster, err := review.NewPoster(forge, complete, withStatus, review.WithBotName("lint"))
	succeeds(t, err)
	blocked := func(state string) {
		t.Helper()
		statuses, err := pr.Statuses(ctx, pr.Head)
		succeeds(t, err)
		if got := statuses["reviewpost/lint"].State; got != state {
			t.Fatalf("the status is %q, want %q", got, state)
		}
		if err := pr.Merge(ctx); err == nil || !strings.Contains(err.Error(), "status checks") {
			t.Fatalf("merging under the status %q gave %v", state, err)
		}
	}
	succeeds(t, poster.Pending(ctx, pr.Ref))
	blocked("pending")
	_, err = poster.Post(ctx, pr.Ref, linted(pr.Head, grave(11, leak)))
	succeeds(t, err)
	blocked("failure")

	succeeds(t, pr.Push(ctx, "Fix", files{"a.go": numbered(100, 10, 40), "other.go": usualBase["other.go"]}))
	blocked("")
	for _, writes := range []bool{true, false} {
		if res, err := poster.Post(ctx, pr.Ref, linted(pr.Head, grave(90, leak))); err != nil || res.Posted != writes {
			t.Fatalf("got %v and the writes %v", err, res.Writes)
		}
	}
	succeeds(t, pr.Merge(ctx))
}

func TestAReplyDoesNotPassAGateThatTheReviewFailed(t *testing.T) {
	rejectLeak := review.WithTriage(func(_ context.Context, f *finding) (bool, error) { return f.Body != leak, nil })
	for name, c := range map[string]struct {
		found  findings
		option review.Option
		want   review.Reason
	}{
		"no file matched": {findings{{Path: "/container/b.go", Line: 3, Severity: verdict.Low, Body: leak}}, review.Options(), review.ReasonNoFileMatched},
		"rejected":        {findings{grave(11, leak), rated(verdict.Low, at(40, overflow))}, rejectLeak, review.ReasonOpenFindings},
		"below the floor": {findings{at(11, leak), {Path: "a.go", Line: 40, Kind: verdict.Question, Severity: verdict.High, Body: overflow}}, review.WithMinSeverity(verdict.High), review.ReasonOpenFindings},
		"below the gate":  {findings{rated(verdict.Low, at(11, leak)), rated(verdict.Low, at(40, overflow))}, rejectLeak, ""},
	} {
		for _, mode := range []review.SummaryMode{review.SummaryInPlace, review.SummaryInReview} {
			t.Run(name, func(t *testing.T) {
				onSampledForges(t, func(s *scene) {
					opts := review.Options(c.option, review.WithSummary(mode), review.WithStatus(), review.WithGate(verdict.Medium), review.WithOthersThreads())
					asked := s.pr.Comment(fakeforge.Author, fakeforge.Position{Path: "a.go", Line: 12}, "Is this right?")
					equal(s, "the review's gate", s.post(s.verdict(c.found...), opts).Gate.Reason, c.want)

					reply := s.verdict()
					reply.Actions = []verdict.Action{{Thread: strconv.FormatInt(asked.ID, 10), Do: verdict.Reply, Body: "Yes."}}
					res, err := s.try(reply, opts)
					s.must(err)
					equal(s, "the reply's gate", res.Gate.Reason, c.want)
					status, _ := s.pr.Status("reviewpost")
					equal(s, "the status passes", status.State == provider.StatusSuccess, c.want == "")
				})
			})
		}
	}
}

func TestConcedingBlockersOneByOnePassesTheGate(t *testing.T) {
	for _, mode := range []review.SummaryMode{review.SummaryInPlace, review.SummaryInReview, review.SummaryAsReply} {
		onEveryForge(t, func(s *scene) {
			opts := review.Options(review.WithSummary(mode), review.WithMaxThreads(0), review.WithStatus())
			for _, row := range s.post(s.verdict(grave(11, leak), grave(40, overflow)), opts).Findings {
				concession := s.verdict()
				concession.Actions = []verdict.Action{{Thread: row.Key, Do: "false-positive-or-stale", Body: "You are right."}}
				_, err := s.try(concession, opts)
				s.must(err)
			}
			status, _ := s.pr.Status("reviewpost")
			equal(s, "status", status.State, provider.StatusSuccess)
		})
	}
}
