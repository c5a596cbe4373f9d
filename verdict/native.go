package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// ParseNative reads this package's own format, as JSON or YAML, and the other
// shapes that models and review tools give a review. [Schema] describes the format.
// A bare list is taken as the findings. Unlike [Parse], it does not look for the
// verdict in prose or in an API's reply.
func ParseNative(data []byte, opts ...Option) (*Verdict, error) { return parse(data, Native, opts) }

// decisionLine matches a decision that a model gives in the prose around its findings.
var decisionLine = lazyregexp.New(`(?im)^\W*(?:final |overall )?(?:verdict|decision|recommendation)\W*:(.{1,60})$`)

func readNative(d *document) {
	switch first := d.firstRecord(); {
	case isLoneFinding(d.header()):
		for item := range d.records() {
			d.addNative(item, Finding{})
		}
	case d.root().Kind == tree.Mapping, isListOfOne(d.Root()) && first.Has(decisionKeys...) && !hasLines(first) && !first.Has(pathKeys...):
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
	d.audit()
	d.verdict.SummaryOnly = d.verdict.Findings == nil && d.verdict.Decision == ""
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

// readNativeHeader reads all but the findings. What an outer mapping has said stands.
func (d *document) readNativeHeader(o *tree.Object) {
	v := &d.verdict
	v.Failure = cmp.Or(v.Failure, nativeFailure(o))
	v.HeadSHA = cmp.Or(v.HeadSHA, nativeHead(o))
	v.BaseSHA = cmp.Or(v.BaseSHA, strings.ToLower(firstOf(o, "base_sha").Name()))
	d.Forgive(func() {
		v.Tool = cmp.Or(v.Tool, firstOf(o, "tool").Name())
		v.RunID = cmp.Or(v.RunID, firstOf(o, "run_id").Name())
		d.readDecision(o)
		v.Summary = cmp.Or(v.Summary, nativeSummary(o))
	})
	for item := range o.Get("actions").Items() {
		a := item.Required().Object()
		d.addAction(item, Action{Thread: a.Get("thread").Name(), Do: nativeVerb(a.Get("do")), Body: a.Get("body").Text()})
		a.RefuseLookalikes(standIns)
	}
}

// nativeHead is strict about "head_sha": without it, the review would be taken to be
// of whatever commit is the head.
func nativeHead(o *tree.Object) string {
	head := firstOf(o, "head_sha").Name()
	for _, v := range each(o, headKeys) {
		if head == "" && commitPattern.MatchString(v.Scalar()) {
			head = v.Scalar()
		}
	}
	return strings.ToLower(head)
}

func nativeSummary(o *tree.Object) string {
	var summary string
	o.Get("summary") // So that a slip of it is noted.
	for _, v := range each(o, summaryKeys) {
		if summary == "" && v.Kind != tree.Mapping && decisionWords[bareWord(v.Scalar())] == "" || v.Key() == "summary" && v.Kind == tree.Text {
			summary = proseOf(v)
		}
	}
	for key, v := range o.Unused() {
		if summary == "" && !speaksNative(o) && isRemark(v) && summaryKey.matches(key) {
			summary = proseOf(v)
		}
	}
	if steps := o.Get("next_steps"); !o.Has("decision") && steps.Kind == tree.List && steps.First().Kind == tree.Text {
		summary = paragraphs(summary, "Next steps:", proseOf(steps))
	}
	return summary
}

// readDecision weighs every key that may hold one. It approves only if all do.
func (d *document) readDecision(o *tree.Object) {
	weigh := func(next Decision) { d.verdict.Decision = stricter(d.verdict.Decision, next) }
	stated := each(o, decisionKeys)
	if len(stated) == 0 {
		o.Get("decision") // So that a slip of it is noted.
	}
	for i, v := range stated {
		switch decision := cmp.Or(decisionOf(v.Scalar()), gradeWords[bareWord(v.Scalar())]); {
		case decision != "":
			weigh(decision)
		case v.Kind != tree.Mapping && i == 0:
			v.Fail(tree.WantOneOf(decisions, v.Describe()))
			weigh(Comment)
			d.recordDoubt("its decision was not understood")
		}
	}
	decided := len(stated) > 0 && stated[0].Kind != tree.Mapping
	for key, v := range o.All() {
		// Beside a decision, another key can only withdraw an approval.
		if implied := impliedDecision(key, v); implied != "" && (!decided || d.verdict.Decision == Approve && implied == RequestChanges) {
			o.Get(key)
			weigh(implied)
		}
	}
}

// impliedDecision reads a key that may hold a decision, or anything else.
func impliedDecision(key string, v tree.Value) Decision {
	yes, isFlag := flagWords[bareWord(v.Scalar())]
	switch {
	case isFlag && approvalKey.matches(key) && yes:
		return Approve
	case isFlag && approvalKey.matches(key), yes && rejectionKey.matches(key):
		return RequestChanges
	case v.Kind == tree.Text && outcomeKey.matches(key):
		return decisionOf(v.Scalar())
	}
	return ""
}

// stricter returns the decision that is further from approval. An empty one does not count.
func stricter(a, b Decision) Decision {
	if slices.Index(decisions, b) > slices.Index(decisions, a) {
		return b
	}
	return a
}

func nativeVerb(v tree.Value) Verb {
	const stillPending Verb = "still-pending"
	if verb := tree.Enum(v, append(slices.Clip(verbs), stillPending)); verb != stillPending {
		return verb
	}
	return Leave
}
