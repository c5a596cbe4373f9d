package caused_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/caused"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestScannersWordings(t *testing.T) {
	const diff = `--- a/go.mod
+++ b/go.mod
@@ -4,2 +4,3 @@
 require (
 	example.com/old v1.0.0
+	example.com/new v0.3.0 // indirect
--- a/pom.xml
+++ b/pom.xml
@@ -4,2 +4,4 @@
 <artifactId>old-core</artifactId>
 <version>1.0</version>
+<artifactId>new-core</artifactId>
+<version>${new.version}</version>
`
	parsed, err := source.NewDiff(&provider.Diff{Patch: []byte(diff)})
	if err != nil {
		t.Fatal(err)
	}
	judge := caused.NewJudge(source.NewCode(source.Revision{}, parsed), func(source.Place) bool { return false })
	const snyk = "This file introduces a vulnerable org.x:%s package with a high severity vulnerability."
	for _, c := range []struct{ path, message, help string }{
		{"go.mod", "A low vulnerability in go-module package: example.com/NAME, version v0.3.0 was found at: /go.mod", ""},
		{"go.mod", `Package: example.com/NAME\nInstalled Version: v0.3.0\nVulnerability CVE-2020-1`, ""},
		{"go.mod", "Package 'example.com/NAME@0.3.0' is vulnerable to 'CVE-2020-1'.", ""},
		{"go.mod", "Your code calls vulnerable functions in 2 packages (net/http and example.com/NAME/sub/pkg).", ""},
		{"go.mod", "Your code depends on 1 vulnerable module (example.com/NAME), but doesn't appear to call it.", ""},
		{"pom.xml", fmt.Sprintf(snyk, "NAME-core"), ""},
		{"pom.xml", fmt.Sprintf(snyk, "deep"), `* _Introduced through_: app@1 › org.x:NAME-core@1.0 › org.x:deep@2`},
	} {
		for name, wantLine := range map[string]int{"new": 6, "old": 0} {
			log := fmt.Sprintf(`{"version": "2.1.0", "runs": [{
				"tool": {"driver": {"rules": [{"id": "r", "help": {"markdown": "%s"}}]}},
				"results": [{"ruleId": "r", "message": {"text": "%s"},
					"locations": [{"physicalLocation": {"artifactLocation": {"uri": %q}, "region": {"startLine": 1}}}]}]}]}`,
				c.help, c.message, c.path)
			v, err := verdict.Parse([]byte(strings.ReplaceAll(log, "NAME", name)))
			if err != nil {
				t.Fatal(err)
			}
			f := v.Findings[0]
			f.Linter = true
			if why, line := judge.Cause(&f); (why == caused.ByDependency) != (wantLine > 0) || line != wantLine {
				t.Errorf("%s (%v): got cause %d and line %d", f.Body, f.Labels, why, line)
			}
		}
	}
}
