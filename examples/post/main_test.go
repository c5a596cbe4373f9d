package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
)

var (
	native     = corpus.Sample("native.yaml")
	sampleDiff = corpus.Sample("pr.diff")
)

// A shell runs the program.
type shell struct {
	*testing.T
	env      map[string]string
	stdin    string
	client   *http.Client
	terminal bool
}

func (s shell) run(wantStatus int, args ...string) (stdout, stderr string) {
	s.Helper()
	var out, errs strings.Builder
	getenv := func(name string) string { return s.env[name] }
	if got := run(s.Context(), process{args, getenv, strings.NewReader(s.stdin), &out, &errs, s.terminal, s.client}); got != wantStatus {
		s.Fatalf("post %v: exit status %d, want %d\n%s%s", args, got, wantStatus, &out, &errs)
	}
	return out.String(), errs.String()
}

func (s shell) result(wantStatus int, wantReason review.Reason, args ...string) *review.Result {
	s.Helper()
	out, _ := s.run(wantStatus, append([]string{"-json"}, args...)...)
	res := &review.Result{}
	if err := json.Unmarshal([]byte(out), res); err != nil || res.Reason != wantReason {
		s.Fatalf("post %v: want JSON alone with the reason %q, got (%v):\n%s", args, wantReason, err, out)
	}
	return res
}

func outcomes(res *review.Result) string {
	var all []string
	for _, row := range res.Findings {
		all = append(all, fmt.Sprintf("%s %s:%d", row.Outcome, filepath.Base(row.Path), row.Line))
	}
	return strings.Join(all, ", ")
}

const nativeOutcomes = "inline cart.go:20, inline cart.go:49, inline coupon.go:16, inline pricing.md:11, inline cart.go:45, file cart.go:28, summary invoice.go:8"

