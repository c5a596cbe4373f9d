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

// leaveUnread keeps what the reader has left of o for the audit.
func (d *document) leaveUnread(o *tree.Object) {
	d.refuseStrayFindings(o)
	for _, v := range o.Unused() {
		d.unread = append(d.unread, v)
	}
}
