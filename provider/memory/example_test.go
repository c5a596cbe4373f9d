package memory_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
)

func Example() {
	forge := memory.New(memory.WithCapabilities(func(c *provider.Capabilities) { c.Like = false }))
	pr := forge.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": "package a\n"}})

	ctx := context.Background()
	session, err := forge.Open(ctx, pr.Ref())
	if err != nil {
		log.Fatal(err)
	}
	thread, err := session.Comment(ctx, provider.NewComment{Body: "Looks fine."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pr.Threads()[0].Comments[0].Body, forge.Writes())
	fmt.Println(errors.Is(session.Like(ctx, thread), provider.ErrUnsupported))
	// Output:
	// Looks fine. 1
	// true
}
