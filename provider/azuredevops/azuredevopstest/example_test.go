package azuredevopstest_test

import (
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func Example() {
	forge := azuredevopstest.New()
	pr := forge.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"Cart.cs": "int total;\n"}})

	// A bot would post through azuredevops.New(forge.Config()). Here a person
	// selects the first three characters.
	at := fakeforge.Position{Path: "Cart.cs", Line: 1, StartColumn: 1, EndColumn: 4}
	thread := pr.Comment(fakeforge.Reviewer, at, "```suggestion\nlong\n```")
	if _, err := pr.ApplySuggestion(thread.ID); err != nil {
		log.Fatal(err)
	}

	file, _ := pr.File("Cart.cs")
	fmt.Print(file)
	fmt.Println(azuredevopstest.Status(thread))
	// Output:
	// long total;
	// active
}
