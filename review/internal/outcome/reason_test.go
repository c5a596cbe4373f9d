package outcome_test

import (
	"os"
	"regexp"
	"testing"
)

func TestEveryReasonHasItsOwnCodeAndIsExportedByReview(t *testing.T) {
	declared, err := os.ReadFile("reason.go")
	if err != nil {
		t.Fatal(err)
	}
	exported, err := os.ReadFile("../../reason.go")
	if err != nil {
		t.Fatal(err)
	}
	codes := map[string]bool{}
	for _, m := range regexp.MustCompile(`(Reason\w+) +Reason = (".+")`).FindAllStringSubmatch(string(declared), -1) {
		name, code := m[1], m[2]
		if !regexp.MustCompile(name + ` += outcome\.` + name + `\b`).Match(exported) {
			t.Errorf("review/reason.go does not export %s", name)
		}
		if codes[code] {
			t.Errorf("%s shares the code %s", name, code)
		}
		codes[code] = true
	}
	if len(codes) == 0 {
		t.Fatal("found no reason in reason.go")
	}
}
