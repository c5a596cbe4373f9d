package review_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func demo(opts ...review.Option) (*review.Poster, *fakeforge.PR, *verdict.Verdict) {
	forge := memory.New()
	pr := forge.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"cart.go": "package shop\n\nvar total int\n"}})
	poster, err := review.NewPoster(forge, opts...)
	if err != nil {
		log.Fatal(err)
	}
	return poster, pr, &verdict.Verdict{HeadSHA: pr.Head(), Findings: []verdict.Finding{
		{Path: "cart.go", Line: 3, Severity: verdict.High, Body: "Every cart shares this total."},
		{Severity: verdict.Low, Body: "The change has no tests."},
	}}
}

func ExamplePoster_Post() {
	poster, pr, v := demo()
	for range 2 {
		res, err := poster.Post(context.Background(), pr.Ref(), v)
		fmt.Println(res, err)
	}
	// Output:
	// 1 inline, 1 summary; comment <nil>
	// 2 duplicate; comment; already_posted <nil>
}

func ExamplePoster_Plan() {
	ctx := context.Background()
	poster, pr, v := demo()
	plan, err := poster.Plan(ctx, pr.Ref(), v)
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range plan.Steps {
		fmt.Println(step.ID, step.Kind)
	}
	if err := plan.Strike("finding:0"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(poster.Apply(ctx, plan))
	// Output:
	// finding:0 comment
	// summary summary
	// 1 summary, 1 withheld; comment <nil>
}

func ExampleRule() {
	poster, pr, v := demo(review.WithRule(func(p *review.Proposal) error {
		for _, item := range p.Items {
			if item.Severity == verdict.Low {
				item.Withhold("too_minor")
			}
		}
		return nil
	}))
	fmt.Println(poster.Post(context.Background(), pr.Ref(), v))
	// Output: 1 inline, 1 withheld; comment <nil>
}

func ExampleRemedyOf() {
	poster, pr, v := demo()
	pr.Push(fakeforge.Edit{Write: fakeforge.Files{"cart.go": "package shop\n"}})
	res, err := poster.Post(context.Background(), pr.Ref(), v)
	remedy, _ := review.RemedyOf(err)
	fmt.Println(res.Reason, remedy)
	// Output: stale_verdict review_again
}
