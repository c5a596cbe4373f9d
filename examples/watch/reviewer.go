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
		input, err := json.Marshal(h)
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
