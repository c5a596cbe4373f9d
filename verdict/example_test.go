package verdict_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/verdict"
)

func ExampleParse() {
	v, err := verdict.Parse([]byte(`
head_sha: 717e465
findings:
  - path: shop/cart.go
    line: 49
    severity: High
    body: The error from Percent is discarded.
  - body: There are no tests.
`))
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range v.Findings {
		fmt.Printf("%s, blocks: %t: %s\n", f.Severity, f.Blocks(), f.Body)
	}
	// Output:
	// high, blocks: true: The error from Percent is discarded.
	// medium, blocks: false: There are no tests.
}

func ExampleError() {
	_, err := verdict.Parse([]byte(`{"findings": [{"path": "shop/cart.go", "line": 49, "body": ""}], "head_sha": "main"}`))
	if e, ok := errors.AsType[*verdict.Error](err); ok {
		fmt.Println(e.Reason)
		for _, p := range e.Problems {
			fmt.Println(p)
		}
	}
	// Output:
	// malformed_verdict
	// line 1, column 60: findings[0].body: is required
	// line 1, column 78: head_sha: want a commit hash of 7 to 64 hex digits; got "main"
}
