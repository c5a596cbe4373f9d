package verdict

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// ParseDual reads the verdict of a review by two models, as
// post-dual-review-as-pr-comments defines it. Keys, words and types must be
// exact. Nine guards run in order, and [Error.Guard] names the first that fails.
func ParseDual(data []byte, opts ...Option) (*Verdict, error) {
	v, err := parse(data, Dual, opts)
	if e, ok := errors.AsType[*Error](err); ok && e.Reason == Malformed && e.Guard == 0 {
		e.Guard = lastGuard // The text is not YAML, so no guard has run.
	}
	return v, err
}

// The buckets of a [Dual] verdict, as values of [Finding.Group].
const (
	GroupAgreed        = "agreed_findings"
	GroupUniqueToA     = "unique_to_a"
	GroupUniqueToB     = "unique_to_b"
	GroupDisagreements = "disagreements"
)

// DualDetails is what a [Dual] verdict says besides its findings.
type DualDetails struct {
	Verdict   DualVerdict `json:"verdict"`
	Round     int         `json:"round"`
	ReviewerA Reviewer    `json:"reviewer_a"`
	ReviewerB Reviewer    `json:"reviewer_b"`
	Drift     *Drift      `json:"drift,omitempty"`

	// Steer is the suggested focus of the next round.
	Steer string `json:"steer,omitempty"`
}

// A DualVerdict is the word that sums up a review by two models.
type DualVerdict string

// The words. A fifth, INCOMPLETE, is reported as an [Error].
const (
	DualConverged      DualVerdict = "CONVERGED"
	DualCriticalsFound DualVerdict = "CRITICALS_FOUND"
	DualDisagreement   DualVerdict = "DISAGREEMENT"
	DualFindingsFound  DualVerdict = "FINDINGS_FOUND"
)

// A Reviewer is one of the two models of a [Dual] verdict.
type Reviewer struct {
	Model string `json:"model"`

	// Outcome is "greenlight" or "findings".
	Outcome string `json:"outcome"`
}

// Drift says how far one model rates shared findings above the other.
type Drift struct {
	// Direction is "a_higher" or "b_higher".
	Direction   string  `json:"direction"`
	Magnitude   float64 `json:"magnitude"`
	Count       int     `json:"count"`
	SharedTotal int     `json:"shared_total"`
}

func (d *DualDetails) check(c *checker) {
	if d == nil {
		return
	}
	checkEnum(c, "dual.verdict", d.Verdict, dualVerdicts)
	c.number("dual.round", d.Round)
	c.text("dual", d.ReviewerA.Model, d.ReviewerA.Outcome, d.ReviewerB.Model, d.ReviewerB.Outcome, d.Steer)
	if d.Drift != nil {
		checkEnum(c, "dual.drift.direction", d.Drift.Direction, driftDirections)
		if m := d.Drift.Magnitude; math.IsNaN(m) || math.IsInf(m, 0) {
			c.fail("dual.drift.magnitude", "want a finite number")
		}
	}
}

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

	runIDPattern = lazyregexp.New(`^[A-Za-z0-9_.:-]{1,128}$`)
	sha1Pattern  = lazyregexp.New(`^[0-9a-f]{40}$`)
)

type dualReader struct {
	*document
	top     *tree.Object
	details DualDetails

	// incomplete is the refusal that guard 6 prepares for guard 8.
	incomplete Error
}

// isDual allows for a native verdict with such keys as harmless extras.
func isDual(d *document) bool {
	o := d.header()
	bare := !o.Has("findings")
	dual := o.Has("reviewer_a", "reviewer_b", "incomplete_reason") || o.Has(dualBuckets...)
	return dual && (bare || o.Has("verdict")) || bare && o.Has("verdict") && o.Has("round")
}

func readDual(d *document) {
	d.Strict = true
	r := dualReader{document: d, top: d.root().Object()}
	// YAML forbids a repeated key, so that is refused before guard 1, like bad syntax.
	for _, key := range slices.Concat(dualBuckets, dualReviewers,
		[]string{"run_id", "round", "verdict", "head_sha", "base_sha", "incomplete_reason"}) {
		r.top.Get(key)
	}
	if r.refusedBy(lastGuard) {
		return
	}
	for i, guard := range []func(){
		r.runID, r.round, r.word, r.commits, r.bothRan, r.soundReason, r.bucketsAgree, r.complete, r.structure,
	} {
		guard()
		if r.refusedBy(i + 1) {
			return
		}
	}
	d.verdict.Decision = map[DualVerdict]Decision{DualConverged: Approve, DualCriticalsFound: RequestChanges}[r.details.Verdict]
}

// refusedBy reports whether anything is wrong so far, and blames it on the guard.
func (r *dualReader) refusedBy(guard int) bool {
	r.refusal = r.err()
	if r.refusal != nil && r.refusal.Reason != LimitExceeded {
		r.refusal.Guard = guard
	}
	return r.refusal != nil
}

// matching returns a string that must match the pattern, which form describes.
func matching(v tree.Value, pattern *lazyregexp.Regexp, form string) string {
	if v.Kind != tree.Text || !pattern.MatchString(v.Scalar()) {
		v.Want(form)
	}
	return v.Scalar()
}

func (r *dualReader) runID() {
	r.verdict.RunID = matching(r.top.Get("run_id"), runIDPattern, "a string of 1 to 128 characters from A-Z a-z 0-9 _ . : -")
}

