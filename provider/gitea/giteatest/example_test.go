package giteatest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
)

func Example() {
	server := giteatest.New()
	server.SetVersion(giteatest.Version126)
	pr := server.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": "package a\n"}})
	pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.go", Line: 1}, "Needs a doc comment.")

	ctx := context.Background()
	forge, err := gitea.New(server.Config())
	if err != nil {
		log.Fatal(err)
	}
	session, err := forge.Open(ctx, pr.Ref())
	if err != nil {
		log.Fatal(err)
	}
	snap, err := session.Snapshot(ctx, provider.Query{})
	if err != nil {
		log.Fatal(err)
	}
	if err := session.SetResolved(ctx, snap.Threads[0], true); err != nil {
		log.Fatal(err)
	}
	fmt.Println("resolved by", pr.Threads()[0].ResolvedBy.Login)
	// Output: resolved by review-bot
}
