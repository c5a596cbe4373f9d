package suggest_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/suggest"
)

var files = map[string]string{
	"a.py":      "import os\n\ndef load(path):\n    # read the whole file\n    f = open(path)\n    data = f.read()\n    return data\n",
	"a.go":      "func f(xs []int) {\n\tfor _, x := range xs {\n\t\tif x > 0 {\n\t\t\tuse(x)\n\t\t}\n\t}\n\tnext(it)\n\tlog.Print(\"done\")\n}\n",
	"a.js":      "const codes = {\n  2: 'two',\n  3: 'three',\n};\nconst parts = text.split(',');\nconst s = 'a'\n  + 'b';\nsay(\n  'hi',\n);\n",
	"a.md":      "# Title\n\nRun make test before you push a change.\n\n- one\n- two\n\n```sh\nmake\n```\n",
	"a.yml":     "steps:\n- build\n- test\nname: ci\nenv:\n  mode: fast\n",
	"a.patch":   "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+new\n",
	"a.sh":      "case $1 in\n  start)\n    echo hi\n    ;;\nesac\n",
	"a.rb":      "def f\n  if a\n    b(1)\n  end\nend\n",
	"Makefile":  "all:\n\tbuild\n    test\n",
	"b.py":      "def size(self):\n    \"\"\"Return the size of the\n    whole file in bytes.\"\"\"\n    unit = 'kB'\n    from os import stat\n    total = self.counter.value(unit)\n    return total\n",
	"a.c":       "#include <stdio.h>\n#define MAX(a) \\\n  (a)\n/* Frees the list\n * and its nodes. */\nvoid drop(list *l);\n",
	"a.rs":      "fn f(name: String) -> String {\n    check();\n    name.clone()\n}\n",
	"b.js":      "it('a', () => {\n  get(1)\n    .expect(done)\n})\n\nit('b', () => {\n  get(2)\n})\n",
	"b.rb":      "items.each do |item|\n  if item\n    warn 'no'\n  end\n  save(item)\nend\n",
	"a.php":     "<?php\nnamespace App;\nfunction load($path)\n{\n}\n",
	"b.sh":      "for f in $all; do\n  make $f \\\n    -j2\n  rm $f\ndone\n",
	"a.json":    "{\n  \"tag\": \"1.0\",\n  \"open\": true\n}\n",
	"a.sql":     "SELECT id\nFROM users\nWHERE age > 1\nORDER BY id;\n",
	"a.html":    "<div>\n  <p>Hello there</p>\n</div>\n",
	"a.ipynb":   "{\n \"source\": [\n  \"print(a)\"\n ]\n}\n",
	"b.c":       "int f(void) {\n  return n;\n}\n",
	"broken.py": "print('a'\nx = 1\n",
}

// A reading is a fix's text, and what it should do to the lines that it names.
type reading struct {
	path       string
	start, end int
	text       string

	// want is the new lines, or asIs, or else a demotion.
	want string
}

const asIs = "as is"

func checkReadings(t *testing.T, readings map[string]reading) {
	t.Helper()
	for name, tc := range readings {
		content, fix := files[tc.path], suggest.Fix{Start: tc.start, End: tc.end, Text: tc.text}
		s, err := suggest.Offer(added(t, tc.path, content), tc.path, fix, suggest.GitHub)
		if demotion, ok := errors.AsType[suggest.Demotion](err); ok {
			if string(demotion) != tc.want {
				t.Errorf("%s: demoted as %s, want %q", name, string(demotion), tc.want)
			}
		} else {
			lines := strings.SplitAfter(content, "\n")
			want := strings.Join(lines[:tc.start-1], "") + strings.ReplaceAll(tc.want+"\n", asIs, tc.text) + strings.Join(lines[tc.end:], "")
			if tc.want == "" {
				want = strings.Join(lines[:tc.start-1], "") + strings.Join(lines[tc.end:], "")
			}
			stated, _ := suggest.Apply([]byte(content), s.Fix)
			if got := click(t, content, s, suggest.GitHub); got != want || got != string(stated) || (s.Repaired || s.Reindented) == (tc.want == asIs) {
				t.Errorf("%s: got %+v, want %q", name, s.Fix, tc.want)
			}
		}

		fix.Exact = true
		want, _ := suggest.Apply([]byte(content), fix)
		if s, err = suggest.Offer(added(t, tc.path, content), tc.path, fix, suggest.GitHub); err != nil || click(t, content, s, suggest.GitHub) != string(want) {
			t.Errorf("%s, exact: got %+v, %v", name, s.Fix, err)
		}
	}
}

