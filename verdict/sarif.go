package verdict

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// ParseSARIF reads a SARIF 2.1.0 log, with one finding for each result of each
// run. A run that failed sets [Verdict.Failure]. If the tool itself says so and
// the log has nothing to post, it is refused as [Incomplete].
func ParseSARIF(data []byte, opts ...Option) (*Verdict, error) { return parse(data, SARIF, opts) }

var sarifKinds = []string{"fail", "pass", "open", "review", "informational", "notApplicable"}

// sarifLevel reads the level of a result or a configuration. Tools do not keep to
// SARIF's four words.
func sarifLevel(o *tree.Object) string {
	return strings.ToLower(strings.TrimSpace(o.Get("level").Text()))
}

// A sarifRun holds what the results of one run refer to.
type sarifRun struct {
	*document
	tool  string
	unit  Unit
	rules sarifRules
	files sarifFiles

	// analysis is the run's category, and crashed says that the tool reports failure.
	analysis string
	crashed  bool
}

func isSARIF(d *document) bool {
	o := d.header()
	return o.Has("runs") && !o.Has("findings")
}

func readSARIF(d *document) {
	o := d.root().Object()
	version := o.Get("version")
	runs := o.Get("runs")
	// A tool may give its own version here. No SARIF before 2.1 has a driver.
	if version.Present() && !strings.HasPrefix(version.Scalar(), "2.1") && !runs.First().Peek("tool").Peek("driver").Present() {
		version.Want("SARIF 2.1.0")
		return
	}
	if version.Present() && o.Has("runs") && !runs.Present() {
		d.refuseAsIncomplete("the log has no runs, which means that the tool failed")
	}
	if !runs.First().Present() {
		version.Required() // Nothing else shows that this is SARIF.
	}
	if runs.Kind == tree.List && !runs.First().Present() {
		d.verdict.Findings = []Finding{}
	}
	for properties := range o.Get("inlineExternalProperties").Items() {
		if properties.Peek("results").First().Present() {
			d.recordFailure("the log has results outside its runs, which were not read")
		}
	}
	tools, analyses, crashed := map[string]bool{}, map[string]bool{}, false
	for item := range runs.Required().Items() {
		r := readSARIFRun(d, item.Required().Object())
		tools[r.tool], analyses[r.analysis], crashed = true, true, crashed || r.crashed
	}
	d.nameTools(joinTools(tools))
	if len(analyses) > 1 || !analyses[""] {
		d.verdict.Analyses = slices.Sorted(maps.Keys(analyses))
	}
	if crashed && len(d.verdict.Findings) == 0 {
		d.refuseAsIncomplete(d.verdict.Failure)
	}
}

// readSARIFRun adds the results of a run.
func readSARIFRun(d *document, o *tree.Object) *sarifRun {
	if !o.Has("tool", "results") {
		o.Fail(`want a SARIF run with "tool" and "results"`)
	}
	if external := o.Get("externalPropertyFileReferences").Get("results"); external.First().Present() {
		external.Fail("results in other files cannot be read; merge them into the log")
	}
	tool, invocations := o.Get("tool").Object(), o.Get("invocations")
	r := &sarifRun{
		analysis: sarifCategory(o.Get("automationDetails").Peek("id").Name()),
		document: d,
		tool:     tool.Get("driver").Get("name").Name(),
		rules:    readSARIFRules(tool, invocations),
		files:    readSARIFFiles(o),
	}
	declared := tree.Enum(o.Get("columnKind"), []string{"utf16CodeUnits", "unicodeCodePoints"})
	r.unit = cmp.Or(map[string]Unit{"utf16CodeUnits": UTF16, "unicodeCodePoints": CodePoints}[declared], columnUnit(r.tool, SARIF))

	results := o.Get("results")
	for result := range d.findings(results) {
		r.add(result, r.finding(result.Required().Object()))
	}
	for invocation := range invocations.Items() {
		r.readInvocation(invocation.Object())
	}
	// SARIF keeps the empty list for a run that found nothing.
	if !results.Present() {
		d.refuseStrayFindings(o)
		d.recordFailure(cmp.Or(r.tool, "the tool") + " gave no list of results, which means that it did not run")
	}
	return r
}

// sarifCategory returns the category in an automationDetails id, which is
// "category/instance". Many tools write the category alone.
func sarifCategory(id string) string {
	if i := strings.LastIndexByte(id, '/'); i >= 0 {
		return id[:i]
	}
	return id
}

