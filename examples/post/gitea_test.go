package main

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/review"
)

func TestMain(m *testing.M) { realgitea.Main(m) }

type writeCounter struct{ atomic.Int32 }

func (c *writeCounter) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method != http.MethodGet {
		c.Add(1)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func onGitea(t *testing.T) (shell, *realgitea.PullRequest, *writeCounter) {
	pr := realgitea.NewPullRequest(t, corpus.SampleTree(t, "base"), corpus.SampleTree(t, "head"))
	writes := &writeCounter{}
	return shell{T: t, env: map[string]string{"REVIEWPOST_TOKEN": pr.Config().Token}, client: &http.Client{Transport: writes}}, pr, writes
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAReviewOnRealGitea(t *testing.T) {
	s, pr, writes := onGitea(t)
	args := []string{"-forge", "gitea", "-head", pr.Head, pr.URL, native}
	if res := s.result(0, "", args...); res.String() != "5 inline, 2 summary; request_changes" || writes.Load() != 2 {
		t.Fatalf("result = %s, with %d writes", res, writes.Load())
	}

	comments, err := pr.ReviewComments(t.Context())
	check(t, err)
	want := map[string]string{
		"starts at index 1": "\t\tit := items[i]",
		"is discarded":      "\tpct, _ := Percent(code)",
		"misspells":         "\t\treturn 0, errors.New(\"unknwon coupon\")",
		"The page says":     "A coupon — such as “SAVE15” — takes 10% off.",
		"a bad code":        "\tif len(items) == 0 {",
	}
	for text, code := range want {
		i := slices.IndexFunc(comments, func(c realgitea.Comment) bool { return strings.Contains(c.Body, text) })
		if i < 0 || comments[i].Code() != code || len(comments) != len(want) {
			t.Errorf("%q is not on the line %q, among %+v", text, code, comments)
		}
	}
	reviews, err := pr.Reviews(t.Context())
	check(t, err)
	if len(reviews) != 1 || reviews[0].State != "REQUEST_CHANGES" {
		t.Errorf("reviews = %+v", reviews)
	}
	general, err := pr.IssueComments(t.Context())
	check(t, err)
	if len(general) != 1 || !strings.Contains(general[0].Body, "free-shipping") || !strings.Contains(general[0].Body, "knows nothing") {
		t.Errorf("general comments = %+v", general)
	}

	s.result(0, review.ReasonAlreadyPosted, args...)
	s.stdin = `{"findings": [{"severity": "dire"}]}`
	s.result(2, review.ReasonMalformed, "-forge", "gitea", pr.URL, "-")
	head := corpus.SampleTree(t, "head")
	head["shop/cart.go"] = "// Copyright.\n\n" + head["shop/cart.go"]
	check(t, pr.Push(t.Context(), "Add a notice", head))
	s.result(3, review.ReasonStale, args...)
	check(t, pr.Close(t.Context()))
	s.result(3, review.ReasonPRNotOpen, "-forge", "gitea", "-head", pr.Head, pr.URL, native)
	if n := writes.Load(); n != 2 {
		t.Errorf("a rerun and three refusals made %d writes", n-2)
	}
}

func TestAMentionNotifiesNobodyOnRealGitea(t *testing.T) {
	s, pr, _ := onGitea(t)
	mention := "Ask @" + string(realgitea.Reviewer) + " about this."
	s.stdin = `{"summary": "` + mention + `", "findings": [
		{"path": "shop/cart.go", "line": 19, "title": "` + mention + `", "body": "` + mention + `"},
		{"path": "` + mention + `", "category": "` + mention + `", "body": "` + mention + `"}]}`
	s.result(0, "", "-forge", "gitea", "-head", pr.Head, pr.URL, "-")
	notified := func() int {
		all, err := pr.Notifications(t.Context(), realgitea.Reviewer)
		check(t, err)
		return len(all)
	}
	if n := notified(); n != 0 {
		t.Errorf("the finding caused %d notifications", n)
	}

	_, err := pr.Comment(t.Context(), realgitea.Bot, mention)
	check(t, err)
	if notified() == 0 {
		t.Error("the same words, posted raw, notify nobody either; the check above proves nothing")
	}
}
