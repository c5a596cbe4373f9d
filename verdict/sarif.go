package verdict

import (
	"cmp"
	"strings"
)

// ParseSARIF reads a SARIF 2.1.0 log, with one finding for each result of each
// run. A run that failed and has no results is refused as [Incomplete].
func ParseSARIF(data []byte, opts ...Option) (*Verdict, error) { return parse(data, SARIF, opts) }

var (
	sarifLevels = []string{"error", "warning", "note", "none"}
	sarifKinds  = []string{"fail", "pass", "open", "review", "informational", "notApplicable"}
)

// A sarifRun holds what the results of one run refer to.
type sarifRun struct {
	*document
	tool  string
	unit  Unit
	rules sarifRules
	files sarifFiles
}

func readSARIF(d *document) {
	o := d.root().object()
	version := o.get("version")
	if version.present() && !strings.HasPrefix(version.scalar(), "2.1") {
		version.want("SARIF 2.1.0")
		return
	}
	runs := o.get("runs")
	if version.present() && o.has("runs") && !runs.present() {
		d.stop(analysisFailed("the log has no runs, which means that the tool failed"))
	}
	if !runs.first().present() {
		version.required() // Nothing else shows that this is SARIF.
	}
	tools := map[string]bool{}
	for run := range runs.required().items() {
		tools[readSARIFRun(run.required().object())] = true
	}
	d.nameTools(joinTools(tools))
}

// readSARIFRun adds the results of a run, and returns the name of its tool.
func readSARIFRun(o *object) string {
	if !o.has("tool", "results") {
		o.fail(`want a SARIF run with "tool" and "results"`)
	}
	if external := o.get("externalPropertyFileReferences").get("results"); external.first().present() {
		external.fail("results in other files cannot be read; merge them into the log")
	}
	tool, invocations := o.get("tool").object(), o.get("invocations")
	r := sarifRun{
		document: o.doc,
		tool:     tool.get("driver").get("name").name(),
		rules:    readSARIFRules(tool, invocations),
		files:    readSARIFFiles(o),
	}
	declared := enum(o.get("columnKind"), []string{"utf16CodeUnits", "unicodeCodePoints"})
	r.unit = cmp.Or(map[string]Unit{"utf16CodeUnits": UTF16, "unicodeCodePoints": CodePoints}[declared], columnUnit(r.tool, SARIF))

	before := len(r.verdict.Findings)
	for result := range o.get("results").items() {
		r.add(result, r.finding(result.required().object()))
	}
	if !o.has("results") {
		o.refuseStrayFindings()
	}
	if failure := r.failure(invocations); failure != "" && len(r.verdict.Findings) == before {
		r.stop(analysisFailed(failure))
	} else if failure != "" && r.verdict.Summary == "" {
		r.verdict.Summary = "Findings may be missing: " + escapeText(failure)
	}
	return r.tool
}

func analysisFailed(message string) *Error {
	return &Error{Reason: Incomplete, Code: "reviewer_error", Message: message}
}

// failure describes the first invocation that did not succeed, if there is one.
func (r *sarifRun) failure(invocations value) string {
	for item := range invocations.items() {
		invocation := item.object()
		if succeeded := invocation.get("executionSuccessful"); !succeeded.present() || succeeded.boolean() {
			continue
		}
		failure := cmp.Or(r.tool, "the tool") + " reports that its run failed"
		for _, key := range [...]string{"toolExecutionNotifications", "toolConfigurationNotifications"} {
			for note := range invocation.get(key).items() {
				if why := note.get("message").get("text").text(); note.get("level").text() == "error" && why != "" {
					return failure + ": " + quoted(oneLine(why))
				}
			}
		}
		return failure
	}
	return ""
}

func (r *sarifRun) finding(o *object) Finding {
	id, rule := r.rules.find(o)
	kind := cmp.Or(enum(o.get("kind"), sarifKinds), "fail")
	level := enum(o.get("level"), sarifLevels)
	if level == "" && kind != "fail" {
		level = "none"
	}
	level = cmp.Or(level, r.rules.overrides[rule], rule.level, "warning")
	f := Finding{
		Severity:    severityOf(level),
		Category:    r.tool,
		Rule:        id,
		HelpURL:     rule.helpURL,
		Fingerprint: sarifFingerprint(o),
		Suppressed:  sarifSuppression(o, kind),
	}
	f.setLabel(LabelSeverity, level)
	links := r.place(&f, o)
	f.Body = r.body(o.get("message").object(), rule, id, links)
	r.setFixes(&f, o.get("fixes"))
	return f
}

// place puts f at its first location in a file and lists the others. It returns
// the ids by which the message can link to them.
func (r *sarifRun) place(f *Finding, result *object) map[string]bool {
	var ids map[string]bool
	listed := 0
	for _, key := range [...]string{"locations", "relatedLocations"} {
		for item := range result.get(key).items() {
			location := item.object()
			physical := location.get("physicalLocation").object()
			path, region := r.files.path(physical.get("artifactLocation")), physical.get("region").object()
			if id := location.get("id"); id.present() {
				if ids == nil {
					ids = map[string]bool{}
				}
				ids[id.name()] = true
			}
			switch {
			case key == "locations" && f.Path == "" && path != "":
				f.Path = path
				f.setRegion(sarifLines(region))
			case listed < mostListed:
				listed++
				f.addRelated(path, region.get("startLine").integer(), location.get("message").get("text").text())
			}
		}
	}
	if f.Path == "" {
		f.Path = r.files.path(result.get("analysisTarget"))
	}
	return ids
}

// sarifLines reads a region by lines. Without an end it runs to the end of its
// first line.
func sarifLines(region *object) (start, end Position) {
	start = Position{Line: region.get("startLine").integer(), Column: cmp.Or(region.get("startColumn").integer(), 1)}
	end = Position{Line: cmp.Or(region.get("endLine").integer(), start.Line), Column: region.get("endColumn").integer()}
	return start, end
}

// sarifSuppression says why a result is not to be posted. One suppression that
// is rejected or under review outweighs the others.
func sarifSuppression(result *object, kind string) string {
	if kind != "fail" {
		return "the result's kind is " + kind
	}
	if strings.EqualFold(result.get("baselineState").text(), "absent") {
		return "the result is only in the baseline"
	}
	var why string
	for item := range result.get("suppressions").items() {
		o := item.object()
		if status := fold(o.get("status", "state").text()); status == "rejected" || status == "underreview" {
			return ""
		}
		reason := "suppressed"
		if o.get("kind").text() == "inSource" {
			reason = "suppressed in the source"
		}
		if justification := oneLine(o.get("justification").text()); justification != "" {
			reason += ": " + justification
		}
		why = cmp.Or(why, reason)
	}
	return why
}

// sarifFingerprint takes only the kinds of fingerprint that are made from the
// code's text. Many tools hash the line number into theirs.
func sarifFingerprint(result *object) string {
	// Without an account, Semgrep writes "requires login" for every result.
	if id := result.get("fingerprints").get("matchBasedId/v1").text(); id != "" && !strings.Contains(id, " ") {
		return id
	}
	partial := result.get("partialFingerprints").object()
	line := partial.get("primaryLocationLineHash").name()
	if column := partial.get("primaryLocationStartColumnFingerprint").name(); line != "" && column != "" {
		return line + "/" + column
	}
	return line
}