const binary = `    f = open(path, "rb")`

func TestDiffMarks(t *testing.T) {
	checkReadings(t, map[string]reading{
		"removed and added":  {"a.py", 5, 5, "-    f = open(path)\n+" + binary, binary},
		"padded":             {"a.py", 5, 5, "-     f = open(path)\n+ " + binary, binary},
		"not indented":       {"a.py", 5, 5, "- f = open(path)\n+ " + binary[4:], binary},
		"in a fence":         {"a.py", 5, 5, "```diff\n-    f = open(path)\n+" + binary + "\n```", binary},
		"with context":       {"a.py", 5, 5, "@@ -5 +5 @@\n-    f = open(path)\n+" + binary + "\n     data = f.read()", binary},
		"unpadded context":   {"a.py", 5, 5, "-    f = open(path)\n+" + binary + "\n    data = f.read()", binary},
		"added only":         {"a.py", 5, 5, "+" + binary, binary},
		"added beside":       {"a.py", 1, 1, " import os\n+import sys", "import os\nimport sys"},
		"inserted":           {"a.py", 2, 1, "+import sys", "import sys"},
		"removed only":       {"a.py", 4, 4, "-    # read the whole file", ""},
		"numbered":           {"a.py", 5, 5, "5 -    f = open(path)\n5 +" + binary, binary},
		"of a YAML list":     {"a.yml", 3, 3, "-- test\n+- check", "- check"},
		"fenced, of prose":   {"a.md", 1, 1, "```diff\n-# Title\n+# Name\n```", "# Name"},
		"an indented plus":   {"a.py", 7, 7, "    + return data[1:]", "markup"},
		"of prose":           {"a.md", 1, 1, "-# Title\n+# Name", "# Name"},
		"of other code":      {"a.py", 5, 5, "-    g = load(x)\n+" + binary, "markup"},
		"instead or as well": {"a.py", 5, 5, "+    check(mode)", "markup"},
		"removed or negated": {"a.py", 1, 1, "-import os", "markup"},
		"indented marks":     {"a.py", 5, 5, "    - f = open(path)\n    + f = open(path, 1)", "markup"},
		"a patch":            {"a.patch", 4, 5, "-old\n+newer", asIs},
		"a YAML list":        {"a.yml", 3, 3, "- test\n- deploy", asIs},
		"a new YAML item":    {"a.yml", 4, 4, "- name: ci", asIs},
		"a YAML document":    {"a.yml", 1, 0, "---", asIs},
		"a Markdown list":    {"a.md", 3, 3, "- Run make test before you push a change.", asIs},
		"another bullet":     {"a.md", 5, 6, "+ one\n+ two", asIs},
		"a diff in Markdown": {"a.md", 4, 3, "```diff\n-a\n+b\n```", asIs},
		"a continued line":   {"a.js", 7, 7, "  + 'c';", asIs},
		"an increment":       {"a.js", 5, 4, "++count;", asIs},
	})
}

func TestFencesAndBackticks(t *testing.T) {
	checkReadings(t, map[string]reading{
		"labelled":           {"a.py", 1, 1, "```python\nimport io\n```", "import io"},
		"not indented":       {"a.py", 5, 5, "```\n" + binary[4:] + "\n```\n", binary},
		"escaped":            {"a.py", 1, 1, "```py\\nimport io\\n```", "import io"},
		"inline":             {"a.py", 5, 5, "`" + binary[4:] + "`", binary},
		"a suggestion":       {"a.md", 1, 1, "```suggestion\n# Name\n```", "# Name"},
		"inside a fence":     {"a.md", 9, 9, "```sh\nmake all\n```", "make all"},
		"after prose":        {"a.py", 1, 1, "Use this:\n```python\nimport io\n```", "markup"},
		"never closed":       {"a.py", 1, 1, "```python\nimport io", "markup"},
		"around Markdown":    {"a.md", 1, 1, "```markdown\n# Name\n```", "markup"},
		"new in Markdown":    {"a.md", 3, 3, "```sh\nmake test\n```", asIs},
		"edited in Markdown": {"a.md", 8, 10, "```bash\nmake\n```", asIs},
		"in a docstring":     {"a.py", 4, 4, "    \"\"\"Use:\n\n    ```\n    load(p)\n    ```\n    \"\"\"", asIs},
		"a template literal": {"a.js", 9, 9, "  `hi`,", asIs},
	})
}