func (r *sarifRun) finding(o *tree.Object) Finding {
	id, rule := r.rules.find(o)
	kind := cmp.Or(tree.Enum(o.Get("kind"), sarifKinds), "fail")
	level := sarifLevel(o)
	if level == "" && kind != "fail" {
		level = "none"
	}
	level = cmp.Or(level, r.rules.overrides[rule], rule.level, "warning")
	f := Finding{
		Severity:    linterSeverity(level),
		Category:    r.tool,
		Rule:        id,
		Analysis:    r.analysis,
		HelpURL:     rule.helpURL,
		Fingerprint: sarifFingerprint(o),
		Suppressed:  sarifSuppression(o, kind),
	}
	f.setLabel(LabelSeverity, level)
	if severity := cmp.Or(securitySeverity(o.Value), rule.severity); severity != "" && kind == "fail" {
		f.Severity = severity
		f.setLabel(LabelSeverity, string(severity))
	}
	f.setLabel(LabelIntroducedThrough, rule.through)
	links := r.place(&f, o)
	message := o.Get("message").Object()
	f.Body = r.body(message, rule, id, links)
	plain := message.Get("text").Text()
	f.Fatal = f.Suppressed == "" && isFatal(r.tool, id, plain)
	f.Secret = rule.secret || hasSecretTag(o.Value) || isSecret(r.tool, id, plain)
	r.setFixes(&f, o.Get("fixes"))
	return f
}

// place puts f at its first location in a file and lists the others. It returns
// the ids by which the message can link to them.
func (r *sarifRun) place(f *Finding, result *tree.Object) map[string]bool {
	var ids map[string]bool
	listed := 0
	for _, key := range [...]string{"locations", "relatedLocations"} {
		for item := range result.Get(key).Items() {
			location := item.Object()
			physical := location.Get("physicalLocation").Object()
			path, region := r.files.path(physical.Get("artifactLocation")), physical.Get("region").Object()
			if id := location.Get("id"); id.Present() {
				if ids == nil {
					ids = map[string]bool{}
				}
				ids[id.Name()] = true
			}
			switch {
			case key == "locations" && f.Path == "" && path != "":
				f.Path, f.Snippet = path, sarifSnippet(physical)
				f.setRegion(sarifLines(region))
			case listed < mostListed:
				listed++
				f.addRelated(path, region.Get("startLine").Int(), location.Get("message").Get("text").Text())
			}
		}
	}
	if f.Path == "" {
		f.Path = r.files.path(result.Get("analysisTarget"))
	}
	return ids
}

// sarifLines reads a region by lines. Without an end it runs to the end of its
// first line.
func sarifLines(region *tree.Object) (start, end Position) {
	start = Position{Line: region.Get("startLine").Int(), Column: cmp.Or(region.Get("startColumn").Int(), 1)}
	end = Position{Line: cmp.Or(region.Get("endLine").Int(), start.Line), Column: region.Get("endColumn").Int()}
	return start, end
}

// sarifSuppression says why a result is not to be posted. One suppression that
// is rejected or under review outweighs the others.
func sarifSuppression(result *tree.Object, kind string) string {
	if kind != "fail" {
		return "the result's kind is " + kind
	}
	if strings.EqualFold(result.Get("baselineState").Text(), "absent") {
		return "the result is only in the baseline"
	}
	var why string
	for item := range result.Get("suppressions").Items() {
		o := item.Object()
		if status := tree.Fold(o.Get("status", "state").Text()); status == "rejected" || status == "underreview" {
			return ""
		}
		reason := "suppressed"
		if o.Get("kind").Text() == "inSource" {
			reason = "suppressed in the source"
		}
		if justification := oneLine(o.Get("justification").Text()); justification != "" {
			reason += ": " + justification
		}
		why = cmp.Or(why, reason)
	}
	return why
}

// sarifFingerprint takes only the kinds of fingerprint that are made from the
// code's text. Many tools hash the line number into theirs.
func sarifFingerprint(result *tree.Object) string {
	// Without an account, Semgrep writes "requires login" for every result.
	if id := result.Get("fingerprints").Get("matchBasedId/v1").Text(); id != "" && !strings.Contains(id, " ") {
		return id
	}
	partial := result.Get("partialFingerprints").Object()
	line := partial.Get("primaryLocationLineHash").Name()
	if column := partial.Get("primaryLocationStartColumnFingerprint").Name(); line != "" && column != "" {
		return line + "/" + column
	}
	return line
}
