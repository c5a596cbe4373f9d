package console

import (
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

const pathPattern = `((?:file://)?/?(?:[A-Za-z]:[\\/])?[^:\t"<>|*?` + "`" + `]+?)`

// placeForms match a path, a line and any last line, up to the message.
var placeForms = []*lazyregexp.Regexp{
	// a.c:3: and a.c:3:5: and a.c:3:5-9: and a.c:3.5-4.2: and a.ts:3:5 - and a.md:3
	lazyregexp.New(`^` + pathPattern + `:(\d{1,9})(?:[:.]-?\d+(?:[-:](\d{1,9})[:.]\d+|-\d+)?|-(\d{1,9}))?(?::| - | )`),
	// a.cs(3): and a.cs(3,5): and a.cs(3,5,4,2):
	lazyregexp.New(`^` + pathPattern + `(?::? )?\((\d{1,9})(?:, ?\d+(?:-\d+|,(\d{1,9}),\d+)?)?\)(?: ?:| )`),
	// A.java:[3,5] and a.js: line 3, col 5, and a.sh: line 3:
	lazyregexp.New(`^` + pathPattern + `(?::\[|: line )(\d{1,9})(?:,\d+\]:?|\]:?|, col(?:umn)? \d+[,:]|[,:])`),
}

var (
	// lead is what build tools and loggers put before a place.
	lead = lazyregexp.New(`^(?:\[[\w:]+\] +|\d+>)??(?:(?i:\[(error|warn|warning|info)\]|(error|warning|e|w|vet):) +|\[[\w:]+\] +|\d+>)`)

	extension = lazyregexp.New(`\.[A-Za-z][\w+-]*$`)

	// sentence tells "cannot parse a.toml" from a path with spaces.
	sentence = lazyregexp.New(`(?i)^[^/\\]*\b(at|in|to|from|on|for|error|failed|cannot|not|unable|invalid|file|\w+ing) |^[-#*>+] |  |\s$|[=']\S* `)

	// bareName matches a file with neither a folder nor an extension.
	bareName = lazyregexp.New(`^([A-Z][\w-]*|[\w-]*file|configure|gradlew)$`)

	timeOrHost = lazyregexp.New(`^([\w.-]+\.(com|org|net|io|dev|internal)|localhost|[\d./ T:-]+)$`)
)

// IsTimeOrHost reports whether a number after s and a colon is a minute or a port.
func IsTimeOrHost(s string) bool { return timeOrHost.MatchString(s) }

// cutPlace splits a line that starts with a place.
func cutPlace(line string) (p Place, rest string, ok bool) {
	if !strings.ContainsAny(line, "0123456789") {
		return Place{}, "", false
	}
	for _, form := range placeForms {
		m := form.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		rest = line[len(m[0]):]
		if isPath(m[1], rest) {
			return Place{m[1], number(m[2]), number(strings.Join(m[3:], ""))}, rest, true
		}
	}
	return Place{}, "", false
}

// isPath tells a file from the times, addresses and prose that also hold a colon
// and a number. The message that follows can vouch for an unusual name.
func isPath(s, message string) bool {
	switch {
	case IsTimeOrHost(s):
		return false
	case strings.Contains(s, " "):
		return !sentence.MatchString(s) && (extension.MatchString(s) || levelFirst.MatchString(strings.TrimSpace(message)) && !startsWithDigit(s))
	case extension.MatchString(s):
		return true
	case startsWithDigit(s) || strings.HasPrefix(s, "["):
		return false
	}
	return strings.ContainsAny(s, `/\`) || bareName.MatchString(s) || levelFirst.MatchString(strings.TrimSpace(message))
}

func startsWithDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

// number reads digits that a pattern has bounded, and gives 0 for none.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// ParseLine reads a diagnostic that has its place and message on one line.
func ParseLine(line string) (Diagnostic, bool) {
	text, level := strings.TrimLeft(line, " \t"), ""
	if m := lead.FindStringSubmatch(text); m != nil {
		text, level = text[len(m[0]):], strings.ToLower(m[1]+m[2])
	}
	place, rest, ok := cutPlace(text)
	if !ok || strings.TrimSpace(rest) == "" || stackFrame.MatchString(rest) {
		return Diagnostic{}, false
	}
	d := ParseMessage(rest)
	d.Place = place
	if level == "vet" { // go vet names itself only when the code does not compile.
		d.Fatal, level = true, ""
	}
	if d.Level == "" {
		d.Level = levelOf(level)
	}
	return d, true
}

// stackFrame matches what follows a place in Go's and Ruby's stack traces.
var stackFrame = lazyregexp.New("^(\\+0x[0-9a-f]+$|in [`'])")
