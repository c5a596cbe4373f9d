package verdict

import (
	"slices"
	"strings"
)

// A fatalCheck is how one family of tools reports code that it could not parse or
// compile, and so did not analyse.
type fatalCheck struct {
	// tools are parts of the tools' names, in lower case. A check with none
	// applies to any tool, so no ordinary rule may share its ids.
	tools []string

	rules []string

	// starts and ends recognise the message of a report that has no rule, as one
	// converted from a tool's text output often has not.
	starts, ends []string
}

var fatalChecks = []fatalCheck{
	// Ruff, Flake8, Pylint, mypy and Bandit.
	{
		rules: strings.Fields("invalid-syntax E999"),
		starts: []string{
			"SyntaxError:", "IndentationError:", "TabError:", "invalid-syntax:", "E999 ", "E902 ",
			"E0001: Parsing failed", "syntax error while parsing",
		},
		ends: []string{"(syntax-error)", "  [syntax]"},
	},
	{tools: []string{"ruff"}, rules: strings.Fields("syntax-error io-error E902"), starts: []string{"Expected ", "Unexpected ", "unexpected ", "missing closing "}},
	{tools: []string{"flake8", "pycodestyle"}, rules: strings.Fields("E901 E902")},
	{tools: []string{"pylint"}, rules: strings.Fields("E0001 F0001 F0002 F0010 syntax-error fatal astroid-error parse-error")},
	{tools: []string{"mypy", "yamllint"}, rules: []string{"syntax"}, ends: []string{"[syntax]", "(syntax)"}},

	// golangci-lint, Staticcheck and the Go compiler.
	{rules: []string{"typecheck"}, starts: []string{"syntax error: "}, ends: []string{"(typecheck)", "(compile)"}},
	{tools: []string{"staticcheck"}, rules: []string{"compile"}},

	// ESLint, Stylelint, Biome and the TypeScript compiler.
	{rules: []string{"CssSyntaxError"}, starts: []string{"Parsing error:"}, ends: []string{"(CssSyntaxError)"}},
	{tools: []string{"biome"}, rules: []string{"parse"}},
	{tools: []string{"spectral"}, rules: []string{"parser"}},
	{tools: []string{"buf"}, rules: []string{"COMPILE"}},
	{tools: []string{"tsc", "typescript"}, rules: strings.Fields("TS1002 TS1003 TS1005 TS1109 TS1128 TS1160")},

	// ShellCheck, and Hadolint, which runs it.
	{rules: strings.Fields("SC1070 SC1072 SC1073 SC1088 SC1089 DL1000"), ends: strings.Fields("[SC1070] [SC1072] [SC1073] [SC1088] [SC1089]")},
	{tools: []string{"shellcheck"}, rules: strings.Fields("1070 1072 1073 1088 1089")},

	// A file that could not be opened, and Checkstyle's own parser.
	{ends: []string{"(No such file or directory)", "(Permission denied)"}, starts: []string{"Got an exception - "}},

	// Semgrep, and tools for other languages.
	{starts: []string{"Syntax error at line "}},
	{rules: strings.Fields("Lint/Syntax parser-error clang-diagnostic-error phpstan.parse")},
	{tools: []string{"cppcheck"}, rules: strings.Fields("syntaxError internalAstError unknownMacro")},
	{tools: []string{"clippy", "rustc"}, rules: strings.Fields("E0277 E0308 E0412 E0425 E0432 E0433 E0599")},
	{tools: []string{"c# compiler"}, rules: strings.Fields("CS1001 CS1002 CS1003 CS1022 CS1026 CS1513 CS1514 CS1519 CS1525")},
	{tools: []string{"sqlfluff"}, rules: strings.Fields("PRS LXR TMP")},
	{tools: []string{"actionlint"}, starts: []string{"could not parse as YAML"}},
}

// isFatal reports whether a linter's report is a syntax or compile error.
func isFatal(tool, rule, message string) bool {
	tool, message = strings.ToLower(tool), strings.TrimSpace(withoutNoise(message))
	rule = strings.TrimPrefix(rule, "ShellCheck.") // As its Checkstyle output has it.
	return slices.ContainsFunc(fatalChecks, func(c fatalCheck) bool {
		switch {
		case c.tools != nil && !containsAny(tool, c.tools):
			return false
		case rule != "":
			return slices.Contains(c.rules, rule)
		}
		return slices.ContainsFunc(c.starts, func(start string) bool { return strings.HasPrefix(message, start) }) ||
			slices.ContainsFunc(c.ends, func(end string) bool { return strings.HasSuffix(message, end) })
	})
}

// isFatalRule reports whether any tool uses the rule for a syntax or compile error.
// It is for formats that do not name their tool.
func isFatalRule(rule string) bool {
	return slices.ContainsFunc(fatalChecks, func(c fatalCheck) bool { return slices.Contains(c.rules, rule) })
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
