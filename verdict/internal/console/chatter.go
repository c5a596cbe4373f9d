package console

import (
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

func anyOf(patterns ...string) *lazyregexp.Regexp { return lazyregexp.New(strings.Join(patterns, "|")) }

const problemWords = `(?:error|warning|issue|problem|violation|offen[cs]e|finding|diagnostic|message|typo|lint|alert|suggestion)(?:s|\(s\))?`

var (
	// trouble matches a tool that gave up, or skipped what it was asked to check.
	trouble = anyOf(
		`^(panic|fatal|usage|Usage|USAGE):|^Traceback \(|^goroutine \d+ \[|^Exception in thread|panicked at|^Killed|^\s+at \S.*:\d+(:\d+)?\)?$`,
		`(?i)segmentation fault|out of memory|internal (compiler )?error|timed out|timeout exceeded|deadline exceeded|command not found`,
		`(?i)no such file|permission denied|failed to|unable to|can(no|')t (open|read|run|find|format)|fail to reformat|cannot be (read|parsed)`,
		`(?i)\bno (\w+ )?(files|packages) (found|to|match)|matched no packages|prevented further checking|too many errors|only showing the first|\b(on|in|checked|linted:?) 0 files`,
	)

	// allClear matches a tool that says that it found nothing.
	allClear = anyOf(
		`^All checks passed!$|^Success: no issues found|^No lint errors|^Total errors found: 0$|^All matched files use Prettier`,
		`^Your code has been rated at 10\.00/10|^\d+ files? (already formatted|(would be )?left unchanged)\.?$`,
		`(?i)^[^"{}<>]{0,60}\b(0|no) (lint )?`+problemWords+`( (were )?(found|detected|identified|reported)|[.!,]|$| in | and )|Issues found: 0 `,
	)

	// tally matches totals that are not zero, and other signs that there are diagnostics.
	tally = anyOf(
		`(?i)^[^"{}<>]{0,60}\b[1-9]\d* (\w+ )?`+problemWords+`\b[^"{}<>]*$|^(total errors|.*issues) found: [1-9]`,
		`^\d+ +[A-Z]+\d{3} |^[1-9]\d*$|^\* [\w-]+: \d+$|^exit status 1$|^error: (aborting due to|could not compile) |^Your code has been rated at -?\d\.`,
		`^would reformat |^\d+ files? would be reformatted|^Oh no! `,
	)

	// exactTotal matches a total of which every one should have been printed.
	exactTotal = lazyregexp.New(`^(?:Found |✖ )?(\d{1,9}) (?:error|issue|problem)s?(?:[.:]?$| in | \(\d+ errors?,)`)

	// noneLeft matches the total of a run that fixed all it found.
	noneLeft = lazyregexp.New(`\(\d+ fixed, 0 remaining\)`)

	// banner matches progress, headings and advice, which say nothing about the outcome.
	banner = anyOf(
		// Include chains, and the function that a diagnostic is in.
		`^In file included from |^\s+(inlined )?from \S.*[,:]$|^(\S.*: )?(In|At) [a-z][^:]*(:.*)?[:,]$|^cc1\w*: (all|some) warnings being|^compilation terminated`,
		// Build tools and package managers.
		`^# \[?[\w./@-]+( \[[\w./@-]+\])?\]?$|^go: (downloading|finding|extracting) |^> \S|^\$ \S|^\+ \S|^npm (warn|WARN|notice) |^yarn run |^Done in |^\[INFO\]`,
		`^g?make(\[\d+\])?: (Entering|Leaving|Nothing)|^\[ *\d+(%|/\d+)\] |^(gcc|g\+\+|cc|c\+\+|clang|clang\+\+|javac) .*-\w|^(BUILD SUCCESSFUL|Build succeeded|Time Elapsed)`,
		`^\s*(Compiling|Checking|Finished|Downloading|Downloaded|Updating|Locking|Blocking|Inspecting|Scanning|Scanned|Linting|Analy[sz]ing|Running|Processing|Finding|Starting audit|Audit done|Done processing|Skipped \d+)\b`,
		`^ *\d+/\d+ \S|^\d+ warnings? generated\.$|^Suppressed \d+ warnings|^Use -header-filter|^All done!|^[.CWEF]+$|^Offenses:$|^Errors +Files$`,
		// Remarks with no place.
		`^(\S+: )?(?i:warning|note|info|help|hint): |^level=(warning|info) |^(WARN|INFO)\b|^\(node:\d+\) |^\(Use .node --trace`,
		// Advice, headings and rules.
		`^\[\*\] \d+ fixable|^No fixes available|potentially fixable|^For more information|^Some errors have detailed|^\*+ Module \S+$|^[-=_*─━]{4,}$`,
	)
)

// IsTrouble reports whether a line that is no diagnostic shows that the tool gave up.
func IsTrouble(line string) bool { return trouble.MatchString(line) }

// Accept adds a line of totals or a banner to the account, and reports whether it is one.
func (a *Account) Accept(line string) bool {
	const longest = 1000 // Bounds the patterns' work.
	switch {
	case line == "":
	case len(line) > longest, IsTrouble(line):
		return false
	case noneLeft.MatchString(line):
		a.AllClear = true
	case banner.MatchString(line):
	case tally.MatchString(line):
		a.Problems = true
		if m := exactTotal.FindStringSubmatch(line); m != nil {
			a.Total = max(a.Total, number(m[1]))
		}
	case allClear.MatchString(line):
		a.AllClear = true
	default:
		return false
	}
	return true
}

// Judge adds a line that is no diagnostic to the account.
func (a *Account) Judge(number int, line string) {
	if a.Unread == nil && !a.Accept(line) {
		a.MarkUnread(number, line)
	}
}

// TrimChatter blanks the banners before a document, so that its lines keep their
// numbers, and drops the totals after it.
func TrimChatter(text string) string {
	var a Account
	skipped := 0
	for text != "" {
		line, rest := CutLine(text)
		if !a.Accept(Plain(line)) {
			break
		}
		text, skipped = rest, skipped+1
	}
	for text != "" {
		start := strings.LastIndexByte(text, '\n')
		if line, _ := CutLine(text[start+1:]); !a.Accept(Plain(line)) {
			break
		}
		text = text[:max(start, 0)]
	}
	return strings.Repeat("\n", skipped) + text
}
