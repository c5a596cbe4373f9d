package verdict

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// This file reads what a finding has under keys that no table lists.

// readImprovised reads the keys that no table has. Words that fit no field join the
// body, so that none are lost.
func (f *Finding) readImprovised(o *tree.Object) {
	for key, v := range o.Unused() {
		switch isText := v.Kind == tree.Text && !isPlaceholder(v.Scalar()); {
		case v.Kind == tree.Bool:
			f.Blocker = f.Blocker || blockerKey.matches(key) && v.Bool()
			if nitKey.matches(key) && v.Bool() {
				f.Severity = cmp.Or(f.Severity, Low)
			}
		case isText && f.Title == "" && titleKey.matches(key):
			f.Title = strings.TrimSpace(proseOf(v))
		case isText && isSuggestedCode(key, v):
			f.Advice = paragraphs(f.Advice, codeBlock(v.Text()))
		case isText && bodyKey.matches(key):
			f.Body = paragraphs(f.Body, proseOf(v))
		case holdsFindings(v) && !historyKey.matches(key):
			v.Fail("unknown key that may hold more findings")
		case !isRemark(v) && (v.Kind != tree.List || !isRemark(v.First())), backstageKey.matches(key):
		case adviceKey.matches(key):
			f.setFix(proseOf(v))
		case f.Body == "":
			v.Fail("unknown key, taken for the body")
			f.Body = proseOf(v)
		default:
			f.Body = paragraphs(f.Body, labelled(key, proseOf(v)))
		}
	}
}

// isSuggestedCode reports whether text under an unknown key is code that the reviewer would like better.
func isSuggestedCode(key string, text tree.Value) bool {
	if isRemark(text) {
		return goodCodeKey.matches(key) || adviceKey.matches(key) && backstageKey.matches(key)
	}
	return (goodCodeKey.matches(key) || adviceKey.matches(key)) && strings.ContainsAny(text.Scalar(), "(=;[")
}

// labelled puts the words of its key before a paragraph.
func labelled(key, text string) string {
	words := keyWords(key)
	first, size := utf8.DecodeRuneInString(words)
	if size == 0 {
		return text
	}
	return string(unicode.ToUpper(first)) + words[size:] + ":\n" + text
}

// readImprovisedRank takes a severity's or a kind's word from any key that may hold one.
func (f *Finding) readImprovisedRank(o *tree.Object) {
	stated := f.Severity != ""
	for key, v := range o.All() {
		const longestWord = 60
		if v.Kind != tree.Text || len(v.Scalar()) > longestWord || o.Has("body") && !strings.Contains(tree.Fold(key), "risk") && !strings.Contains(tree.Fold(key), "severity") {
			continue
		}
		word := rankWord(v.Scalar())
		if severity := severityWords[word]; severity != "" && !stated && severityKey.matches(key) && (f.Severity == "" || severity.Rank() > f.Severity.Rank()) {
			f.Severity = severity
		}
		if kindWords[word] != "" && kindKey.matches(key) {
			f.Kind = cmp.Or(f.Kind, kindWords[word])
		}
	}
	if !stated && !o.Has("body") && severityWords[bareWord(f.Impact)] != "" {
		f.Impact = ""
	}
}

// improvisedPlace looks for a place under the keys that no table has.
func improvisedPlace(o *tree.Object) place {
	end, start := placeOf(lastLineKey.take(o)), placeOf(newLineKey.take(o))
	if start.last == 0 {
		start = placeOf(lineKey.take(o))
		if other := lineKey.take(o); other.Kind == tree.Integer {
			other.Fail("is a second line, and may be the finding's place")
		}
	}
	if p := (place{start.path, cmp.Or(start.first, end.first), cmp.Or(end.last, start.last)}); p.last > 0 {
		return p
	}
	for key, v := range o.Unused() {
		if inner := v.PeekObject(); (hasLines(inner) || inner.Has(pathKeys...)) && !historyKey.matches(key) && !adviceKey.matches(key) {
			return nativePlace(o.Use(v).Object())
		}
		if p := splitPlace(v.Scalar()); p.last > 0 && hasExtension(p.path) {
			o.Use(v)
			return p
		}
	}
	if fix := o.Look("fix").PeekObject(); hasLines(fix) {
		return nativePlace(fix)
	}
	return place{}
}

// noteLostPlace reports the unread values that may be the part of its place that f lacks.
func (f *Finding) noteLostPlace(o *tree.Object) {
	if f.Line > 0 || f.Quote != "" {
		return
	}
	for key, v := range o.Unused() {
		if vaguePlaceKey.matches(key) && !isPlaceholder(v.Scalar()) || f.Path == "" && hasExtension(v.Scalar()) || holds(v, 3, hasLines) {
			v.Fail("unknown key that may be the finding's place")
		}
	}
}
