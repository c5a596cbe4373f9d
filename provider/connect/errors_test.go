package connect_test

import (
	"errors"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/connect"
	"github.com/reviewpost/reviewpost/review"
)

func TestAQueueIsToldWhatToFix(t *testing.T) {
	for _, tt := range []struct {
		address string
		reason  error
		kind    provider.ErrorKind
		remedy  review.Remedy
	}{
		{"o/r#1", connect.ErrNoToken, provider.ErrUnauthorized, review.FixToken},
		{"https://git.test/o/r/pull/1", connect.ErrUnknownHost, provider.ErrInvalid, review.FixInput},
		{"", connect.ErrNoPullRequest, provider.ErrInvalid, review.FixInput},
		{"https://git.test/projects/P/repos/r/pull-requests/1", provider.ErrUnsupported, provider.ErrInvalid, review.FixInput},
		{"findings.json", provider.ErrInvalid, provider.ErrInvalid, review.FixInput},
	} {
		_, err := connect.Open(tt.address, nil)
		if !errors.Is(err, tt.reason) || !errors.Is(err, tt.kind) || errors.Is(err, provider.ErrInvalid) == errors.Is(err, provider.ErrUnauthorized) {
			t.Errorf("Open(%q) gave %v, want %q, and of the two kinds only %q", tt.address, err, tt.reason, tt.kind)
		}
		if remedy, _ := review.RemedyOf(err); remedy != tt.remedy {
			t.Errorf("Open(%q): the remedy is %q, want %q", tt.address, remedy, tt.remedy)
		}
	}
}
