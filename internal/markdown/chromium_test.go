package markdown_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"
)

// A browser is a headless Chromium, driven through its DevTools pipe.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	lastID   int
	session  string // of the one tab
}

// startBrowser skips the test without Chromium, unless REVIEWPOST_REQUIRE_CHROMIUM is set.
func startBrowser(t *testing.T) *browser {
	t.Helper()
	binary, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("REVIEWPOST_REQUIRE_CHROMIUM") == "" {
		t.Skip(err)
	}
	check(t, err)
	theirCommands, commands, err := os.Pipe()
	check(t, err)
	replies, theirReplies, err := os.Pipe()
	check(t, err)

	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, "--headless", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir(),
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--window-size=1200,6000") // tall, since Gitea loads only the images in view
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	check(t, cmd.Start())
	theirCommands.Close()
	theirReplies.Close()
	t.Cleanup(func() {
		commands.Close() // which makes Chromium quit
		_ = cmd.Wait()
		replies.Close()
	})

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	tab := b.call("Target.createTarget", `{"url": "about:blank"}`)
	b.session = b.call("Target.attachToTarget", `{"targetId": %s, "flatten": true}`, tab.TargetID).SessionID
	b.call("Page.enable", `{}`)
	return b
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A result holds the fields of every command's result that the test reads.
type result struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value json.RawMessage }
	ExceptionDetails    json.RawMessage
}

type message struct {
	ID     int
	Method string
	Result result
	Error  json.RawMessage
}

// call runs a command, whose parameters have a %s for each of some strings.
func (b *browser) call(method, params string, values ...string) result {
	b.t.Helper()
	quoted := make([]any, len(values))
	for i, value := range values {
		quoted[i], _ = json.Marshal(value)
	}
	b.lastID++
	_, err := fmt.Fprintf(b.commands, `{"id": %d, "sessionId": %q, "method": %q, "params": %s}`+"\x00", b.lastID, b.session, method, fmt.Sprintf(params, quoted...))
	check(b.t, err)
	reply := b.await(func(m message) bool { return m.ID == b.lastID })
	if reply.Error != nil || reply.Result.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s%s", method, reply.Error, reply.Result.ExceptionDetails)
	}
	return reply.Result
}

func (b *browser) await(wanted func(message) bool) message {
	b.t.Helper()
	for {
		data, err := b.replies.ReadBytes(0)
		check(b.t, err)
		var m message
		check(b.t, json.Unmarshal(data[:len(data)-1], &m))
		if wanted(m) {
			return m
		}
	}
}

// inspect loads a page, and returns the JSON of what a script's promise gives there.
func (b *browser) inspect(url, script string) []byte {
	b.t.Helper()
	b.call("Page.navigate", `{"url": %s}`, url)
	b.await(func(m message) bool { return m.Method == "Page.loadEventFired" })
	return b.call("Runtime.evaluate", `{"expression": %s, "awaitPromise": true, "returnByValue": true}`, script).Result.Value
}

func (b *browser) screenshot() []byte { return b.call("Page.captureScreenshot", `{}`).Data }
