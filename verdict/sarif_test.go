package verdict_test

import (
	"fmt"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

// sarifRun is a log of one run, with the given keys in YAML's flow style.
func sarifRun(keys string) string { return "{version: 2.1.0, runs: [{" + keys + "}]}" }

func sarifResult(t *testing.T, run, result string) verdict.Finding {
	t.Helper()
	return parse(t, sarifRun("results: [{"+result+"}], "+run)).Findings[0]
}

func TestSARIFMapping(t *testing.T) {
	equal(t, parse(t, sample(t, "testdata/lint.sarif")), &verdict.Verdict{
		Format: verdict.SARIF, Linter: true, Tool: "spell", Decision: verdict.Comment,
		Findings: []verdict.Finding{{
			Path: "shop/coupon.go", Line: 16, Kind: verdict.Issue, Severity: verdict.Low, Body: "`unknwon` is misspelt",
			Rule: "typo", HelpURL: "https://example.com/typo", Labels: labels{verdict.LabelSeverity: "note"},
			Edits: []verdict.Edit{edit(16, 25, 16, 32, verdict.UTF16, "unknown")},
		}},
	})
}

func TestSARIFSuppression(t *testing.T) {
	for result, want := range map[string]string{
		`suppressions: [{kind: inSource}]`:                                       "suppressed in the source",
		`suppressions: [{kind: inSource, status: rejected}]`:                     "",
		`suppressions: []`:                                                       "",
		`suppressions: [{kind: external, status: accepted, justification: old}]`: "suppressed: old",
		`suppressions: [{status: accepted}, {status: underReview}]`:              "",
		`kind: pass`:               "the result's kind is pass",
		`kind: fail`:               "",
		`baselineState: absent`:    "the result is only in the baseline",
		`baselineState: unchanged`: "",
	} {
		f := sarifResult(t, "", "level: error, "+result)
		equal(t, []any{result, f.Suppressed, f.Blocks()}, []any{result, want, want == ""})
	}
}

func TestSARIFRules(t *testing.T) {
	const run = `tool: {
  driver: {rules: [{id: a, defaultConfiguration: {level: error}, helpUri: "file:///doc"}, {id: b, defaultConfiguration: {level: note}}, {id: c}]},
  extensions: [{name: pack, rules: [{id: x, defaultConfiguration: {level: note}}]}]},
 invocations: [{ruleConfigurationOverrides: [{descriptor: {id: c}, configuration: {level: error}}]}]`
	for result, want := range map[string]string{
		`ruleId: a`:                "a high",
		`ruleIndex: 1`:             "b low",
		`ruleId: b, ruleIndex: 0`:  "b low",
		`ruleId: a, level: note`:   "a low",
		`ruleId: a/md5`:            "a/md5 high",
		`ruleId: z, ruleIndex: 99`: "z medium",
		`ruleId: c, ruleIndex: -1`: "c high",
		`ruleId: x`:                "x low",
		`rule: {index: 0, toolComponent: {index: 0}}`:   "x low",
		`rule: {index: 0, toolComponent: {name: pack}}`: "x low",
	} {
		f := sarifResult(t, run, result)
		equal(t, result+": "+f.Rule+" "+string(f.Severity)+f.HelpURL, result+": "+want)
	}
}

func TestSARIFMessages(t *testing.T) {
	const run = `tool: {driver: {globalMessageStrings: {g: {text: "global {0}"}},
  rules: [{id: r, shortDescription: {text: About}, messageStrings: {m: {text: "{1} {{{0}}} {7}"}}}]}}`
	for message, want := range map[string]string{
		`{id: m, arguments: [a, "{0}"]}`:                   "{0} {a} {7}",
		`{id: g, arguments: ["*p"]}`:                       `global \*p`,
		`{id: gone, arguments: [a, b]}`:                    "About: a, b",
		`{text: "use {{x}} or {0}"}`:                       "use {{x}} or {0}",
		`{markdown: "**b**"}`:                              "**b**",
		`{text: "from [a\\[0\\]](1), not f[i](2)"}`:        `from a\[0\], not f\[i\](2)`,
		`{text: "see [it](https://example.com/a_(b) too"}`: `see \[it\](https://example.com/a\_(b) too`,
		`{text: "see [it](https://example.com/a)"}`:        "see it (https://example.com/a)",
		`{}`: "About",
	} {
		equal(t, sarifResult(t, run, "ruleId: r, relatedLocations: [{id: 1}], message: "+message).Body, want)
	}
}

func TestSARIFPaths(t *testing.T) {
	const chain = `originalUriBaseIds: {TOP: {uri: "file:///w/"}, SRC: {uri: "my%20src/", uriBaseId: TOP}}`
	const two = `originalUriBaseIds: {A: {uri: "file:///w/a/"}, B: {uri: "file:///lib/"}}`
	for _, c := range []struct{ run, location, want string }{
		{"", `uri: "a%20b/caf%C3%A9+.go"`, "a b/café+.go"},
		{"", `uri: "C#/100%.cs"`, "C#/100%.cs"},
		{"", `uri: "%FF.go"`, "%FF.go"},
		{"", `uri: "./a/b.go", uriBaseId: "%SRCROOT%"`, "./a/b.go"},
		{"", `uri: "file:///c%3A/w/a.cs"`, "C:/w/a.cs"},
		{"", `uri: 'c:\w\a.cs'`, "C:/w/a.cs"},
		{"", `uri: "file://C:/w/a.cs"`, "C:/w/a.cs"},
		{"", `uri: "file://localhost/w/a.go"`, "/w/a.go"},
		{"", `uri: "file:/w/a.go"`, "/w/a.go"},
		{"", `uri: "file://server/share/a.go"`, "//server/share/a.go"},
		{"", `uri: "https://example.com/a%20b"`, "https://example.com/a%20b"},
		{chain, `uri: a.go, uriBaseId: SRC`, "my src/a.go"},
		{chain, `uri: "file:///w/a.go"`, "a.go"},
		{chain, `uri: "file:///build/a.go"`, "/build/a.go"},
		{chain, `uri: ../a.go, uriBaseId: TOP`, "/a.go"},
		{two, `uri: a.go, uriBaseId: A`, "/w/a/a.go"},
		{two + `, versionControlProvenance: [{mappedTo: {uri: "file:///w/"}}]`, `uri: a.go, uriBaseId: A`, "a/a.go"},
		{`originalUriBaseIds: {ROOT: {uri: "file:///C:/W/"}}`, `uri: "file:///c:/w/A.cs"`, "A.cs"},
		{`originalUriBaseIds: {ROOT: {uri: "file:///"}}`, `uri: a.go, uriBaseId: ROOT`, "a.go"},
		{`originalUriBaseIds: {ROOT: {}, SRC: {uri: src/, uriBaseId: ROOT}}`, `uri: a.go, uriBaseId: SRC`, "src/a.go"},
		{`originalUriBaseIds: {A: {uri: a/, uriBaseId: A}}`, `uri: a.go, uriBaseId: A`, "a.go"},
		{chain + `, artifacts: [{location: {uri: b.go, uriBaseId: SRC}}]`, `index: 0`, "my src/b.go"},
		{chain + `, artifacts: [{location: {uri: b.go, uriBaseId: SRC}}]`, `index: 0, uri: a.go`, "a.go"},
	} {
		f := sarifResult(t, c.run, "locations: [{physicalLocation: {artifactLocation: {"+c.location+"}}}]")
		equal(t, c.location+": "+f.Path, c.location+": "+c.want)
	}
}

func TestSARIFRegions(t *testing.T) {
	for region, want := range map[string][2]int{
		`startLine: 2, endLine: 4`:               {2, 4},
		`startLine: 2, endLine: 3, endColumn: 1`: {0, 2},
		`startLine: 2, endColumn: 1`:             {0, 2},
		`startLine: 2, endLine: 1`:               {0, 2},
		`startLine: 0`:                           {},
		`charOffset: 9`:                          {},
	} {
		f := sarifResult(t, "", "locations: [{physicalLocation: {artifactLocation: {uri: a}, region: {"+region+"}}}, "+
			"{physicalLocation: {artifactLocation: {uri: b}, region: {startLine: 7}}, message: {text: too}}]")
		equal(t, []any{region, f.StartLine, f.Line, f.Labels[verdict.LabelRelated]}, []any{region, want[0], want[1], "- b:7 too"})
	}
}

func TestSARIFSnippets(t *testing.T) {
	const three = `snippet: {text: "a\nb\nc\n"}`
	for regions, want := range map[string]string{
		`region: {startLine: 5, snippet: {text: " x\n"}}`:                                                            " x\n",
		`region: {startLine: 5, snippet: {text: REDACTED}}`:                                                          "",
		`region: {startLine: 5, snippet: x}`:                                                                         "",
		`region: {startLine: 5}, contextRegion: {startLine: 4, endLine: 6, ` + three + `}`:                           "b\n",
		`region: {startLine: 5, endLine: 6}, contextRegion: {startLine: 4, endLine: 7, endColumn: 1, ` + three + `}`: "b\nc\n",
		`region: {startLine: 5}, contextRegion: {startLine: 3, endLine: 7, ` + three + `}`:                           "",
		`region: {startLine: 9}, contextRegion: {startLine: 4, endLine: 6, ` + three + `}`:                           "",
		`region: {startLine: 5}, contextRegion: {` + three + `}`:                                                     "",
	} {
		f := sarifResult(t, "", "locations: [{physicalLocation: {artifactLocation: {uri: a}, "+regions+"}}]")
		equal(t, []string{regions, f.Snippet, f.Quote}, []string{regions, want, ""})
	}
}

func TestSARIFFixes(t *testing.T) {
	change := func(uri, region string) string {
		return fmt.Sprintf("{artifactLocation: {uri: %s}, replacements: [{deletedRegion: {%s}, insertedContent: {text: x}}]}", uri, region)
	}
	fix := func(changes string) string { return "{description: {text: D}, artifactChanges: [" + changes + "]}" }
	span := func(unit verdict.Unit) []verdict.Edit {
		return []verdict.Edit{{End: verdict.Position{Offset: 2}, Unit: unit, Text: "x"}}
	}
	one, two, other := change("a", "startLine: 1"), change("./a", "startLine: 2"), change("b", "startLine: 1")
	first, second := edit(1, 1, 1, 0, verdict.CodePoints, "x"), edit(2, 1, 2, 0, verdict.CodePoints, "x")
	for name, c := range map[string]struct {
		fixes, advice string
		want          []verdict.Edit
	}{
		"two parts":      {fix(one + "," + two), "D", []verdict.Edit{first, second}},
		"alternatives":   {fix(one) + "," + fix(two), "D\n\nAnother fix: D", []verdict.Edit{first}},
		"two files":      {fix(one + "," + other), "D", nil},
		"second applies": {fix(other) + "," + fix(two), "D\n\nAnother fix: D", []verdict.Edit{second}},
		"characters":     {fix(change("a", "charOffset: 0, charLength: 2")), "D", span(verdict.CodePoints)},
		"bytes":          {fix(change("a", "startLine: 1, charOffset: -1, byteOffset: 0, byteLength: 2")), "D", span(verdict.Bytes)},
		"no region":      {fix(change("a", "")), "D", nil},
		"reversed":       {fix(change("a", "startLine: 2, endLine: 1")), "D", nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := sarifResult(t, "", "analysisTarget: {uri: a}, fixes: ["+c.fixes+"]")
			equal(t, []any{f.Edits, f.Advice}, []any{c.want, c.advice})
		})
	}
}

