package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/review"
)

// TestMain lets the test binary stand in for a reviewer.
func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != "reviewer" {
		m.Run()
		return
	}
	var r review.History
	if err := json.NewDecoder(os.Stdin).Decode(&r); err != nil {
		log.Fatal(err)
	}
	switch {
	case r.PullRequest.Title == "Confusing":
		fmt.Println("I could not review this.")
	case strings.Contains(r.DiffSince, "+var x = lock()"):
		fmt.Println("findings: [{path: a.go, line: 2, body: The lock is never released.}]")
	case len(r.Threads) > 0 && r.Threads[0].Ours && r.Threads[0].Open && r.Threads[0].CodeChanged:
		fmt.Printf("{findings: [], actions: [{thread: %q, do: addressed-by-fix}]}\n", r.Threads[0].ID)
	default:
		fmt.Println("findings: []")
	}
}

func TestWatchesSeveralPullRequestsWithACommand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := githubtest.New()
		fixed, idle := server.OpenPR(change), server.OpenPR(change)
		confusing := server.OpenPR(fakeforge.NewPR{Title: "Confusing", Head: change.Head})
		time.AfterFunc(time.Minute, func() { fixed.Push(theFix) })

		var out strings.Builder
		args := []string{fixed.Ref().String(), idle.Ref().String(), confusing.Ref().String(), "--", os.Args[0], "reviewer"}
		env := map[string]string{"REVIEWPOST_TOKEN": fakeforge.FullToken}
		err := run(t.Context(), args, func(name string) string { return env[name] }, log.New(&out, "", 0), connect.WithHTTPClient(server.Client()))

		if err == nil || !strings.HasPrefix(err.Error(), "example/shop#3: malformed_verdict") {
			t.Errorf("got %v, want the third to fail alone", err)
		}
		for _, want := range []string{"#1: done: clean", "#2: done: no activity"} {
			if !strings.Contains(out.String(), want) {
				t.Errorf("the log lacks %q:\n%s", want, &out)
			}
		}
		if !fixed.Threads()[0].Resolved || idle.Threads()[0].Resolved {
			t.Errorf("want only the first resolved:\n%s\n%s", fixed, idle)
		}
	})
}

func TestRefusesBadArguments(t *testing.T) {
	for args, want := range map[string]string{
		"":                              "usage",
		"o/r#1":                         "usage",
		"o/r#1 --":                      "usage",
		"-- go":                         "usage",
		"o/r#1 -- no-such-reviewer":     "not found",
		"https://example.com/o/r -- go": "example.com",
	} {
		if err := run(t.Context(), strings.Fields(args), nil, log.Default()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}
