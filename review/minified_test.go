package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/verdict"
)

// BenchmarkMinified posts 10,000 fixes to one line of 200 kB.
func BenchmarkMinified(b *testing.B) {
	const count, statement = 10_000, "var a=call(b,c,d,e);"
	for name, message := range map[string]func(int) string{
		"one-message":   func(int) string { return "Unexpected var." },
		"many-messages": func(i int) string { return fmt.Sprintf("`v%d` is never reassigned.", i) },
	} {
		for unit, position := range map[string]func(int) verdict.Position{
			"columns": func(offset int) verdict.Position { return verdict.Position{Line: 1, Column: offset + 1} },
			"offsets": func(offset int) verdict.Position { return verdict.Position{Offset: offset} },
		} {
			b.Run(name+"/"+unit, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					w := &workload{B: b, forge: memory.New(), verdict: &verdict.Verdict{}}
					w.pr = w.forge.OpenPR(fakeforge.NewPR{Head: files{"min.js": strings.Repeat(statement, count) + "\n"}})
					w.verdict.HeadSHA = w.pr.Head()
					for i := range count {
						at := i * len(statement)
						edit := verdict.Edit{Start: position(at), End: position(at + len("var")), Unit: verdict.UTF16, Text: "let"}
						w.verdict.Findings = append(w.verdict.Findings, finding{Path: "min.js", Line: 1, Rule: "no-var", Body: message(i), Edits: []verdict.Edit{edit}})
					}
					w.post(w.verdict)
				}
			})
		}
	}
}
