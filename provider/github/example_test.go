package github_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

func Example() {
	server := githubtest.New()
	pr := server.OpenPR(fakeforge.NewPR{Title: "Add coupons"})

	// For github.com, pass provider.Config{Token: token}.
	forge, err := github.New(server.Config())
	if err != nil {
		log.Fatal(err)
	}
	session, err := forge.Open(context.Background(), pr.Ref())
	if err != nil {
		log.Fatal(err)
	}
	snapshot, err := session.Snapshot(context.Background(), provider.Query{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s read %q in %d request\n", snapshot.Self.Name, snapshot.PullRequest.Title, len(server.Requests()))
	// Output: review-bot[bot] read "Add coupons" in 1 request
}
