package intake

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// mask takes secrets out of the verdict, and returns its JSON.
func (in *Input) mask(redact func(string) string) (string, error) {
	leaky := in.Verdict
	masked, text, err := maskVerdict(leaky, redact)
	if err != nil || masked == leaky {
		return text, err
	}
	in.Verdict = masked
	for i := range leaky.Findings {
		f, original := &masked.Findings[i], &leaky.Findings[i]
		if f.Quote != original.Quote {
			in.quotes[i] = original.Quote
		}
		demoteMaskedFix(f, original)
	}
	return text, nil
}

// maskVerdict masks the JSON of v, so that no field, present or future, is missed.
// A verdict with nothing to mask is returned as it is.
func maskVerdict(v *verdict.Verdict, redact func(string) string) (*verdict.Verdict, string, error) {
	var data strings.Builder
	enc := json.NewEncoder(&data)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, "", err
	}
	text := redact(data.String())
	if text == data.String() {
		return v, text, nil
	}
	masked := new(verdict.Verdict)
	if err := json.Unmarshal([]byte(text), masked); err != nil {
		return nil, "", outcome.Refuse(outcome.ReasonInvalidArgument, "the verdict holds the token where it cannot be masked")
	}
	return masked, text, nil
}

// demoteMaskedFix turns a fix into advice when applying it would write the mask
// into the code.
func demoteMaskedFix(f, original *verdict.Finding) {
	if f.Replacement != nil && *f.Replacement != *original.Replacement {
		f.Advice = strings.TrimSpace(f.Advice + "\n\n" + suggest.Plain(*f.Replacement, f.Path))
		f.Replacement, f.Insert = nil, ""
	}
	if !slices.Equal(f.Edits, original.Edits) {
		f.Advice = strings.TrimSpace(f.Advice + "\n\n" + DescribeEdits(f.Edits, f.Path, ""))
		f.Edits = nil
	}
}

// maskComplaint masks the refusal of v. Validation quotes only the start of a
// value, which may be part of a secret, so it is asked again about a masked verdict.
func maskComplaint(v *verdict.Verdict, s Settings, err error) error {
	if outcome.ReasonOf(err) == outcome.ReasonMalformed {
		if masked, _, maskErr := maskVerdict(v, s.Redact); maskErr == nil && masked != v {
			_, complaint := admit(masked, s)
			err = cmp.Or(complaint, err)
		}
	}
	return outcome.Masked(err, s.Redact)
}

// Outline copies, masked, what the result of a refused call shows of v. The
// verdict may be nil, invalid or of any size.
func Outline(v *verdict.Verdict, redact func(string) string) *verdict.Verdict {
	if v == nil {
		return nil
	}
	short := &verdict.Verdict{Decision: verdict.Decision(redact(string(v.Decision))), Findings: make([]verdict.Finding, len(v.Findings))}
	for i, f := range v.Findings {
		short.Findings[i] = verdict.Finding{
			ID: redact(f.ID), Title: redact(f.Title), Path: redact(f.Path), StartLine: f.StartLine, Line: f.Line, Blocker: f.Blocks(),
			Kind: verdict.Kind(redact(string(f.Kind))), Severity: verdict.Severity(redact(string(f.Severity))),
		}
	}
	return short
}
