package review_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

const mebibyte = 1 << 20

// allocated returns all that f allocates, which bounds both its peak memory and,
// roughly, its work. No test that uses it may be parallel.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestInputPastALimitIsRefusedWithLittleMemory(t *testing.T) {
	corpus.SkipUnlessExhaustive(t)
	list := func(item string, n int) string { return `{"findings": [` + strings.Repeat(item+",", n) + item + "]}" }
	bomb := []byte("a0: &a0 [x, x, x, x, x, x, x, x]\n")
	for i := range 20 {
		bomb = fmt.Appendf(bomb, "a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	for name, input := range map[string]string{
		"input size":       strings.Repeat(" ", 64*mebibyte) + "{}",
		"findings":         list(`{"body": "x"}`, 50_000),
		"findings, YAML":   "findings:\n" + strings.Repeat("- body: x\n", 50_001),
		"many findings":    list(`{"body": "x"}`, 1_000_000),
		"nesting":          `{"findings": ` + strings.Repeat("[", 10*mebibyte),
		"nesting, YAML":    "findings: " + strings.Repeat("[", 10*mebibyte),
		"aliases":          string(bomb) + "findings: *a20\n",
		"a finding's text": list(`{"body": "`+strings.Repeat("x", mebibyte+1)+`"}`, 0),
	} {
		data := []byte(input)
		var err error
		used := allocated(func() { _, err = verdict.Parse(data) })
		if t.Logf("%s: %d MiB", name, used/mebibyte); review.ReasonOf(err) != review.ReasonLimitExceeded || used > 256*mebibyte {
			t.Errorf("%s: %.200v, after allocating %d MiB", name, err, used/mebibyte)
		}
	}
}

func TestAVerdictOrDiffPastALimitIsRefusedBeforeAnyRequest(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		for name, tc := range map[string]struct {
			findings findings
			diff     []byte
		}{
			"findings": {findings: make(findings, 50_001)},
			"text":     {findings: findings{at(10, strings.Repeat("x", mebibyte+1))}},
			"diff":     {diff: make([]byte, 256*mebibyte+1)},
		} {
			var err error
			used := allocated(func() {
				_, err = s.poster().Post(s.Context(), s.pr.Ref(), s.verdict(tc.findings...), review.WithDiff(tc.diff))
			})
			if review.ReasonOf(err) != review.ReasonLimitExceeded || used > 128*mebibyte || len(s.server.Requests()) > 0 {
				s.Errorf("%s: %.200v, after allocating %d MiB", name, err, used/mebibyte)
			}
		}
	})
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte{' '}, 512)), nil }

func TestAnEndlessResponseIsCutOff(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.behind(func(*http.Request, string, send) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, ContentLength: -1, Body: io.NopCloser(endless{})}, nil
		})
		uncapped := s.forge.NewProvider
		s.forge.NewProvider = func(cfg provider.Config) (provider.Provider, error) {
			cfg.MaxResponseBytes = mebibyte
			return uncapped(cfg)
		}
		s.holds(s.refused(review.ReasonLimitExceeded, s.verdict(at(10, "aardvark"))), "MaxResponseBytes")
	})
}

func TestPlanningTenTimesAsMuchCostsAboutTenTimesTheMemory(t *testing.T) {
	corpus.SkipUnlessExhaustive(t)
	cost := func(n int) (used uint64) {
		forge := memory.New()
		pr := forge.OpenPR(fakeforge.NewPR{Base: files{"a.go": ""}, Head: files{"a.go": numbered(n)}})
		v := &verdict.Verdict{HeadSHA: pr.Head()}
		for i := range n {
			v.Findings = append(v.Findings, fixing(i+1, i+1, fmt.Sprintf("The result of `step%d` is never checked.", i), "checked()"))
			if i%2 == 0 {
				pr.Comment(fakeforge.Author, fakeforge.Position{Path: "a.go", Line: i + 1}, fmt.Sprintf("Should `name%d` be exported?", i))
			}
		}
		poster, err := review.NewPoster(forge)
		if err == nil {
			used = allocated(func() { _, err = poster.Plan(t.Context(), pr.Ref(), v) })
		}
		if err != nil {
			t.Fatal(err)
		}
		return used
	}
	small, large := cost(1000), cost(10_000)
	if t.Logf("%d MiB, then %d MiB", small/mebibyte, large/mebibyte); large > 13*small {
		t.Errorf("ten times the findings and threads cost %d times the memory", large/small)
	}
}
