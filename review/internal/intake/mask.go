package intake

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/secret"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/verdict"
)

// Redact masks in text the token, the host's secrets, keys of well-known shapes, and
// the values that the verdict's own findings give away.
func (in *Input) Redact(text string) string {
	if text = in.redactGiven(text); len(in.secrets) > 0 {
		return in.masker.Mask(text)
	}
	return text
}

// maskDisclosed masks the verdict, once it has learnt the secrets that each finding
// gives away about the code that it flags.
func (in *Input) maskDisclosed(code func(index int) string) {
	known := len(in.secrets)
	for i := range in.Findings {
		in.secrets = append(in.secrets, secret.Disclosed(dedup.Text(&in.Findings[i]), code(i))...)
	}
	if len(in.secrets) > known {
		in.masker = secret.NewMasker(in.secrets...)

		// The words from before triage are saved with a plan.
		in.Wordings = maps.Clone(in.Wordings)
		for i, w := range in.Wordings {
			in.Wordings[i] = Wording{in.Redact(w.Title), in.Redact(w.Body)}
		}
	}

	leaky := in.Verdict
	if in.Verdict = Masked(leaky, in.Redact); in.Verdict == leaky {
		return
	}
	in.Findings = slices.Clone(in.Findings)
	for i := range leaky.Findings {
		f, original := &in.Findings[i], &leaky.Findings[i]
		if _, kept := in.unmasked[i]; !kept && (f.Quote != original.Quote || f.Snippet != original.Snippet || f.Title != original.Title || f.Body != original.Body) {
			in.unmasked[i] = unmasked{quoteOf(original), dedup.NewKey(original, nil).Text}
		}
		// Applying a masked fix would write the mask into the code.
		if f.Replacement != nil && *f.Replacement != *original.Replacement || !slices.Equal(f.Edits, original.Edits) {
			FixToAdvice(f)
		}
	}
}

// unmasked is what placing and matching need of a finding that held a secret. It is
// never shown or saved.
type unmasked struct {
	quote   string
	keyText uint64
}

// Masked redacts every string of v, so that no field, present or future, is
// missed. It returns v itself if that changes none.
func Masked[T any](v *T, redact func(string) string) *T {
	masked, _ := mapStrings(reflect.ValueOf(v), redact)
	return masked.Interface().(*T)
}

// mapStrings applies f to the strings in v, and copies only the parts that change.
func mapStrings(v reflect.Value, f func(string) string) (mapped reflect.Value, changed bool) {
	var own reflect.Value
	switch v.Kind() {
	case reflect.String:
		if v.Len() == 0 {
			break
		}
		if s := f(v.String()); s != v.String() {
			own = reflect.ValueOf(s).Convert(v.Type())
		}
	case reflect.Pointer:
		if elem, changed := mapStrings(v.Elem(), f); changed {
			own = reflect.New(elem.Type())
			own.Elem().Set(elem)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field, changed := mapStrings(v.Field(i), f); changed {
				if !own.IsValid() {
					own = reflect.New(v.Type()).Elem()
					own.Set(v)
				}
				own.Field(i).Set(field)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			if item, changed := mapStrings(v.Index(i), f); changed {
				if !own.IsValid() {
					own = reflect.AppendSlice(reflect.Zero(v.Type()), v)
				}
				own.Index(i).Set(item)
			}
		}
	case reflect.Map:
		if v.Len() == 0 {
			break
		}
		all := reflect.MakeMap(v.Type())
		for entry := v.MapRange(); entry.Next(); {
			newKey, keyChanged := mapStrings(entry.Key(), f)
			newValue, valueChanged := mapStrings(entry.Value(), f)
			if all.SetMapIndex(newKey, newValue); keyChanged || valueChanged {
				own = all
			}
		}
	}
	if own.IsValid() {
		return own, true
	}
	return v, false
}

// maskComplaint masks the refusal of v. Validation quotes only the start of a
// value, which may be part of a secret, so it is asked again about a masked verdict.
func maskComplaint(v *verdict.Verdict, s Settings, err error) error {
	if outcome.ReasonOf(err) == outcome.ReasonMalformed {
		if masked := Masked(v, s.Redact); masked != v {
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
	short := &verdict.Verdict{Decision: v.Decision, Findings: make([]verdict.Finding, len(v.Findings))}
	for i, f := range v.Findings {
		short.Findings[i] = verdict.Finding{ID: f.ID, Path: f.Path, StartLine: f.StartLine, Line: f.Line, Blocker: f.Blocks(), Kind: f.Kind, Severity: f.Severity}
	}
	return Masked(short, redact)
}
