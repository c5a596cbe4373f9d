package verdict_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

func TestTerminalColoursAndNULsLeaveProseButNotCode(t *testing.T) {
	v, err := verdict.Parse([]byte(`{"summary": "\u001b[32mFine.\u001b[0m", "findings": [
		{"path": "a.sh", "line": 1, "title": "Title\u0000", "body": "\u001b[1;31mBad.\u001b[m", "replacement": "echo \u001b[0m"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if f := v.Findings[0]; v.Summary != "Fine." || f.Title != "Title" || f.Body != "Bad." || *f.Replacement != "echo \x1b[0m" {
		t.Errorf("got %q and %+v", v.Summary, f)
	}
}
