package review_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// These are made up, and put together here so that no scanner finds them.
var (
	password  = "not-a-" + "real-pw-" + "4471"
	shapedKey = "gh" + "p_" + strings.Repeat("a1B2c3", 6)
)

func (s *scene) savedAndLoaded(plan *review.Plan) *review.Plan {
	s.Helper()
	data, err := json.Marshal(plan)
	s.must(err)
	loaded, err := review.LoadPlan(data, s.pr.Ref())
	s.must(err)
	return loaded
}

// stored returns all that the bot has left on the pull request, with markers decoded.
func (s *scene) stored() string {
	var b strings.Builder
	for _, t := range s.pr.Threads() {
		for _, c := range t.Comments {
			fmt.Fprintln(&b, c.Body, markerData(c.Body))
		}
	}
	for _, r := range s.pr.Reviews() {
		fmt.Fprintln(&b, r.Body, markerData(r.Body))
	}
	fmt.Fprintf(&b, "%+v", s.pr.Statuses(s.pr.Head()))
	return b.String()
}

// postWithout plans and posts v, and fails if anything that comes of it shows the secret.
func (s *scene) postWithout(secret string, v *verdict.Verdict, opts ...review.Option) *review.Result {
	s.Helper()
	var log bytes.Buffer
	opts = append(opts, review.WithStatus(), review.WithLogger(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))))
	plan := s.plan(s.poster(opts...), v)
	saved, err := json.Marshal(plan)
	s.must(err)
	s.server.FailNextWrite(fakeforge.LostReply) // so that a fault is logged too
	res := s.post(v, opts...)
	asJSON, err := json.Marshal(res)
	s.must(err)
	outputs := map[string]string{
		"the plan": plan.String(), "the saved plan": string(saved), "the job summary": plan.Markdown(), "the annotations": plan.Annotations(),
		"the result": string(asJSON), "the log": log.String(), "the pull request": s.stored(),
	}
	for _, step := range plan.Steps {
		outputs["the marker of "+step.ID] = markerData(step.Body)
	}
	for what, text := range outputs {
		if strings.Contains(text, secret) {
			s.Errorf("%s shows the secret:\n%s", what, text)
		}
	}
	return res
}

func TestASecretIsInNothingThatACallMakes(t *testing.T) {
	everywhere := func(secret string) func(*scene) *verdict.Verdict {
		return func(s *scene) *verdict.Verdict {
			s.open(files{}, files{"db.py": "import json\nconnect('" + secret + "')\n"})
			v := s.verdict(
				finding{Path: "db.py", Line: 2, Title: secret, Body: "It holds `" + secret + "`.", Advice: "```\n" + secret + "\n```", Quote: "connect('" + secret + "')", Severity: verdict.High},
				finding{Body: "Rotate " + secret + " now.", Tags: []string{secret}},
			)
			v.Summary = "Found " + secret + "."
			return v
		}
	}
	for name, c := range map[string]struct {
		secret  string
		verdict func(*scene) *verdict.Verdict
		listed  []string
		path    string
		line    int
	}{
		"a known shape":  {shapedKey, everywhere(shapedKey), nil, "db.py", 2},
		"a listed value": {"plum orchard", everywhere("plum orchard"), []string{"plum orchard"}, "db.py", 2},
		"a scanner's message": {password, func(s *scene) *verdict.Verdict {
			return s.openSample("secret-from-scanner/pr.diff", "secret-from-scanner/input.json")
		}, nil, "db.py", 2},
		"a scanner's snippet, from an older commit": {password, func(s *scene) *verdict.Verdict {
			return s.openSample("gitleaks-older-commit/pr.diff", "gitleaks-older-commit/input.json")
		}, nil, "cfg.py", 5},
		"a scanner's snippet, beside another finding": {password, func(s *scene) *verdict.Verdict {
			v := s.openSample("gitleaks-older-commit/pr.diff", "gitleaks-older-commit/input.json")
			v.Findings = append(v.Findings, finding{Path: "cfg.py", Line: 4, Rule: "naming", Body: "Too short a name."})
			return v
		}, nil, "cfg.py", 5},
		"a scanner's snippet, in a subfolder": {password, func(s *scene) *verdict.Verdict {
			v := s.openSample("secret-from-scanner/pr.diff", "secret-from-scanner/input.json")
			s.open(files{}, files{"db.py": "import os\nimport sys\n", "api/db.py": s.file("db.py")})
			v.HeadSHA = s.pr.Head()
			return v
		}, nil, "api/db.py", 2},
		"a value from the cited line": {password, func(s *scene) *verdict.Verdict {
			s.open(files{}, files{"db.py": "import json\nDB_PASSWORD = '" + password + "'\n"})
			v := s.verdict(finding{Path: "db.py", Line: 2, Body: "The password " + password + " is hard-coded."})
			v.Summary = "Remove " + password + "."
			return v
		}, nil, "db.py", 2},
		"a quote on another line": {shapedKey, func(s *scene) *verdict.Verdict {
			s.open(files{}, files{"db.py": "import json\n\n\nconnect('" + shapedKey + "')\n"})
			return s.verdict(finding{Path: "db.py", Line: 1, Quote: "connect('" + shapedKey + "')", Body: "A key is committed."})
		}, nil, "db.py", 4},
	} {
		listed := review.WithSecrets(c.listed...)
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				v := c.verdict(s)
				row := s.postWithout(c.secret, v, listed).Findings[0]
				equal(s, "first post", fmt.Sprint(row.Outcome, " ", row.Location()), fmt.Sprint("inline ", c.path, ":", c.line))

				v.HeadSHA = s.push("README", "Something else.\n")
				equal(s, "second post", s.postWithout(c.secret, v, listed, complete).Findings[0].Outcome, review.Duplicate)

				v.Findings, v.Summary, v.HeadSHA = nil, "", s.push(c.path, "import json\n")
				equal(s, "retired", s.postWithout(c.secret, v, listed, complete).Retired > 0, true)
			})
		})
		t.Run(name+", through a saved plan", func(t *testing.T) {
			onSampledForges(t, func(s *scene) {
				v := c.verdict(s)
				row := s.apply(s.poster(), s.savedAndLoaded(s.plan(s.poster(listed), v))).Findings[0]
				equal(s, "place", fmt.Sprint(row.Outcome, " ", row.Location()), fmt.Sprint("inline ", c.path, ":", c.line))
				s.lacks(s.stored(), c.secret)

				threads := len(s.threads(true))
				s.post(v, listed)
				equal(s, "threads after posting the verdict itself", len(s.threads(true)), threads)
			})
		})
	}
}

