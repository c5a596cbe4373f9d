package bitbucket_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/bitbucket"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func Example() {
	fake := bitbuckettest.New()
	pr := fake.OpenPR(fakeforge.NewPR{Title: "Add coupons"})

	// An access token cannot ask whose it is, so the account is stated.
	cfg := fake.Config()
	cfg.Token, cfg.Account = fakeforge.NoIdentityToken, fakeforge.Bot.UUID()
	forge, err := bitbucket.New(cfg)
	if err != nil {
		log.Fatal(err)
	}
	session, err := forge.Open(context.Background(), pr.Ref())
	if err != nil {
		log.Fatal(err)
	}
	snap, err := session.Snapshot(context.Background(), provider.Query{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(snap.PullRequest.URL)
	fmt.Println(snap.Self.ID)
	// Output:
	// https://bitbucket.test/example/shop/pull-requests/1
	// {acc00000-0000-4000-8000-000000000065}
}
