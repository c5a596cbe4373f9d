package verdict

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// ParseNative reads this package's own format, as JSON or YAML, and the other
// shapes that models and review tools give a review. [Schema] describes the format.
// A bare list is taken as the findings. Unlike [Parse], it does not look for the
// verdict in prose or in an API's reply.
func ParseNative(data []byte, opts ...Option) (*Verdict, error) { return parse(data, Native, opts) }

func readNative(d *document) {
	switch first := d.firstRecord(); {
	case isLoneFinding(d.header()):
		for item := range d.records() {
			d.addNative(item, Finding{})
		}
	case d.root().Kind == tree.Mapping, isListOfOne(d.Root()) && first.Has(decisionKeys...) && first.Has("findings", "issues", "comments") && !hasLines(first) && !first.Has(pathKeys...):
		d.readNativeMapping(first)
	case d.Root().Kind == tree.List:
		d.inNativeKeys = !d.unwrapped
		d.addNativeList(d.Root(), Finding{})
	default:
		d.Root().Fail(notVerdict(looksLike(d.text)))
	}
	if m := decisionLine.FindStringSubmatch(d.around); m != nil && decisionOf(m[1]) == RequestChanges {
		d.verdict.Decision = RequestChanges
	}
	d.auditValues()
	d.verdict.SummaryOnly = d.verdict.Findings == nil && d.verdict.Decision == ""
}

// scopesOf returns o, and the mappings in it that wrap the verdict or a part of it.
func scopesOf(o *tree.Object) []*tree.Object {
	const most = 16
	scopes := []*tree.Object{o}
	for i := 0; i < len(scopes); i++ {
		for key, v := range scopes[i].All() {
			if v.Kind == tree.Mapping && len(scopes) < most && wraps(scopes[i], key, v) {
				scopes = append(scopes, scopes[i].Get(key).Object())
			}
		}
	}
	return scopes
}

// wraps reports whether the mapping under a key of o holds the verdict or a part of it.
func wraps(o *tree.Object, key string, v tree.Value) bool {
	is := func(k string) bool { return tree.Fold(k) == tree.Fold(key) }
	switch {
	case slices.ContainsFunc(headerKeys, is):
		return true
	case o.Has("findings"), historyKey.matches(key), isFileName(key):
		return false
	}
	return slices.ContainsFunc(wrapperKeys, is) || v.Object().Has(decisionKeys...)
}

func (d *document) readNativeMapping(o *tree.Object) {
	// A slip in either of these keys would cost more than one field.
	vital := o.Object()
	vital.Get("findings")
	vital.Get("head_sha")
	vital.RefuseLookalikes(nil)

	d.inNativeKeys = speaksNative(o)
	scopes := scopesOf(o)
	v := &d.verdict
	for _, scope := range scopes {
		d.readNativeHeader(scope)
	}
	for _, scope := range scopes {
		d.addNativeLists(scope, Finding{Path: namedFile(scope, "path", "file", "file_path", "file_name")})
	}
	for _, scope := range scopes {
		d.addSecurityConcerns(scope)
		d.Forgive(func() { scope.RefuseLookalikes(nil) })
		d.leaveUnread(scope)
	}
	if v.Findings != nil || o.Has("findings") {
		return
	}

	// Without a list of findings, any mapping would pass for a review, so ask for more.
	alone, decided := true, v.Decision != ""
	for _, scope := range scopes {
		for _, value := range scope.Unused() {
			alone = false
			if value.Kind == tree.List && value.First().Kind == tree.Mapping && decided {
				value.Fail(`unknown key, and "findings" is missing; if there are none, write "findings": []`)
			}
		}
	}
	switch {
	case decided && !o.IsJSON() && !o.Has("decision") && endsMidSentence(d.text, v.Summary):
		d.refuseAsIncomplete("the answer seems cut off: it ends in its summary, with no list of findings")
	case decided, alone && o.Has("summary", "actions", "head_sha", "failure"):
	case v.Failure != "" && o.Has("error", "is_error"):
		d.refuseAsIncomplete(v.Failure)
	default:
		o.Fail(notVerdict(looksLike(d.text)))
	}
}

// endsMidSentence reports whether text ends with the summary, and that with no full stop.
func endsMidSentence(text, summary string) bool {
	summary = strings.TrimSpace(summary)
	lastWord := summary[strings.LastIndexAny(summary, " \n")+1:]
	return strings.TrimRight(lastWord, ".!?。") == lastWord && lastWord != summary && strings.HasSuffix(strings.TrimSpace(text), lastWord)
}
