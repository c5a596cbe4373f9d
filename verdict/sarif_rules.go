package verdict

import (
	"cmp"
	"strings"
)

// A sarifRule is what a tool's table says about one of its checks.
type sarifRule struct {
	id, level, helpURL, description string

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

func readSARIFRules(tool *object, invocations value) sarifRules {
	r := sarifRules{byName: map[string]int{}, byID: map[string]*sarifRule{}, overrides: map[*sarifRule]string{}}
	r.addComponent(tool.get("driver").object())
	for extension := range tool.get("extensions").items() {
		r.addComponent(extension.object())
	}
	for item := range invocations.first().get("ruleConfigurationOverrides").items() {
		o := item.object()
		reference := o.get("descriptor").object()
		if rule := r.lookUp(reference.get("id").name(), reference.get("index"), reference.get("toolComponent")); rule.id != "" {
			r.overrides[rule] = enum(o.get("configuration").get("level"), sarifLevels)
		}
	}
	return r
}

func (r *sarifRules) addComponent(o *object) {
	shared := sarifTemplates(o.get("globalMessageStrings"))
	c := sarifComponent{byID: map[string]*sarifRule{}, unlisted: &sarifRule{shared: shared}}
	for item := range o.get("rules").items() {
		entry := item.object()
		rule := &sarifRule{
			id:          entry.get("id").name(),
			level:       enum(entry.get("defaultConfiguration").get("level"), sarifLevels),
			helpURL:     helpURL(entry.get("helpUri").text()),
			description: entry.get("shortDescription").get("text").text(),
			messages:    sarifTemplates(entry.get("messageStrings")),
			shared:      shared,
		}
		c.rules = append(c.rules, rule)
		c.byID[rule.id] = cmp.Or(c.byID[rule.id], rule)
		r.byID[rule.id] = cmp.Or(r.byID[rule.id], rule)
	}
	r.byName[o.get("name").name()] = len(r.components)
	r.components = append(r.components, c)
}

func sarifTemplates(v value) map[string]string {
	if !v.present() {
		return nil
	}
	templates := map[string]string{}
	for id, message := range v.object().unused() {
		templates[id] = message.get("text").text()
	}
	return templates
}

// find returns the id of a result's rule, and its entry, which is never nil.
func (r *sarifRules) find(result *object) (string, *sarifRule) {
	reference := result.get("rule").object()
	id, index := cmp.Or(result.get("ruleId").name(), reference.get("id").name()), result.get("ruleIndex")
	if !index.present() || index.integer() < 0 {
		index = reference.get("index")
	}
	rule := r.lookUp(id, index, reference.get("toolComponent"))
	return cmp.Or(id, rule.id), rule
}

// lookUp believes an index only if it leads to the id, or to the parent of an id
// such as "CA5350/md5".
func (r *sarifRules) lookUp(id string, index, component value) *sarifRule {
	c := r.components[0]
	if component.present() {
		o := component.object()
		c = r.components[r.byName[o.get("name").name()]]
		if extension, ok := indexed(r.components[1:], o.get("index")); ok {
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
func indexed[T any](items []T, index value) (item T, ok bool) {
	if i := index.integer(); index.present() && i >= 0 && i < len(items) {
		return items[i], true
	}
	return item, false
}
