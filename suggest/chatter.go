package suggest

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// chatter matches a line of a model's answer that is about the code, and not of it.
	chatter = regexp.MustCompile(strings.Join([]string{
		`^(?:<{7}|>{7})(?: |$)`,          // a block to search and replace
		`^(?:[>$]|\d+[.)]|\[\d+\])\s+\S`, // a quotation, a prompt or a numbered list
		`(?i)^\s*(?:(?:change|replace|fix|use)(?: (?:it|this|line|to|with|instead))+|should be|(?:fixed|corrected|suggested) \w+):(?: |$)`,
		`(?i)^\s*(?://|#|--) *(?:after:?|(?:remove|delete) (?:this|these|the) lines?\.?)$`,
	}, "|"))

	jsonTokens = regexp.MustCompile(`^(?:["\s\[\]{}:,\d.eE+#-]|true|false|null)*$`)

	// typeset gives the character of code that a web page or a word processor turns into each key.
	typeset = map[string]string{"&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": `"`, "“": `"`, "”": `"`, "\u00a0": " "}
)

// withoutChatter refuses text that has more than code, in a form that no step takes off.
func (s scene) withoutChatter(r rewrite) (rewrite, error) {
	if s.kind != program && s.kind != shell || s.mayBeInDocstring(r) || opensLongString(s.nearby(r)) {
		return r, nil
	}
	replaced := strings.Join(r.from, "\n")
	isTypeset := func(line string) bool {
		code := s.code(line)
		for form, plain := range typeset {
			// An entity belongs in markup. Any other form must stand in for what the old code has.
			if strings.Contains(code, form) && !strings.Contains(code, "<") && (form[0] == '&' || strings.Contains(replaced, plain)) {
				return true
			}
		}
		return false
	}
	// A notebook's lines are strings of JSON, which a model rewrites as bare code.
	breaksJSON := func(line string) bool { return s.isJSON && !jsonTokens.MatchString(s.code(line)) }
	old := strings.TrimSpace(firstCode(r.from))
	showsBoth := func(line string) bool {
		rest, ok := strings.CutPrefix(strings.TrimSpace(line), old)
		return ok && old != "" && (strings.HasPrefix(rest, " -> ") || strings.HasPrefix(rest, " → ")) && likeness(old, rest) >= alike
	}
	for _, isForeign := range []func(string) bool{chatter.MatchString, isTypeset, breaksJSON, showsBoth} {
		if slices.ContainsFunc(r.to, isForeign) && !slices.ContainsFunc(s.lines, isForeign) && !opensLongString(r.to) {
			return r, Markup
		}
	}
	return r, nil
}
