package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func linted(head string, all ...finding) *verdict.Verdict {
	return &verdict.Verdict{Format: verdict.SARIF, Tool: "lint", HeadSHA: head, Findings: all}
}

// versions splits text whose lines may start with "+" or "-" into a file before and after.
func versions(text string) (before, after string) {
	for line := range strings.Lines(text + "\n") {
		if line[0] != '+' {
			before += strings.TrimPrefix(line, "-")
		}
		if line[0] != '-' {
			after += strings.TrimPrefix(line, "+")
		}
	}
	return before, after
}

const withheld = -1

func grype(name, version string) string {
	return fmt.Sprintf("A high vulnerability in python package: %s, version %s was found at: /requirements.txt", name, version)
}

func osv(pkg string) string { return "Package '" + pkg + "' is vulnerable to 'CVE-2020-1'." }

func TestTheDefaultScopeShowsWhatTheChangeCaused(t *testing.T) {
	const (
		pins    = "old==1.0\nkept==2.0\n-bumped==1.0\n+bumped==1.1\n+Bad_Lib==1.0  # via kept"
		npmLock = "{\n\"node_modules/old\": {\n\"version\": \"1.0.0\"\n},\n\"node_modules/@s/up\": {\n-\"version\": \"2.0.0\"\n+\"version\": \"2.1.0\"\n},\n" +
			"+\"node_modules/up/node_modules/new\": {\n+\"version\": \"1.0.0\",\n+\"dependencies\": {\n+\"old\": \"^0.9.0\"\n+}}"
		npm     = "{\n\"dependencies\": {\n-\"old\": \"^1.0.0\"\n+\"old\": \"^1.0.0\",\n+\"lodash\": \"^4.17.0\"\n}}"
		goMod   = "module m\nrequire (\n-a.org/old v1.0.0 // indirect\n+a.org/old v1.0.0\n+golang.org/x/net v0.7.0\n)"
		twoDefs = "def f(a):\n    pass\n\ndef g(\n    a,\n):\n-    print(a)\n    pass"
	)
	for _, c := range []struct {
		path, change string
		line         int
		message      string
		want         int
	}{
		{"requirements.txt", pins, 1, grype("bad-lib", "1.0"), 4},
		{"requirements.txt", pins, 1, grype("bumped", "1.1"), 3},
		{"requirements.txt", pins, 1, grype("old", "1.0"), withheld},
		{"requirements.txt", pins, 1, grype("kept", "2.0"), withheld},
		{"requirements.txt", pins, 1, grype("lib", "1.0"), withheld},
		{"requirements.txt", pins, 0, osv("transitive@3.0"), 0},
		{"requirements.txt", "+abc==1.0\nold==1.0", 1, grype("old", "1.0"), withheld},
		{"requirements.txt", "+abc==1.0\nold==1.0\n+new==1.0", 1, grype("new", "1.0"), 3},
		{"package-lock.json", npmLock, 0, osv("@s/up@2.1.0"), 6},
		{"package-lock.json", npmLock, 0, osv("new@1.0.0"), 9},
		{"package-lock.json", npmLock, 0, osv("old@1.0.0"), withheld},
		{"package-lock.json", npmLock, 1, "Package: new\nInstalled Version: 1.0.0\nVulnerability CVE-2020-1\nFixed Version: 1.0.1", 9},
		{"package.json", npm, 1, "Vulnerability: Prototype Pollution in lodash", 4},
		{"package.json", npm, 1, osv("lodash@4.17.4"), 4},
		{"package.json", npm, 1, "Vulnerability: Prototype Pollution in old", withheld},
		{"go.mod", goMod, 1, grype("golang.org/x/net", "v0.7.0"), 4},
		{"go.mod", goMod, 1, grype("a.org/old", "v1.0.0"), withheld},
		{"go.sum", "a.org/old v1.0.0 h1:x=\n+a.org/new v1.2.0 h1:y=\n+a.org/new v1.2.0/go.mod h1:z=", 0, osv("a.org/new@1.2.0"), 2},
		{"yarn.lock", "# lock\nx@^1.0.0:\n-  version \"1.0.0\"\n+  version \"1.0.5\"", 1, osv("x@1.0.5"), 3},
		{"poetry.lock", "[[package]]\nname = \"x\"\n-version = \"1.0\"\n+version = \"1.1\"", 1, grype("x", "1.1"), 3},
		{"Pipfile.lock", "\"x\": {\n\"index\": \"pypi\",\n-\"version\": \"==1.0\"\n+\"version\": \"==1.1\"", 0, osv("x@1.1"), 0},
		{"pom.xml", "<project>\n+<artifactId>log-core</artifactId>\n+<version>2.14.1</version>", 1, osv("org.logs:log-core@2.14.1"), 3},

		{"a.py", "-import sys\nsys.exit()", 1, "Undefined name `sys`", 1},
		{"a.py", "from a import (\n-    b,\n)\nb()", 3, `Name "b" is not defined`, 3},
		{"a.py", "-def f():\n-    pass\nf()", 1, "Undefined variable 'f'", 1},
		{"a.py", "-a, b = f()\nprint(b)", 1, "Undefined name `b`", 1},
		{"a.py", "class A:\n-    def m(self): pass\nA().m()", 2, `"A" has no attribute "m"`, 2},
		{"a.py", "-print(old)\n+print(old, 1)\nprint(old)", 2, "Undefined name `old`", withheld},
		{"a.py", "-import sys\nsys_path()", 1, "Undefined name `sys_path`", withheld},
		{"a.py", "-import sys\nsys.exit()", 1, "Use `sys` with care", withheld},
		{"a.py", "import os.path\n-os.getcwd()", 1, "`os.path` imported but unused", 1},
		{"a.py", "import numpy as np\n-np.array()", 1, "`numpy` imported but unused", 1},
		{"a.py", "from .a import b\n-b()", 1, "`.a.b` imported but unused", 1},
		{"a.py", "import json\n-reply.json()  # json", 1, "`json` imported but unused", withheld},
		{"a.py", "from a import b\n-from a import c", 1, "`a.b` imported but unused", withheld},
		{"a.py", twoDefs, 5, "Unused function argument: `a`", 5},
		{"a.py", twoDefs, 1, "Unused function argument: `a`", withheld},
		{"a.py", "def f():\n    a, b = g()\n-    a, c = g()\n    return b", 2, "Unpacked variable `a` is never used", withheld},
		{"a.py", "def f():\n    a, b = g()\n-    c, d = a\n    return b", 2, "Unpacked variable `a` is never used", 2},
		{"a.js", "var r;\nfunction f(r) {}\n+function g(r) {}", 2, "'r' is already declared in the upper scope on line 1 column 5.", withheld},
		{"a.py", "def f():\n    g('''\nx''')\n    a = 1\n" + numbered(50) + "-print(a)", 4, "Local variable `a` is assigned to but never used", withheld},
		{"a.py", "+import os\nimport os", 2, "Redefinition of unused `os` from line 1", 2},
		{"a.py", "-def f(a): pass\n+def f(): pass\nf(1)", 2, `Too many arguments for "f"`, 2},
		{"a.go", "import (\n-\t\"net/http\"\n)\nvar c http.Client", 3, "undefined: http", 3},
		{"a.go", "import (\n\t\"gopkg.in/yaml.v3\"\n)\n-var n yaml.Node", 2, `"gopkg.in/yaml.v3" imported and not used`, 2},
		{"a.go", "func f() {\n\tx := 1\n-\tprint(x)\n}", 2, "declared and not used: x", 2},
		{"a.go", "func (t *T) m() {}\nfunc f() {\n-\tt.m()\n}", 1, "func (*T).m is unused", 1},
		{"a.go", "func g() {}\n-// g is old.", 1, "func g is unused", withheld},
		{"a.ts", "-const { a, b } = require('x');\nb();", 1, "Cannot find name 'b'.", 1},
		{"a.js", "import {\n  a,\n} from 'x';\nfunction f() {\n-  a();\n}", 2, "'a' is defined but never used.", 2},
		{"a.js", "function f(e) {\n}\nfunction g(e) {\n-  log(e);\n}", 1, "'e' is defined but never used.", withheld},
	} {
		before, after := versions(c.change)
		forge := memory.New()
		pr := forge.OpenPR(fakeforge.NewPR{Base: files{c.path: before}, Head: files{c.path: after}})
		poster, err := review.NewPoster(forge)
		if err != nil {
			t.Fatal(err)
		}
		res, err := poster.Post(t.Context(), pr.Ref(), linted(pr.Head(), finding{Path: c.path, Line: c.line, Body: c.message}))
		if err != nil {
			t.Fatal(err)
		}
		got := res.Findings[0].Line
		if res.Findings[0].Reason == review.ReasonOutOfScope {
			got = withheld
		}
		if got != c.want {
			t.Errorf("%q is on line %d of %s, want %d:\n%s", c.message, got, c.path, c.want, c.change)
		}
	}
}

