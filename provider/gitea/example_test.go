package gitea_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/gitea"
)

func ExampleNew() {
	forge, err := gitea.New(provider.Config{BaseURL: "https://example.com/git", Token: "the bot's token"})
	if err != nil {
		log.Fatal(err)
	}
	// A program gives forge to review.NewPoster, which opens sessions itself.
	session, err := forge.Open(context.Background(), provider.Ref{Owner: "team", Repo: "shop", Number: 7})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(session.Permalink("4f2a9c1", "shop/cart.go", 19, 20))
	// Output: https://example.com/git/team/shop/src/commit/4f2a9c1/shop/cart.go#L19-L20
}
