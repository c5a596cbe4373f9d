package console

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

const pathPattern = `((?:file://)?/?(?:[A-Za-z]:[\\/])?[^:\t"<>|*?│└` + "`" + `]+?)`

// placeForms match a path, a line and any last line, up to the message.
var placeForms = []*lazyregexp.Regexp{
	// [a.c:3] and [a.c:3:5]:
	lazyregexp.New(`^\[` + pathPattern + `:(\d{1,9})(?::\d+|-(\d{1,9}))?\](?::| -)?`),
	// a.c:3: and a.c:3:5: and a.c:3:5-9: and a.c:3.5-4.2: and a.ts:3:5 - and a.md:3
	lazyregexp.New(`^` + pathPattern + `:(\d{1,9})(?:[:.,]-?\d+(?:[-:](\d{1,9})[:.]\d+|-\d+)?|-(\d{1,9}))?(?: ?:| - |` + gap + `)`),
	// a.cs(3): and a.cs(3,5): and a.cs(3,5,4,2): and a.hs:(3,5)-(4,2):
	lazyregexp.New(`^` + pathPattern + `:? ?\((\d{1,9})(?:-(\d{1,9})|[,:] ?\d+(?:-\d+|,(\d{1,9}),\d+|\)-\((\d{1,9}),\d+)?)?\)(?: ?:| )`),
	// A.java:[3,5] and a.ts[3, 5]:
	lazyregexp.New(`^` + pathPattern + `(?::\[(\d{1,9})(?:,\d+)?\]:?|\[(\d{1,9}), ?\d+\]:)`),
	// a.js: line 3, col 5, and a.sh: line 3: and "a.c", line 3:
	lazyregexp.New(`^"?` + pathPattern + `"?[:,] line (\d{1,9})(?:, col(?:umn)? \d+|\.\d+| \(col\. \d+\))?[,:]`),
}

var (
	// lead is what build tools and loggers put before a place: a task's name, a level, or both.
	// Its groups are three for the level and two for a rule.
	lead = lazyregexp.New(`^(?:(?:\[[\w:-]+\] +|\d+>)?(?:(?:##)?\[(` + levelWords + `|[EWI])\]:? *|((?i:error|warning|warn|info)|[EW✖✘×⚠ℹ❌]) +(?:[-•] +)?|` +
		`(?:%|\*+ )?(` + levelWords + `|[ewEW]|vet)(?:(?:-([A-Z\d]+))?(?::| [-•])|\[([\w:/.-]+)\]:?) +)|\[[\w-]+:?[A-Za-z]*\] +|\d+>)`)

	// program matches a tool's name before a place.
	program = lazyregexp.New(`^[a-z][\w+-]*: ?`)

	// leadingRule matches a rule before a place, which would pass for a part of the path.
	leadingRule = lazyregexp.New(`^(?:\(([\w/-]+)\)|([A-Z]{1,4}\d{3,4})) +`)

	// lineLast matches a message that ends in its line, as Perl::Critic's and puppet-lint's do.
	lineLast = lazyregexp.New(`^` + pathPattern + `(?:: (.+) at line (\d{1,9}), column \d+\..*| - ((?:ERROR|WARNING): .+) on line (\d{1,9})(.*))$`)

	// wholeFile matches a finding with no line. An error needs a rule, since "lint.py: error:"
	// is how a program complains of its arguments.
	wholeFile = lazyregexp.New(`^` + pathPattern + ` ?: ((?:(?:error |warning )?` + codePattern + `:?|warning:) .+)`)

	extension = lazyregexp.New(`\.[A-Za-z][\w+-]*$`)

	// sentence tells "cannot parse a.toml" from a path with spaces.
	sentence = lazyregexp.New(`(?i)^[^/\\]*\b(at|in|to|from|on|for|error|failed|cannot|not|unable|invalid|file|\w+ing) |^[-#*>+] |^\w+ \.{0,2}/|  |\s$|[=']\S* `)

	// bareName matches a file with neither a folder nor an extension.
	bareName = lazyregexp.New(`^([A-Z][\w-]*|[\w-]*file|configure|gradlew)$`)

	timeOrHost = lazyregexp.New(`^([\w.-]+\.(com|org|net|io|dev|internal)|localhost|[\d./ T:-]+)$`)
)