func TestSARIFColumnUnits(t *testing.T) {
	const result = `analysisTarget: {uri: a}, fixes: [{artifactChanges: [{artifactLocation: {uri: a}, replacements: [{deletedRegion: {startLine: 1}}]}]}]`
	for run, want := range map[string]verdict.Unit{
		`tool: {driver: {name: vet}}`:                                   verdict.CodePoints,
		`tool: {driver: {name: ESLint}}`:                                verdict.UTF16,
		`tool: {driver: {name: Semgrep OSS}}`:                           verdict.Bytes,
		`tool: {driver: {name: ESLint}}, columnKind: unicodeCodePoints`: verdict.CodePoints,
	} {
		equal(t, sarifResult(t, run, result).Edits[0].Unit, want)
	}
}

func TestSARIFFingerprints(t *testing.T) {
	for result, want := range map[string]string{
		`partialFingerprints: {primaryLocationLineHash: "ab:1", primaryLocationStartColumnFingerprint: "4"}`: "ab:1/4",
		`fingerprints: {matchBasedId/v1: abc_0}`:          "abc_0",
		`fingerprints: {matchBasedId/v1: requires login}`: "",
		`fingerprints: {hash/v1: "a.go:12"}`:              "",
	} {
		equal(t, sarifResult(t, "", result).Fingerprint, want)
	}
}