func TestWordsAboutTheCode(t *testing.T) {
	checkReadings(t, map[string]reading{
		"a label":            {"a.py", 1, 1, "Change it to: import io", "markup"},
		"a quotation":        {"a.py", 1, 1, "> import io", "markup"},
		"a prompt":           {"a.sh", 3, 3, "$ echo ho", "markup"},
		"a list":             {"a.py", 1, 1, "1. import io", "markup"},
		"search and replace": {"a.py", 1, 1, "<<<<<<< SEARCH\nimport os\n=======\nimport io\n>>>>>>> REPLACE", "markup"},
		"before and after":   {"a.py", 1, 1, "# Before\nimport os\n# After\nimport io", "markup"},
		"an arrow":           {"a.py", 1, 1, "import os -> import io", "markup"},
		"an instruction":     {"a.py", 1, 1, "# remove this line", "markup"},
		"code in a notebook": {"a.ipynb", 3, 3, `  print("b")`, "markup"},
		"JSON in a notebook": {"a.ipynb", 3, 3, `  "print(\"b\")"`, asIs},
		"entities":           {"a.go", 3, 3, "\t\tif x &gt;= 0 {", "markup"},
		"curly quotes":       {"a.go", 8, 8, "\tlog.Print(“ok”)", "markup"},
		"in a string":        {"a.go", 8, 8, "\tlog.Print(\"“ok” &amp; done\")", asIs},
		"in Markdown":        {"a.md", 3, 3, "> Run make test before you push a change.", asIs},
	})
}

func TestLineNumbers(t *testing.T) {
	checkReadings(t, map[string]reading{
		"colon":           {"a.py", 7, 7, "7:     return data.decode()", "    return data.decode()"},
		"unpadded":        {"a.py", 7, 7, "7:    return data.decode()", "    return data.decode()"},
		"with the path":   {"a.py", 7, 7, "a.py:7:     return data[1:]", "    return data[1:]"},
		"bar":             {"a.py", 7, 7, " 7 |     log(data)\n 8 |     return data", "    log(data)\n    return data"},
		"not indented":    {"a.py", 7, 7, "7: return data.decode()", "    return data.decode()"},
		"from above":      {"a.py", 7, 7, "6:     data = f.read()\n7:     return data[1:]", "    return data[1:]"},
		"before a key":    {"a.js", 2, 2, "2:   2: 'deux',", "  2: 'deux',"},
		"of another line": {"a.py", 7, 7, "12:     return data.decode()", "markup"},
		"a key":           {"a.js", 2, 2, "  2: 'deux',", asIs},
		"a new key":       {"a.js", 4, 3, "  4: 'four',", asIs},
		"a YAML key":      {"a.yml", 6, 6, "  404: missing", asIs},
		"an ordered list": {"a.md", 5, 6, "5. one\n6. two", asIs},
	})
}

func TestEscapes(t *testing.T) {
	checkReadings(t, map[string]reading{
		"line breaks":       {"a.py", 7, 7, `    log(data)\n    return data`, "    log(data)\n    return data"},
		"at the margin":     {"a.py", 1, 1, `import os\nimport sys`, "import os\nimport sys"},
		"at the end":        {"a.py", 1, 1, `import io\n`, "import io"},
		"tabs":              {"a.go", 7, 7, `\tskip(it)\n\tnext(it, 2)`, "\tskip(it)\n\tnext(it, 2)"},
		"quotes too":        {"a.go", 8, 8, `\tflush()\n\tlog.Print(\"done\\n\")`, "\tflush()\n\tlog.Print(\"done\\n\")"},
		"beside a string's": {"a.py", 7, 7, `    print("a\n")\n    return data`, "    print(\"a\\n\")\n    return data"},
		"in YAML":           {"a.yml", 6, 6, `  mode: fast\n  jobs: 2`, "  mode: fast\n  jobs: 2"},
		"between words":     {"a.py", 1, 1, `import io\nimport sys`, "import io\nimport sys"},
		"after a comment":   {"a.py", 1, 1, `# for paths\nimport io`, "markup"},
		"after a backslash": {"a.py", 7, 7, `    return data \\n        or None`, "markup"},
		"between sentences": {"a.md", 3, 3, `Test it, and\nthen push.`, "markup"},
		"in a path":         {"a.md", 3, 3, `Run make test in C:\new before you push.`, asIs},
		"in a string":       {"a.go", 8, 8, "\t" + `log.Print("done\n  twice\n")`, asIs},
		"in a pattern":      {"a.js", 5, 5, `const parts = text.split(/\r?\n/);`, asIs},
		"in a comment":      {"a.py", 4, 4, `    # lines end with \n here`, asIs},
		"in Markdown":       {"a.md", 3, 3, "Run make test, and end each line with `\\n`.", asIs},
		"in a shell word":   {"a.sh", 3, 3, `    printf hi\\n`, asIs},
	})
}

