package main

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

const (
	secret     = "a-secret-for-tests"
	statusName = "reviewpost/webhook"
	path       = "shop.go"
)

func TestMain(m *testing.M) { realgitea.Main(m) }

// A stage is a pull request as people see it, with the bot listening. Threads are
// numbered from 0, oldest first.
type stage interface {
	push(content string)
	reply(thread int, text string)
	comment(text string)
	resolve(thread int)
	dismiss()

	// threads gives the code under each of the bot's threads.
	threads() []string
	said(text string) int
	status() string
	requestsChanges() bool
	merge() error

	// stop returns once the bot has handled every event that it has received.
	stop()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, forge provider.Provider, m model) (b *bot, stop func()) {
	b, err := newBot(forge, secret, m)
	must(t, err)
	var worker sync.WaitGroup
	worker.Go(func() { b.work(t.Context()) })
	stop = sync.OnceFunc(func() {
		close(b.queue)
		worker.Wait()
	})
	t.Cleanup(stop)
	return b, stop
}

func deliver(to http.Handler, key, payload string) (status int) {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(payload))
	r.Header.Set("Content-Type", "application/json")
	if key != "" {
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write([]byte(payload))
		r.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	}
	w := httptest.NewRecorder()
	to.ServeHTTP(w, r)
	return w.Code
}

type onGitHub struct {
	t       *testing.T
	pr      *fakeforge.PR
	bot     *bot
	stopBot func()
}

func newGitHub(t *testing.T, base string, m model) *onGitHub {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	keyFile := filepath.Join(t.TempDir(), "app.pem")
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}), 0o600))

	server := githubtest.New()
	g := &onGitHub{t: t, pr: server.OpenPR(fakeforge.NewPR{Base: fakeforge.Files{path: base}, Head: fakeforge.Files{path: base + "end()\n"}})}
	server.InstallApp(githubtest.App{ID: 42, Key: &key.PublicKey}, g.pr.Ref().Owner)
	// This client hands every request to the fake, and opens no socket.
	forge, err := asApp("42", keyFile, server.Client())
	must(t, err)
	g.bot, g.stopBot = start(t, forge, m)
	return g
}

const (
	aboutPull  = `"pull_request": {"number": %d}`
	aboutIssue = `"issue": {"number": %d, "pull_request": {"url": "x"}}`
)

func (g *onGitHub) send(about, sender string) {
	ref := g.pr.Ref()
	payload := fmt.Sprintf(`{"repository": {"name": %q, "owner": {"login": %q}}, "sender": {"login": %q}, `+about+`}`, ref.Repo, ref.Owner, sender, ref.Number)
	if status := deliver(g.bot, secret, payload); status != http.StatusAccepted {
		g.t.Fatalf("the event got status %d", status)
	}
}

// notify delivers the author's event twice.
func (g *onGitHub) notify(about string) {
	g.send(about, fakeforge.Author.Login)
	g.send(about, fakeforge.Author.Login)
}

func (g *onGitHub) onCode() []fakeforge.Thread {
	return slices.DeleteFunc(g.pr.Threads(), func(t fakeforge.Thread) bool { return t.Path == "" })
}

func (g *onGitHub) push(content string) {
	g.pr.Push(fakeforge.Edit{Write: fakeforge.Files{path: content}})
	g.notify(aboutPull)
}

func (g *onGitHub) reply(thread int, text string) {
	g.pr.Reply(fakeforge.Author, g.onCode()[thread].ID, text)
	g.notify(aboutPull)
}

func (g *onGitHub) comment(text string) {
	g.pr.Comment(fakeforge.Author, fakeforge.Position{}, text)
	g.notify(aboutIssue)
}

func (g *onGitHub) resolve(thread int) {
	g.pr.Resolve(fakeforge.Author, g.onCode()[thread].ID)
	g.notify(aboutPull)
}

func (g *onGitHub) dismiss() {
	g.pr.DismissVote(fakeforge.Bot)
	g.notify(aboutPull)
}

