package suggest_test

import (
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

func Example() {
	m, err := anchor.Parse([]byte("--- /dev/null\n+++ b/cart.py\n@@ -0,0 +1,2 @@\n+def total(items):\n+    return len(items)\n"))
	if err != nil {
		log.Fatal(err)
	}
	for _, text := range []string{"return sum(items)", "    # ... rest of the function"} {
		s, err := suggest.Offer(m, "cart.py", suggest.Fix{Start: 2, End: 2, Text: text}, suggest.GitHub)
		if err != nil {
			fmt.Printf("%v\n%s\n", err, suggest.Plain(text, "cart.py"))
			continue
		}
		fmt.Printf("on line %d\n%s\n", s.Anchor.End(), s.Fence)
	}
	// Output:
	// on line 2
	// ```suggestion
	//     return sum(items)
	// ```
	// not offered as a suggestion: elided
	// ```py
	//     # ... rest of the function
	// ```
}

func ExampleFromEdits() {
	content := []byte("let n = 1\r\nsay('🙂', n)\r\n")
	fix, err := suggest.FromEdits(anchor.Split(content), []verdict.Edit{{
		Start: verdict.Position{Line: 2, Column: 11},
		End:   verdict.Position{Line: 2, Column: 12},
		Unit:  verdict.UTF16,
		Text:  "n + 1",
	}})
	if err != nil {
		log.Fatal(err)
	}
	fixed, _ := suggest.Apply(content, fix)
	fmt.Printf("lines %d-%d: %q\n", fix.Start, fix.End, fixed)
	// Output: lines 2-2: "let n = 1\r\nsay('🙂', n + 1)\r\n"
}
