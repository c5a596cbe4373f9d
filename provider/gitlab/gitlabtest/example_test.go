package gitlabtest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

// A bot that posts text without defusing it closes the merge request.
func Example() {
	fake := gitlabtest.New()
	mr := fake.OpenPR(fakeforge.NewPR{})
	forge, err := gitlab.New(fake.Config())
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	session, err := forge.Open(ctx, mr.Ref())
	if err != nil {
		log.Fatal(err)
	}
	if _, err := session.Comment(ctx, provider.NewComment{Body: "This route is unguarded:\n/close"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(fake.QuickActions()[0].Name, mr.Info().State)
	// Output: close closed
}
