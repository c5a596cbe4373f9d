package provider_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
)

func TestAStatusThatAForgeWouldAlterIsInvalid(t *testing.T) {
	good := provider.Status{Name: "review/gate", State: provider.StatusSuccess, Description: strings.Repeat("é", 70), URL: "https://ci.test/1"}
	if err := good.Validate(); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		says  string
		spoil func(*provider.Status)
	}{
		{"needs a name", func(s *provider.Status) { s.Name = "" }},
		{`"passed" is not`, func(s *provider.Status) { s.State = "passed" }},
		{"name of a status has 41 bytes", func(s *provider.Status) { s.Name = strings.Repeat("n", 41) }},
		{"description of a status has 141 bytes", func(s *provider.Status) { s.Description += "." }},
		{"URL of a status has 256 bytes", func(s *provider.Status) { s.URL = strings.Repeat("u", 256) }},
		{"one trimmed line", func(s *provider.Status) { s.Name = "review " }},
		{"one trimmed line", func(s *provider.Status) { s.Description = "two\nlines" }},
		{"past U+FFFF", func(s *provider.Status) { s.Description = "🙂" }},
		{`caf\xe9`, func(s *provider.Status) { s.Description = "caf\xe9" }},
	} {
		bad := good
		c.spoil(&bad)
		if err := bad.Validate(); !errors.Is(err, provider.ErrInvalid) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%+v: got %v, want an ErrInvalid that says %q", bad, err, c.says)
		}
	}
}
