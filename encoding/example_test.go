package encoding_test

import (
	"fmt"

	"github.com/reviewpost/reviewpost/encoding"
)

func ExampleRepair() {
	text, subs := encoding.Repair("They don\u00e2\u20ac\u2122t ship to São Tomé.")
	fmt.Println(text)
	fmt.Println(subs[0].To, subs[0].CodePage)
	// Output:
	// They don’t ship to São Tomé.
	// ’ windows-1252
}

func ExampleFoldMarkdown() {
	fmt.Println(encoding.FoldMarkdown("It’s “wrong” — write `“right”`…"))
	// Output: It's "wrong" -- write `“right”`...
}

func ExampleRepairer() {
	repairer := encoding.NewRepairer("+title = 'cafÃ©'\n")
	aboutTheCode, _ := repairer.RepairMarkdown("The title is garbled", "Users will see cafÃ©.")
	garbled, _ := repairer.RepairMarkdown("Donâ€™t hard-code the title")
	fmt.Printf("%q\n%q\n", aboutTheCode, garbled)
	// Output:
	// ["The title is garbled" "Users will see cafÃ©."]
	// ["Don’t hard-code the title"]
}
