package realgitea

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"
)

// running is the shared server, once a test has asked for it.
var running *Server

var startShared = sync.OnceValue(func() (err error) {
	running, err = Start(context.Background())
	return err
})

// Main is the body of TestMain in a package that uses [Shared]. It runs the
// tests, then stops the server and removes its files.
func Main(m *testing.M) {
	code := m.Run()
	if running != nil {
		if err := running.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, "stopping Gitea:", err)
		}
	}
	os.Exit(code)
}

// Shared returns the test binary's one server, which the first call starts.
// Without Gitea it skips the test, unless REVIEWPOST_REQUIRE_GITEA is set.
func Shared(t testing.TB) *Server {
	t.Helper()
	err := startShared()
	if errors.Is(err, ErrNotInstalled) && os.Getenv("REVIEWPOST_REQUIRE_GITEA") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return running
}

// NewPullRequest is [Server.Open] on the shared server.
func NewPullRequest(t testing.TB, base, head Files) *PullRequest {
	t.Helper()
	p, err := Shared(t).Open(t.Context(), base, head)
	if err != nil {
		t.Fatal(err)
	}
	return p
}
