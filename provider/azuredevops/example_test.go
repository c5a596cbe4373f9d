package azuredevops_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops"
	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func Example() {
	forge := azuredevopstest.New()
	pr := forge.OpenPR(fakeforge.NewPR{
		Base: fakeforge.Files{"Cart.cs": "int total;\n"},
		Head: fakeforge.Files{"Cart.cs": "long total;\n"},
	})

	// For the service itself, the configuration is
	// provider.Config{BaseURL: "https://dev.azure.com/contoso", Token: token}.
	azure, err := azuredevops.New(forge.Config(), azuredevops.WithFindingStatus(azuredevops.Pending))
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	session, err := azure.Open(ctx, pr.Ref())
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range []provider.NewComment{{Body: "This needs a test."}, {Body: "One finding.", Informational: true}} {
		if _, err := session.Comment(ctx, c); err != nil {
			log.Fatal(err)
		}
	}

	for _, thread := range pr.Threads() {
		fmt.Printf("%s: %s\n", azuredevopstest.Status(thread), thread.Comments[0].Body)
	}
	// Output:
	// pending: This needs a test.
	// closed: One finding.
}
