package anchor_test

import (
	"fmt"
	"log"

	"github.com/reviewpost/reviewpost/anchor"
)

func Example() {
	m, err := anchor.Parse([]byte(`diff --git a/util.py b/text.py
rename from util.py
rename to text.py
--- a/util.py
+++ b/text.py
@@ -1,2 +1,3 @@
+import re
 def words(s):
     return s.split()
`))
	if err != nil {
		log.Fatal(err)
	}

	a, _ := m.Find("text.py", "s.split()")
	fmt.Printf("%s:%d was %s:%d\n", a.Path, a.Start(), a.OldPath, a.Lines[0].Old)

	_, err = m.Resolve("text.py", 3, 9)
	fmt.Println(err)

	fmt.Println(m.Carry("util.py", 40, 41))
	// Output:
	// text.py:3 was util.py:2
	// text.py:3-9: the lines are outside the diff's hunks
	// text.py {41 42} <nil>
}
