package console

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

func anyOf(patterns ...string) *lazyregexp.Regexp { return lazyregexp.New(strings.Join(patterns, "|")) }

const problemWords = `(?:error|warning|issue|problem|violation|offen[cs]e|finding|diagnostic|message|typo|lint|alert|suggestion|hint|hit|failure|defect|notice|smell)(?:s|\(s\))?`

var (
	// trouble matches a tool that gave up, or skipped what it was asked to check.
	trouble = anyOf(
		`^(panic|fatal|usage|Usage|USAGE):|^Traceback \(|^goroutine \d+ \[|^Exception in thread|panicked at|^Killed|^\s+at \S.*:\d+(:\d+)?\)?$`,
		`(?i)segmentation fault|out of memory|internal (compiler )?error|timed out|timeout exceeded|deadline exceeded|command not found`,
		`(?i)no such file|permission denied|failed to|unable to|can(no|')t (open|read|run|find|format)|fail to reformat|cannot be (read|parsed)`,
		`(?i)\bno (\w+ )?(files|packages) (found|to|match)|matched no packages|prevented further checking|too many errors|only showing the first`,
		`(?i)(\D in|\bon|checked:?|linted:?|linting:|scanned) 0 (\w+ )?file|files (checked:|scanned =) 0\b`,
	)

	// alarm matches an unknown line that hints at a failure, at work left undone, or at a
	// finding in another form: by its level, its rule, its file or its line.
	alarm = anyOf(
		`(?i)error|warn|fatal|exception|fail|crash|panic|abort|terminat|interrupt|cancel|kill|signal|fault|dump|overflow|timeout|exceed|limit|exit|denied|refus`,
		`(?i)invalid|unknown|unrecogni[sz]ed|unsupported|unexpected|missing|bad |broken|cannot|n't |\bnot\b|skip|ignor|omit|truncat|stop|g[ai]ve up|\d+ more|\bonly\b`,
		`(?i)\b(critical|high|major|medium|minor|low|line:? \d+)\b`,
		`\b`+codePattern+`\b|\w\.[A-Za-z]\w{0,5}\b|\d:\d|\w[/\\]\w|[{}<>]`,
	)

	link = lazyregexp.New(`https?://\S+`)

	// version matches a tool that introduces itself.
	version = lazyregexp.New(`^(?:\PL{1,2} )?[A-Za-z][\w.+-]*(?: [A-Z][\w+-]*){0,3},? (?:v|[Vv]ersion:? v?)?\d+\.\d+(?:\.\d+[\w.+-]*)?(?:$|,? \(| - Copyright| by | for )`)

	// allClear matches a tool that says that it found nothing.
	allClear = anyOf(
		`^All checks passed!$|^Success: no issues found|^No lint errors|^Total errors found: 0$|^All matched files use Prettier`,
		`^Your code has been rated at 10\.00/10|^\d+ files? (already formatted|(would be )?left unchanged)\.?$`,
		`^Audit done\.$|: Lint Free!$| source OK$|^Syntax OK$|^Checked [1-9]\d* files? in \w+\. No fixes applied\.$|^Total \w* ?errors ?[:=] 0$|\berrors: 0, warnings: 0$|^(?i:no problems|all good|all clear)\b`,
		`(?i)^[^"{}<>]{0,60}\b(0|no) (lint )?`+problemWords+`( (were )?(found|detected|identified|reported|to report)|[.!,]|$| in | and )|Issues found: 0 `,
	)

	// tally matches totals that are not zero, and other signs that there are diagnostics.
	tally = anyOf(
		`(?i)^[^"{}<>]{0,60}\b[1-9]\d* (\w+ )?`+problemWords+`\b[^"{}<>]*$|^(total errors|.*issues) found: [1-9]`,
		`^\d+ +[A-Z]+\d{3} |^[1-9]\d*$|^\* [\w-]+: \d+$|^exit status 1$|^error: (aborting due to|could not compile) |^Your code has been rated at -?\d\.`,
		`^would reformat |^\d+ files? would be reformatted|^Oh no! |^Found [1-9]\d* of \d+ files that can be fixed|^ERROR: .* Imports are incorrectly sorted|^\s*[×✖] Some \w+ were emitted`,
		`^(?:Total )?(?:\w+ )?(?i:`+problemWords+`) ?[:=] [1-9]\d*$|\berrors: (0, warnings: )?[1-9]\d*(, warnings: \d+)?$|^Error! Issues detected|^##vso\[task\.complete .*result=(Failed|SucceededWithIssues)`,
	)

	// exactTotal matches a total of which every one should have been printed.
	exactTotal = lazyregexp.New(`^(?:Found |✖ )?(\d{1,9}) (?:error|issue|problem)s?(?:[.:]?$| in | \(\d+ errors?,)`)

	// noneLeft matches totals of zero that would pass for others, or for talk.
	noneLeft = lazyregexp.New(`\(\d+ fixed, 0 remaining\)|^ ?INFO 0 errors\b`)

	// banner matches headings and advice, which say nothing about the outcome.
	banner = anyOf(
		// Include chains, and the function that a diagnostic is in.
		`^In file included from |^\s+(inlined )?from \S.*[,:]$|^(\S.*: )?(In|At) [a-z][^:]*(:.*)?[:,]$|^cc1\w*: (all|some) warnings being|^compilation terminated`,
		// Build tools and package managers.
		`^# \[?[\w./@-]+( \[[\w./@-]+\])?\]?$|^go: (downloading|finding|extracting) |^> \S|^\$ \S|^\+ \S|^npm (warn|WARN|notice) |^yarn run |^Done in |^Picked up \w+_OPTIONS`,
		`^g?make(\[\d+\])?: (Entering|Leaving|Nothing)|^\[ *\d+(%|/\d+)\] |^(gcc|g\+\+|cc|c\+\+|clang|clang\+\+|javac|gfortran) .*-\w|^(BUILD SUCCESSFUL|Build succeeded|Time Elapsed)`,
		`^ *\d+/\d+ \S|^\d+ warnings? generated\.$|^Suppressed \d+ warnings|^Use -header-filter|^All done!|^[.CWEFRS]+$|^Offenses:$|^Errors +Files$|^\(node:\d+\) |^\(Use .node --trace`,
		// Advice.
		`^\[\*\] \d+ fixable|^No fixes available|potentially fixable|to automatically fix|^(For m|M)ore information|^Some errors have detailed|^info Visit |^See the manual`,
		`^standard: (Use|Some warnings) |^\s*https?://\S+$`,
		// Headings, rules and statistics.
		`^\*+ Module \S+$|^\S+ -- \d+ warnings?:$|^[-=_*─━]{4,}$|^\w+ ━{4,}$|^[┌└╭╰]─+[┐┘╮╯]$|^\s*-+ (begin|end) diff -+$|^\s+\d+\) \S+\.php\b`,
		`^(Detailed|Summary) error count.*:$|^\s+(- [\w.]+ =|\w+:[\w-]+:) \d+$`,
	)

	// talk matches progress and remarks, unless they match telling too.
	talk = anyOf(
		`^\s*(Compiling|Checking|Finished|Downloading|Downloaded|Updating|Locking|Blocking|Inspecting|Scanning|Scanned|Linting|Analy[sz]ing|Running|Processing|Finding)\b`,
		`^(Starting audit|Done processing|Skipped \d+|Validating|Examining|Loading|Loaded|Using|Building|Formatting|Processed [1-9]\d*|Total files)\b`,
		`^(\S+: )?(?i:warning|note|info|help|hint): |^level=(warning|info) |^\[(?i:info|debug|success)\]|^ ?(WARN|INFO)\b`,
		`^[\d:.,TZ /-]{8,}(\[[\w-]+\] +)?\[?(WARN(ING)?|INFO|DEBUG)\b`,
	)

	// telling matches a failure, or a place, which only a finding would cite.
	telling = lazyregexp.New(`(?i) (error:|failed|exception)(\W? |\W?$)|\bline:? \d|\w\.[a-z]+[:(]\d`)
)

// IsTrouble reports whether a line that is no diagnostic shows that the tool gave up.
func IsTrouble(line string) bool { return trouble.MatchString(line) }

func isAlarming(line string) bool {
	return len(line) > longestChatter || IsTrouble(line) || alarm.MatchString(link.ReplaceAllString(line, ""))
}

// longestChatter bounds the patterns' work.
const longestChatter = 1000

// IsIntroduced reports whether text starts with a tool's name and version.
func IsIntroduced(text string) bool {
	line, _ := CutLine(text)
	return version.MatchString(line)
}

// Accept adds a line of totals or a banner to the account, and reports whether it is one.
func (a *Account) Accept(line string) bool {
	switch {
	case line == "":
	case len(line) > longestChatter, IsTrouble(line):
		return false
	case noneLeft.MatchString(line):
		a.AllClear = true
	case banner.MatchString(line), version.MatchString(line), talk.MatchString(line) && !telling.MatchString(link.ReplaceAllString(line, "")):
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
	if !a.alarmed && !a.Accept(line) {
		a.markUnknown(number, line)
		a.Skipped = cmp.Or(a.Skipped, &Line{number, line})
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
