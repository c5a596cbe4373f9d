package verdict

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

var (
	placeholder = lazyregexp.New(`\{\{|\}\}|\{[0-9]{1,4}\}`)

	// embeddedLink is the one piece of markup in SARIF's plain text.
	embeddedLink = lazyregexp.New(`\[((?:[^\[\]\\\n]|\\.)+)\]\(([0-9]+|https?://[^\s()<>\\` + "`" + `]+)\)`)
	linkEscapes  = strings.NewReplacer(`\[`, "[", `\]`, "]", `\\`, `\`)
)

// body renders a result's message. locations are the ids that it can link to.
func (r *sarifRun) body(message *tree.Object, rule *sarifRule, ruleID string, locations map[string]bool) string {
	plain, arguments := message.Get("text").Text(), message.Get("arguments")
	isTemplate := arguments.First().Present()
	if blank(plain) {
		if markdown := message.Get("markdown").Text(); !blank(markdown) {
			return r.fill(markdown, arguments)
		}
		id := message.Get("id").Name()
		plain, isTemplate = cmp.Or(rule.messages[id], rule.shared[id]), true
		if blank(plain) && arguments.Present() {
			// The template is missing, but its arguments still say something.
			plain, isTemplate = cmp.Or(rule.description, id, ruleID)+": "+strings.Join(arguments.Texts(), ", "), false
		}
	}
	if isTemplate {
		plain = r.fill(plain, arguments)
	}
	return linterBody(unlink(plain, locations), rule.description, ruleID)
}

// fill puts arguments in place of {0}, {1} and so on.
func (r *sarifRun) fill(template string, arguments tree.Value) string {
	var values []string
	for argument := range arguments.Items() {
		values = append(values, argument.Scalar())
	}
	size := 0
	return placeholder.ReplaceAllStringFunc(template, func(found string) string {
		i, err := strconv.Atoi(found[1 : len(found)-1])
		switch {
		case err != nil:
			return found[:1]
		case i >= len(values):
			return found
		}
		if size += len(values[i]); size > r.limits.TextBytes {
			r.Stop(r.limits.TooLong(arguments.Path()))
			return ""
		}
		return values[i]
	})
}

// unlink turns embedded links into plain text. A link to a location keeps its
// words, and one to the web its address too. Code such as f[i](1) is no link.
func unlink(plain string, locations map[string]bool) string {
	if !strings.Contains(plain, "](") {
		return plain
	}
	return embeddedLink.ReplaceAllStringFunc(plain, func(link string) string {
		m := embeddedLink.FindStringSubmatch(link)
		switch words, target := linkEscapes.Replace(m[1]), m[2]; {
		case locations[target], words == target && isWebURL(target):
			return words
		case isWebURL(target):
			return words + " (" + target + ")"
		}
		return link
	})
}
