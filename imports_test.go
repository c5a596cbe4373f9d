package reviewpost_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestOneProviderCompilesNoOtherForge(t *testing.T) {
	// Each provider's SDK, if it has one.
	sdks := map[string]string{
		"github":      "github.com/google/go-github/",
		"azuredevops": "github.com/microsoft/azure-devops-go-api/",
		"bitbucket":   "",
		"gitlab":      "",
		"gitea":       "",
		"memory":      "",
	}
	for used := range sdks {
		out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", module+"review", module+"provider/"+used).CombinedOutput()
		if err != nil {
			t.Fatalf("go list: %v\n%s", err, out)
		}
		for forge, sdk := range sdks {
			for _, path := range []string{module + "provider/" + forge + "\n", sdk} {
				if got := strings.Contains(string(out), path); path != "" && got != (forge == used) {
					t.Errorf("with review and provider/%s, compiling %s is %t", used, strings.TrimSpace(path), got)
				}
			}
		}
	}
}
