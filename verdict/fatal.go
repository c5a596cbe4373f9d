package verdict

import (
	"regexp"
	"slices"
	"strings"
)

// A fatalCheck is how one family of tools reports code that it could not parse or
// compile, and so did not analyse.
type fatalCheck struct {
	// tools are parts of the tools' names, in lower case. A check with none
	// applies to any tool, so no ordinary rule may share its ids.
	tools []string

	// rules matches the rule's id. message matches the message of a report that has
	// no rule, as one converted from a tool's text output often lacks it.
	rules, message *regexp.Regexp
}

// anyOf matches a whole text against alternatives that are separated by spaces.
func anyOf(patterns string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(strings.Fields(patterns), "|") + `)$`)
}

var fatalChecks = []fatalCheck{
	// Ruff, Flake8, Pylint, mypy and Bandit.
	{rules: anyOf(`invalid-syntax E999`), message: regexp.MustCompile(
		`^(SyntaxError|IndentationError|TabError|invalid-syntax):|^E(999|902)\b|^E0001: Parsing failed|\(syntax-error\)$|  \[syntax\]$|^syntax error while parsing`)},
	{tools: []string{"ruff"}, rules: anyOf(`syntax-error io-error E902`), message: regexp.MustCompile(`(?i)^(expected|unexpected|missing closing|unindent) `)},
	{tools: []string{"flake8", "pycodestyle"}, rules: anyOf(`E901 E902`)},
	{tools: []string{"pylint"}, rules: anyOf(`E0001 F0001 F0002 F0010 syntax-error fatal astroid-error parse-error`)},
	{tools: []string{"mypy", "yamllint"}, rules: anyOf(`syntax`), message: regexp.MustCompile(`\[syntax\]$|\(syntax\)$`)},

	// golangci-lint, Staticcheck and go vet.
	{rules: anyOf(`typecheck`), message: regexp.MustCompile(`\((typecheck|compile)\)$|^syntax error: `)},
	{tools: []string{"staticcheck"}, rules: anyOf(`compile`)},

	// ESLint, Stylelint, Biome and the TypeScript compiler.
	{rules: anyOf(`CssSyntaxError`), message: regexp.MustCompile(`^Parsing error\b|\(CssSyntaxError\)$`)},
	{tools: []string{"biome"}, rules: anyOf(`parse`)},
	{tools: []string{"tsc", "typescript"}, rules: anyOf(`TS(1002|1003|1005|1109|1128|1160)`)},

	// ShellCheck, which Hadolint also runs, and Semgrep.
	{rules: anyOf(`(ShellCheck\.)?SC10(70|72|73|88|89) DL1000`), message: regexp.MustCompile(`\[SC10(70|72|73|88|89)\]$|^Syntax error at line `)},
	{tools: []string{"shellcheck"}, rules: anyOf(`10(70|72|73|88|89)`)},

	// Compilers, and linters for other languages.
	{rules: anyOf(`Lint/Syntax clang-diagnostic-error phpstan\.parse`)},
	{tools: []string{"cppcheck"}, rules: anyOf(`syntaxError internalAstError unknownMacro`)},
	{tools: []string{"clippy", "rustc"}, rules: anyOf(`E0[0-9]{3}`)},
	{tools: []string{"c# compiler"}, rules: anyOf(`CS(1001|1002|1003|1022|1026|1513|1514|1519|1525)`)},
	{tools: []string{"sqlfluff"}, rules: anyOf(`PRS LXR TMP`)},
	{tools: []string{"actionlint"}, message: regexp.MustCompile(`^could not parse as YAML`)},
}

// isFatal reports whether a linter's report is a syntax or compile error.
func isFatal(tool, rule, message string) bool {
	tool, message = strings.ToLower(tool), strings.TrimSpace(withoutNoise(message))
	return slices.ContainsFunc(fatalChecks, func(c fatalCheck) bool {
		switch {
		case c.tools != nil && !namesAny(tool, c.tools):
			return false
		case rule != "":
			return c.rules != nil && c.rules.MatchString(rule)
		}
		return c.message != nil && c.message.MatchString(message)
	})
}

// namesAny reports whether a tool's lower-case name contains one of the parts.
func namesAny(tool string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(tool, part) })
}
