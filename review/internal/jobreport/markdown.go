package jobreport

import (
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// Markdown shows findings of v as one inert document of less than 1 MiB.
func Markdown(v *verdict.Verdict, findings []verdict.Finding, withheld int) string {
	const most = 1<<20 - 1<<10
	var b strings.Builder
	fmt.Fprintf(&b, "### Review of %s: %s\n", markdown.CodeSpan(source.ShortSHA(v.HeadSHA)), render.Count(len(findings), "finding"))
	if v.Failure != "" {
		b.WriteString("\n**This review did not finish:** " + markdown.CodeSpan(markdown.Cut(v.Failure, 300)) + "\n")
	}
	if v.Summary != "" {
		b.WriteString("\n" + markdown.Cut(markdown.Defuse(v.Summary, markdown.Policy{}), most/8) + "\n")
	}
	r := render.Offline(most / 2)
	for n := range findings {
		part := r.Standalone(&findings[n]) + "\n"
		if b.Len()+len(part) > most {
			fmt.Fprintf(&b, "\nNot shown, for lack of room: %s.\n", render.Count(len(findings)-n, "finding"))
			break
		}
		b.WriteString("\n" + part)
	}
	if withheld > 0 {
		fmt.Fprintf(&b, "\nWithheld: %s.\n", render.Count(withheld, "finding"))
	}
	return b.String()
}