func (r *dualReader) round() { r.details.Round = r.top.Get("round").Required().AtLeast(0) }

func (r *dualReader) word() {
	r.details.Verdict = tree.Enum(r.top.Get("verdict").Required(), append(slices.Clip(dualVerdicts), dualIncomplete))
}

func (r *dualReader) commits() {
	const form = "a string of 40 lowercase hex digits"
	r.verdict.HeadSHA = matching(r.top.Get("head_sha"), sha1Pattern, form)
	if base := r.top.Get("base_sha"); base.Present() {
		r.verdict.BaseSHA = matching(base, sha1Pattern, form)
	}
}

func (r *dualReader) outcome(reviewer string) string {
	return r.top.Get(reviewer).Peek("outcome").Scalar()
}

func (r *dualReader) bothRan() {
	for _, reviewer := range dualReviewers {
		if r.outcome(reviewer) == notRun && r.details.Verdict != dualIncomplete {
			r.top.Get(reviewer).Get("outcome").Fail("is not_run, so the verdict must be INCOMPLETE")
		}
	}
}

func (r *dualReader) soundReason() {
	if r.details.Verdict != dualIncomplete {
		return
	}
	reason := r.top.Get("incomplete_reason").Required().Object()
	e := &r.incomplete
	e.Code = tree.Enum(reason.Get("code").Required(), incompleteCodes)
	e.Message = reason.Get("message").Required().Text()
	missing := reason.Get("missing").Required()
	for item := range missing.Items() {
		switch reviewer := tree.Enum(item.Required(), dualReviewers); {
		case reviewer == "":
		case slices.Contains(e.Missing, reviewer):
			item.Fail("repeats " + reviewer)
		case r.outcome(reviewer) != notRun:
			item.Fail("lists " + reviewer + ", whose outcome is not not_run")
		default:
			e.Missing = append(e.Missing, reviewer)
		}
	}
	blamesReviewer := e.Code == "reviewer_timeout" || e.Code == "reviewer_error"
	for _, reviewer := range dualReviewers {
		if blamesReviewer && r.outcome(reviewer) == notRun && !slices.Contains(e.Missing, reviewer) {
			missing.Fail("must list " + reviewer + ", whose outcome is not_run")
		}
	}
}

func (r *dualReader) bucketsAgree() {
	var total, severe, disputed int
	for _, name := range dualBuckets {
		bucket := r.top.Get(name)
		if bucket.Kind != tree.List {
			continue
		}
		for item := range bucket.Items() {
			total++
			if s := Severity(item.Peek("severity").Scalar()); s == Critical || s == High {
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
	r.top.Get("verdict").Fail(fmt.Sprintf("%s needs %s", r.details.Verdict, needs))
}

func (r *dualReader) complete() {
	if r.details.Verdict == dualIncomplete {
		r.incomplete.Reason = Incomplete
		r.refusal = new(r.incomplete)
	}
}

func (r *dualReader) structure() {
	r.details.ReviewerA = dualReviewer(r.top.Get("reviewer_a"))
	r.details.ReviewerB = dualReviewer(r.top.Get("reviewer_b"))
	for _, bucket := range dualBuckets {
		for item := range r.findings(r.top.Get(bucket)) {
			r.add(item, dualFinding(item.Required().Object(), bucket))
		}
	}
	if drift := r.top.Get("severity_drift").Object(); drift.Present() {
		r.details.Drift = &Drift{
			Direction:   tree.Enum(drift.Get("direction").Required(), driftDirections),
			Magnitude:   drift.Get("magnitude").Float(),
			Count:       drift.Get("count").Int(),
			SharedTotal: drift.Get("shared_total").Int(),
		}
	}
	r.details.Steer = r.top.Get("suggested_next_prompt_steer").Text()
	if reason := r.top.Get("incomplete_reason"); reason.Present() {
		reason.Fail("belongs only to an INCOMPLETE verdict")
	}
	r.verdict.Dual = new(r.details)
	if r.Err() == nil {
		r.validate()
	}
}

func dualReviewer(v tree.Value) Reviewer {
	o := v.Required().Object()
	return Reviewer{
		Model:   o.Get("model").Required().Text(),
		Outcome: tree.Enum(o.Get("outcome").Required(), []string{greenlight, "findings"}),
	}
}

func dualFinding(o *tree.Object, bucket string) Finding {
	f := Finding{
		Group:    bucket,
		Path:     o.Get("file").Required().Text(),
		Severity: tree.Enum(o.Get("severity").Required(), severities),
		Body:     o.Get("scenario").Required().Text(),
	}
	f.Advice, f.Replacement = cutSuggestion(o.Get("fix").Required().Text())
	start := o.Get("start_line")
	f.setLines(start.AtLeast(1), o.Get("line").Required().AtLeast(1))
	if f.StartLine > f.Line {
		start.Want(fmt.Sprintf("at most %d, the line that ends the range", f.Line))
	}
	f.setLabel(LabelSeverityA, string(tree.Enum(o.Get("severity_a"), severities)))
	f.setLabel(LabelSeverityB, string(tree.Enum(o.Get("severity_b"), severities)))
	o.Get("diff_anchorable").Bool() // Only its type matters: the diff decides.
	return f
}
