package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

type reviewer func(context.Context, *review.History) (*verdict.Verdict, error)

// command makes a reviewer of a program and its arguments.
func command(argv []string) reviewer {
	return func(ctx context.Context, h *review.History) (*verdict.Verdict, error) {
		input, err := json.Marshal(newRequest(h))
		if err != nil {
			return nil, err
		}
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
		cmd.WaitDelay = time.Second // a script's children may outlive it, and hold its output open
		output, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("the reviewer failed: %w", err)
		}
		return verdict.Parse(output)
	}
}

// A request is what the command reads.
type request struct {
	URL         string   `json:"url"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Head        string   `json:"head_sha"`
	Diff        string   `json:"diff"`
	WholeDiff   bool     `json:"whole_diff"`
	Threads     []thread `json:"threads"`
}

type thread struct {
	ID          string    `json:"id"`
	Path        string    `json:"path,omitempty"`
	Line        int       `json:"line,omitempty"`
	Ours        bool      `json:"ours"`
	Open        bool      `json:"open"`
	CodeChanged bool      `json:"code_changed"`
	Comments    []comment `json:"comments"`
}

type comment struct {
	Author string `json:"author"`
	Body   string `json:"body"`
}

func newRequest(h *review.History) request {
	pr := h.PullRequest
	r := request{
		URL: pr.URL, Title: pr.Title, Description: pr.Description, Head: pr.Head,
		Diff: string(h.Diff), WholeDiff: h.WholeDiff, Threads: []thread{},
	}
	for _, t := range h.Threads {
		comments := make([]comment, len(t.Comments))
		for i, c := range t.Comments {
			comments[i] = comment{Author: c.Author.Name, Body: c.Body}
		}
		comments[0].Body = t.Text
		r.Threads = append(r.Threads, thread{
			ID: t.ID, Path: t.Path, Line: t.Line, Ours: t.Ours, Open: isOpen(t), CodeChanged: t.CodeChanged, Comments: comments,
		})
	}
	return r
}
