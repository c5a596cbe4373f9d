// The program that .ci/install builds outside the checkout.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func main() {
	forge := memory.New()
	pr := forge.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": "package a\n"}})
	v, err := verdict.Parse([]byte(`{"findings": [{"path": "a.go", "line": 1, "body": "Name the package for its job."}]}`))
	if err != nil {
		log.Fatal(err)
	}
	poster, err := review.NewPoster(forge)
	if err != nil {
		log.Fatal(err)
	}
	res, err := poster.Post(context.Background(), pr.Ref(), v, review.WithHead(pr.Head()))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res)
}
