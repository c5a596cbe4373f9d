package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// priorityTag is how Codex starts a title.
var priorityTag = lazyregexp.New(`^\[(P[0-3])\]\s*`)

// blockingLabel matches the start of a conventional comment that blocks.
var blockingLabel = lazyregexp.New(`^\W*\w+ \((\w+, ?)?blocking[,)]`)

// nativeFinding reads a finding. A field that cannot be read is noted and left out.
func (d *document) nativeFinding(o *tree.Object, shared Finding) Finding {
	var f Finding
	sure := true
	d.Forgive(func() {
		f = nativeFields(o)
		f.readProse(o)
		f.readRank(o)
		f.readCode(o)
		if !d.inNativeKeys || !o.Has("body") {
			f.Severity = cmp.Or(f.Severity, taggedSeverity(f.Body))
			f.Blocker = f.Blocker || blockingLabel.MatchString(f.Body[:min(len(f.Body), 40)])
		}
		f.Severity = cmp.Or(f.Severity, taggedSeverity(f.Title))
		f = f.within(shared)
		faults := d.Forgiven()
		f.Insert = tree.Enum(firstOf(o, "insert"), inserts)
		f.setPlace(nativePlace(o), o)
		o.RefuseLookalikes(findingStandIns)
		sure = d.Forgiven() == faults
		if !o.Has("body") {
			f.readImprovised(o)
		}
		f.noteLostPlace(o)
	})
	f.takeSuggestion()
	if f.Replacement != nil && !sure {
		// The fix was written for lines, or a side of them, that are not known.
		f.Advice, f.Replacement = paragraphs(f.Advice, codeBlock(*f.Replacement)), nil
	}
	if f.Replacement == nil {
		f.Insert = ""
	}
	if blank(f.Body) {
		f.promoteToBody()
	}
	if blank(f.Body) {
		o.Get("body").Text() // Names the fault, if it has one.
	}
	return f
}

func nativeFields(o *tree.Object) Finding {
	f := Finding{
		ID:          firstOf(o, "id").Name(),
		SameAs:      firstOf(o, "same_as").Name(),
		General:     firstOf(o, "general").Bool(),
		Blocker:     firstOf(o, "blocker", "blocking", "is_blocker", "is_blocking").Bool(),
		Group:       firstOf(o, "group").Text(),
		Rule:        firstOf(o, "rule").Name(),
		HelpURL:     helpURL(firstOf(o, "help_url").Text()),
		Fingerprint: firstOf(o, "fingerprint").Name(),
	}
	if tags := firstOf(o, "tags"); tags.Present() {
		f.Tags = validTags(tags)
	}
	if !o.Has("body") { // A linter's own JSON has this shape too.
		f.Fatal = isFatalRule(o.Look("code").Scalar()) || isFatalRule(o.Look("symbol").Scalar())
	}
	return f
}

func validTags(list tree.Value) []string {
	tags := list.Texts()
	c := checker{report: func(_ field, message string) {
		list.Fail(message)
		tags = nil
	}}
	c.tags(tags)
	return tags
}

// keysOf returns the keys of a field, with its everyday ones if they count in o.
func keysOf(o *tree.Object, everyday []string, keys ...string) []string {
	if o.Has("body") {
		return keys
	}
	return slices.Concat(keys, everyday)
}

