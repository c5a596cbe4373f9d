package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/encoding"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// An input is a private copy of a verdict, with its defaults filled in, its text
// repaired and the credential masked.
type input struct {
	*verdict.Verdict
	repairs []Repair

	// rejected and struck are the host's edits: indexes of findings, ids of steps.
	rejected map[int]bool
	struck   map[string]bool

	// wordings keeps the words of findings that triage edited. They give the key, so
	// that the same verdict is recognised when it is posted again unedited.
	wordings map[int]wording

	// quotes keeps the quotes that held the credential, so that a finding about a
	// leaked token still reaches its line. They are never shown or saved.
	quotes map[int]string
}

type wording struct {
	Title string `json:"title,omitempty"`
	Body  string `json:"body"`
}

// admit makes the checks that need no network, and returns the analysed commit.
func admit(cfg *config, v *verdict.Verdict) (string, error) {
	if v == nil {
		return "", refuse(ReasonInvalidArgument, "the verdict is nil")
	}
	if err := v.Validate(verdict.WithLimits(cfg.limits)); err != nil {
		return "", err
	}
	switch {
	case v.HeadSHA == "" && cfg.head == "":
		return "", refuse(ReasonMissingHead, "the verdict does not say which commit was reviewed; give it a head_sha, or name the commit that was analysed (review.WithHead)")
	case v.HeadSHA != "" && cfg.head != "" && !provider.SameCommit(v.HeadSHA, cfg.head):
		return "", refuse(ReasonStale, "the verdict is for %s, but the commit that was analysed is %s", v.HeadSHA, cfg.head)
	}
	return cmp.Or(v.HeadSHA, cfg.head), nil
}

func newInput(v *verdict.Verdict, head string, redact func(string) string) (*input, error) {
	own := *v
	own.HeadSHA = head
	own.Decision = cmp.Or(own.Decision, verdict.Comment)
	own.Findings, own.Actions = slices.Clone(v.Findings), slices.Clone(v.Actions)
	in := &input{Verdict: &own, rejected: map[int]bool{}, struck: map[string]bool{}, wordings: map[int]wording{}}
	in.repairText()
	return in, in.settle(redact)
}

func (in *input) repairText() {
	repair := func(text *string, where func() string) {
		var subs []encoding.Substitution
		*text, subs = encoding.RepairMarkdown(*text)
		for _, sub := range subs {
			in.repairs = append(in.repairs, Repair{Where: where(), From: sub.From, To: sub.To})
		}
	}
	repair(&in.Summary, func() string { return "summary" })
	for i := range in.Findings {
		f := &in.Findings[i]
		for _, text := range []*string{&f.Title, &f.Body, &f.Impact, &f.Advice, &f.Category} {
			repair(text, func() string { return fmt.Sprintf("findings[%d]", i) })
		}
	}
	for i := range in.Actions {
		repair(&in.Actions[i].Body, func() string { return fmt.Sprintf("actions[%d]", i) })
	}
}

// settle fills in defaults and masks the credential.
func (in *input) settle(redact func(string) string) error {
	for i := range in.Findings {
		f := &in.Findings[i]
		f.Kind, f.Severity = cmp.Or(f.Kind, verdict.Issue), cmp.Or(f.Severity, verdict.Medium)
		if f.StartLine == f.Line {
			f.StartLine = 0
		}
	}
	masked, text, err := maskVerdict(in.Verdict, redact)
	if err != nil {
		return err
	}
	if leaky := in.Verdict; masked != leaky {
		in.Verdict = masked
		for i := range leaky.Findings {
			in.keepMaskedExact(i, &leaky.Findings[i])
		}
	}
	in.RunID = cmp.Or(in.RunID, fingerprint(text))
	return nil
}

// keepMaskedExact undoes what masking would get wrong: a quote would match no
// line, and a fix would write the mask into the code.
func (in *input) keepMaskedExact(i int, original *verdict.Finding) {
	f := &in.Findings[i]
	if f.Quote != original.Quote {
		if in.quotes == nil {
			in.quotes = map[int]string{}
		}
		in.quotes[i] = original.Quote
	}
	if f.Replacement != nil && *f.Replacement != *original.Replacement {
		f.Advice = strings.TrimSpace(f.Advice + "\n\n" + suggest.Plain(*f.Replacement, f.Path))
		f.Replacement, f.Insert = nil, ""
	}
	if !slices.Equal(f.Edits, original.Edits) {
		f.Advice = strings.TrimSpace(f.Advice + "\n\n" + describeEdits(f.Edits, f.Path))
		f.Edits = nil
	}
}

func (in *input) triage(ctx context.Context, cfg *config, redact func(string) string) error {
	if cfg.triage == nil {
		return nil
	}
	for i := range in.Findings {
		f := &in.Findings[i]
		if f.Suppressed != "" || in.rejected[i] {
			continue
		}
		edited := cloneFinding(f)
		accept, err := cfg.triage(ctx, &edited)
		if err != nil {
			return fmt.Errorf("triage of findings[%d]: %w", i, err)
		}
		if !accept {
			in.rejected[i] = true
			continue
		}
		if _, known := in.wordings[i]; !known && (edited.Title != f.Title || edited.Body != f.Body) {
			in.wordings[i] = wording{f.Title, f.Body}
		}
		*f = edited
	}
	return cmp.Or(in.settle(redact), in.Validate(verdict.WithLimits(cfg.limits)))
}

// cloneFinding returns a copy that a hook may change without reaching the
// caller's verdict.
func cloneFinding(f *verdict.Finding) verdict.Finding {
	c := *f
	c.Edits, c.Tags, c.Labels = slices.Clone(f.Edits), slices.Clone(f.Tags), maps.Clone(f.Labels)
	if f.Replacement != nil {
		c.Replacement = new(*f.Replacement)
	}
	return c
}
