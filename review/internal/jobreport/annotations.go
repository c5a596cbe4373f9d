package jobreport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/internal/terminal"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/verdict"
)

var (
	messageEscaper  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations shows findings as GitHub Actions workflow commands, one to a line.
func Annotations(findings []verdict.Finding) string {
	var b strings.Builder
	for _, f := range findings {
		level := "notice"
		if f.Blocks() {
			level = "error"
		} else if f.Kind == verdict.Issue && f.Severity == verdict.Medium {
			level = "warning"
		}
		var properties []string
		if repopath.Inside(f.Path) {
			properties = append(properties, "file="+propertyEscaper.Replace(f.Path))
			if f.Line > 0 && f.Side != verdict.OldSide {
				properties = append(properties, fmt.Sprintf("line=%d,endLine=%d", f.FirstLine(), f.Line))
			}
		}
		properties = append(properties, "title="+propertyEscaper.Replace(cmp.Or(f.Title, f.Rule, render.Label(f.Kind, f.Severity, f.Blocks()))))
		message := strings.TrimSpace(f.Body + "\n\n" + f.Advice)
		b.WriteString(terminal.Printable(fmt.Sprintf("::%s %s::%s\n", level, strings.Join(properties, ","), messageEscaper.Replace(message))))
	}
	return b.String()
}
