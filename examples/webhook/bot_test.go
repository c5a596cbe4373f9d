package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// source returns a file with calls, such as "bug", 30 lines apart and below some new imports.
func source(imports int, calls ...string) string {
	var b strings.Builder
	b.WriteString(strings.Repeat("import()\n", imports))
	for n := range 180 {
		if fmt.Fprintf(&b, "line(%d)\n", n); n%30 == 20 && n/30 < len(calls) {
			fmt.Fprintf(&b, "%s(%d)\n", calls[n/30], n/30)
		}
	}
	return b.String()
}

var (
	bugLine  = regexp.MustCompile(`(?m)^(\d+) \+ bug\(`)
	wordings = []string{"The handle leaks.", "Die Datei bleibt offen.", "Rien ne ferme ce fichier.", "閉じられていません。", "Falta liberar el recurso."}
)

// A reviewer reports every bug at every review, and never in the words that it used last.
type reviewer struct{ reviews atomic.Int64 }

func (r *reviewer) respond(_ context.Context, task string, h *review.History) ([]byte, error) {
	if task != reviewTask {
		return []byte("Quite sure."), nil
	}
	round := int(r.reviews.Add(1))
	earlier := map[int]review.PostedFinding{}
	for _, f := range h.Findings {
		earlier[f.Line] = f
	}
	v := verdict.Verdict{Findings: []verdict.Finding{}}
	for i, m := range bugLine.FindAllStringSubmatch(h.NumberedDiff, -1) {
		line, _ := strconv.Atoi(m[1])
		v.Decision = verdict.RequestChanges
		v.Findings = append(v.Findings, verdict.Finding{
			Path: path, Line: line, Severity: verdict.High, Body: wordings[(2*round+i)%len(wordings)], SameAs: earlier[line].ID,
		})
		delete(earlier, line)
	}
	for _, f := range earlier {
		if f.State == review.StateOpen {
			v.Actions = append(v.Actions, verdict.Action{Thread: f.ID, Do: verdict.AddressedByFix})
		}
	}
	answer, err := json.Marshal(v)
	return fmt.Appendf(nil, "Here is my review.\n\n```json\n%s\n```\n", answer), err
}

func await[T comparable](t *testing.T, what string, get func() T, want T) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); get() != want; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s is %v, want %v", what, get(), want)
		}
	}
}

func awaitSaid(t *testing.T, s stage, text string, times int) {
	t.Helper()
	await(t, "the count of "+text, func() int { return s.said(text) }, times)
}

func playFivePushes(t *testing.T, s stage, r *reviewer) {
	push := func(content, status, headline string) {
		t.Helper()
		s.push(content)
		await(t, "the status", s.status, status)
		awaitSaid(t, s, headline, 1)
	}
	push(source(0, "bug", "bug"), "failure", "2 open findings")
	await(t, "the request for changes", s.requestsChanges, true)
	s.reply(0, "Are you sure?")
	awaitSaid(t, s, "Quite sure.", 1)
	s.reply(0, "Really?")
	awaitSaid(t, s, "Quite sure.", 2)

	push(source(3, "bug", "bug", "bug"), "failure", "3 open findings")
	s.resolve(1)
	s.dismiss()
	await(t, "the request for changes", s.requestsChanges, false)
	if s.merge() == nil {
		t.Fatal("dismissing the review got past the gate")
	}

	push(source(3, "fixed", "bug", "bug", "bug", "bug"), "failure", "3 open findings")
	await(t, "the request for changes", s.requestsChanges, true)
	push(source(8, "fixed", "bug", "fixed", "fixed", "bug"), "failure", "1 open finding")
	push(source(9, "fixed", "bug", "fixed", "fixed", "fixed"), "success", "no open findings")
	s.stop()

	if got, want := s.threads(), []string{"bug(0)", "bug(1)", "bug(2)", "bug(3)", "bug(4)"}; !slices.Equal(got, want) {
		t.Errorf("the threads are on %q, want %q", got, want)
	}
	if reviews, answers := r.reviews.Load(), s.said("Quite sure."); reviews != 5 || answers != 2 || s.requestsChanges() {
		t.Errorf("%d reviews and %d answers, want 5 and 2; requests changes: %t", reviews, answers, s.requestsChanges())
	}
	must(t, s.merge())
}

