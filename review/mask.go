package review

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/reviewpost/reviewpost/verdict"
)

// maskVerdict returns a verdict without the credential, and its JSON. It masks
// that JSON, so that no field, present or future, is missed. A verdict with
// nothing to mask is returned as it is.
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
		return nil, "", refuse(ReasonInvalidArgument, "the verdict holds the token where it cannot be masked")
	}
	return masked, text, nil
}

// mask returns err or, if that spells the credential, only its reason and its
// masked text. A host's hook, or a diff that does not parse, may quote anything.
func (r *run) mask(err error) error {
	if err == nil {
		return nil
	}
	if text := r.session.Redact(err.Error()); text != err.Error() {
		reason := ReasonOf(err)
		return &Error{Reason: reason, Message: strings.TrimPrefix(text, string(reason)+": ")}
	}
	return err
}

// maskComplaint is mask for the refusal of v. Validation quotes only the start of
// a value, which may be a part of the token, so it is given a masked verdict.
func (r *run) maskComplaint(v *verdict.Verdict, err error) error {
	if ReasonOf(err) == ReasonMalformed {
		if masked, _, maskErr := maskVerdict(v, r.session.Redact); maskErr == nil && masked != v {
			_, complaint := admit(r.cfg, masked)
			err = cmp.Or(complaint, err)
		}
	}
	return r.mask(err)
}

// outline copies what a refusal shows of v, which may be of any size.
func outline(v *verdict.Verdict, redact func(string) string) *verdict.Verdict {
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
