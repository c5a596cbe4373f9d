package render

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
	"text/template"

	"github.com/reviewpost/reviewpost/internal/markdown"
)

//go:embed default.tmpl
var defaultTemplates string

// A Layout is the host's part in how bodies read.
type Layout struct {
	Templates        *template.Template
	Preamble, Footer string
	Policy           markdown.Policy
	ASCII            bool
}

// DefaultTemplates are what a host's own are parsed on top of.
var DefaultTemplates = template.Must(template.New("").Option("missingkey=zero").Funcs(new(Renderer).funcs()).Parse(defaultTemplates))

var unsafeWhenHidden = regexp.MustCompile(`[^\w :=.,/-]`)

func (r *Renderer) funcs() template.FuncMap {
	return template.FuncMap{
		"text":   r.text,
		"line":   r.line,
		"escape": r.escape,
		"code":   markdown.CodeSpan,
		"hidden": func(text string) string { return r.Marker.Style.Hide(unsafeWhenHidden.ReplaceAllString(text, "_")) },
		"link":   link,
		"cell":   cellEscaper.Replace,
		"lines":  func(text string) []string { return strings.Split(text, "\n") },
		"count":  Count,
		"upper":  strings.ToUpper,
		"add": func(numbers ...int) (sum int) {
			for _, n := range numbers {
				sum += n
			}
			return sum
		},
	}
}

// cellEscaper escapes each bar once. One in a code span ends a table's cell too.
var cellEscaper = strings.NewReplacer(`\|`, `\|`, "|", `\|`)

var addressEscaper = strings.NewReplacer("@", "%40", "(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", "`", "%60", `\`, "%5C", "|", "%7C", "\n", "", "\r", "")

func link(label, address string) string {
	if address == "" {
		return label
	}
	return "[" + label + "](" + addressEscaper.Replace(address) + ")"
}

// Count returns "1 finding" or "3 findings".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
