package review_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/review"
)

// A crowded scene is on GitHub, and has thirty findings on lines.
type crowded struct {
	*scene
	findings findings
	texts    []string

	// refusals counts the writes that refuse has kept from the fake.
	refusals int
}

var thirtyThreads = review.WithMaxThreads(30)

// onCrowdedGitHub deals the findings out over the files in turn.
func onCrowdedGitHub(t *testing.T, settings githubtest.Settings, paths []string, test func(*crowded)) {
	t.Helper()
	on(t, everyforge.GitHub, func(s *scene) {
		server, head := githubtest.New(), files{}
		server.Configure(settings)
		for _, path := range paths {
			if head[path] = numbered(30); strings.HasSuffix(path, ".lock") {
				head[path] += strings.Repeat("x", 1<<20) + "\n"
			}
		}
		s.server = server.Server
		s.open(files{}, head)
		c := &crowded{scene: s}
		for i := range 30 {
			c.texts = append(c.texts, fmt.Sprintf("remark%02dz", i))
			c.findings = append(c.findings, finding{Path: paths[i%len(paths)], Line: i + 1, Rule: fmt.Sprint("R", i), Body: c.texts[i]})
		}
		test(c)
	})
}

// refuse answers 422 to each request that would put one of the texts on code.
func (c *crowded) refuse(sentence string, texts ...string) (restore func()) {
	return c.behind(func(_ *http.Request, body string, send send) (*http.Response, error) {
		if !slices.ContainsFunc(texts, func(text string) bool { return startsThread(body, text) }) {
			return send(body)
		}
		c.refusals++
		return answer(http.StatusUnprocessableEntity, `{"message": "Unprocessable Entity", "errors": ["`+sentence+`"]}`)
	})
}

// postWithin checks that every finding is shown once after at most so many writes.
func (c *crowded) postWithin(most int) (*review.Result, error) {
	c.Helper()
	c.refusals = 0
	res, err := c.try(c.verdict(c.findings...), thirtyThreads)
	c.shownOnce(c.texts...)
	if writes := c.refusals + len(c.server.Writes()); writes > most {
		c.Errorf("it took %d writes, want at most %d", writes, most)
	}
	return res, err
}

// inlineBut returns the outcomes of thirty findings, of which those that pass the test have another.
func inlineBut(outcome string, test func(index int) bool) []string {
	want := slices.Repeat([]string{"inline"}, 30)
	for i := range want {
		if test(i) {
			want[i] = outcome
		}
	}
	return want
}

const (
	badLine       = "Line could not be resolved"
	internalError = "An internal error occurred, please try again."
)

var oneFile = []string{"a.go"}

func TestAPassingRefusalCostsNoThread(t *testing.T) {
	for times, most := range map[int]int{1: 3, 2: 9} {
		onCrowdedGitHub(t, githubtest.Settings{InternalErrors: times}, oneFile, func(c *crowded) {
			res, err := c.postWithin(most)
			c.must(err)
			equal(c.scene, "inline", res.Count(review.Inline), 30)
		})
	}
}

func TestAnInternalErrorThatLastsDemotesNothingForGood(t *testing.T) {
	onCrowdedGitHub(t, githubtest.Settings{}, oneFile, func(c *crowded) {
		restore := c.refuse(internalError, c.texts...)
		res, err := c.postWithin(10)
		c.remedy(err, review.Retry)
		c.expect(res, slices.Repeat([]string{"summary:write_failed"}, 30)...)

		restore()
		res, err = c.postWithin(2)
		c.must(err)
		equal(c.scene, "inline", res.Count(review.Inline), 30)
	})
}

func TestOneBadCommentAmongThirtyIsFound(t *testing.T) {
	for sentence, outcome := range map[string]string{badLine: "summary:refused_by_forge", internalError: "summary:write_failed"} {
		for bad := range 30 {
			if bad%7 != 1 && !corpus.Exhaustive() {
				continue
			}
			onCrowdedGitHub(t, githubtest.Settings{}, oneFile, func(c *crowded) {
				c.refuse(sentence, c.texts[bad])
				res, _ := c.postWithin(10)
				c.expect(res, inlineBut(outcome, func(i int) bool { return i == bad })...)
			})
		}
	}
}

func TestSplittingARefusedReviewIsBounded(t *testing.T) {
	for _, tc := range []struct{ first, step, mostWrites, leastInline int }{
		{0, 1, 9, 0}, {1, 2, 15, 1}, {2, 3, 15, 2}, {5, 10, 15, 10}, {10, 15, 16, 20},
	} {
		onCrowdedGitHub(t, githubtest.Settings{}, oneFile, func(c *crowded) {
			var bad []string
			for i := tc.first; i < 30; i += tc.step {
				bad = append(bad, c.texts[i])
			}
			c.refuse(badLine, bad...)
			res, err := c.postWithin(tc.mostWrites)
			c.must(err)
			if inline := res.Count(review.Inline); inline < tc.leastInline || inline+res.Count(review.InSummary) != 30 {
				c.Errorf("with %d bad comments: %s", len(bad), res)
			}
			_, err = c.postWithin(0)
			c.must(err)
		})
	}
}

func TestAFileTooLargeToCommentOnCostsOnlyItsOwnThreads(t *testing.T) {
	corpus.SkipUnlessExhaustive(t)
	for unnamed, most := range map[bool]int{false: 3, true: 7} {
		for large := range 5 {
			paths := slices.Insert([]string{"a.go", "h.go", "p.go", "x.go"}, large, []string{"A", "b", "i", "q", "yarn"}[large]+".lock")
			onCrowdedGitHub(t, githubtest.Settings{LargeFileUnnamed: unnamed}, paths, func(c *crowded) {
				res, err := c.postWithin(most)
				c.must(err)
				c.expect(res, inlineBut("summary:refused_by_forge", func(i int) bool { return i%5 == large })...)
				_, err = c.postWithin(0)
				c.must(err)
			})
		}
	}
}

func TestAFaultOfTheForgeIsNotBlamedOnTheCaller(t *testing.T) {
	for _, tc := range []struct {
		settings githubtest.Settings
		reason   review.Reason
	}{
		{githubtest.Settings{Locked: true}, review.ReasonLocked},
		{githubtest.Settings{Archived: true}, review.ReasonLocked},
		{githubtest.Settings{OldSchema: true}, review.ReasonUnsupported},
	} {
		onCrowdedGitHub(t, tc.settings, oneFile, func(c *crowded) {
			res, err := c.try(c.verdict(c.findings...), thirtyThreads)
			c.remedy(err, review.GiveUp)
			equal(c.scene, "reason", res.Reason, tc.reason)
			equal(c.scene, "failed", res.Count(review.Failed), 30)
			if writes := c.server.Writes(); len(writes) > 2 {
				c.Errorf("it went on writing: %v", writes)
			}
		})
	}
	for err, want := range map[error]review.Remedy{
		&review.Error{Reason: review.ReasonGarbled}:                                         review.Retry,
		&provider.Error{Kind: provider.ErrRejected, Status: http.StatusUnprocessableEntity}: review.GiveUp,
		&provider.Error{Kind: provider.ErrTooLarge, Status: http.StatusNotAcceptable}:       review.GiveUp,
		&provider.Error{Kind: provider.ErrTooLarge, Message: "past MaxResponseBytes"}:       review.FixInput,
		&provider.Error{Kind: provider.ErrUnsupported, Message: "no such merge strategy"}:   review.FixInput,
	} {
		if got, _ := review.RemedyOf(err); got != want {
			t.Errorf("the remedy for %v is %q, want %q", err, got, want)
		}
	}
}