func TestFivePushesOnGitHub(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &reviewer{}
		playFivePushes(t, newGitHub(t, source(0), r.respond), r)
	})
}

func TestFivePushesOnRealGitea(t *testing.T) {
	r := &reviewer{}
	playFivePushes(t, newGitea(t, source(0), r.respond), r)
}

func TestResolvingTheLastBlockerOpensTheGate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &reviewer{}
		g := newGitHub(t, source(0), r.respond)
		g.push(source(0, "bug"))
		await(t, "the status", g.status, "failure")
		g.comment("Nothing for the bot.")
		g.comment("@review-bot, are you sure?")
		g.resolve(0)
		g.stop()
		must(t, g.merge())
		if reviews, answers := r.reviews.Load(), g.said("Quite sure."); reviews != 1 || answers != 1 {
			t.Errorf("%d reviews and %d answers, want one of each\n%s", reviews, answers, g.pr)
		}
	})
}

func TestAFailingModelFailsTheStatus(t *testing.T) {
	for name, answer := range map[string]string{
		"an error":     "",
		"an apology":   "Sorry, I cannot help with that.",
		"cut off":      `{"findings": [{"path": "shop.go", "bo`,
		"only replies": `{"actions": [{"thread": "1", "do": "reply", "body": "Hello."}]}`,
		"only prose":   `{"summary": "I looked."}`,
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var calls atomic.Int64
				var mended atomic.Bool
				g := newGitHub(t, source(0), func(context.Context, string, *review.History) ([]byte, error) {
					calls.Add(1)
					time.Sleep(time.Minute)
					switch {
					case mended.Load():
						return []byte(`{"findings": []}`), nil
					case answer == "":
						return nil, errors.New("no credit on account 12345")
					}
					return []byte(answer), nil
				})
				g.send(aboutPull, "author")
				await(t, "the status", g.status, "pending")
				await(t, "the status", g.status, "failure")
				awaitSaid(t, g, "account 12345", 0)

				// The bot's own comment about the failure must not start it again.
				g.send(aboutIssue, "review-bot[bot]")
				time.Sleep(time.Hour)
				await(t, "the number of calls", calls.Load, 1)

				mended.Store(true)
				g.comment("Once more, please.")
				await(t, "the status", g.status, "success")
			})
		})
	}
}

func TestOnlySignedEventsAboutPullRequestsAreQueued(t *testing.T) {
	if _, err := newBot(memory.New(), "", nil); err == nil {
		t.Error("an empty secret was accepted")
	}
	b, err := newBot(memory.New(), secret, nil)
	must(t, err)
	const pull = `{"pull_request": {"number": 1}}`
	for _, c := range []struct {
		key, payload string
		want         int
	}{
		{"", pull, http.StatusUnauthorized},
		{"another secret", pull, http.StatusUnauthorized},
		{secret, "{", http.StatusBadRequest},
		{secret, `{"zen": "A ping."}`, http.StatusOK},
		{secret, `{"issue": {"number": 1, "pull_request": null}}`, http.StatusOK},
	} {
		if got := deliver(b, c.key, c.payload); got != c.want || len(b.queue) > 0 {
			t.Errorf("%+v: got status %d, and %d queued", c, got, len(b.queue))
		}
	}
}

func TestACommandGetsThePromptAndNoSecret(t *testing.T) {
	t.Setenv("WEBHOOK_SECRET", secret)
	t.Setenv("GITEA_TOKEN", secret)
	out, err := command([]string{"sh", "-c", "cat; echo $WEBHOOK_SECRET $GITEA_TOKEN"})(t.Context(), "The task.", &review.History{DiffSince: "+new"})
	must(t, err)
	if got := string(out); !strings.HasPrefix(got, "The task.") || !strings.Contains(got, `"diff_since":"+new"`) || strings.Contains(got, secret) {
		t.Errorf("the command saw %s", got)
	}
}
