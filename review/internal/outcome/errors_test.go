package outcome_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestReasonOf(t *testing.T) {
	stale := outcome.Refuse(outcome.ReasonStale, "too old")
	for _, c := range []struct {
		err  error
		want outcome.Reason
	}{
		{nil, ""},
		{fmt.Errorf("posting: %w", stale), outcome.ReasonStale},
		{&provider.Error{Kind: provider.ErrRateLimited}, outcome.ReasonRateLimited},
		{provider.ErrNotFound, outcome.ReasonNotFound},
		{(&verdict.Verdict{Decision: "maybe"}).Validate(), outcome.ReasonMalformed},
		{context.DeadlineExceeded, outcome.ReasonUnavailable},
		{errors.New("a hook's"), outcome.ReasonFailed},
		{errors.Join(provider.ErrForbidden, stale), outcome.ReasonForbidden},
	} {
		if got := outcome.ReasonOf(c.err); got != c.want {
			t.Errorf("%v: got %q, want %q", c.err, got, c.want)
		}
	}
}

func TestAMaskedErrorKeepsItsReasonAndDropsItsCause(t *testing.T) {
	redact := strings.NewReplacer("hunter", "***").Replace
	cause := errors.New("bad token hunter")
	masked := outcome.Masked(&outcome.Error{Reason: outcome.ReasonUnauthorized, Err: cause}, redact)
	if masked.Error() != "unauthorized: bad token ***" || outcome.ReasonOf(masked) != outcome.ReasonUnauthorized || errors.Is(masked, cause) {
		t.Errorf("got %#v", masked)
	}
	if err := outcome.Masked(context.Canceled, redact); !errors.Is(err, context.Canceled) {
		t.Errorf("an error without a secret became %#v", err)
	}
}