// IsTimeOrHost reports whether a number after s and a colon is a minute or a port.
func IsTimeOrHost(s string) bool { return timeOrHost.MatchString(s) }

// cutPlace splits a line that starts with a place.
func cutPlace(line string) (p Place, rest string, ok bool) {
	if !strings.ContainsAny(line, "0123456789") && !strings.Contains(line, ": warning: ") {
		return Place{}, "", false
	}
	for _, form := range placeForms {
		m := form.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		rest = line[len(m[0]):]
		if isPath(m[1], rest) {
			lines := append(slices.DeleteFunc(m[2:], func(digits string) bool { return digits == "" }), "")
			return Place{m[1], number(lines[0]), number(lines[1])}, rest, true
		}
	}
	if m := lineLast.FindStringSubmatch(line); m != nil && isPath(m[1], "") {
		return Place{Path: m[1], Line: number(m[3] + m[5])}, m[2] + m[4] + m[6], true
	}
	if m := wholeFile.FindStringSubmatch(line); m != nil && extension.MatchString(m[1]) && isPath(m[1], "") && !strings.HasPrefix(m[1], "ld.") {
		return Place{Path: m[1]}, m[2], true
	}
	return Place{}, "", false
}

// isPath tells a file from the times, addresses and prose that also hold a colon
// and a number. The message that follows can vouch for an unusual name.
func isPath(s, message string) bool {
	switch {
	case IsTimeOrHost(s), onlyLevel.MatchString(s), strings.HasPrefix(s, "[") && !strings.Contains(s, "]"):
		return false
	case strings.Contains(s, " "):
		return !sentence.MatchString(s) && (extension.MatchString(s) || startsWithLevel(message) && !startsWithDigit(s))
	case extension.MatchString(s):
		return true
	case startsWithDigit(s) || strings.HasPrefix(s, "["):
		return false
	}
	return strings.ContainsAny(s, `/\`) || bareName.MatchString(s) || startsWithLevel(message) || s != "stdin" && codeFirst.MatchString(strings.TrimSpace(message))
}

func startsWithDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

// number reads digits that a pattern has bounded, and gives 0 for none.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// ParseLine reads a diagnostic that has its place and message on one line.
func ParseLine(line string) (Diagnostic, bool) {
	text, level, rule := strings.TrimLeft(line, " \t"), "", ""
	if m := lead.FindStringSubmatch(text); m != nil {
		text, level, rule = text[len(m[0]):], strings.ToLower(m[1]+m[2]+m[3]), m[4]+m[5]
	}
	if m := leadingRule.FindStringSubmatch(text); m != nil {
		text, rule = text[len(m[0]):], m[1]+m[2]
	}
	place, rest, ok := cutPlace(text)
	if name := program.FindString(text); !ok && name != "" {
		// After a program's name, only a level or a rule tells a finding from a fault in its configuration.
		place, rest, ok = cutPlace(text[len(name):])
		d := ParseMessage(rest)
		ok = ok && d.Level+d.Rule != ""
	}
	if onlyColumn := strings.TrimSpace(strings.TrimLeft(rest, "0123456789:")) == ""; !ok || onlyColumn || stackFrame.MatchString(rest) {
		return Diagnostic{}, false
	}
	d := ParseMessage(rest)
	d.Place = place
	if level == "vet" { // go vet names itself only when the code does not compile.
		d.Fatal, level = true, ""
	}
	d.Level, d.Rule = cmp.Or(d.Level, levelOf(level)), cmp.Or(d.Rule, rule)
	if language := path.Ext(d.Path); strings.HasPrefix(rest, " F: ") && (language == ".ex" || language == ".exs") {
		d.Level = "refactor" // Credo's F is not for "fatal".
	}
	return d, true
}

// stackFrame matches what follows a place in Go's and Ruby's stack traces.
var stackFrame = lazyregexp.New("^(\\+0x[0-9a-f]+$|in [`'])")
