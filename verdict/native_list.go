package verdict

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// addNativeLists adds the findings of every list in o.
func (d *document) addNativeLists(o *tree.Object, outer Finding) {
	native := speaksNative(o)
	for key, v := range o.Unused() {
		shared, named := findingList(key)
		switch {
		case bareWord(key) == "findings":
		case isFileName(key) && !native && (holdsFindings(v) || isKeyedByPlace(v.PeekObject()) || hasExtension(key) && v.Kind == tree.List):
			shared = Finding{Path: key}
		case named && v.Kind == tree.List && (!native || shared.Severity.Rank() >= High.Rank()):
		case named && v.Kind == tree.Text && !native && (isJSON(v.Scalar()) || faultKey.matches(key) && saysNothing(v.Scalar())):
		case setAsideKey.matches(key), historyKey.matches(key), native && !named && shared.Severity == "":
			continue
		case v.Kind == tree.List && isGroup(v.First().PeekObject()), named && (holdsOnlyLists(v.PeekObject()) || isKeyedByPlace(v.PeekObject())):
		case !holdsFindings(v):
			continue
		}
		d.addNativeList(o.Use(v), shared.within(outer))
	}
}

// within fills in what a list's or a file's findings share from the one around it.
func (f Finding) within(outer Finding) Finding {
	if f.Path == "" && f.Line == 0 {
		f.StartLine, f.Line = outer.StartLine, outer.Line
	}
	f.Path, f.Severity, f.Kind = cmp.Or(f.Path, outer.Path), cmp.Or(f.Severity, outer.Severity), cmp.Or(f.Kind, outer.Kind)
	return f
}

// addNativeList adds a list of findings, or a mapping of such lists by file, by
// severity or by anything else.
func (d *document) addNativeList(list tree.Value, shared Finding) {
	o := list.PeekObject()
	switch {
	case list.Kind == tree.Text && isJSON(list.Scalar()):
		d.addEncodedList(list, shared)
	case list.Kind == tree.Text && !blank(list.Scalar()) && saysNothing(list.Scalar()):
		d.markListed()
	case list.Kind != tree.Mapping:
		for item := range d.findings(list) {
			d.addNative(item, shared)
		}
	case hasText(o), isGroup(o) && (o.Has(pathKeys...) || shared.Path != ""):
		d.addNative(list, shared)
	case !holdsFindings(list) && !holdsOnlyLists(o) && !isGroup(o) && !isKeyedByPlace(o):
		list.Want("a list")
	default:
		for key, group := range o.All() {
			inner, _ := findingList(key)
			if isFileName(key) {
				inner = Finding{Path: key}
			}
			switch {
			case setAsideKey.matches(key) && inner.Path == "":
			case group.Kind == tree.List, group.Kind == tree.Mapping:
				d.addNativeList(group, inner.within(shared))
			case group.Kind == tree.Text && shared.Path != "" && rangeText.MatchString(key):
				d.add(group, placedFinding(splitPlace(shared.Path+":"+key), group.Text()).within(shared))
			case group.Kind == tree.Text && hasExtension(splitPlace(key).path):
				if !saysNothing(group.Scalar()) {
					d.add(group, placedFinding(splitPlace(key), group.Text()).within(shared))
				}
			default:
				d.unread = append(d.unread, group)
			}
		}
	}
}

// addEncodedList adds a list that is JSON within a string, as in a tool call's arguments.
func (d *document) addEncodedList(text tree.Value, shared Finding) {
	list, ok := text.Embedded()
	if !ok {
		text.Want("a list")
		return
	}
	d.addNativeList(list, shared)
}

// addNative adds an item of a list: a finding, a sentence, or a file with its findings.
func (d *document) addNative(item tree.Value, shared Finding) {
	if item.Kind == tree.Text {
		if !saysNothing(item.Scalar()) {
			d.add(item, sentenceFinding(item.Text(), shared.Path).within(shared))
		}
		return
	}
	o := item.Required().Object()
	if isGroup(o) {
		group := Finding{Severity: severityWords[rankWord(firstOf(o, "severity").Scalar())]}
		d.Forgive(func() {
			p := nativePlace(o)
			group.Path = cmp.Or(p.path, namedFile(o, "name"))
			group.setLines(min(p.first, p.last), max(p.first, p.last))
		})
		d.addNativeLists(o, group.within(shared))
		d.leaveUnread(o)
		return
	}
	if !o.Has("body") && !hasLines(o) && !o.Has(pathKeys...) && !o.Has("severity") {
		if decisionOf(firstOf(o.Object(), decisionKeys...).Scalar()) != "" || o.Look("type").Scalar() == "summary" {
			d.readSummaryItem(o)
			return
		}
	}
	if !o.Has("body") && isNoFinding(o) {
		d.unread = append(d.unread, item)
		return
	}
	f := d.nativeFinding(o, shared)
	f.Secret = isSecret(d.verdict.Tool, f.Rule, "")
	d.add(item, f)
}

// readSummaryItem reads an item of the list that is about the whole review.
func (d *document) readSummaryItem(o *tree.Object) {
	d.readNativeHeader(o)
	d.verdict.Summary = cmp.Or(d.verdict.Summary, proseOf(firstOf(o, "text", "content")))
	d.leaveUnread(o)
}

// addSecurityConcerns keeps the prose in which pr-agent reports a vulnerability.
func (d *document) addSecurityConcerns(o *tree.Object) {
	if v := o.Look("security_concerns"); v.Kind == tree.Text && !o.Has("findings") && !saysNothing(v.Scalar()) {
		d.add(v, Finding{Body: strings.TrimSpace(o.Get("security_concerns").Text()), Category: "security"})
	}
}
