package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
)

const (
	oneWarning = "shop/cart.go:20:2: warning: the loop skips an item\n"
	crash      = "panic: runtime error: index out of range\n"
)

func wantStatus(t *testing.T, pr *fakeforge.PR, want provider.StatusState) {
	t.Helper()
	all := fakeforge.Newest(pr.Statuses(pr.Head()))
	if len(all) != 1 || all[0].Name != "reviewpost/lint" || all[0].State != want {
		t.Fatalf("statuses = %+v, want only reviewpost/lint, as %s", all, want)
	}
}

func TestFailOn(t *testing.T) {
	s, _, _, url := openSample(t, everyforge.GitHub)
	s.stdin = oneWarning
	live := []string{"-forge", "github", "-head", corpus.SampleHead, url, "-"}
	for _, args := range [][]string{{"-diff", sampleDiff, "-"}, {"-diff", sampleDiff, "-dry-run", "-"}, append(live, "-dry-run"), live, live} {
		s.run(0, append(args, "-fail-on", "high")...)
		if _, stderr := s.run(4, append(args, "-fail-on", "medium")...); !strings.Contains(stderr, "medium or above: 1") {
			t.Errorf("%v: stderr = %q", args, stderr)
		}
		s.run(4, append(args, "-fail-on", "low", "-min-severity", "high")...)
		s.run(2, append(args, "-fail-on", "dire")...)
	}
	s.run(3, append(live, "-fail-on", "low", "-head", corpus.SampleBase)...)
	s.stdin = crash
	s.run(2, append(live, "-fail-on", "low")...)
}

func TestChoosingWhatIsShown(t *testing.T) {
	s := shell{T: t, stdin: oneWarning + "shop/coupon.go:16:2: error: misspelt\ndocs/pricing.md:11:1: error: wrong\n"}
	for flags, want := range map[string]string{
		"-min-severity high":                 "withheld cart.go:20, inline coupon.go:16, inline pricing.md:11",
		"-exclude **/coupon.* -exclude docs": "inline cart.go:20, withheld coupon.go:16, withheld pricing.md:11",
	} {
		if got := outcomes(s.result(0, "", append(strings.Fields(flags), "-fail-on", "critical", "-diff", sampleDiff, "-")...)); got != want {
			t.Errorf("%s: outcomes = %s, want %s", flags, got, want)
		}
	}
}

func TestAPendingStatusAlwaysEnds(t *testing.T) {
	everyforge.Run(t, func(t *testing.T, forge everyforge.Forge) {
		s, server, pr, url := openSample(t, forge)
		on := func(args ...string) []string {
			return append([]string{"-forge", forge.Name, "-head", corpus.SampleHead, "-name", "lint", url}, args...)
		}
		s.run(2, "-pending", "-forge", forge.Name, url)
		s.run(2, on("-pending", native)...)
		if s.run(0, on("-pending", "-dry-run")...); len(server.Writes()) > 0 {
			t.Fatalf("wrote %v", server.Writes())
		}
		for _, run := range []struct {
			input, flags string
			exit         int
			want         provider.StatusState
		}{
			{crash, "-", 2, provider.StatusFailure},
			{oneWarning, "-", 0, provider.StatusSuccess},
			{oneWarning, "- -scope most", 2, provider.StatusFailure},
			{oneWarning, "- -fail-on medium", 4, provider.StatusFailure},
			{"", "no-such-file", 2, provider.StatusFailure},
			{"", "- -format lines -complete -fail-on low", 0, provider.StatusSuccess},
		} {
			s.run(0, on("-pending")...)
			wantStatus(t, pr, provider.StatusPending)
			s.stdin = run.input
			s.run(run.exit, on(strings.Fields("-status "+run.flags)...)...)
			wantStatus(t, pr, run.want)
		}

		pr.Push(fakeforge.Edit{Write: fakeforge.Files{"new.go": "new\n"}})
		s.stdin = crash
		s.run(3, on("-pending")...)
		if s.run(2, on("-status", "-")...); len(pr.Statuses(pr.Head())) > 0 {
			t.Errorf("a stale run set the new head's status: %+v", pr.Statuses(pr.Head()))
		}
	})
}

