package preset_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

func Example() {
	forge := memory.New()
	pr := forge.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"cart.go": "package shop\n\nvar total int8\n"}})
	poster, err := review.NewPoster(forge, preset.Plain())
	if err != nil {
		log.Fatal(err)
	}
	res, err := poster.Post(context.Background(), pr.Ref(), &verdict.Verdict{
		HeadSHA: pr.Head(),
		Findings: []verdict.Finding{
			{Path: "cart.go", Line: 3, Severity: verdict.High, Body: "An int8 overflows at 128 cents. Use int64."},
			{Path: "cart.go", Line: 1, Severity: verdict.Low, Body: "The package has no comment."},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range res.Findings {
		fmt.Printf("line %d: %s %q\n", f.Line, f.Outcome, f.Reason)
	}
	// Output:
	// line 3: inline ""
	// line 1: withheld "low_severity"
}

func ExampleCheckVoice() {
	for _, fault := range preset.CheckVoice("Nice work! I think `total` overflows.") {
		fmt.Printf("%s: %s\n", fault.Rule, fault.Text)
	}
	// Output:
	// softener: I think
	// opener: Nice work
}
