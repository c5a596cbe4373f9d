//go:build !linux

package realgitea

import (
	"os"
	"os/exec"
)

// Elsewhere Gitea runs as the current user, and only Stop ends it.

func confine(*exec.Cmd) {}

func handOver(string) error { return nil }

func kill(p *os.Process) { _ = p.Kill() }
