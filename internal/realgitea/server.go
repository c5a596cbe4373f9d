package realgitea

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
)

// A User is the login of one of the server's accounts. None is an administrator.
type User string

// The accounts. The author owns every repository, and the others may write to it.
const (
	Author   User = "author"
	Bot      User = "bot"
	Reviewer User = "reviewer"
)

func (u User) password() string { return "password-of-" + string(u) }

// ErrNotInstalled says that there is no Gitea to start.
var ErrNotInstalled = errors.New("no gitea on the PATH, and REVIEWPOST_GITEA is not set")

// A Server is a running Gitea. It is safe for concurrent use.
type Server struct {
	// URL is the web address, on the loopback interface.
	URL string

	// Version is the release, such as "1.25.5".
	Version string

	binary, dir string
	client      *http.Client
	tokens      map[User]string
	process     *os.Process
	exited      chan struct{}
	names       atomic.Int64
}

// Start runs Gitea in a new temporary folder and returns once it answers.
func Start(ctx context.Context) (*Server, error) {
	binary, err := findBinary()
	if err != nil {
		return nil, err
	}
	// The port stays reserved until the server is about to take it.
	port, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	defer port.Close()
	dir, err := os.MkdirTemp("", "realgitea")
	if err != nil {
		return nil, err
	}
	s := &Server{
		URL:    "http://" + port.Addr().String(),
		binary: binary,
		dir:    dir,
		client: &http.Client{Transport: &http.Transport{}, Timeout: 2 * time.Minute},
		tokens: map[User]string{},
	}
	if err = s.install(ctx, port.Addr().(*net.TCPAddr).Port); err == nil {
		port.Close()
		err = s.serve(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting Gitea: %w", err), s.Stop())
	}
	return s, nil
}

// Stop ends the server and removes its files.
func (s *Server) Stop() error {
	s.client.CloseIdleConnections()
	if s.process != nil {
		kill(s.process)
		<-s.exited
	}
	return os.RemoveAll(s.dir)
}

// Token returns a token of u that has every scope.
func (s *Server) Token(u User) string { return s.tokens[u] }

// AtLeast reports whether the server is a release such as "1.27", or a later one.
func (s *Server) AtLeast(release string) bool {
	var have, want [2]int
	_, _ = fmt.Sscanf(s.Version, "%d.%d", &have[0], &have[1])
	_, _ = fmt.Sscanf(release, "%d.%d", &want[0], &want[1])
	return slices.Compare(have[:], want[:]) >= 0
}

func findBinary() (string, error) {
	if path := os.Getenv("REVIEWPOST_GITEA"); path != "" {
		return filepath.Abs(path)
	}
	path, err := exec.LookPath("gitea")
	if err != nil {
		return "", ErrNotInstalled
	}
	return path, nil
}

// settings turn off everything that would dial out, but webhooks to this machine.
const settings = `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = %s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[actions]
ENABLED = false
[oauth2]
ENABLED = false
[openid]
ENABLE_OPENID_SIGNIN = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[mailer]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

var printedToken = regexp.MustCompile(`\b[0-9a-f]{40}\b`)

// install writes the settings, and makes the database and the accounts.
func (s *Server) install(ctx context.Context, port int) error {
	file := filepath.Join(s.dir, "app.ini")
	if err := os.WriteFile(file, fmt.Appendf(nil, settings, port, s.URL), 0o600); err != nil {
		return err
	}
	if err := errors.Join(handOver(s.dir), handOver(file)); err != nil {
		return err
	}
	if _, err := output(s.command(ctx, "migrate")); err != nil {
		return err
	}
	for _, u := range []User{Author, Bot, Reviewer} {
		out, err := output(s.command(ctx, "admin", "user", "create",
			"--username", string(u), "--password", u.password(), "--email", string(u)+"@example.invalid",
			"--must-change-password=false", "--access-token", "--access-token-scopes", "all"))
		if err != nil {
			return err
		}
		if s.tokens[u] = printedToken.FindString(out); s.tokens[u] == "" {
			return fmt.Errorf("no token for %s in %q", u, out)
		}
	}
	return nil
}

func (s *Server) serve(ctx context.Context) error {
	log, err := os.Create(filepath.Join(s.dir, "web.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := s.command(context.WithoutCancel(ctx), "web")
	cmd.Stdout, cmd.Stderr = log, log

	started := make(chan error)
	s.exited = make(chan struct{})
	go func() {
		// Linux signals the child when the thread that started it ends, so this
		// goroutine keeps its thread for as long as the server runs.
		runtime.LockOSThread()
		defer close(s.exited)
		started <- cmd.Start()
		_ = cmd.Wait() // it only ever ends by being killed or by failing, which the log explains
	}()
	if err := <-started; err != nil {
		return err
	}
	s.process = cmd.Process

	return await(ctx, "the server to answer", func() (bool, error) {
		select {
		case <-s.exited:
			text, _ := os.ReadFile(log.Name())
			return false, fmt.Errorf("gitea web ended:\n%s", text)
		default:
			var reply struct{ Version string }
			err := s.API(ctx, Bot, http.MethodGet, "/version", nil, &reply)
			s.Version = reply.Version
			return err == nil, nil
		}
	})
}

func (s *Server) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, append(args, "--config", filepath.Join(s.dir, "app.ini"))...)
	cmd.Dir = s.dir
	cmd.Env = []string{"HOME=" + s.dir, "GITEA_WORK_DIR=" + s.dir, "USER=gitea", "PATH=" + os.Getenv("PATH")}
	confine(cmd)
	return cmd
}

// output runs cmd and returns what it printed, which a failure also quotes.
func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", filepath.Base(cmd.Path), cmd.Args[1], err, out)
	}
	return string(out), nil
}

// await polls until done says so or fails. Gitea does much of its work in queues.
func await(ctx context.Context, what string, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", what, ctx.Err())
		case <-time.After(50 * time.Millisecond):
		}
	}
}
