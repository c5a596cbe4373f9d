package githubtest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

func Example() {
	server := githubtest.New()
	pr := server.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": "package a\n"}})

	forge, err := github.New(server.Config())
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	session, err := forge.Open(ctx, pr.Ref())
	if err != nil {
		log.Fatal(err)
	}
	for _, line := range []int{90, 1} {
		at := anchor.Anchor{Path: "a.go", Lines: []anchor.Line{{Number: line}}}
		_, err = session.Submit(ctx, provider.Submission{
			Commit:   pr.Head(),
			Event:    provider.EventComment,
			Body:     "One remark.",
			Comments: []provider.NewComment{{Anchor: at, Body: "Say what the package is for."}},
		})
		fmt.Println(err)
	}
	for _, thread := range pr.Threads() {
		fmt.Println(thread.Position, thread.Comments[0].Body)
	}
	// Output:
	// github: POST /api/graphql: the forge refused the content (HTTP 200): Line could not be resolved
	// <nil>
	// a.go:1 Say what the package is for.
}
