package verdict

import (
	"slices"
	"strings"
)

// ParseNative reads this package's own format, as JSON or YAML. [Schema]
// describes it. A bare list is taken as the findings.
func ParseNative(data []byte, opts ...Option) (*Verdict, error) { return parse(data, Native, opts) }

func readNative(d *document) {
	root := d.root()
	findings := root
	if root.kind != list {
		findings = readNativeHeader(root)
	}
	for item := range findings.items() {
		d.add(item, nativeFinding(item.required().object()))
	}
}

// readNativeHeader reads all but the findings, which it returns.
func readNativeHeader(root value) value {
	const notVerdict = `not a verdict in any known format; want a mapping with a list of "findings", which may be empty`
	if root.kind != mapping {
		root.fail(notVerdict + "; got " + root.describe())
	}
	d, o := root.doc, root.object()
	findings := o.get("findings")
	d.verdict = Verdict{
		Tool:     o.get("tool").name(),
		Failure:  oneLine(withoutNoise(o.get("failure").text())),
		RunID:    o.get("run_id").name(),
		HeadSHA:  strings.ToLower(o.get("head_sha").name()),
		BaseSHA:  strings.ToLower(o.get("base_sha").name()),
		Decision: enum(o.get("decision"), decisions),
		Summary:  o.get("summary").text(),
	}
	for item := range o.get("actions").items() {
		a := item.required().object()
		d.addAction(item, Action{Thread: a.get("thread").name(), Do: nativeVerb(a.get("do")), Body: a.get("body").text()})
		a.refuseLookalikes()
	}
	o.refuseLookalikes()
	o.refuseStrayFindings()
	if o.has("findings") {
		return findings
	}

	// Without findings this is a clean review, so it must be a review beyond doubt.
	alone := true
	for _, v := range o.unused() {
		alone = false
		if v.kind == list && v.first().kind == mapping && d.verdict.Decision != "" {
			v.fail(`unknown key, and "findings" is missing; if there are none, write "findings": []`)
		}
	}
	if !o.get("decision").present() && (!alone || !o.has("summary", "actions", "head_sha")) {
		root.fail(notVerdict)
	}
	return findings
}

func nativeFinding(o *object) Finding {
	f := Finding{
		ID:          o.get("id").name(),
		Path:        o.get("path", "file", "file_path", "file_name").name(),
		Quote:       o.get("quote").text(),
		General:     o.get("general").boolean(),
		Kind:        enum(o.get("kind"), kinds),
		Severity:    enum(o.get("severity"), severities),
		Blocker:     o.get("blocker", "blocking", "is_blocker").boolean(),
		Title:       o.get("title").text(),
		Impact:      o.get("impact").text(),
		Advice:      o.get("advice").text(),
		Category:    o.get("category").text(),
		Group:       o.get("group").text(),
		Rule:        o.get("rule").name(),
		HelpURL:     helpURL(o.get("help_url").text()),
		Fingerprint: o.get("fingerprint").name(),
		Insert:      enum(o.get("insert"), inserts),
		Tags:        o.get("tags").texts(),
	}
	for _, key := range [...]string{"body", "message", "comment", "description"} {
		if s := o.get(key).text(); s != f.Body {
			f.Body = paragraphs(f.Body, s)
		}
	}
	if replacement := o.get("replacement"); replacement.present() {
		f.Replacement = new(replacement.text())
	}
	for _, key := range [...]string{"suggestion", "fix", "suggested_fix", "recommendation"} {
		f.setFix(o.get(key).text())
	}
	f.setLines(nativeLines(o))
	if side := o.get("side"); strings.EqualFold(side.scalar(), "left") {
		side.fail("lines count in the reviewed commit, not the old side; leave the lines out, or cite new ones")
	}
	o.refuseLookalikes()
	return f
}

// nativeLines reads a range. Beside an end_line, line is its start.
func nativeLines(o *object) (first, last int) {
	first = o.get("start_line", "line_start").atLeast(0)
	line := o.get("line", "line_number", "line_no", "line_num").atLeast(0)
	end := o.get("end_line", "line_end", "last_line", "to_line")
	switch last = end.atLeast(0); {
	case last == 0:
		return first, line
	case first == 0:
		return line, last
	case line != 0 && line != first && line != last:
		end.fail(`disagrees with "line", which ends the range; keep one`)
	}
	return first, last
}

// helpURL drops a link that a browser should not follow, which is no reason to
// refuse a review.
func helpURL(link string) string {
	if link = strings.TrimSpace(link); link == "" || !isWebURL(link) {
		return ""
	}
	return link
}

func nativeVerb(v value) Verb {
	const stillPending Verb = "still-pending"
	if verb := enum(v, append(slices.Clip(verbs), stillPending)); verb != stillPending {
		return verb
	}
	return Leave
}
