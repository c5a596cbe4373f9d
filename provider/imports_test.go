package provider_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestProvidersCompileNoReaderOrMarkdown(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".", "./github", "./azuredevops", "./bitbucket", "./gitlab", "./gitea").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"reviewpost/verdict", "reviewpost/suggest", "yaml", "goldmark"} {
		if strings.Contains(string(out), unwanted) {
			t.Errorf("the providers depend on %s", unwanted)
		}
	}
}
