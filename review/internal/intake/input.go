package intake

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// An Input is a verdict that is ready to post.
type Input struct {
	*verdict.Verdict
	Repairs []Repair

	// Rejected holds the indexes of the findings that triage turned down.
	Rejected map[int]bool

	// Wordings keeps the words of findings that triage edited. They give the key, so
	// that the same verdict is recognised when it is posted again unedited.
	Wordings map[int]Wording

	// quotes keeps the quotes that held a secret, so that a finding about a leak
	// still reaches its line. They are never shown or saved.
	quotes map[int]string
}

// A Repair is a garbled stretch of the verdict's prose, and what it was put right to.
type Repair struct{ Where, From, To string }

// A Wording is what a finding says. Saved plans store it.
type Wording struct {
	Title string `json:"title,omitempty"`
	Body  string `json:"body"`
}

// Settings are the host's part in preparing a verdict.
type Settings struct {
	// Head is the commit that the host says was analysed, and DefaultHead the one
	// to take if neither the host nor the verdict says.
	Head, DefaultHead string

	Limits verdict.Limits

	// Redact masks secrets in any text.
	Redact func(string) string
}

// New checks v and copies it. Its errors hold no secret.
func New(v *verdict.Verdict, s Settings) (*Input, error) {
	head, err := admit(v, s)
	if err != nil {
		return nil, maskComplaint(v, s, err)
	}
	own := *v
	own.HeadSHA, own.Decision = head, cmp.Or(own.Decision, verdict.Comment)
	own.Linter = own.Linter || own.Format.Linter()
	own.Findings, own.Actions = slices.Clone(v.Findings), slices.Clone(v.Actions)
	in := &Input{Verdict: &own, Repairs: repairText(&own), Rejected: map[int]bool{}, Wordings: map[int]Wording{}, quotes: map[int]string{}}
	return in, in.normalise(s.Redact)
}

// Inherit takes over what was learnt about the same verdict when its plan was made.
func (in *Input) Inherit(planned *Input) {
	in.Repairs = append(in.Repairs, planned.Repairs...)
	maps.Copy(in.quotes, planned.quotes)
	maps.Copy(in.Rejected, planned.Rejected)
	maps.Copy(in.Wordings, planned.Wordings)
}

// Quote returns the code that a finding quotes, unmasked. It must not be shown.
func (in *Input) Quote(index int) string { return cmp.Or(in.quotes[index], in.Findings[index].Quote) }

// admit makes the checks that need no network, and returns the analysed commit.
func admit(v *verdict.Verdict, s Settings) (string, error) {
	if v == nil {
		return "", outcome.Refuse(outcome.ReasonInvalidArgument, "the verdict is nil")
	}
	if err := v.Validate(verdict.WithLimits(s.Limits)); err != nil {
		return "", err
	}
	head := cmp.Or(v.HeadSHA, s.Head, s.DefaultHead)
	switch {
	case head == "":
		return "", outcome.Refuse(outcome.ReasonMissingHead, "the verdict does not say which commit was reviewed; give it a head_sha, or name the commit that was analysed (review.WithHead)")
	case s.Head != "" && !provider.SameCommit(head, s.Head):
		return "", outcome.Refuse(outcome.ReasonStale, "the verdict is for %s, but the commit that was analysed is %s", v.HeadSHA, s.Head)
	}
	return head, nil
}

// normalise fills in defaults and masks secrets.
func (in *Input) normalise(redact func(string) string) error {
	for i := range in.Findings {
		in.Findings[i].SetDefaults()
	}
	text, err := in.mask(redact)
	in.RunID = cmp.Or(in.RunID, source.Fingerprint(text))
	return err
}
