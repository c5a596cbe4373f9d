package verdict

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// This file tells what a mapping is by the keys that it has: a finding, a group of them, or neither.

// hasText reports whether o has a key for a finding's words.
func hasText(o *tree.Object) bool {
	for _, keys := range [...][]string{bodyKeys, everyday.body, {"title", "suggestion"}} {
		if slices.ContainsFunc(keys, func(key string) bool { return o.Has(key) && o.Look(key).Kind == tree.Text }) {
			return true
		}
	}
	return false
}

// isLoneFinding reports whether o is a finding with no verdict around it.
func isLoneFinding(o *tree.Object) bool {
	placed := hasLines(o) || o.Has("lines", "location", "severity")
	return o.Has(pathKeys...) && placed && hasText(o) && !o.Has("findings", "comments", "issues", "error") && !o.Has(decisionKeys...)
}

func hasLines(o *tree.Object) bool { return o.Has(lineKeys...) || o.Has(firstLineKeys...) }

// speaksNative reports whether o has this package's own keys, beside which others are
// its writer's extras.
func speaksNative(o *tree.Object) bool {
	return o.Has("findings") && (o.Has("decision") || !o.Has(decisionKeys...))
}

// isGroup reports whether o is a file, or a heading, with a list of findings. If it
// could be a finding itself, the items must have places of their own.
func isGroup(o *tree.Object) bool {
	if hasLines(o) {
		return false
	}
	for key, v := range o.All() {
		if v.Kind != tree.List {
			continue
		}
		first := v.First()
		_, named := findingList(key)
		placed := hasLines(first.PeekObject()) && hasText(first.PeekObject())
		mayBeFinding := o.Has(bodyKeys...) || (o.Has("severity") || first.Kind == tree.Text || adviceKey.matches(key)) && (hasText(o) || hasOwnRemark(o))
		if placed && (named || !o.Has(bodyKeys...) && !hasOwnRemark(o)) || named && !mayBeFinding {
			return true
		}
	}
	return false
}

// isNoFinding reports whether an item of a list is a finding that has been dealt with, a
// check that passed, or a "LGTM" with no other words.
func isNoFinding(o *tree.Object) bool {
	status := bareWord(cmp.Or(o.Look("status").Scalar(), o.Look("result").Scalar()))
	if endedKey.matches(status) || (status == "pass" || status == "passed" || status == "ok") && !o.Has("severity") {
		return true
	}
	for _, key := range [...]string{"comment", "review_comment", "message", "description", "issue", "feedback"} {
		if text := o.Look(key).Scalar(); text != "" {
			return !isPlaceholder(text) && saysNothing(text) && !hasOwnRemark(o)
		}
	}
	return false
}

// isKeyedByPlace reports whether o starts like {"a.py:3": "text"} or {"3": "text"}.
func isKeyedByPlace(o *tree.Object) bool {
	for key, v := range o.All() {
		return v.Kind == tree.Text && (hasExtension(splitPlace(key).path) || rangeText.MatchString(key) && isRemark(v))
	}
	return false
}

func holdsOnlyLists(o *tree.Object) bool {
	lists := 0
	for _, v := range o.All() {
		if lists++; v.Kind != tree.List {
			return false
		}
	}
	return lists > 0
}

// hasOwnRemark reports whether o says something outside its lists.
func hasOwnRemark(o *tree.Object) bool {
	for _, v := range o.All() {
		if isRemark(v) {
			return true
		}
	}
	return false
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
			(lines || o.Has(placeKeys...)) && o.Has(pathKeys...) && (hasRemark(o) || bodyKey.take(o).Kind == tree.Text)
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

// isListOfOne reports whether v is a list of one.
func isListOfOne(v tree.Value) bool {
	items := 0
	if v.Kind == tree.List {
		for range v.Items() {
			if items++; items > 1 {
				break
			}
		}
	}
	return items == 1
}