func TestAReadOnlyTokenFallsBackOnTheJob(t *testing.T) {
	s, _, pr, url := openSample(t, everyforge.GitHub)
	s.env["REVIEWPOST_TOKEN"], s.stdin = fakeforge.ReadOnlyToken, oneWarning
	on := func(args ...string) []string {
		return append([]string{"-forge", "github", "-head", corpus.SampleHead, "-name", "lint", url}, args...)
	}
	s.result(1, review.ReasonForbidden, on("-")...) // outside a workflow, nobody would see it

	summary := filepath.Join(t.TempDir(), "summary.md")
	check(t, os.WriteFile(summary, []byte("An earlier command's.\n"), 0o600))
	s.env["GITHUB_ACTIONS"], s.env["GITHUB_STEP_SUMMARY"] = "true", summary
	s.run(0, on("-pending")...)
	out, stderr := s.run(0, on("-status", "-")...)
	if !strings.HasPrefix(out, "::warning file=shop/cart.go,line=20,") || strings.Count(out, "\n") != 1 || !strings.Contains(stderr, "cannot write") {
		t.Errorf("stdout:\n%s\nstderr:\n%s", out, stderr)
	}
	if res := s.result(4, review.ReasonForbidden, on("-fail-on", "medium", "-")...); res.Posted || res.Gate.Findings != 1 {
		t.Errorf("result = %+v", res)
	}
	s.run(4, on("-status", native)...)
	s.stdin = ""
	s.run(0, on("-status", "-fail-on", "low", "-format", "lines", "-")...)
	s.stdin = `{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "x"}}, "invocations": [{"executionSuccessful": false}], "results": [{"level": "note", "message": {"text": "Odd."}}]}]}`
	s.run(4, on("-status", "-")...)

	text, err := os.ReadFile(summary)
	check(t, err)
	for _, want := range []string{"An earlier command's.\n", "the loop skips an item", "did not finish"} {
		if !strings.Contains(string(text), want) {
			t.Errorf("the job summary lacks %q:\n%s", want, text)
		}
	}
	if len(pr.Threads())+len(pr.Statuses(pr.Head())) > 0 {
		t.Errorf("the pull request changed:\n%s", pr)
	}
}

func TestHistory(t *testing.T) {
	s, server, _, url := openSample(t, everyforge.GitHub)
	s.stdin = oneWarning
	s.run(0, "-forge", "github", "-head", corpus.SampleHead, "-name", "model", url, native)
	history := func(args ...string) (h review.History, stderr string) {
		server.ResetRequests()
		out, stderr := s.run(0, append(args, "-history", "-forge", "github", url)...)
		check(t, json.Unmarshal([]byte(out), &h))
		if len(server.Writes()) > 0 {
			t.Errorf("wrote %v", server.Writes())
		}
		return h, stderr
	}
	if h, stderr := history(); len(h.Findings) != 7 || h.LastReviewed != corpus.SampleHead || stderr != "" {
		t.Errorf("findings = %+v, last reviewed = %q, stderr = %q", h.Findings, h.LastReviewed, stderr)
	}
	s.stdin = "shop/coupon.go:3:1: warning: unused import\n"
	s.run(0, "-forge", "github", "-head", corpus.SampleHead, "-name", "lint", "-scope", "all", url, "-")
	if h, stderr := history("-name", "lint"); len(h.Findings) != 1 || !slices.Equal(h.OtherBots, []string{"model"}) || !strings.Contains(stderr, `["model"]`) {
		t.Errorf("findings = %+v, stderr = %q", h.Findings, stderr)
	}
	s.run(2, "-history", native)
	s.run(2, "-history", "-diff", sampleDiff)
}

func TestWhatWasLeftOutOfTheInputIsTold(t *testing.T) {
	s := shell{T: t, stdin: `{"findings": [{"path": "shop/cart.go", "line": 20, "body": "Skips an item."}, {"body": "Odd.", "severity": "dire"}]}`}
	if _, stderr := s.run(0, "-diff", sampleDiff, "-"); !strings.Contains(stderr, "post: in the input: ") {
		t.Errorf("stderr = %q", stderr)
	}
}

// noStatuses refuses to set a commit status, as GitHub does without "statuses: write".
type noStatuses struct{ http.RoundTripper }

func (n noStatuses) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method != http.MethodPost || !strings.Contains(r.URL.Path, "/statuses/") {
		return n.RoundTripper.RoundTrip(r)
	}
	body := io.NopCloser(strings.NewReader(`{"message": "Resource not accessible by integration"}`))
	return &http.Response{StatusCode: http.StatusForbidden, Header: http.Header{}, Body: body, Request: r}, nil
}

func TestATokenWithoutStatusesIsToldSo(t *testing.T) {
	s, _, pr, url := openSample(t, everyforge.GitHub)
	s.client, s.stdin = &http.Client{Transport: noStatuses{s.client.Transport}}, oneWarning
	s.env["GITHUB_ACTIONS"] = "true"
	on := []string{"-forge", "github", "-head", corpus.SampleHead, "-name", "lint", url}
	for _, call := range []struct {
		exit int
		args []string
	}{{0, []string{"-pending"}}, {1, []string{"-status", "-"}}, {0, []string{"-status", "-"}}} {
		if _, stderr := s.run(call.exit, append(on, call.args...)...); !strings.Contains(strings.ReplaceAll(stderr, "=", ": "), "statuses: write") || strings.Contains(stderr, "cannot write") {
			t.Errorf("%v says:\n%s", call.args, stderr)
		}
	}
	if !strings.Contains(pr.String(), "the loop skips an item") {
		t.Errorf("the finding was not posted:\n%s", pr)
	}
}