func TestTextThatIsCutShort(t *testing.T) {
	checkReadings(t, map[string]reading{
		"in brackets":                  {"a.py", 5, 5, "    f = open(path, mode", "incomplete"},
		"in a string":                  {"a.js", 6, 6, "const s = 'ab", "incomplete"},
		"in a word":                    {"a.py", 6, 6, "    data = f.re", "incomplete"},
		"after an operator":            {"a.py", 7, 7, "    return data +", "incomplete"},
		"with dots":                    {"a.py", 6, 6, "    data = f...", "incomplete"},
		"before a colon":               {"a.py", 3, 3, "def load(path, mode)", "incomplete"},
		"before a brace":               {"a.go", 3, 3, "\t\tif x >= 0", "incomplete"},
		"in a sentence":                {"a.md", 3, 3, "Run make test before you", "incomplete"},
		"half of a block":              {"a.go", 3, 5, "\t\tif x >= 0 {\n\t\t\tuse(x)", "incomplete"},
		"in a word, after an edit":     {"b.py", 6, 6, "    size = self.counter.val", "incomplete"},
		"in a word from elsewhere":     {"b.py", 7, 7, "    return self.count", "incomplete"},
		"before the arguments":         {"b.py", 6, 6, "    total = self.counter.value", "incomplete"},
		"before a member":              {"b.py", 6, 6, "    total = self", "incomplete"},
		"after a space":                {"b.py", 6, 6, "    total = max(1, 2) ", "incomplete"},
		"after a name":                 {"a.go", 7, 7, "\tadvance", "incomplete"},
		"after a keyword":              {"a.js", 5, 5, "const", "incomplete"},
		"before import":                {"b.py", 5, 5, "    from pathlib", "incomplete"},
		"in a string near a docstring": {"b.py", 4, 4, "    unit = 'M", "incomplete"},
		"in a docstring":               {"b.py", 3, 3, "    whole file in octets.", "incomplete"},
		"in an edited comment":         {"a.py", 4, 4, "    # load the whole", "incomplete"},
		"in a new comment":             {"a.py", 4, 4, "    # bytes are faster than the", "incomplete"},
		"before a comment's end":       {"a.c", 5, 5, " * and all nodes.", "incomplete"},
		"in a header's name":           {"a.c", 1, 1, "#include <stdlib", "incomplete"},
		"before a backslash":           {"a.c", 2, 2, "#define MAX(b)", "incomplete"},
		"before a value":               {"a.yml", 4, 4, "name:", "incomplete"},
		"in the first of two lines":    {"a.py", 5, 6, "    f = op", "incomplete"},
		"before do":                    {"b.rb", 1, 1, "rows.each", "incomplete"},
		"in a name of its own":         {"b.rb", 5, 5, "  persi", "incomplete"},
		"before the parameters":        {"a.php", 3, 3, "function read", "incomplete"},
		"before a semicolon":           {"a.php", 2, 2, "namespace App", "incomplete"},
		"before a shell's do":          {"b.sh", 1, 1, `for f in "$@"`, "incomplete"},
		"in a pipeline":                {"b.sh", 4, 4, `  rm "$f" &&`, "incomplete"},
		"in a continued command":       {"b.sh", 2, 2, `  make "$f"`, "incomplete"},
		"in a shell's quotes":          {"a.sh", 3, 3, `    echo 'ho`, "incomplete"},
		"before a comma":               {"a.json", 2, 2, `  "tag": "1.1"`, "incomplete"},
		"after a last comma":           {"a.json", 3, 3, `  "open": false,`, "incomplete"},
		"in a literal":                 {"a.js", 3, 3, `  3: fal`, "incomplete"},
		"in a query":                   {"a.sql", 3, 3, "WHERE age > 2 AND", "incomplete"},
		"before a closing tag":         {"a.html", 2, 2, "  <p>Good day", "incomplete"},
		"before a returned value":      {"b.c", 2, 2, "  return", "incomplete"},
		"before a string":              {"b.rb", 3, 3, "    warn", "incomplete"},
		"an argument that moved":       {"b.rb", 5, 5, "  item.save", asIs},
		"a whole command":              {"b.sh", 4, 4, `  rm -- "$f"`, asIs},
		"a block's value":              {"a.rs", 3, 3, "    name", asIs},
		"a call less":                  {"b.py", 6, 6, "    total = self.counter", asIs},
		"another comment":              {"a.py", 4, 4, "    # as bytes", asIs},
		"a docstring's line":           {"b.py", 2, 2, `    """Give the size of the`, asIs},
		"a shorter line":               {"a.py", 7, 7, "    return", asIs},
		"two lines in one":             {"a.go", 3, 4, "\t\tif use(x) {", asIs},
		"no semicolon":                 {"a.js", 5, 5, "const parts = text.split(',')", asIs},
		"a missing bracket":            {"broken.py", 1, 1, "print('a')", asIs},
		"a case pattern":               {"a.sh", 5, 4, "  stop)\n    exit\n    ;;", asIs},
	})
}