func openSample(t *testing.T, forge everyforge.Forge) (s shell, server *fakeforge.Server, pr *fakeforge.PR, url string) {
	server = forge.NewServer()
	pr = server.OpenPR(fakeforge.NewPR{Base: corpus.SampleTree(t, "base"), Head: corpus.SampleTree(t, "head"), BaseSHA: corpus.SampleBase, HeadSHA: corpus.SampleHead})
	p, err := forge.NewProvider(server.Config())
	if err != nil {
		t.Fatal(err)
	}
	session, err := p.Open(t.Context(), pr.Ref())
	if err != nil {
		t.Fatal(err)
	}
	info, err := session.PullRequest(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return shell{T: t, env: map[string]string{"REVIEWPOST_TOKEN": fakeforge.FullToken}, client: server.Client()}, server, pr, info.URL
}

func TestOneVerdictOnEveryForge(t *testing.T) {
	everyforge.Run(t, func(t *testing.T, forge everyforge.Forge) {
		s, server, pr, url := openSample(t, forge)
		args := []string{"-forge", forge.Name, "-head", corpus.SampleHead, url, native}

		server.ResetRequests()
		planned := s.result(0, review.ReasonDryRun, append(args, "-dry-run")...)
		if writes := server.Writes(); len(writes) > 0 {
			t.Fatalf("a dry run wrote %v", writes)
		}
		res, want := s.result(0, "", args...), nativeOutcomes
		if forge.Name == "gitea" {
			want = strings.Replace(want, "file ", "summary ", 1)
		}
		if outcomes(res) != want || outcomes(planned) != want {
			t.Fatalf("outcomes:\n posted %s\nplanned %s\n   want %s", outcomes(res), outcomes(planned), want)
		}

		server.ResetRequests()
		if s.result(0, review.ReasonAlreadyPosted, args...); len(server.Writes()) > 0 {
			t.Fatalf("the same run again wrote %v", server.Writes())
		}

		oneClick := forge.Name != "gitea" && forge.Name != "bitbucket"
		for path, fix := range map[string][2]string{
			"shop/cart.go":    {"\tfor i := 1; i < len(items); i++ {\n\t\tit := items[i]\n", "\tfor _, it := range items {\n"},
			"shop/coupon.go":  {"unknwon", "unknown"},
			"docs/pricing.md": {"10% off", "15% off"},
		} {
			before, _ := pr.File(path)
			threads := pr.Threads()
			i := slices.IndexFunc(threads, func(t fakeforge.Thread) bool {
				return t.Path == path && strings.Contains(t.Comments[0].Body, "```suggestion")
			})
			if (i >= 0) != oneClick {
				t.Fatalf("%s has a suggestion: %v, want %v\n%s", path, i >= 0, oneClick, pr)
			}
			if !oneClick {
				continue
			}
			if _, err := pr.ApplySuggestion(threads[i].ID); err != nil {
				t.Fatal(err)
			}
			if got, _ := pr.File(path); got != strings.Replace(before, fix[0], fix[1], 1) {
				t.Errorf("%s after applying:\n%s", path, got)
			}
		}
	})
}

func TestExitStatuses(t *testing.T) {
	everyforge.Run(t, func(t *testing.T, forge everyforge.Forge) {
		s, server, pr, url := openSample(t, forge)
		on := func(args ...string) []string { return append([]string{"-forge", forge.Name, url}, args...) }
		whole := on("-head", corpus.SampleHead, native)

		s.result(2, review.ReasonMissingHead, on(native)...)
		s.result(2, review.ReasonInvalidArgument, on("no-such-file.json")...)
		s.result(2, review.ReasonInvalidArgument, append(whole, "-scope", "most")...)
		s.result(2, review.ReasonInvalidArgument, append(whole, "-preset", "none")...)
		s.stdin = `{"findings": [{"line": 0}]}`
		s.result(2, review.ReasonMalformed, on("-")...)
		s.stdin = `{"findings": [{"body": "x", "severity": "` + fakeforge.FullToken + `"}]}`
		if _, stderr := s.run(2, on("-")...); strings.Contains(stderr, fakeforge.FullToken[:12]) {
			t.Errorf("the token is in the error: %s", stderr)
		}
		pr.Push(fakeforge.Edit{Write: fakeforge.Files{"new.go": "new\n"}})
		s.result(3, review.ReasonStale, whole...)
		pr.Close()
		s.result(3, review.ReasonPRNotOpen, whole...)
		if writes := server.Writes(); len(writes) > 0 {
			t.Errorf("refusals wrote %v", writes)
		}
		s.env["REVIEWPOST_TOKEN"] = "not-the-token"
		s.result(1, review.ReasonUnauthorized, whole...)
	})
}

func TestInCITheEnvironmentNamesThePullRequestAndTheCommit(t *testing.T) {
	s, _, pr, url := openSample(t, everyforge.GitLab)
	server, _, _ := strings.Cut(url, "/example/")
	s.env = map[string]string{
		"GITLAB_CI": "true", "CI_SERVER_URL": server, "CI_API_V4_URL": server + "/api/v4", "CI_PROJECT_PATH": "example/shop",
		"CI_MERGE_REQUEST_IID": "1", "CI_COMMIT_SHA": pr.Head(), "CI_PROJECT_DIR": "/builds/example/shop", "GITLAB_TOKEN": fakeforge.FullToken,
	}
	s.stdin = `{"message": "Typo.", "location": {"path": "/builds/example/shop/shop/coupon.go", "range": {"start": {"line": 16}}}}`
	s.terminal = true
	out, progress := s.run(0, "-")
	if !strings.Contains(out, "inline  shop/coupon.go:16") || !strings.Contains(progress, "done=2 total=2") {
		t.Errorf("output:\n%s\nprogress:\n%s", out, progress)
	}
}

func TestAnUnknownHostGetsNoRequestAndAHint(t *testing.T) {
	server := everyforge.Gitea.NewServer()
	s := shell{T: t, env: map[string]string{"GITHUB_TOKEN": "secret-of-github"}, client: server.Client()}
	if _, stderr := s.run(2, "https://git.example.test/o/r/pulls/1", native); !strings.Contains(stderr, "-forge") {
		t.Errorf("stderr = %q", stderr)
	}
	s.run(1, "-forge", "github", "-head", corpus.SampleHead, "https://git.example.test/o/r/pull/1", native)
	if requests := server.Requests(); len(requests) > 0 {
		t.Errorf("requests were sent: %v", requests)
	}
}

func TestUsage(t *testing.T) {
	s := shell{T: t}
	if _, help := s.run(0, "-h"); !strings.Contains(help, "-complete") {
		t.Errorf("help = %q", help)
	}
	s.run(2)
	s.result(2, review.ReasonInvalidArgument, "-nonsense", native)
	if out, _ := s.run(2, "-nonsense", "-json", native); !json.Valid([]byte(out)) {
		t.Errorf("-json after a bad flag printed %q", out)
	}
	for flag, once := range map[string]string{"-preset": "invalid_argument", "-head": "hex digits"} {
		if _, stderr := s.run(2, "-diff", sampleDiff, flag, "nonsense", native); strings.Count(stderr, once) != 1 {
			t.Errorf("%s: want %q once in %q", flag, once, stderr)
		}
	}
	s.run(2, "-diff", sampleDiff, "https://github.com/o/r/pull/1", native)
}

func TestPreview(t *testing.T) {
	s := shell{T: t}
	if got := outcomes(s.result(0, "", "-diff", sampleDiff, native)); got != nativeOutcomes {
		t.Errorf("outcomes = %s", got)
	}
	if out, _ := s.run(0, "-diff", sampleDiff, native); !strings.Contains(out, "--- shop/cart.go:19-20") || !strings.Contains(out, "7 open findings, 3 blocking") {
		t.Errorf("the pull request is not shown:\n%s", out)
	}
	s.result(3, review.ReasonStale, "-diff", sampleDiff, "-head", corpus.SampleBase, corpus.Sample("dual-verdict-criticals.yaml"))
	s.result(0, "", "-diff", sampleDiff, "-head", "ABCDEF1", native)
	s.result(2, review.ReasonInvalidArgument, "-diff", sampleDiff, "-head", "main", native)
	s.result(2, review.ReasonBadDiff, "-diff", native, native)

	huge := filepath.Join(t.TempDir(), "huge.diff")
	if err := os.WriteFile(huge, nil, 0o600); err != nil || os.Truncate(huge, 256<<20+1) != nil {
		t.Fatal("cannot make a sparse file", err)
	}
	s.result(2, review.ReasonLimitExceeded, "-diff", huge, native)
}

func TestEverySampleUnderEveryPreset(t *testing.T) {
	jsonFiles, _ := filepath.Glob(corpus.Sample("*.json"))
	yamlFiles, _ := filepath.Glob(corpus.Sample("*.yaml"))
	if len(jsonFiles) == 0 || len(yamlFiles) == 0 {
		t.Fatal("the samples are missing")
	}
	for _, name := range append(preset.Names(), "") {
		for _, file := range slices.Concat(jsonFiles, yamlFiles) {
			out, _ := shell{T: t}.run(0, "-json", "-preset", name, "-diff", sampleDiff, file)
			if strings.Contains(out, `"outcome": "failed"`) || strings.Contains(out, `"outcome": ""`) {
				t.Errorf("%s under %q:\n%s", filepath.Base(file), name, out)
			}
		}
	}
}
