package tree

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/reviewpost/reviewpost/internal/markdown"
)

// CutOff describes the sign that a YAML document was cut short, or returns "".
// Unlike JSON, YAML that ends early often still parses. A cut between two
// complete entries, or in plain prose, leaves no sign.
func (d *Document) CutOff() string {
	if len(d.Roots) == 0 || d.Roots[len(d.Roots)-1].yaml == nil {
		return ""
	}
	last, key := d.Roots[len(d.Roots)-1].yaml, ""
	for len(last.Content) > 0 && last.Style&yaml.FlowStyle == 0 {
		if last.Kind == yaml.MappingNode {
			key = last.Content[len(last.Content)-2].Value
		}
		last = last.Content[len(last.Content)-1]
	}
	switch {
	case last.Kind != yaml.ScalarNode, last.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return "" // It ends with its closing bracket or quotation mark.
	case blank(last.Value):
		return fmt.Sprintf("it ends with no value for %.60q (write null or [] if there is none)", HideTokens(key))
	case endsInCodeBlock(last.Value):
		return fmt.Sprintf("it ends inside a code block of %.60q", HideTokens(key))
	}
	return ""
}

func endsInCodeBlock(text string) bool {
	var open string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); open == "" {
			open, _ = markdown.OpeningFence(line)
		} else if markdown.ClosesFence(line, open) {
			open = ""
		}
	}
	return open != ""
}
