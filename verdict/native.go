package verdict

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// ParseNative reads this package's own format, as JSON or YAML. [Schema]
// describes it. A bare list is taken as the findings.
func ParseNative(data []byte, opts ...Option) (*Verdict, error) { return parse(data, Native, opts) }

func readNative(d *document) {
	root := d.root()
	findings := root
	if root.Kind != tree.List {
		findings = readNativeHeader(d, root)
	}
	for item := range d.findings(findings) {
		f := nativeFinding(item.Required().Object())
		f.Secret = isSecret(d.verdict.Tool, f.Rule, "")
		d.add(item, f)
	}
	d.verdict.SummaryOnly = d.verdict.Findings == nil && d.verdict.Decision == ""
}

// readNativeHeader reads all but the findings, which it returns.
func readNativeHeader(d *document, root tree.Value) tree.Value {
	if root.Kind != tree.Mapping {
		root.Fail(notVerdict(looksLike(d.text)))
	}
	o := root.Object()
	findings := o.Get("findings")
	d.verdict = Verdict{
		Tool:     o.Get("tool").Name(),
		Failure:  nativeFailure(o),
		RunID:    o.Get("run_id").Name(),
		HeadSHA:  strings.ToLower(o.Get("head_sha").Name()),
		BaseSHA:  strings.ToLower(o.Get("base_sha").Name()),
		Decision: tree.Enum(o.Get("decision"), decisions),
		Summary:  o.Get("summary").Text(),
	}
	for item := range o.Get("actions").Items() {
		a := item.Required().Object()
		d.addAction(item, Action{Thread: a.Get("thread").Name(), Do: nativeVerb(a.Get("do")), Body: a.Get("body").Text()})
		a.RefuseLookalikes(standIns)
	}
	o.RefuseLookalikes(standIns)
	refuseStrayFindings(o)
	if o.Has("findings") {
		return findings
	}

	// Without "findings", any mapping would pass for a review, so ask for more.
	alone := true
	for _, v := range o.Unused() {
		alone = false
		if v.Kind == tree.List && v.First().Kind == tree.Mapping && d.verdict.Decision != "" {
			v.Fail(`unknown key, and "findings" is missing; if there are none, write "findings": []`)
		}
	}
	if !o.Get("decision").Present() && (!alone || !o.Has("summary", "actions", "head_sha", "failure")) {
		root.Fail(notVerdict(looksLike(d.text)))
	}
	return findings
}

func nativeFinding(o *tree.Object) Finding {
	f := Finding{
		ID:          o.Get("id").Name(),
		Path:        o.Get("path", "file", "file_path", "file_name").Name(),
		SameAs:      o.Get("same_as").Name(),
		Quote:       o.Get("quote").Text(),
		General:     o.Get("general").Bool(),
		Kind:        tree.Enum(o.Get("kind"), kinds),
		Severity:    tree.Enum(o.Get("severity"), severities),
		Blocker:     o.Get("blocker", "blocking", "is_blocker").Bool(),
		Title:       o.Get("title").Text(),
		Impact:      o.Get("impact").Text(),
		Advice:      o.Get("advice").Text(),
		Category:    o.Get("category").Text(),
		Group:       o.Get("group").Text(),
		Rule:        o.Get("rule").Name(),
		HelpURL:     helpURL(o.Get("help_url").Text()),
		Fingerprint: o.Get("fingerprint").Name(),
		Insert:      tree.Enum(o.Get("insert"), inserts),
		Tags:        o.Get("tags").Texts(),
	}
	for _, key := range [...]string{"body", "message", "comment", "description"} {
		if s := o.Get(key).Text(); s != f.Body {
			f.Body = paragraphs(f.Body, s)
		}
	}
	if replacement := o.Get("replacement"); replacement.Present() {
		f.Replacement = new(replacement.Text())
		if *f.Replacement == "N/A" || isPlaceholder(*f.Replacement) && hasPlaceholderBeside(o, "replacement") {
			f.Replacement, f.Insert = nil, ""
		}
	}
	for _, key := range [...]string{"suggestion", "fix", "suggested_fix", "recommendation"} {
		f.setFix(o.Get(key).Text())
	}
	f.setLines(nativeLines(o))
	if side := tree.Fold(o.Get("side").Scalar()); side == "old" || side == "left" {
		f.Side = OldSide
	}
	o.RefuseLookalikes(standIns)
	return f
}

// isPlaceholder reports whether s is what a model writes in a field that it has
// nothing to put in.
func isPlaceholder(s string) bool {
	return slices.Contains([]string{"", "n/a", "none", "null"}, strings.ToLower(strings.Trim(s, " ")))
}

// hasPlaceholderBeside reports whether another key than the given one holds a
// placeholder, which shows that the writer uses them in place of null.
func hasPlaceholderBeside(o *tree.Object, key string) bool {
	for other, v := range o.All() {
		if v.Kind == tree.Text && tree.Fold(other) != key && isPlaceholder(v.Scalar()) {
			return true
		}
	}
	return false
}

// nativeLines reads a range. Beside an end_line, line is its start.
func nativeLines(o *tree.Object) (first, last int) {
	first = o.Get("start_line", "line_start").AtLeast(0)
	line := o.Get("line", "line_number", "line_no", "line_num").AtLeast(0)
	end := o.Get("end_line", "line_end", "last_line", "to_line")
	switch last = end.AtLeast(0); {
	case last == 0:
		return first, line
	case first == 0:
		return line, last
	case line != 0 && line != first && line != last:
		end.Fail(`disagrees with "line", which ends the range; keep one`)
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

func nativeVerb(v tree.Value) Verb {
	const stillPending Verb = "still-pending"
	if verb := tree.Enum(v, append(slices.Clip(verbs), stillPending)); verb != stillPending {
		return verb
	}
	return Leave
}
