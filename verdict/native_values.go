package verdict

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// isPlaceholder reports whether s is what a model writes in a field that it has
// nothing to put in.
func isPlaceholder(s string) bool {
	s = strings.Trim(s, " ")
	return len(s) <= len("none") && slices.Contains([]string{"", "n/a", "none", "null"}, strings.ToLower(s))
}

// denial matches a short sentence that says that there is nothing to report.
var denial = lazyregexp.New(`(?i)^\W*(no|none|nothing|n/a|false|lgtm|looks good)\W*$|^\W*(no|none|nothing)( [\w-]+){0,4} ` +
	`(concerns?|issues?|problems?|bugs?|findings?|risks?|blockers?|comments?|suggestions?|vulnerabilit\w+|found|identified|detected|noted|needed|required|to report)` +
	`( (were|was|found|identified|detected|noted|to report|in (the|this|these)( \w+){1,2}))*\W*$`)

// saysNothing reports whether text stands where a finding would, only to say that there is none.
func saysNothing(text string) bool {
	const longest = 200
	return isPlaceholder(text) || len(text) <= longest && denial.MatchString(text)
}

// isRemark reports whether v is a sentence that says something.
func isRemark(v tree.Value) bool {
	if v.Kind != tree.Text {
		return false
	}
	text := v.Scalar()
	unspaced := len(text)-utf8.RuneCountInString(text) >= 16 // As Chinese is written.
	return (strings.Count(text, " ") >= 2 || unspaced) && !saysNothing(text)
}

// hasPlaceholderBeside reports whether another key than the given one holds a
// placeholder, which shows that the writer uses them in place of null.
func hasPlaceholderBeside(o *tree.Object, key string) bool {
	for other, v := range o.All() {
		if v.Kind == tree.Text && tree.Fold(other) != key && isPlaceholder(v.Scalar()) {
			return true
		}
	}
	return false
}

// each returns the values of those keys that hold more than a placeholder.
func each(o *tree.Object, keys []string) []tree.Value {
	var values []tree.Value
	for _, key := range keys {
		if !o.Has(key) {
			continue
		}
		if v := o.Get(key); v.Present() && (v.Kind != tree.Text || !isPlaceholder(strings.TrimSpace(v.Scalar()))) {
			values = append(values, v)
		}
	}
	return values
}

// firstOf returns the first of each's values, or null. If there is none, a slip of
// the first key is worth a complaint.
func firstOf(o *tree.Object, keys ...string) tree.Value {
	if values := each(o, keys); len(values) > 0 {
		return values[0]
	}
	if len(keys) > 0 {
		o.Get(keys[0])
	}
	return o.Null()
}

// proseOf reads Markdown, which may be given as a list of points or as a mapping of parts.
func proseOf(v tree.Value) string {
	var parts []string
	switch v.Kind {
	case tree.List:
		for item := range v.Items() {
			parts = append(parts, proseOf(item))
		}
		if parts = slices.DeleteFunc(parts, blank); len(parts) > 1 {
			return "- " + strings.Join(parts, "\n- ")
		}
	case tree.Mapping:
		o := v.Object()
		for _, part := range each(o, slices.Concat(bodyKeys, everyday.body, []string{"raw", "markdown"})) {
			parts = append(parts, proseOf(part))
		}
		if code := firstOf(o, slices.Concat([]string{"code", "replacement"}, codeKeys)...).Text(); code != "" {
			parts = append(parts, codeBlock(code))
		}
		if parts == nil {
			v.Want("a string")
		}
	default:
		return withLineBreaks(v.Text())
	}
	return paragraphs(parts...)
}

// escapedBreak matches a backslash and an n where prose would break its line: between
// paragraphs, after a sentence, or before an item of a list.
var escapedBreak = lazyregexp.New(`(^|[^\\"'\s]) ?(\\n){2,}([^"'\s]|$)|[.:!?] ?\\n[\p{Lu}\d*-]|[^\\"']\\n([-*]|\d+\.) `)

var stringLiteral = lazyregexp.New(`"[^"]*"|[(,=] ?'[^']*'`)

// withLineBreaks mends prose whose newlines were escaped twice. Code spans and
// string literals stay.
func withLineBreaks(text string) string {
	if !strings.Contains(text, `\n`) || strings.Contains(strings.TrimSpace(text), "\n") {
		return text
	}
	// Each span is hidden behind filler of its length, so that offsets hold.
	masked := []byte(text)
	markdown.EachCodeSpan(strings.ReplaceAll(text, `\`, " "), func(start, end int) {
		copy(masked[start:end], strings.Repeat("X", end-start))
	})
	for _, at := range stringLiteral.FindAllIndex(masked, -1) {
		copy(masked[at[0]+1:], strings.Repeat("X", at[1]-at[0]-1))
	}
	var out strings.Builder
	done := 0
	for _, at := range escapedBreak.FindAllIndex(masked, -1) {
		out.WriteString(text[done:at[0]] + strings.ReplaceAll(text[at[0]:at[1]], `\n`, "\n"))
		done = at[1]
	}
	return out.String() + text[done:]
}

// codeBlock shows code as Markdown that no forge offers to apply.
func codeBlock(code string) string {
	if blank(code) {
		return "The reviewer suggests deleting the code."
	}
	return "The reviewer suggests:\n\n    " + strings.ReplaceAll(strings.Trim(code, "\r\n"), "\n", "\n    ")
}
