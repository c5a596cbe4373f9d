package verdict

import "github.com/reviewpost/reviewpost/verdict/internal/tree"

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
func refuseStrayFindings(o *tree.Object) {
	for key, v := range o.Unused() {
		if !setAsideKey.MatchString(bareWord(key)) && holdsFindings(v, 3) {
			v.Fail(`unknown key that seems to hold findings; put them in the top-level list "findings"`)
		}
	}
}

// holdsFindings reports whether a mapping that reads like a finding lies within
// the given number of levels of v.
func holdsFindings(v tree.Value, levels int) bool {
	switch {
	case levels == 0:
	case v.Kind == tree.List:
		for item := range v.Items() {
			if holdsFindings(item, levels-1) {
				return true
			}
		}
	case v.Kind == tree.Mapping:
		o := v.Object()
		placed := o.Has(lineKeys...) || o.Has(placeKeys...) || o.Has("start_line", "line_start", "severity")
		if o.Has("body") || placed && hasText(o) {
			return true
		}
		for key, child := range o.Unused() {
			if !setAsideKey.MatchString(bareWord(key)) && holdsFindings(child, levels-1) {
				return true
			}
		}
	}
	return false
}