func TestSARIFSeveralTools(t *testing.T) {
	v := parse(t, `{runs: [{tool: {driver: {name: vet}}, results: [{}]}, {tool: {driver: {name: lint}}, results: []}]}`)
	equal(t, []string{v.Tool, v.Findings[0].Category}, []string{"lint+vet", "vet"})
}

func TestAFailedAnalysisIsNotACleanRun(t *testing.T) {
	const failed = `tool: {driver: {name: vet}}, invocations: [{executionSuccessful: false,
  toolExecutionNotifications: [{level: error, message: {text: no go.mod}}]}], results: `
	refuse(t, sarifRun(failed+"null"), verdict.Incomplete, "vet reports that its run failed", "no go.mod")
	refuse(t, sarifRun(failed+"[]"), verdict.Incomplete)
	refuse(t, `{version: 2.1.0, runs: null}`, verdict.Incomplete)
	equal(t, parse(t, sarifRun(failed+"[{}]")).Failure, "vet reports that its run failed: no go.mod")
	equal(t, len(parse(t, sarifRun("tool: {}, results: null")).Findings), 0)

	refuse(t, `{version: 1.0.0, runs: []}`, verdict.Malformed, "want SARIF 2.1.0")
	refuse(t, sarifRun("tool: {}, externalPropertyFileReferences: {results: [{}]}"), verdict.Malformed, "other files")
}
