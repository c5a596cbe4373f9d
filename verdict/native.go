package verdict

import (
	"cmp"
	"regexp"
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
	if isLoneFinding(d.header()) {
		for item := range d.records() {
			d.addNative(item, Finding{})
		}
		return
	}
	switch root := d.root(); root.Kind {
	case tree.List:
		d.addNativeList(root, Finding{})
	case tree.Mapping:
		d.readNativeMapping(root.Object())
	default:
		root.Fail(notVerdict(looksLike(d.text)))
	}
	d.verdict.SummaryOnly = d.verdict.Findings == nil && d.verdict.Decision == ""
}

// scopesOf returns o, and the mappings in it that wrap the verdict or a part of it.
func scopesOf(o *tree.Object) []*tree.Object {
	scopes := []*tree.Object{o}
	for key, v := range o.All() {
		if v.Kind != tree.Mapping || !slices.ContainsFunc(wrapperKeys, func(k string) bool { return tree.Fold(k) == tree.Fold(key) }) {
			continue
		}
		// Beside "findings", only a part of the header can be wrapped.
		if !o.Has("findings") || slices.Contains([]string{"verdict", "summary"}, tree.Fold(key)) {
			scopes = append(scopes, o.Get(key).Object())
		}
	}
	return scopes
}

func (d *document) readNativeMapping(o *tree.Object) {
	// A slip in either of these keys would cost more than one field.
	vital := o.Object()
	vital.Get("findings")
	vital.Get("head_sha")
	vital.RefuseLookalikes(nil)

	scopes := scopesOf(o)
	v := &d.verdict
	for _, scope := range scopes {
		d.readNativeHeader(scope)
	}
	for _, scope := range scopes {
		d.addNativeLists(scope, Finding{})
	}
	for _, scope := range scopes {
		d.addSecurityConcerns(scope)
		d.Forgive(func() { scope.RefuseLookalikes(nil) })
		d.refuseStrayFindings(scope)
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
	case decided, alone && o.Has("summary", "actions", "head_sha", "failure"):
	case v.Failure != "" && o.Has("error", "is_error"):
		d.refuseAsIncomplete(v.Failure)
	default:
		o.Fail(notVerdict(looksLike(d.text)))
	}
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
		word := bareWord(v.Scalar())
		switch decision := cmp.Or(decisionWords[word], gradeWords[word]); {
		case decision != "":
			weigh(decision)
		case v.Kind != tree.Mapping && i == 0:
			v.Fail(tree.WantOneOf(decisions, v.Describe()))
			weigh(Comment)
			d.unreadDecision = true
		}
	}
	if len(stated) > 0 && stated[0].Kind != tree.Mapping {
		return
	}
	for key, v := range o.All() {
		switch is := func(k string) bool { return tree.Fold(k) == tree.Fold(key) }; {
		case slices.ContainsFunc(outcomeKeys, is) && decisionWords[bareWord(v.Scalar())] != "":
			weigh(decisionWords[bareWord(o.Get(key).Scalar())])
		case slices.ContainsFunc(approvalKeys, is):
			weigh(map[string]Decision{"true": Approve, "false": RequestChanges}[strings.ToLower(v.Scalar())])
		}
	}
}

// stricter returns the decision that is further from approval. An empty one does not count.
func stricter(a, b Decision) Decision {
	if slices.Index(decisions, b) > slices.Index(decisions, a) {
		return b
	}
	return a
}

// addNativeLists adds the findings of every list in o.
func (d *document) addNativeLists(o *tree.Object, outer Finding) {
	native := o.Has("findings")
	for key, v := range o.Unused() {
		shared, named := findingList(key)
		word := bareWord(key)
		switch {
		case word == "findings":
		case isFileName(key) && !native && holdsFindings(v):
			shared = Finding{Path: key}
		case named && v.Kind == tree.List && (!native || shared.Severity.Rank() >= High.Rank()):
		case setAsideKey.MatchString(word), historyKey.MatchString(word), native && !named && shared.Severity == "":
			continue
		case !holdsFindings(v):
			if word == "errors" && !native && v.Kind == tree.List && v.First().Present() {
				d.recordFailure(unexplainedFailure)
			}
			continue
		}
		d.addNativeList(o.Use(v), shared.within(outer))
	}
}

// within fills in what a list's or a file's findings share from the one around it.
func (f Finding) within(outer Finding) Finding {
	f.Path, f.Severity, f.Kind = cmp.Or(f.Path, outer.Path), cmp.Or(f.Severity, outer.Severity), cmp.Or(f.Kind, outer.Kind)
	return f
}

// addNativeList adds a list of findings, or a mapping of such lists by file, by
// severity or by anything else.
func (d *document) addNativeList(list tree.Value, shared Finding) {
	o := list.PeekObject()
	switch {
	case list.Kind != tree.Mapping:
		for item := range d.findings(list) {
			d.addNative(item, shared)
		}
	case hasText(o), isGroup(o) && (o.Has(pathKeys...) || shared.Path != ""):
		d.addNative(list, shared)
	case !holdsFindings(list) && !holdsOnlyLists(o):
		list.Want("a list")
	default:
		for key, group := range o.All() {
			inner, _ := findingList(key)
			if isFileName(key) {
				inner = Finding{Path: key}
			}
			isList := group.Kind == tree.List || group.Kind == tree.Mapping
			if isList && (!setAsideKey.MatchString(bareWord(key)) || inner.Path != "") {
				d.addNativeList(group, inner.within(shared))
			}
		}
	}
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

// addNative adds an item of a list: a finding, a sentence, or a file with its findings.
func (d *document) addNative(item tree.Value, shared Finding) {
	if item.Kind == tree.Text {
		if !isPlaceholder(item.Scalar()) {
			d.add(item, sentenceFinding(item.Text()).within(shared))
		}
		return
	}
	o := item.Required().Object()
	if isGroup(o) {
		var group Finding
		d.Forgive(func() { group.Path = nativePlace(o).path })
		d.addNativeLists(o, group.within(shared))
		d.refuseStrayFindings(o)
		return
	}
	f := d.nativeFinding(o, shared)
	f.Secret = isSecret(d.verdict.Tool, f.Rule, "")
	d.add(item, f)
}

// isGroup reports whether o is a file, or a heading, with a list of findings.
func isGroup(o *tree.Object) bool {
	if o.Has(bodyKeys...) || o.Has(lineKeys...) || o.Has(firstLineKeys...) || o.Has("severity") {
		return false
	}
	for key, v := range o.All() {
		if _, named := findingList(key); named && v.Kind == tree.List && (v.First().Kind != tree.Text || !hasText(o)) {
			return true
		}
	}
	return false
}

var noConcerns = regexp.MustCompile(`(?i)^\W*(no|none|n/a|false)\b(\W*$| [\w -]{0,40}(concerns?|issues?|vulnerabilit\w+)[\w ]{0,40}\W*$| (found|identified)\W*$)`)

// addSecurityConcerns keeps the prose in which pr-agent reports a vulnerability.
func (d *document) addSecurityConcerns(o *tree.Object) {
	if v := firstOf(o, "security_concerns"); v.Kind == tree.Text && !o.Has("findings") && !noConcerns.MatchString(v.Scalar()) {
		d.add(v, Finding{Body: strings.TrimSpace(v.Text()), Category: "security"})
	}
}

func nativeVerb(v tree.Value) Verb {
	const stillPending Verb = "still-pending"
	if verb := tree.Enum(v, append(slices.Clip(verbs), stillPending)); verb != stillPending {
		return verb
	}
	return Leave
}