func TestTabsAndSpaces(t *testing.T) {
	checkReadings(t, map[string]reading{
		"spaces":          {"a.go", 4, 4, "            use(-x)", "\t\t\tuse(-x)"},
		"two of them":     {"a.go", 7, 7, "  if ok {\n    next(it)\n  }", "\tif ok {\n\t\tnext(it)\n\t}"},
		"tabs":            {"a.py", 7, 7, "\tif ok:\n\t\treturn data", "    if ok:\n        return data"},
		"an uneven depth": {"a.go", 4, 4, "    use(-x)", "lost_indentation"},
		"nothing else":    {"a.go", 7, 7, "    next(it)", "lost_indentation"},
		"a block comment": {"a.go", 1, 0, "/*\n * f uses xs.\n */", asIs},
		"a recipe's tab":  {"Makefile", 3, 3, "\ttest", asIs},
	})
}

func TestRepeatedNeighbours(t *testing.T) {
	checkReadings(t, map[string]reading{
		"both sides":              {"a.py", 5, 5, "    # read the whole file\n" + binary + "\n    data = f.read()", binary},
		"the whole function":      {"a.py", 5, 5, "def load(path):\n    # read the whole file\n" + binary + "\n    data = f.read()\n    return data", binary},
		"not indented":            {"a.py", 5, 5, binary[4:] + "\ndata = f.read()", binary},
		"the rest of a block":     {"a.go", 3, 3, "\t\tif x >= 0 {\n\t\t\tuse(x)\n\t\t}", "\t\tif x >= 0 {"},
		"a brace":                 {"a.go", 4, 4, "\t\t\tuse(-x)\n\t\t}", "\t\t\tuse(-x)"},
		"an end":                  {"a.rb", 3, 3, "    b(2)\n  end", "    b(2)"},
		"an end above":            {"b.rb", 5, 5, "  end\n  save(item, 1)", "  save(item, 1)"},
		"its block's end":         {"b.rb", 2, 3, "  if item.nil?\n    warn 'nil'\n  end", "  if item.nil?\n    warn 'nil'"},
		"an end of its own":       {"b.rb", 5, 5, "if ok\n  save(item)\nend", "lost_indentation"},
		"around a deletion":       {"a.py", 4, 4, "def load(path):\n    f = open(path)", ""},
		"before an insertion":     {"a.py", 2, 1, "import os\nimport sys", "import sys"},
		"one of them edited":      {"a.py", 5, 5, binary + "\n    data = f.read()\n    return data.decode()", "repeats_neighbours"},
		"one line, indented":      {"a.py", 5, 5, "    with open(path) as f:\n        data = f.read()", "repeats_neighbours"},
		"and nothing else":        {"a.py", 5, 5, "    f = open(path)\n    data = f.read()", "repeats_neighbours"},
		"a renaming that goes on": {"a.py", 5, 5, "    g = open(path)\n    data = g.read()", "repeats_neighbours"},
		"a swap":                  {"a.py", 6, 6, "    data = f.read()\n    f = open(path)", "repeats_neighbours"},
		"and the next block":      {"b.js", 3, 3, "    .end(cb)\n})\n\nit('b', () => {\n  put(3)", "repeats_neighbours"},
		"a brace of its own":      {"a.go", 4, 4, "\t\t\tif ok {\n\t\t\t\tuse(x)\n\t\t\t}", asIs},
		"a block of its own":      {"a.go", 6, 5, "\t\tif x < 0 {\n\t\t\tdrop(x)\n\t\t}", asIs},
		"a line once more":        {"a.go", 8, 7, "\tnext(it)", asIs},
		"its own line twice":      {"a.go", 7, 7, "\tnext(it)\n\tnext(it)", asIs},
		"an early return":         {"a.py", 6, 6, "    data = f.read()\n    if not data:\n        return data", asIs},
	})
}

