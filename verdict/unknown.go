package verdict

import (
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// Models add keys of their own, and most are harmless. This file finds the ones
// that would lose or misplace a finding if they were ignored.

// standIns lists, for a key, what people write in its place, as [tree.Fold] gives it.
var standIns = map[string][]string{
	"path":       {"files", "uri", "newpath", "relativepath", "relevantfile", "sourcefile"},
	"start_line": {"lines", "linerange", "linenumbers", "range", "span", "start", "fromline", "firstline", "beginline"},
	"line": {
		"lines", "linerange", "linenumbers", "range", "span", "start", "end",
		"region", "position", "row", "newline", "oldline", "location", "locations", "loc",
	},
	"message":  {"description"},
	"severity": {"priority", "level", "importance"},
	"replacement": {
		"suggestedcode", "newcode", "fixedcode", "improvedcode", "replacewith",
		"codesuggestion", "suggestedchange", "suggestions", "patch", "edits",
	},
	"decision": {"verdict", "event"},
	"summary":  {"body"},
	"findings": {"comments", "issues", "problems", "results"},
	"head_sha": {"sha", "head", "commit", "commitid", "commitsha"},
}

// findingStandIns are the stand-ins that the native reader has no synonym for.
var findingStandIns = map[string][]string{"replacement": {"patch", "edits"}}

// refuseStrayFindings reports each unknown key that seems to hold findings.
func (d *document) refuseStrayFindings(o *tree.Object) {
	for key, v := range o.Unused() {
		if holds(v, 3, isPlainlyFinding) && !setAsideKey.matches(key) {
			v.Fail(`unknown key that seems to hold findings; put them in the top-level list "findings"`)
		}
	}
}

func isPlainlyFinding(o *tree.Object) bool {
	says := o.Has("message", "comment", "description", "issue", "title", "text")
	return o.Has("body") || says && o.Has("line", "start_line", "line_start", "line_number", "location", "severity")
}

// holdsFindings reports whether v holds a mapping that reads like a finding of any shape.
func holdsFindings(v tree.Value) bool {
	return holds(v, 4, func(o *tree.Object) bool {
		lines := o.Has(lineKeys...) || o.Has("start_line", "line_start") || hasLines(o) && o.Has(pathKeys...)
		return o.Has("body") || (lines || o.Has(placeKeys...) || o.Has("severity")) && hasText(o) ||
			lines && o.Has(pathKeys...) && hasRemark(o)
	})
}

// holds reports whether a mapping that passes the test lies within the given number
// of levels of v.
func holds(v tree.Value, levels int, test func(*tree.Object) bool) bool {
	switch {
	case levels == 0:
	case v.Kind == tree.List:
		for item := range v.Items() {
			if holds(item, levels-1, test) {
				return true
			}
		}
	case v.Kind == tree.Mapping:
		o := v.Object()
		if test(o) {
			return true
		}
		for key, child := range o.Unused() {
			if holds(child, levels-1, test) && !setAsideKey.matches(key) {
				return true
			}
		}
	}
	return false
}

func hasRemark(o *tree.Object) bool {
	for key, v := range o.All() {
		if isRemark(v) && !backstageKey.matches(key) || v.Kind == tree.List && isRemark(v.First()) {
			return true
		}
	}
	return false
}
