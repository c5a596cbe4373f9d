package gitlab_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

func Example() {
	ref := provider.Ref{Owner: "shop/backend", Repo: "cart", Number: 7}
	fake := gitlabtest.New()
	fake.OpenPR(fakeforge.NewPR{Ref: ref, Title: "Add coupons"})

	// For GitLab.com, provider.Config{Token: token} is enough.
	forge, err := gitlab.New(fake.Config())
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	session, err := forge.Open(ctx, ref)
	if err != nil {
		log.Fatal(err)
	}
	mr, err := session.PullRequest(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mr.Title, mr.URL)
	// Output: Add coupons https://gitlab.test/shop/backend/cart/-/merge_requests/7
}