func TestASecretThatOnlyTheHistoryHoldsIsShownOnNoLine(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.openSample("gitleaks-older-commit/removed.diff", "gitleaks-older-commit/input.json")
		equal(s, "threads on lines", s.postWithout(password, v).Count(review.Inline), 0)
	})
}

func TestAFixThatWouldNeedTheMaskIsPlainCode(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		res := s.postWithout(shapedKey, s.verdict(fixing(0, 10, "Pass the key.", `changed("`+shapedKey+`")`)))
		equal(s, "one-click", res.Findings[0].Suggestion, false)
		s.holds(s.body("Pass the key."), `changed("`)
	})
}

func TestACommentThatShowsASecretIsMaskedOnceThatIsKnown(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict(at(10, "It connects with plum orchard."), elsewhere(1, "Here plum orchard is used too."))
		s.post(v)
		equal(s, "shown at first", s.shown("plum orchard"), 2)
		s.postWithout("plum orchard", v, review.WithSecrets("plum orchard"))
		equal(s, "threads", len(s.threads(true)), 1)
	})
}

// A value from the cited line is known only once the diff is read, after triage.
func TestAHostsHooksLeaveNoSecretInAPlan(t *testing.T) {
	for name, hook := range map[string]review.Option{
		"triage that edits": review.WithTriage(func(_ context.Context, f *finding) (bool, error) {
			f.Title = "Hard-coded password"
			return true, nil
		}),
		"a rule that ends the call": review.WithRule(func(*review.Proposal) error { return &review.Error{Reason: review.ReasonAlreadyPosted} }),
	} {
		t.Run(name, func(t *testing.T) {
			onSampledForges(t, func(s *scene) {
				s.open(files{}, files{"db.py": "DB_PASSWORD = '" + password + "'\n"})
				s.postWithout(password, s.verdict(finding{Path: "db.py", Line: 1, Body: "The password is hard-coded: DB_PASSWORD holds " + password + " here."}), hook)
			})
		})
	}
}

func TestASecretThatIsLearntLaterLeavesTheSummarysMarker(t *testing.T) {
	const value = "zq" + "wertzuiopl"
	for name, later := range map[string]review.Option{"carried": review.WithIncremental(), "fixed": complete} {
		t.Run(name, func(t *testing.T) {
			onSampledForges(t, func(s *scene) {
				v := s.verdict(elsewhere(3, "This sends "+value+" along."))
				v.Summary = "Mind " + value + "."
				s.post(v, review.WithWalkthrough("Adds "+value+"."))
				s.holds(s.summary(), value)

				s.shift(2)
				s.post(s.verdict(), later, review.WithSecrets(value))
				body := s.thread("Reviewed `").Comments[0].Body
				s.holds(markerData(body), "This sends")
				s.lacks(visible(body)+markerData(body), value)
			})
		})
	}
}

func TestASecretLearntLaterLeavesAThreadThatEnds(t *testing.T) {
	password := "correct" + "-horse-battery"
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, "The password "+password+" is logged.")))
		s.edit("a.go", "changed(11)", "fixed(11)")
		s.post(s.verdict(), complete, review.WithSecrets(password))
		for _, thread := range s.pr.Threads() {
			text, marker, err := dedup.Unmark(thread.Comments[0].Body)
			s.must(err)
			s.lacks(text+string(marker.Data), password)
		}
	})
}
