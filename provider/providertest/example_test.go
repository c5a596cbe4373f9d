package providertest_test

import (
	"fmt"
	"testing"

	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/provider/providertest"
)

// A harness plays the people on a forge. In a test, pass one to Run:
//
//	providertest.Run(t, func(t *testing.T) providertest.Harness {
//		return providertest.Memory(t, memory.New())
//	})
func Example() {
	h := providertest.Memory(new(testing.T), memory.New())
	pr := h.OpenPR("Add a file", nil, map[string]string{"a.txt": "a\n"})
	fmt.Println(pr.Ref, pr.Branch, h.Extras().LoseNextReply != nil)
	// Output: example/shop#1 topic-1 true
}