func TestACausedFindingLivesAsLongAsItsCause(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		code, pins := numbered(30)+"sys.exit()\n", "old==1.0\n"
		s.open(files{"a.py": "import sys\n" + code, "requirements.txt": pins}, files{"a.py": code, "requirements.txt": pins + "bad==0.1\n"})
		lint := func(line int) *verdict.Verdict {
			return linted(s.pr.Head(), finding{Path: "a.py", Line: line, Rule: "F821", Body: "Undefined name `sys`"},
				finding{Path: "/requirements.txt", Line: 1, Rule: "GHSA-1", Body: grype("bad", "0.1")})
		}
		s.expect(s.post(lint(31), review.WithScope(review.ScopeAdded)), "withheld", "withheld")
		s.expect(s.post(lint(31), complete), s.offLines(), "inline")
		equal(s, "place", s.thread("package: bad").String(), "requirements.txt:2")

		// The lines move, then come into the diff, and leave it again.
		for _, push := range []struct {
			code string
			line int
		}{{"sys_free = 1\n" + code, 32}, {code + "done()\n", 31}, {code, 31}} {
			pins = fmt.Sprintf("lib%d==1.0\n", len(pins)) + pins
			s.pr.Push(fakeforge.Edit{Write: files{"a.py": push.code, "requirements.txt": pins + "bad==0.1\n"}})
			res := s.post(lint(push.line), complete)
			equal(s, "retired", res.Retired, 0)
			equal(s, "open", res.Open.Findings, 2)
			s.shownOnce("Undefined name", "package: bad")
		}

		s.pr.Push(fakeforge.Edit{Write: files{"a.py": "import sys\n" + code, "requirements.txt": pins}})
		equal(s, "retired", s.post(linted(s.pr.Head()), complete).Retired, 2)
	})
}

