// Quickstart posts a review with the real GitHub provider to a fake GitHub, prints
// the pull request, and posts again to show that nothing is written twice. It needs
// no token and no network.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

const before = `package shop

func Total(prices []int) int {
	sum := 0
	for _, p := range prices {
		sum += p
	}
	return sum
}
`

const after = `package shop

func Total(prices []int, percent int) int {
	sum := 0
	for _, p := range prices[1:] {
		sum += p
	}
	return sum - sum/100*percent
}
`

// What a model might say. The second finding cites the wrong line, but quotes the
// right one; the third is about a file that the change does not touch.
const findings = `
decision: request_changes
summary: Discounts work for the simple case, but every total is too low.
findings:
  - path: shop/total.go
    line: 5
    severity: critical
    body: The loop skips the first price, so the first item of every cart is free.
    replacement: "\tfor _, p := range prices {"
  - path: shop/total.go
    line: 7
    quote: return sum - sum/100*percent
    body: Dividing first loses cents. 15% of 199 comes to 15, not 29.
  - path: shop/invoice.go
    line: 3
    severity: low
    body: Invoices know nothing of discounts.
`

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	server := githubtest.New()
	const invoice = "package shop\n\nfunc Invoice() {}\n"
	pr := server.OpenPR(fakeforge.NewPR{
		Title: "Add discounts",
		Base:  fakeforge.Files{"shop/total.go": before, "shop/invoice.go": invoice},
		Head:  fakeforge.Files{"shop/total.go": after, "shop/invoice.go": invoice},
	})

	forge, err := github.New(server.Config())
	if err != nil {
		return err
	}
	poster, err := review.NewPoster(forge, review.WithBotName("quickstart"))
	if err != nil {
		return err
	}
	v, err := verdict.Parse([]byte(findings))
	if err != nil {
		return err
	}

	for _, attempt := range []string{"First post", "Second post"} {
		server.ResetRequests()
		res, err := poster.Post(ctx, pr.Ref(), v, review.WithHead(pr.Head()))
		if err != nil {
			return err
		}
		if res.Posted {
			fmt.Fprintln(out, pr)
		}
		fmt.Fprintf(out, "%s: %s (%d writes)\n", attempt, res, len(server.Writes()))
	}
	return nil
}
