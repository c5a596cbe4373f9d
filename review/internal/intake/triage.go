package intake

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/verdict"
)

// Triage shows each finding to the host, which may edit it, and notes those that
// it rejects.
func (in *Input) Triage(ctx context.Context, judge func(context.Context, *verdict.Finding) (accept bool, err error), s Settings) error {
	if judge == nil {
		return nil
	}
	for i := range in.Findings {
		f := &in.Findings[i]
		if f.Suppressed != "" || in.Rejected[i] {
			continue
		}
		edited := Clone(f)
		accept, err := judge(ctx, &edited)
		if err != nil {
			return fmt.Errorf("triage of findings[%d]: %w", i, err)
		}
		if !accept {
			in.Rejected[i] = true
			continue
		}
		if _, known := in.Wordings[i]; !known && (edited.Title != f.Title || edited.Body != f.Body) {
			in.Wordings[i] = Wording{f.Title, f.Body}
		}
		*f = edited
	}
	in.normalise()
	return in.Validate(verdict.WithLimits(s.Limits))
}

// Clone returns a copy that a hook may change without reaching the caller's verdict.
func Clone(f *verdict.Finding) verdict.Finding {
	c := *f
	c.Edits, c.Tags, c.Labels = slices.Clone(f.Edits), slices.Clone(f.Tags), maps.Clone(f.Labels)
	if f.Replacement != nil {
		c.Replacement = new(*f.Replacement)
	}
	return c
}
