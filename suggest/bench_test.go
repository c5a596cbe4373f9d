package suggest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

func BenchmarkSuggest(b *testing.B) {
	for _, n := range []int{3, 1000, 10_000} {
		content := strings.Repeat("\ttotal += price(item); // in cents\n", n)
		m := changed(b, "", content)
		fix := suggest.Fix{Start: 1, End: n, Text: strings.Repeat("total += cost(item); // in `cents`\n", n)}
		oneLine := anchor.Split([]byte(strings.Repeat("é", n)))
		var edits []verdict.Edit
		for column := n; column > 0; column-- {
			edits = append(edits, edit(1, column, 1, column+1, "e"))
		}
		run := func(name string, call func() error) {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				for b.Loop() {
					if err := call(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("Block", func() error { suggest.Block(fix.Text); return nil })
		run("Plain", func() error { suggest.Plain(fix.Text, "f.go"); return nil })
		run("Offer", func() error { _, err := suggest.Offer(m, "f", fix, suggest.GitHub); return err })
		run("Apply", func() error { _, err := suggest.Apply([]byte(content), fix); return err })
		run("FromEdits", func() error { _, err := suggest.FromEdits(oneLine, edits); return err })
	}
}

// BenchmarkMinified makes 10,000 fixes to one line of 200 kB.
func BenchmarkMinified(b *testing.B) {
	const count, statement = 10_000, "var a=call(b,c,d,e);"
	lines := anchor.Split([]byte(strings.Repeat(statement, count)))
	b.ReportAllocs()
	for b.Loop() {
		editor := suggest.NewEditor(lines)
		for at := 0; at < len(lines[0].Text); at += len(statement) {
			e := verdict.Edit{Start: verdict.Position{Offset: at}, End: verdict.Position{Offset: at + 3}, Unit: verdict.UTF16, Text: "let"}
			if _, err := editor.Fix([]verdict.Edit{e}); !errors.Is(err, suggest.TooLong) {
				b.Fatal(err)
			}
		}
	}
}
