package intake

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/secret"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// An Input is a verdict that is ready to post.
type Input struct {
	*verdict.Verdict

	// Rejected holds the indexes of the findings that triage turned down.
	Rejected map[int]bool

	// Wordings keeps the words of findings that triage edited. They give the key, so
	// that the same verdict is recognised when it is posted again unedited.
	Wordings map[int]Wording

	repaired []passage

	// redactGiven is [Settings.Redact], and masker masks the secrets that findings disclose.
	redactGiven func(string) string
	secrets     []string
	masker      *secret.Masker
	unmasked    map[int]unmasked
}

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

	// Redact masks the token and what else is secret in any verdict.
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
	in := &Input{
		Verdict: &own, Rejected: map[int]bool{}, Wordings: map[int]Wording{}, repaired: repairText(&own),
		redactGiven: s.Redact, unmasked: map[int]unmasked{},
	}
	in.normalise()
	if in.RunID == "" {
		in.RunID = contentID(in.Verdict)
	}
	return in, nil
}

// Inherit takes over what was learnt about the same verdict when its plan was made.
func (in *Input) Inherit(planned *Input) {
	in.repaired, in.secrets = slices.Concat(in.repaired, planned.repaired), slices.Concat(in.secrets, planned.secrets)
	in.masker = secret.NewMasker(in.secrets...)
	maps.Copy(in.unmasked, planned.unmasked)
	maps.Copy(in.Rejected, planned.Rejected)
	maps.Copy(in.Wordings, planned.Wordings)
}

// WithCode returns the input as the pull request's diff has it read: with the secrets
// masked that a finding repeats from the lines that it cites, and with text that is
// about mojibake in the code left garbled.
func (in *Input) WithCode(diff []byte, cited func(*verdict.Finding) string) *Input {
	c := *in
	c.secrets, c.unmasked = slices.Clone(in.secrets), maps.Clone(in.unmasked)
	c.undoRepairs(diff)
	c.maskDisclosed(func(i int) string { return cited(&c.Findings[i]) })
	return &c
}

// Quote returns the code that a finding quotes, unmasked. It must not be shown.
func (in *Input) Quote(index int) string {
	if u, ok := in.unmasked[index]; ok {
		return u.quote
	}
	return quoteOf(&in.Findings[index])
}

func quoteOf(f *verdict.Finding) string { return cmp.Or(f.Quote, f.Snippet) }

// UnmaskedKey returns the Text of the key that a finding had before it was masked, or
// 0. It finds a comment that shows the secret, and must not be stored.
func (in *Input) UnmaskedKey(index int) uint64 { return in.unmasked[index].keyText }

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
func (in *Input) normalise() {
	for i := range in.Findings {
		in.Findings[i].SetDefaults()
	}
	in.maskDisclosed(in.Quote)
}

// contentID is the default run id. Markers store it, so it leaves out the fields that
// readers have come to derive from the same file.
func contentID(v *verdict.Verdict) string {
	content := *v
	content.Linter, content.SummaryOnly, content.Findings = false, false, slices.Concat(v.Findings)
	content.Source, content.Sources = "", nil
	for i := range content.Findings {
		f := &content.Findings[i]
		f.Snippet, f.Secret, f.Source = "", false, ""
	}
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(&content) // a valid verdict holds nothing that can fail
	return source.Fingerprint(text.String())
}
