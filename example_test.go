package reviewpost_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func Example() {
	// A fake stands in for GitHub. A real bot passes os.Getenv and no options.
	server := githubtest.New()
	pr := server.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"cart.go": "package shop\n\nvar total int\n"}})
	target, err := connect.Open("https://github.com/example/shop/pull/1", nil,
		connect.WithToken(fakeforge.FullToken), connect.WithHTTPClient(server.Client()))
	if err != nil {
		log.Fatal(err)
	}

	v, err := verdict.Parse([]byte(`{"findings": [{"path": "cart.go", "line": 3, "body": "Every cart shares this total."}]}`))
	if err != nil {
		log.Fatal(err)
	}
	poster, err := review.NewPoster(target.Provider)
	if err != nil {
		log.Fatal(err)
	}
	res, err := poster.Post(context.Background(), target.Ref, v, review.WithHead(pr.Head()))
	fmt.Println(res, err)
	// Output: 1 inline; comment <nil>
}
