package bitbuckettest_test

import (
	"fmt"

	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func Example() {
	fake := bitbuckettest.New()
	fake.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"cart.go": "package cart\n"}})
	fmt.Println(send(fake, "GET", "/diff", ""))

	fake.Configure(bitbuckettest.Settings{MaxDiffBytes: 10})
	fmt.Println(send(fake, "GET", "/diff", ""))
	// Output:
	// 200
	// 555
}