func TestARangeGrowsOverTheLinesThatItIndents(t *testing.T) {
	const text = "    with open(path) as f:\n        data = f.read()\n        return data\n"
	s, err := suggest.Offer(added(t, "a.py", files["a.py"]), "a.py", suggest.Fix{Start: 5, End: 5, Text: text}, suggest.GitHub)
	if want := (suggest.Fix{Start: 5, End: 7, Text: text, Exact: true}); err != nil || s.Fix != want || s.Anchor.End() != 7 || !s.Repaired {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestFragments(t *testing.T) {
	checkReadings(t, map[string]reading{
		"a call":       {"a.py", 5, 5, `open(path, "rb")`, "inexact"},
		"another call": {"a.py", 5, 5, `io.open(path)`, "inexact"},
		"a value":      {"a.yml", 6, 6, "slow", "inexact"},
		"a number":     {"broken.py", 2, 2, "2", "inexact"},
		"a word":       {"a.md", 3, 3, "check", "inexact"},
		"an argument":  {"a.py", 6, 6, "f.read(9)", "inexact"},
		"a condition":  {"a.go", 3, 3, "x >= 0", "inexact"},
		"a line":       {"a.py", 5, 5, binary[4:], binary},
		"a statement":  {"a.py", 1, 1, "from os import path", asIs},
	})
}

func TestAFixMustKeepWhatIsAroundItsQuote(t *testing.T) {
	for _, tc := range []struct {
		end         int
		quote, text string
		want        error
	}{
		{5, "`open(path)`", binary, nil},
		{5, "open(path)", "    # as bytes\n" + binary, nil},
		{5, "5: f = open(...)", "    g = fetch(url)", nil},
		{6, "f = open(path)", binary + "\n    data = f.read(9)", nil},
		{5, "open(path)", `    open(path, "rb")`, suggest.Inexact},
		{5, "path", "", suggest.Inexact},
		{7, "f = open(path)", binary, suggest.Inexact},
		{7, "f = open(path)\n...\nreturn data", "    f = fetch(path)\n    return data", suggest.Inexact},
		{5, "return data", "    return None", suggest.Inexact},
	} {
		fix := suggest.Fix{Start: 5, End: tc.end, Text: tc.text, Quote: tc.quote}
		if _, err := suggest.Offer(added(t, "a.py", files["a.py"]), "a.py", fix, suggest.GitHub); !errors.Is(err, tc.want) {
			t.Errorf("%+v: %v, want %v", fix, err, tc.want)
		}
	}
}

func TestPlainDropsAWrappingFence(t *testing.T) {
	const fenced = "```python\nimport io\n```\n"
	for path, want := range map[string]string{"a.py": "import io\n", "a.md": fenced} {
		if _, got := readFence(t, suggest.Plain(fenced, path)); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestAnyTextIsOfferedAsStatedOrDemoted(t *testing.T) {
	pieces := []string{"\n", "\n", "+", "-", "```", "`", "5:", "2 | ", `\n`, `\t`, `\"`, "\t", "    ", " ", "}", "(", "'", `"""`, "...", "/*", "#", "é", "@@"}
	for path, content := range files {
		r := rand.New(rand.NewPCG(5, uint64(len(content))))
		m, lines := added(t, path, content), strings.Split(content, "\n")
		text := func(n int) (s string) {
			for range r.IntN(n) {
				s += oneOf(r, oneOf(r, pieces...), oneOf(r, pieces...), oneOf(r, lines...))
			}
			return s
		}
		for range 1500 {
			fix := suggest.Fix{Start: 1 + r.IntN(len(lines)), Text: text(9), Quote: text(2)}
			fix.End = fix.Start - 1 + r.IntN(3)
			s, err := suggest.Offer(m, path, fix, suggest.GitHub)
			if _, demoted := errors.AsType[suggest.Demotion](err); demoted {
				continue
			}
			if stated, _ := suggest.Apply([]byte(content), s.Fix); click(t, content, s, suggest.GitHub) != string(stated) {
				t.Fatalf("%s, %+v: the fence does not do %+v", path, fix, s.Fix)
			}
		}
	}
}
