package verdict

import (
	"slices"
	"strconv"
	"strings"
)

// Models add keys of their own, and most are harmless. This file finds the ones
// that would lose or misplace a finding if they were ignored.

// standIns lists, for a key, what people write in its place, as [fold] gives it.
var standIns = map[string][]string{
	"path":       {"files", "uri", "newpath", "relativepath", "relevantfile", "sourcefile"},
	"start_line": {"lines", "linerange", "linenumbers", "range", "span", "start", "fromline", "firstline", "beginline"},
	"line": {
		"lines", "linerange", "linenumbers", "range", "span", "start", "end",
		"region", "position", "row", "newline", "oldline", "location", "locations", "loc",
	},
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

// refuseLookalikes reports each unknown key that stands in for a key that o
// lacks, or is one slip away from it. Call it after every key has been read.
func (o *object) refuseLookalikes() {
	var folded []string
	for key, v := range o.unused() {
		for _, name := range o.absent[len(folded):] {
			folded = append(folded, fold(name))
		}
		typed := fold(key)
		var meant []string
		for i, name := range o.absent {
			if oneSlipApart(typed, folded[i]) || slices.Contains(standIns[name], typed) {
				meant = append(meant, strconv.Quote(name))
			}
		}
		if len(meant) > 0 {
			v.fail("unknown key; did you mean " + strings.Join(meant, " and ") + "?")
		}
	}
}

// refuseStrayFindings reports each unknown key that seems to hold findings.
func (o *object) refuseStrayFindings() {
	for _, v := range o.unused() {
		if v.holdsFindings(3) {
			v.fail(`unknown key that seems to hold findings; put them in the top-level list "findings"`)
		}
	}
}

// holdsFindings looks so many levels down for a mapping that reads like a finding.
func (v value) holdsFindings(levels int) bool {
	switch {
	case levels == 0:
	case v.kind == list:
		for item := range v.items() {
			if item.holdsFindings(levels - 1) {
				return true
			}
		}
	case v.kind == mapping:
		o := v.object()
		says := o.has("message", "comment", "description", "issue", "title", "text")
		if o.has("body") || says && o.has("line", "start_line", "line_start", "line_number", "location", "severity") {
			return true
		}
		for _, child := range o.unused() {
			if child.holdsFindings(levels - 1) {
				return true
			}
		}
	}
	return false
}

// fold drops letter case and separators.
func fold(key string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && isSeparator(byte(r)) {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// oneSlipApart reports whether typed is name with one letter added, missing or
// changed, or two swapped. Short names have too many innocent neighbours, such as
// "link" beside "line", for a changed letter to count.
func oneSlipApart(typed, name string) bool {
	length := len(name)
	for typed != "" && name != "" && typed[0] == name[0] {
		typed, name = typed[1:], name[1:]
	}
	for typed != "" && name != "" && typed[len(typed)-1] == name[len(name)-1] {
		typed, name = typed[:len(typed)-1], name[:len(name)-1]
	}
	switch {
	case length < 4:
		return false
	case len(typed) == 2 && len(name) == 2:
		return typed[0] == name[1] && typed[1] == name[0]
	case len(typed) == 1 && len(name) == 1:
		return length > 5
	}
	return len(typed)+len(name) == 1
}