func (f *Finding) readProse(o *tree.Object) {
	all := func(keys []string) string {
		var texts []string
		for _, v := range each(o, keys) {
			if text := proseOf(v); !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
		return paragraphs(texts...)
	}
	f.Body = all(keysOf(o, everyday.body, bodyKeys...))
	if body := o.Get("body"); f.Body == "" && body.Kind == tree.Text {
		f.Body = body.Text() // A placeholder, if that is all there is.
	}
	f.Title = proseOf(firstOf(o, keysOf(o, everyday.title, "title")...))
	f.Impact = all(keysOf(o, everyday.impact, "impact"))
	f.Category = proseOf(firstOf(o, keysOf(o, everyday.category, "category")...))
	if !o.Has("body") { // A block scalar of YAML ends in a newline.
		f.Title, f.Category = strings.TrimSpace(f.Title), strings.TrimSpace(f.Category)
	}
}

// promoteToBody makes a body of the only words that a finding has.
func (f *Finding) promoteToBody() {
	for _, text := range [...]*string{&f.Title, &f.Advice, &f.Impact} {
		if !blank(*text) {
			f.Body, *text = *text, ""
			return
		}
	}
	if f.Replacement != nil {
		f.Body = suggestedChange
	}
}

// readRank reads the severity and the kind, whose words models mix up.
func (f *Finding) readRank(o *tree.Object) {
	severity, kind := firstOf(o, severityKeys...), firstOf(o, "kind")
	if !severity.Present() && !o.Has("body") {
		severity = plainSeverityKey.take(o)
	}
	for _, part := range o.All() { // As in {"issue": {"severity": "high", "description": "..."}}.
		if !severity.Present() && part.Kind == tree.Mapping && !o.Has("body") {
			severity = part.Peek("severity")
		}
	}
	if inner := firstOf(severity.PeekObject(), "level", "label", "name", "value", "rating"); inner.Present() {
		severity = inner
	}
	word := cmp.Or(onlySeverityIn(severity.Scalar()), rankWord(severity.Scalar()))
	if severity.Kind == tree.Integer && o.Has("code_location") {
		word = "p" + word // Only Codex says which end of its scale is the worst.
	}
	f.Severity, f.Kind = severityWords[word], kindWords[bareWord(kind.Scalar())]
	if severity.Present() && f.Severity == "" && kindWords[word] == "" {
		severity.Fail(tree.WantOneOf(severities, severity.Describe()))
	}
	if kind.Present() && f.Kind == "" && severityWords[bareWord(kind.Scalar())] == "" {
		kind.Fail(tree.WantOneOf(kinds, kind.Describe()))
	}
	f.Kind, f.Severity = cmp.Or(f.Kind, kindWords[word]), cmp.Or(f.Severity, severityWords[bareWord(kind.Scalar())])
	f.readImprovisedRank(o)
	if m := priorityTag.FindStringSubmatch(f.Title); m != nil && o.Has("code_location") {
		f.Title, f.Severity = f.Title[len(m[0]):], cmp.Or(f.Severity, severityWords[bareWord(m[1])])
	}
	if score := o.Get("score"); o.Has("improved_code") && strings.TrimSpace(score.Scalar()) != "" {
		f.readScore(score)
	}
}

// readScore reads pr-agent's score, from 0 for a wrong suggestion to 10 for a vital one.
func (f *Finding) readScore(score tree.Value) {
	switch n := score.Int(); {
	case strings.TrimSpace(score.Scalar()) == "0":
		f.Suppressed = "the reviewer scored it 0, which means wrong"
	case n >= 9:
		f.Severity = cmp.Or(f.Severity, High)
	case n > 0 && n <= 4:
		f.Severity = cmp.Or(f.Severity, Low)
	}
}

// readCode reads the quote and the fix.
func (f *Finding) readCode(o *tree.Object) {
	f.Quote = firstOf(o, keysOf(o, everyday.quote, quoteKeys...)...).Text()
	if v := o.Get("replacement"); v.Present() {
		// What could not be read is empty too, and must not delete the lines.
		if code := v.Text(); code == v.Scalar() && v.Kind != tree.List && v.Kind != tree.Mapping && v.Kind != tree.Tagged &&
			code != "N/A" && (!isPlaceholder(code) || !hasPlaceholderBeside(o, "replacement")) {
			f.Replacement = &code
		}
	}
	if v := firstOf(o, codeKeys...); v.Kind == tree.List && v.First().Kind == tree.Text { // Lines, or else alternatives.
		f.Advice = codeBlock(strings.Join(v.Texts(), "\n"))
	} else if code := v.Text(); f.Replacement == nil && code != "" {
		f.Replacement = &code
	}
	for _, v := range each(o, keysOf(o, everyday.advice, adviceKeys...)) {
		change := v.PeekObject()
		if before, after := firstOf(change, beforeKeys...), firstOf(change, afterKeys...); before.Kind == tree.Text && after.Kind == tree.Text && f.Replacement == nil {
			f.Quote, f.Replacement = before.Text(), new(after.Text())
			if !hasText(change) {
				continue
			}
		}
		f.setFix(proseOf(v))
	}
}

// helpURL drops a link that a browser should not follow, which is no reason to
// refuse a review.
func helpURL(link string) string {
	if link = strings.TrimSpace(link); link == "" || !isWebURL(link) {
		return ""
	}
	return link
}