func (g *onGitHub) threads() (code []string) {
	for _, t := range g.onCode() {
		code = append(code, t.Code)
	}
	return code
}

func (g *onGitHub) said(text string) int { return strings.Count(g.pr.String(), text) }

func (g *onGitHub) status() string {
	status, _ := g.pr.Status(statusName)
	return string(status.State)
}

func (g *onGitHub) requestsChanges() bool {
	return g.pr.VoteOf(fakeforge.Bot).Event == provider.EventRequestChanges
}

// merge stands for a branch rule, which the fake does not have.
func (g *onGitHub) merge() error {
	if g.status() != "success" || g.requestsChanges() {
		return fmt.Errorf("blocked:\n%s", g.pr)
	}
	return nil
}

func (g *onGitHub) stop() { g.stopBot() }

type onGitea struct {
	t       *testing.T
	pr      *realgitea.PullRequest
	hooks   *httptest.Server
	stopBot func()
}

func newGitea(t *testing.T, base string, m model) *onGitea {
	pr := realgitea.NewPullRequest(t, realgitea.Files{path: base}, realgitea.Files{path: base + "end()\n"})
	forge, err := gitea.New(pr.Config())
	must(t, err)
	b, stop := start(t, forge, m)
	g := &onGitea{t, pr, httptest.NewServer(b), stop}
	t.Cleanup(g.stop)
	must(t, pr.RequireStatus(t.Context(), statusName))
	must(t, pr.AddWebhook(t.Context(), g.hooks.URL, secret, "pull_request", "issue_comment"))
	return g
}

func (g *onGitea) botsOnCode() []realgitea.Comment {
	all, err := g.pr.ReviewComments(g.t.Context())
	must(g.t, err)
	return slices.DeleteFunc(all, func(c realgitea.Comment) bool { return c.User.Login != realgitea.Bot })
}

// roots leaves out the bot's replies, which Gitea takes from 1.27 on.
func (g *onGitea) roots() []realgitea.Comment {
	return slices.DeleteFunc(g.botsOnCode(), func(c realgitea.Comment) bool { return strings.HasPrefix(c.Body, "<!-- in reply to ") })
}

func (g *onGitea) push(content string) {
	must(g.t, g.pr.Push(g.t.Context(), "Change the shop", realgitea.Files{path: content}))
}

func (g *onGitea) reply(thread int, text string) {
	_, err := g.pr.Reply(g.t.Context(), realgitea.Author, g.roots()[thread].ID, text)
	must(g.t, err)
}

func (g *onGitea) comment(text string) {
	_, err := g.pr.Comment(g.t.Context(), realgitea.Author, text)
	must(g.t, err)
}

func (g *onGitea) resolve(thread int) {
	must(g.t, g.pr.SetResolved(g.t.Context(), realgitea.Author, g.roots()[thread].ID, true))
}

func (g *onGitea) dismiss() { must(g.t, g.pr.DismissVote(g.t.Context(), realgitea.Bot)) }

func (g *onGitea) threads() (code []string) {
	for _, c := range g.roots() {
		code = append(code, c.Code())
	}
	return code
}

func (g *onGitea) said(text string) (n int) {
	general, err := g.pr.IssueComments(g.t.Context())
	must(g.t, err)
	for _, c := range slices.Concat(general, g.botsOnCode()) {
		n += strings.Count(c.Body, text)
	}
	return n
}

func (g *onGitea) status() string {
	statuses, err := g.pr.Statuses(g.t.Context(), g.pr.Head)
	must(g.t, err)
	return statuses[statusName].State
}

func (g *onGitea) requestsChanges() bool {
	reviews, err := g.pr.Reviews(g.t.Context())
	must(g.t, err)
	return slices.ContainsFunc(reviews, func(r realgitea.Review) bool { return r.State == "REQUEST_CHANGES" && !r.Dismissed })
}

func (g *onGitea) merge() error { return g.pr.Merge(g.t.Context()) }

func (g *onGitea) stop() {
	g.hooks.Close()
	g.stopBot()
}
