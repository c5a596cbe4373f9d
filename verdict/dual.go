package verdict

import (
	"fmt"
	"regexp"
	"slices"
)

// ParseDual reads the verdict of a review by two models, as
// post-dual-review-as-pr-comments defines it. Keys, words and types must be
// exact. Nine guards run in order, and [Error.Guard] names the first that fails.
func ParseDual(data []byte, opts ...Option) (*Verdict, error) { return parse(data, Dual, opts) }

const (
	dualIncomplete DualVerdict = "INCOMPLETE"

	greenlight = "greenlight"
	notRun     = "not_run"

	// lastGuard catches every fault that no earlier guard names.
	lastGuard = 9
)

var (
	dualVerdicts    = []DualVerdict{DualConverged, DualCriticalsFound, DualDisagreement, DualFindingsFound}
	dualBuckets     = []string{GroupAgreed, GroupUniqueToA, GroupUniqueToB, GroupDisagreements}
	dualReviewers   = []string{"reviewer_a", "reviewer_b"}
	driftDirections = []string{"a_higher", "b_higher"}
	incompleteCodes = []string{"reviewer_timeout", "reviewer_error", "prior_findings_rejected", "malformed_input"}

	runIDPattern = regexp.MustCompile(`^[A-Za-z0-9_.:-]{1,128}$`)
	sha1Pattern  = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

type dualReader struct {
	*document
	top     *object
	details DualDetails

	// incomplete is the refusal that guard 6 prepares for guard 8.
	incomplete Error
}

func readDual(d *document) {
	d.strict = true
	r := dualReader{document: d, top: d.root().object()}
	// A repeated key makes the text no YAML mapping, so it comes before guard 1.
	for _, key := range slices.Concat(dualBuckets, dualReviewers,
		[]string{"run_id", "round", "verdict", "head_sha", "base_sha", "incomplete_reason"}) {
		r.top.get(key)
	}
	if d.err() != nil {
		return
	}
	for i, guard := range []func(){
		r.runID, r.round, r.word, r.commits, r.bothRan, r.soundReason, r.bucketsAgree, r.complete, r.structure,
	} {
		guard()
		if err := d.err(); err != nil {
			if err.Reason != LimitExceeded {
				err.Guard = i + 1
			}
			d.stop(err)
			return
		}
	}
	d.verdict.Dual = new(r.details)
	d.verdict.Decision = map[DualVerdict]Decision{DualConverged: Approve, DualCriticalsFound: RequestChanges}[r.details.Verdict]
}

func (v value) matching(pattern *regexp.Regexp, form string) string {
	if v.kind != text || !pattern.MatchString(v.scalar()) {
		v.want(form)
	}
	return v.scalar()
}

func (r *dualReader) runID() {
	r.verdict.RunID = r.top.get("run_id").matching(runIDPattern, "a string of 1 to 128 characters from A-Z a-z 0-9 _ . : -")
}

func (r *dualReader) round() { r.details.Round = r.top.get("round").required().atLeast(0) }

func (r *dualReader) word() {
	r.details.Verdict = enum(r.top.get("verdict").required(), append(slices.Clip(dualVerdicts), dualIncomplete))
}

func (r *dualReader) commits() {
	const form = "a string of 40 lowercase hex digits"
	r.verdict.HeadSHA = r.top.get("head_sha").matching(sha1Pattern, form)
	if base := r.top.get("base_sha"); base.present() {
		r.verdict.BaseSHA = base.matching(sha1Pattern, form)
	}
}

// peek returns the scalar under a key, leaving a wrong type to the last guard.
func (v value) peek(key string) string {
	if v.kind != mapping {
		return ""
	}
	return v.get(key).scalar()
}

func (r *dualReader) outcome(reviewer string) string { return r.top.get(reviewer).peek("outcome") }

func (r *dualReader) bothRan() {
	for _, reviewer := range dualReviewers {
		if r.outcome(reviewer) == notRun && r.details.Verdict != dualIncomplete {
			r.top.get(reviewer).get("outcome").fail("is not_run, so the verdict must be INCOMPLETE")
		}
	}
}

func (r *dualReader) soundReason() {
	if r.details.Verdict != dualIncomplete {
		return
	}
	reason := r.top.get("incomplete_reason").required().object()
	e := &r.incomplete
	e.Code = enum(reason.get("code").required(), incompleteCodes)
	e.Message = reason.get("message").required().text()
	missing := reason.get("missing").required()
	for item := range missing.items() {
		switch reviewer := enum(item.required(), dualReviewers); {
		case reviewer == "":
		case slices.Contains(e.Missing, reviewer):
			item.fail("repeats " + reviewer)
		case r.outcome(reviewer) != notRun:
			item.fail("lists " + reviewer + ", whose outcome is not not_run")
		default:
			e.Missing = append(e.Missing, reviewer)
		}
	}
	blamesReviewer := e.Code == "reviewer_timeout" || e.Code == "reviewer_error"
	for _, reviewer := range dualReviewers {
		if blamesReviewer && r.outcome(reviewer) == notRun && !slices.Contains(e.Missing, reviewer) {
			missing.fail("must list " + reviewer + ", whose outcome is not_run")
		}
	}
}

func (r *dualReader) bucketsAgree() {
	var total, severe, disputed int
	for _, name := range dualBuckets {
		bucket := r.top.get(name)
		if bucket.kind != list {
			continue
		}
		for item := range bucket.items() {
			total++
			if s := Severity(item.peek("severity")); s == Critical || s == High {
				severe++
			}
			if name == GroupDisagreements {
				disputed++
			}
		}
	}
	var needs string
	switch word := r.details.Verdict; {
	case word == DualCriticalsFound && severe == 0:
		needs = "a critical or high finding"
	case word == DualFindingsFound && (total == 0 || severe > 0):
		needs = "at least one finding, and none that is critical or high"
	case word == DualDisagreement && disputed == 0:
		needs = "a finding in disagreements"
	case word == DualConverged && (total > 0 || r.outcome("reviewer_a") != greenlight || r.outcome("reviewer_b") != greenlight):
		needs = "two greenlight outcomes and no findings"
	default:
		return
	}
	r.top.get("verdict").fail(fmt.Sprintf("%s needs %s", r.details.Verdict, needs))
}

func (r *dualReader) complete() {
	if r.details.Verdict == dualIncomplete {
		r.incomplete.Reason = Incomplete
		r.stop(new(r.incomplete))
	}
}

func (r *dualReader) structure() {
	r.details.ReviewerA = dualReviewer(r.top.get("reviewer_a"))
	r.details.ReviewerB = dualReviewer(r.top.get("reviewer_b"))
	for _, bucket := range dualBuckets {
		for item := range r.top.get(bucket).items() {
			r.add(item, dualFinding(item.required().object(), bucket))
		}
	}
	if drift := r.top.get("severity_drift").object(); drift.present() {
		r.details.Drift = &Drift{
			Direction:   enum(drift.get("direction").required(), driftDirections),
			Magnitude:   drift.get("magnitude").number(),
			Count:       drift.get("count").integer(),
			SharedTotal: drift.get("shared_total").integer(),
		}
	}
	r.details.Steer = r.top.get("suggested_next_prompt_steer").text()
	if reason := r.top.get("incomplete_reason"); reason.present() {
		reason.fail("belongs only to an INCOMPLETE verdict")
	}
}

func dualReviewer(v value) Reviewer {
	o := v.required().object()
	return Reviewer{
		Model:   o.get("model").required().text(),
		Outcome: enum(o.get("outcome").required(), []string{greenlight, "findings"}),
	}
}

func dualFinding(o *object, bucket string) Finding {
	f := Finding{
		Group:    bucket,
		Path:     o.get("file").required().text(),
		Severity: enum(o.get("severity").required(), severities),
		Body:     o.get("scenario").required().text(),
	}
	f.setFix(o.get("fix").required().text())
	start := o.get("start_line")
	f.setLines(start.atLeast(1), o.get("line").required().atLeast(1))
	if f.StartLine > f.Line {
		start.want(fmt.Sprintf("at most %d, the line that ends the range", f.Line))
	}
	f.setLabel(LabelSeverityA, string(enum(o.get("severity_a"), severities)))
	f.setLabel(LabelSeverityB, string(enum(o.get("severity_b"), severities)))
	o.get("diff_anchorable").boolean() // Only its type matters: the diff decides.
	return f
}
