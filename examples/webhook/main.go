// Webhook is a whole review bot for GitHub and Gitea. It reviews each push, answers
// replies, and keeps a commit status that a branch rule can require.
//
//	WEBHOOK_SECRET=... webhook -app 123 -key app.pem ./model
//	WEBHOOK_SECRET=... GITEA_TOKEN=... webhook -gitea https://gitea.example.com ./model
//
// The model is a command that reads a prompt and prints an answer. See docs/bots.md.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/review"
)

func main() { log.Fatal(run()) }

func run() error {
	listen := flag.String("listen", "localhost:8080", "the `address` to serve webhooks on")
	giteaURL := flag.String("gitea", "", "the `URL` of a Gitea server, in place of GitHub")
	appID := flag.String("app", "", "the GitHub App's `id`")
	keyFile := flag.String("key", "", "the `file` with the GitHub App's private key")
	flag.Parse()
	if flag.NArg() == 0 || *giteaURL == "" && (*appID == "" || *keyFile == "") {
		return errors.New("usage: webhook {-app ID -key FILE | -gitea URL} MODEL_COMMAND [ARG...]")
	}

	var forge provider.Provider
	var err error
	if *giteaURL != "" {
		forge, err = gitea.New(provider.Config{BaseURL: *giteaURL, Token: os.Getenv("GITEA_TOKEN")})
	} else {
		forge, err = asApp(*appID, *keyFile, nil)
	}
	if err != nil {
		return err
	}
	b, err := newBot(forge, os.Getenv("WEBHOOK_SECRET"), command(flag.Args()))
	if err != nil {
		return err
	}
	go b.work(context.Background())
	return (&http.Server{Addr: *listen, Handler: b, ReadTimeout: time.Minute}).ListenAndServe()
}

// command runs a program as the model. It reads strangers' text, so it gets neither secret.
func command(args []string) model {
	return func(ctx context.Context, task string, h *review.History) ([]byte, error) {
		history, err := json.Marshal(h)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		cmd.Stdin, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(fmt.Appendf(nil, "%s\n\n%s\n", task, history)), os.Stderr, time.Second
		cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
			return strings.HasPrefix(v, "WEBHOOK_SECRET=") || strings.HasPrefix(v, "GITEA_TOKEN=")
		})
		return cmd.Output()
	}
}
