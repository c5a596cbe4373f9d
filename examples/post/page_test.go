package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestAFoldSaysWhatItHolds(t *testing.T) {
	var input strings.Builder
	for i := range 34 {
		fmt.Fprintf(&input, "shop/coupon.go:%d:1: A%03d name%c is unused\n", 1+i%17, 100+i%7, 'A'+i%26)
	}
	out, _ := shell{T: t, stdin: input.String()}.run(0, "-diff", sampleDiff, "-")
	var lines []string
	for line := range strings.Lines(out) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	for _, want := range []string{
		"#### New threads (30)\n`A100` (5) · `A101` (5) · `A102` (4) · `A103` (4) · `A104` (4) · and 2 other rules\n<details>",
		"#### Past the limit on threads (4)\n`A10",
	} {
		if !strings.Contains(strings.Join(lines, "\n"), want) {
			t.Errorf("the summary lacks\n%s\n%s", want, out)
		}
	}
}
