package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/verdict"
)

// shown returns the findings that the plan would show, at their places and most
// severe first.
func (p *Plan) shown() []verdict.Finding {
	var findings []verdict.Finding
	for i, row := range p.Result.Findings {
		struck := slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Struck && s.ID == threadID(i) })
		if row.Outcome != Withheld && row.Outcome != Merged && !struck {
			f := p.in.Findings[i]
			f.Path, f.StartLine, f.Line, f.Severity, f.Blocker = row.Path, row.StartLine, row.Line, row.Severity, row.Blocker
			findings = append(findings, f)
		}
	}
	slices.SortStableFunc(findings, func(a, b verdict.Finding) int {
		return cmp.Compare(weight(b.Kind, b.Severity, b.Blocks()), weight(a.Kind, a.Severity, a.Blocks()))
	})
	return findings
}

func findingLabel(f *verdict.Finding) string {
	return label(&record{Kind: cmp.Or(f.Kind, verdict.Issue), Severity: f.Severity, Blocks: f.Blocks()})
}

// Markdown shows the plan's findings as one inert document, for a job summary
// when the token may not post. It keeps within GitHub's limit of 1 MiB for those.
func (p *Plan) Markdown() string {
	const most = 1<<20 - 1<<10
	findings := p.shown()
	var b strings.Builder
	fmt.Fprintf(&b, "### Review of %s: %s\n", markdown.CodeSpan(shortSHA(p.in.HeadSHA)), count(len(findings), "finding"))
	paragraph := func(b *strings.Builder, lead, text string) {
		if text != "" {
			b.WriteString("\n" + lead + markdown.Cut(markdown.Defuse(text, markdown.Policy{}), most/8) + "\n")
		}
	}
	paragraph(&b, "", p.in.Summary)
	for n, f := range findings {
		var part strings.Builder
		fmt.Fprintf(&part, "\n**%s**", findingLabel(&f))
		for _, about := range []string{location(f.Path, f.StartLine, f.Line), f.Rule} {
			if about != "" {
				part.WriteString(" · " + markdown.CodeSpan(about))
			}
		}
		part.WriteByte('\n')
		it := &Item{Finding: f}
		if f.Replacement != nil {
			it.fix = replacementFix(&f)
		}
		paragraph(&part, "", dedup.Text(&f))
		paragraph(&part, "**Why it matters:** ", f.Impact)
		paragraph(&part, "**Fix:** ", f.Advice)
		paragraph(&part, "", plainFix(it))
		if b.Len()+part.Len() > most {
			fmt.Fprintf(&b, "\nNot shown, for lack of room: %s.\n", count(len(findings)-n, "finding"))
			break
		}
		b.WriteString(part.String())
	}
	if n := p.Result.Count(Withheld); n > 0 {
		fmt.Fprintf(&b, "\nWithheld: %s.\n", count(n, "finding"))
	}
	return b.String()
}

var (
	messageEscaper  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations shows the plan's findings as GitHub Actions workflow commands, one
// to a line, for a job to print. They come most severe first, because GitHub shows
// only the first ten of each level.
func (p *Plan) Annotations() string {
	var b strings.Builder
	for _, f := range p.shown() {
		level := "notice"
		if f.Blocks() {
			level = "error"
		} else if f.Kind == verdict.Issue && f.Severity == verdict.Medium {
			level = "warning"
		}
		var properties []string
		if insideRepository(f.Path) {
			properties = append(properties, "file="+propertyEscaper.Replace(f.Path))
			if f.Line > 0 {
				properties = append(properties, fmt.Sprintf("line=%d,endLine=%d", f.FirstLine(), f.Line))
			}
		}
		properties = append(properties, "title="+propertyEscaper.Replace(cmp.Or(f.Title, f.Rule, findingLabel(&f))))
		message := strings.TrimSpace(f.Body + "\n\n" + f.Advice)
		b.WriteString(printable(fmt.Sprintf("::%s %s::%s\n", level, strings.Join(properties, ","), messageEscaper.Replace(message))))
	}
	return b.String()
}
