package review

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

const planVersion = 1

// planFile is a saved plan. It is stored data: a field may be added, but none may
// change its name or meaning.
type planFile struct {
	Version  int                    `json:"reviewpost_plan"`
	Ref      provider.Ref           `json:"ref"`
	Roots    pathfind.Roots         `json:"roots,omitzero"`
	Verdict  *verdict.Verdict       `json:"verdict"`
	Rejected []int                  `json:"rejected,omitempty"`
	Wordings map[int]intake.Wording `json:"wordings,omitempty"`
	Steps    []Step                 `json:"steps"`
	Result   *Result                `json:"result"`
}

// MarshalJSON saves the plan for [LoadPlan]. It holds no token and no authority.
func (p *Plan) MarshalJSON() ([]byte, error) {
	if p.in == nil {
		return nil, outcome.Refuse(ReasonInvalidArgument, "the plan is empty")
	}
	return json.Marshal(planFile{planVersion, p.ref, p.roots, p.verdictToSave(), slices.Sorted(maps.Keys(p.in.Rejected)), p.in.Wordings, p.Steps, p.Result})
}

// verdictToSave returns the verdict with each masked quote, which would match no line,
// replaced by the lines that it led to.
func (p *Plan) verdictToSave() *verdict.Verdict {
	if p.planning == nil || p.planning.Call.Code.Lineage != source.AtHead {
		return p.in.Verdict
	}
	v := *p.in.Verdict
	v.Findings = slices.Clone(v.Findings)
	for i, row := range p.Result.Findings {
		if f := &v.Findings[i]; p.in.Quote(i) != cmp.Or(f.Quote, f.Snippet) {
			if row.Line != f.Line || row.Demotion != "" {
				intake.FixToAdvice(f)
			}
			f.Side, f.StartLine, f.Line, f.Quote, f.Snippet = row.Side, row.StartLine, row.Line, "", ""
			if p.roots.Home() == "" {
				f.Path = row.Path // The quote may have picked a file in a subfolder.
			}
		}
	}
	return &v
}

// LoadPlan opens a saved plan, which must be for ref. The file is not trusted:
// whoever wrote it, as a job on a fork's code may have, chooses the findings but
// not the pull request, and [Poster.Apply] does not send the bodies that it holds.
// The options are limits, as for [verdict.Parse].
func LoadPlan(data []byte, ref provider.Ref, limits ...verdict.Option) (*Plan, error) {
	// A plan holds its verdict's text about twice.
	const most = 256 << 20
	if len(data) > most {
		return nil, outcome.Refuse(ReasonLimitExceeded, "the plan has %d bytes; the limit is %d", len(data), most)
	}
	var f planFile
	if err := json.Unmarshal(data, &f); err != nil {
		return nil, &Error{Reason: ReasonMalformed, Message: "not a saved plan", Err: err}
	}
	switch {
	case f.Version == 0 || f.Verdict == nil:
		return nil, outcome.Refuse(ReasonMalformed, "not a saved plan: it lacks reviewpost_plan or verdict")
	case f.Version != planVersion:
		return nil, outcome.Refuse(ReasonMalformed, "the plan has version %d; this release reads version %d", f.Version, planVersion)
	case f.Ref != ref:
		return nil, outcome.Refuse(ReasonInvalidArgument, "the plan is for %q, not %s", f.Ref, ref)
	}
	if err := f.Verdict.Validate(limits...); err != nil {
		return nil, err
	}
	in := &intake.Input{Verdict: f.Verdict, Rejected: map[int]bool{}, Wordings: f.Wordings}
	for _, i := range f.Rejected {
		in.Rejected[i] = true
	}
	f.Result = cmp.Or(f.Result, Refused(f.Verdict, nil))
	if len(f.Result.Findings) != len(f.Verdict.Findings) {
		return nil, outcome.Refuse(ReasonMalformed, "the plan has %d findings and %d results", len(f.Verdict.Findings), len(f.Result.Findings))
	}
	return &Plan{Steps: f.Steps, Result: f.Result, ref: ref, in: in, roots: f.Roots}, nil
}