func TestAThreadOnAWholeManifestIsNotPostedAgainOnItsLine(t *testing.T) {
	for _, line := range []int{0, 1} {
		for _, pushed := range []bool{false, true} {
			on(t, everyforge.GitHub, func(s *scene) {
				pins := numbered(20)
				s.open(files{"requirements.txt": pins}, files{"requirements.txt": pins + "bad==0.1\n"})
				f := finding{Path: "requirements.txt", Line: line, Rule: "CVE-2020-1", Body: osv("bad@0.1")}
				s.post(linted(s.pr.Head(), f), review.WithScope(review.ScopeFiles))
				if pushed {
					s.push("requirements.txt", pins+"bad==0.1\nmore==1.0\n")
				}
				res := s.post(linted(s.pr.Head(), f), complete)
				s.expect(res, "duplicate")
				equal(s, "retired", res.Retired, 0)
			})
		}
	}
}

func BenchmarkOldFindingsInAChangedFile(b *testing.B) {
	const n = 50_000
	forge := memory.New()
	pr := forge.OpenPR(fakeforge.NewPR{Base: files{"a.py": numbered(n) + "import sys\nos.exit()\n"}, Head: files{"a.py": numbered(n)}})
	v := linted(pr.Head())
	for i := range n {
		message := []string{"Undefined name `v%d`", "`m%d` imported but unused", "Line too long (%d > 88)"}[i%3]
		v.Findings = append(v.Findings, finding{Path: "a.py", Line: i + 1, Body: fmt.Sprintf(message, i)})
	}
	for name, scope := range map[string]review.Scope{"default": "", "added": review.ScopeAdded} {
		b.Run(name, func(b *testing.B) {
			poster, err := review.NewPoster(forge, review.WithScope(scope))
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if res, err := poster.Post(b.Context(), pr.Ref(), v); err != nil || res.Count(review.Withheld) != n {
					b.Fatal(res, err)
				}
			}
		})
	}
}
