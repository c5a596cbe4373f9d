package verdict

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// A sarifRule is what a tool's table says about one of its checks.
type sarifRule struct {
	id, level, helpURL, description string

	// severity is from the rule's security-severity, if it has one.
	severity Severity

	// through is the value of [LabelIntroducedThrough].
	through string

	// secret says that the rule is tagged as finding credentials.
	secret bool

	// messages are the rule's templates by id, and shared those of its component.
	messages, shared map[string]string
}

// A sarifComponent is a tool's driver or one of its extensions.
type sarifComponent struct {
	rules []*sarifRule
	byID  map[string]*sarifRule

	// unlisted stands in for a rule that is not in the table.
	unlisted *sarifRule
}

type sarifRules struct {
	// components are the driver and then the extensions.
	components []sarifComponent

	// byName and byID look in every component, for references with no index.
	byName map[string]int
	byID   map[string]*sarifRule

	// overrides are the levels that the invocation configured.
	overrides map[*sarifRule]string
}

func readSARIFRules(tool *tree.Object, invocations tree.Value) sarifRules {
	r := sarifRules{byName: map[string]int{}, byID: map[string]*sarifRule{}, overrides: map[*sarifRule]string{}}
	r.addComponent(tool.Get("driver").Object())
	for extension := range tool.Get("extensions").Items() {
		r.addComponent(extension.Object())
	}
	for item := range invocations.First().Get("ruleConfigurationOverrides").Items() {
		o := item.Object()
		reference := o.Get("descriptor").Object()
		if rule := r.lookUp(reference.Get("id").Name(), reference.Get("index"), reference.Get("toolComponent")); rule.id != "" {
			r.overrides[rule] = sarifLevel(o.Get("configuration").Object())
		}
	}
	return r
}

func (r *sarifRules) addComponent(o *tree.Object) {
	shared := sarifTemplates(o.Get("globalMessageStrings"))
	c := sarifComponent{byID: map[string]*sarifRule{}, unlisted: &sarifRule{shared: shared}}
	for item := range o.Get("rules").Items() {
		entry := item.Object()
		rule := &sarifRule{
			id:          entry.Get("id").Name(),
			level:       sarifLevel(entry.Get("defaultConfiguration").Object()),
			helpURL:     helpURL(entry.Get("helpUri").Text()),
			description: entry.Get("shortDescription").Get("text").Text(),
			messages:    sarifTemplates(entry.Get("messageStrings")),
			shared:      shared,
			severity:    securitySeverity(item),
			through:     directDependencies(item.Peek("help").Peek("markdown").Scalar()),
			secret:      hasSecretTag(item),
		}
		c.rules = append(c.rules, rule)
		c.byID[rule.id] = cmp.Or(c.byID[rule.id], rule)
		r.byID[rule.id] = cmp.Or(r.byID[rule.id], rule)
	}
	r.byName[o.Get("name").Name()] = len(r.components)
	r.components = append(r.components, c)
}

// securitySeverity ranks the CVSS score in the properties of a rule or a result, as
// GitHub does. It returns "" where there is no score.
func securitySeverity(v tree.Value) Severity {
	switch score, _ := strconv.ParseFloat(strings.TrimSpace(v.Peek("properties").Peek("security-severity").Scalar()), 64); {
	case score > 10:
	case score >= 9:
		return Critical
	case score >= 7:
		return High
	case score >= 4:
		return Medium
	case score > 0:
		return Low
	}
	return ""
}

// dependencyPath matches the start of a path to a vulnerable package in Snyk's help: the
// project, and its direct dependency. Snyk's results name only the path's end.
var dependencyPath = lazyregexp.New(`(?m)^\* _Introduced through_: [^›\n]+ › ([\w@./:+-]{1,200})(?: |$)`)

func directDependencies(help string) string {
	if !strings.Contains(help, "_Introduced through_") {
		return ""
	}
	var direct []string
	for _, m := range dependencyPath.FindAllStringSubmatch(help, -1) {
		if span := "`" + m[1] + "`"; len(direct) < mostListed && !slices.Contains(direct, span) {
			direct = append(direct, span)
		}
	}
	return strings.Join(direct, ", ")
}

// hasSecretTag looks in the properties of a rule or a result. They are free-form,
// so any shape is allowed.
func hasSecretTag(v tree.Value) bool {
	properties := v.Peek("properties")
	for _, tags := range [...]tree.Value{properties.Peek("tags"), properties.Peek("cwe")} {
		if tags.Kind != tree.List {
			if secretTag.MatchString(tags.Scalar()) {
				return true
			}
			continue
		}
		for tag := range tags.Items() {
			if secretTag.MatchString(tag.Scalar()) {
				return true
			}
		}
	}
	return false
}

func sarifTemplates(v tree.Value) map[string]string {
	if !v.Present() {
		return nil
	}
	templates := map[string]string{}
	for id, message := range v.Object().Unused() {
		templates[id] = message.Get("text").Text()
	}
	return templates
}

// find returns the id of a result's rule, and its entry, which is never nil.
func (r *sarifRules) find(result *tree.Object) (string, *sarifRule) {
	reference := result.Get("rule").Object()
	id, index := cmp.Or(result.Get("ruleId").Name(), reference.Get("id").Name()), result.Get("ruleIndex")
	if !index.Present() || index.Int() < 0 {
		index = reference.Get("index")
	}
	rule := r.lookUp(id, index, reference.Get("toolComponent"))
	return cmp.Or(id, rule.id), rule
}

// lookUp believes an index only if it leads to the id, or to the parent of an id
// such as "CA5350/md5".
func (r *sarifRules) lookUp(id string, index, component tree.Value) *sarifRule {
	c := r.components[0]
	if component.Present() {
		o := component.Object()
		c = r.components[r.byName[o.Get("name").Name()]]
		if extension, ok := indexed(r.components[1:], o.Get("index")); ok {
			c = extension
		}
	}
	if rule, ok := indexed(c.rules, index); ok && (id == "" || id == rule.id || strings.HasPrefix(id, rule.id+"/")) {
		return rule
	}
	if id == "" {
		return c.unlisted
	}
	parent := id
	if i := strings.LastIndexByte(id, '/'); i > 0 {
		parent = id[:i]
	}
	return cmp.Or(c.byID[id], r.byID[id], c.byID[parent], c.unlisted)
}

// indexed returns the item that an index names, if it names one.
func indexed[T any](items []T, index tree.Value) (item T, ok bool) {
	if i := index.Int(); index.Present() && i >= 0 && i < len(items) {
		return items[i], true
	}
	return item, false
}
