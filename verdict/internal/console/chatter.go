package console

import (
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

// A kind is what a line that is no diagnostic says about the run.
type kind int

const (
	unknown  kind = iota
	alarming      // A failure, work left undone, or a finding in another form.
	citing        // A place, which is a lost finding unless one was read there.
	problems      // That the tool found something.
	allClear      // That it found nothing.
	heading
	advising
	harmless // Progress or a remark.
)

// anyOf joins patterns, each with its own flags.
func anyOf(patterns ...string) *lazyregexp.Regexp {
	return lazyregexp.New(`(?:` + strings.Join(patterns, `)|(?:`) + `)`)
}

// longestChatter bounds the patterns' work.
const longestChatter = 1000

var (
	// trouble matches a tool that gave up, so plainly that it holds even within a finding's details.
	trouble = anyOf(
		`^(panic|fatal|usage|Usage|USAGE):|^Traceback \(|^goroutine \d+ \[|^Exception in thread|panicked at|^Killed|^\s+at \S.*:\d+(:\d+)?\)?$`,
		`(?i)segmentation fault|out of memory|internal (compiler )?error\b|timed out|timeout exceeded|deadline exceeded|command not found`,
		`(?i)^\s*(\.\.\.|…) ?(and )?\d+ (more|other)\b[\w ]*\W*$|no such file|permission denied|failed to|unable to|can(no|')t (open|read|run|find|format)|fail to reformat|cannot be (read|parsed)`,
		`(?i)\bno (\w+ )?(files|packages) (found|to|match)|matched no packages|prevented further checking|too many errors|only showing the first`,
		`(?i)(\D in|\bon|checked:?|linted:?|linting:|scanned|analy[sz]ed|processed) 0 (\w+ )?file|files (checked:|scanned =) 0\b|(^|[^\w.])0 files? (were )?(checked|linted|scanned|inspected|analy[sz]ed|processed)`,
	)

	// undone matches work that a tool left undone, whatever else the line says.
	undone = anyOf(
		// Signals and crashes.
		`(?i)\b(crash(e[ds])?|panic(ked)?|abort(ed)?|terminat(ed|ing)|\w*interrupt(ed)?|hangup|trap$|cancell?ed|killed|signal:? \w+|(?-i:SIG[A-Z]{3,4})|core dump\w*)\b|^\W*fatal\b`,
		`(?i)\b(overflowed|stack ?(overflow|trace|backtrace)|time-?outs?|exception|went wrong|died|threw|ran out of|errors? occurred|g[ai]v(e|ing) up|bailing|no space left|broken pipe|connection (reset|closed|refused))\b`,
		// Files that were not read.
		`(?i)(\bnot|n't|cannot) (be |been |fully )?(check|analy[sz]|pars|read\b|open|load|process|scann|lint|run\b|resolv|access|decod|finish|complet|continu|shown|displayed|listed|install)|(could ?n[o']t|can ?not) find`,
		`(?i)\b(was|were|been) (skipped|omitted)|skipped( files| \([1-9]\d*\)):$|\bskipp\w+\b.*\b(because|due to|too (large|big|long))|\b(unreadable|unpars(ed|e?able)|incomplete)\b|\b(syntax|pars(e|er|ing)|config\w*|processing|fatal|i/?o|read)[ -](error|failure)`,
		// A wrong command.
		`(?i)\bnothing to (lint|check|analy[sz]e|scan|format)|\bno (\w+ )?(files?|inputs?|sources?|rules) (\w+ )?(given|specified|provided|selected|enabled|checked|matched)|\ball (rules|checks|linters) \w+ disabled|^\W*(try|run|see|use) \W?([\w./-]+ ){0,3}--help\b`,
		// Output that was capped.
		`(?i)truncat|\b\d+ (more|further|additional|other)\b.*(\.\.\.|…|omitted|hidden)|(\band|\.\.\.|…) ?\d+ (more|others?)\b|\b(showing|first) \d+\b|\bstopp(ed|ing)\b|\b(limit|maximum|max)\b.*\b(reached|exceeded|hit)\b|\b(reached|exceed\w+)\b.*\b(limit|maximum|allowed)\b`,
	)

	// complaint matches a failure in a line that is no total or advice.
	complaint = anyOf(
		`(?i)\b(err(or)?|erro|fatal|critical|severe|exception|fail(s|ed|ure)?|fault|denied|refused|illegal|invalid|malformed|corrupt\w*|unrecogni[sz]ed|unsupported|unexpected|exit(ed|ing)?)\b|\w(Error|Exception)\b`,
		`(?i)\b(unknown|bad|missing|no such) (\w+ )?(option|flag|argument|command|rule|plugin|config\w*|module|key)|\b(plugin|rule|config\w*|file)s? (is|are) missing|\bnot (found|defined|supported|exist|an? )|\b(must|cannot|could not)\b`,
	)

	// unplacedFinding matches a finding by its level or its rule, or a piece of a report in another format.
	unplacedFinding = anyOf(
		`^\W*(?i:(high|major|medium|minor|low) ?[:\]|] ?\pL|warning\[)|(^\W*|(?i:warning)\W+)`+codePattern+`[\s:\])]+(\pL|\d+\W+\w)`,
		`^\s*(\{|<[?/a-z]|\[\s*[{"])|^(---|\+\+\+|@@) [^ ]*[/.,\d]|^(---|\+\+\+) \S+$|^::\w`,
	)

	// aboutAFile matches the form of a finding on a whole file.
	aboutAFile = lazyregexp.New(`^[^\s:]+\.[A-Za-z]\w*: `)

	// logged matches what a tool remarks below the level of an error.
	logged = anyOf(
		`^(\S+: )?(?i:warning|note|notice|info|help|hint|tip): |^(time=\S+ )?level=(warning|info|debug) |^(npm |\[\w+\]\s+|[\d:.,TZ /-]{8,}(\[[\w-]+\] +)?)?\W{0,2}(WARN(ING)?|INFO|DEBUG|[Ii]nfo|debug|warn|notice|success)\b`,
		`(?i)\b(using|uses?|falling back (to|on))\b.*\b(defaults?|built.in)\b|^\(node:\d+\) |^(?-i:\w+Warning): |\b(new version|update)\b.*\bavailable\b`,
	)

	// progress matches a tool at work, and its account of files and time.
	progress = anyOf(
		`(?i)^\W*(\S+: )?(start|check|lint|scann|analy[sz]|validat|inspect|examin|process|pars|compil|build|formatt|load|download|extract|updat|lock|block|runn|find|search|read|resolv|collect|us|finish|complet)(ing|ed)\b`,
		`(?i)^\W*(all )?(done|took|elapsed|time|wrote|(\w+ ){0,2}(saved|written) to|(real|user|sys)\s+\d\w+|duration|total|skipped \d+|suppressed \d+)\b|\b(in|took|time:*) \d[\d.:]* ?(m?s|µs|sec\w*)\b|^\W*(\w+:? ){0,2}[1-9]\d* (\w+ )?files?\b|^\W*([\w-]+ ){1,2}(complete|completed|finished|succeeded|success(ful(ly)?)?)\PL*$`,
		`^ *\[? *\d+(%|/\d+)\]? \S|^[.CWEFRS]+$|^\W*\w+ing .*(\.\.\.|…) ?(done|ok)?$|^\PL*\d%\PL*$|^\s*[A-Za-z][\w /()-]{0,40} ?[:=] +[\d.,/%]+ ?\w*(, \d+ \w+)*$`,
	)

	// failure matches a complaint that holds within a remark, a heading or advice too.
	failure = lazyregexp.New(`(?i:(^|[\s\[=])(failed|exception|error|fatal)(\W? |\W?$))|\w(Error|Exception):`)

	// advice matches a tip, which may well speak of errors and of what is ignored.
	advice = anyOf(
		`(?i)^[^:]{0,20}?(: )?\b(run|re-?run|use|pass|try|see|read|visit|check|add|set)\b.*(\s["'`+"`"+`]?--?[a-z]|`+"`"+`|\b(documentation|docs|manual)\b|https?:)`,
		`(?i)^\W*(to (fix|ignore|disable|suppress|skip|see|apply|learn|enable)|please (fix|run|review)|fix (the|these|them)|you (can|may)|for (details|help)|if you)\b`,
		`(?i)\b(more (info\w*|details?)|detailed explanations?|learn more)\b|\b(auto-?)?(fixable|correctable)\b|\b(automatically (fix|correct)|(fixed|corrected) (automatically|with|by))|\bfixes available|^\W*(\w[\w ]*:? )?\(?https?://\S+$`,
	)

	// framing matches what compilers and build tools print around diagnostics. It may cite places.
	framing = anyOf(
		`^In file included from |^\s+(inlined )?from \S.*[,:]$|^(\S.*: )?(In|At) [a-z]+(?:[ -][^:]*)?(:.*)?[:,]$|^cc1\w*: (all|some) warnings being|^compilation terminated`,
		`^# \[?[\w./@-]+( \[[\w./@-]+\])?\]?$|^[>$+] \S|^yarn run |^Picked up \w+_OPTIONS|^g?make(\[\d+\])?: (Entering|Leaving|Nothing)|^(gcc|g\+\+|cc|c\+\+|clang|clang\+\+|javac|gfortran) .*-\w`,
		`^\s*https?://\S+$|^\s+\d+\) \S+\.\w+\b[^:]*$`,
	)

	// title matches a heading, a ruled line, or the end of a box.
	title = lazyregexp.New(`^Found \d+ \w+\.?$|^(?:(?:#+|[*=-]{3,}) )?[A-Z][a-z]+(?: [\w()]+){0,5}(?::| \(\d+\):?)$|^#+ [A-Z]\w+( \w+){0,3}$|^\s*([-+=_*#~─━┌└╭╰├]{3,}[-+=_*#~─━┬┴┼┤┐┘╮╯]*( [\w ./-]+( [-=_*#~─━]{3,})?)?|\w+ ━{4,})$|^[A-Z]\w+(  +[A-Z]\w+)+$`)

	// field matches a row of a block that shows a finding, which may quote anything.
	field = lazyregexp.New(`^(?:Rule|Description|Message|Category|Severity|Level|Text|Documentation):\s`)

	// version matches a tool that introduces itself.
	version = lazyregexp.New(`^(?:\PL{1,2} )?[A-Za-z][\w.+-]*(?: [A-Z][\w+-]*){0,3},? (?:v|[Vv]ersion:? v?)?\d+\.\d+(?:\.\d+[\w.+-]*)?(?:$|,? \(| - Copyright| by | for )`)

	// citation matches a line's number, with its file where that stands before it.
	citation = lazyregexp.New(`([\w.@+-]*\.[A-Za-z]\w*|/[\w.@+-]*[A-Za-z][\w.-]*|\w+file)["']?(?::\[?|[(\[|]|[,:]? \(?(?:at |on )?line:? )(\d{1,9})|(?i:\b(?:line|row|ln)[:=]? ?\d)|^\W*(?:\w+:? +)?\d+:\d+:? +\pL`)

	link     = lazyregexp.New(`https?://\S+`)
	fileName = lazyregexp.New(`[\w.@-]*[\w.][/\\][A-Za-z_.@][\w./\\@-]+|[\w-]+(?:\.[a-z]\w{0,5})+\b`)
)

// IsTrouble reports whether a line that is no diagnostic shows that the tool gave up.
func IsTrouble(line string) bool { return trouble.MatchString(line) }

// IsIntroduced reports whether text starts with a tool's name and version.
func IsIntroduced(text string) bool {
	line, _ := CutLine(text)
	return version.MatchString(line)
}

// citedPlace returns the first place within a line. It has no path if the line gives none.
func citedPlace(line string) Place {
	m := citation.FindStringSubmatch(link.ReplaceAllString(line, ""))
	if m == nil {
		return Place{}
	}
	return Place{Path: m[1], Line: number(m[2])}
}

// classify tries the rules from the most telling to the least.
func classify(line string) kind {
	if len(line) > longestChatter {
		return alarming
	}
	unlinked := link.ReplaceAllString(line, "")
	words := fileName.ReplaceAllString(unlinked, "file") // A file may be called crash.c.
	switch {
	case IsTrouble(line):
		return alarming
	case field.MatchString(line) && !citation.MatchString(unlinked):
		return unknown
	case framing.MatchString(line), version.MatchString(line):
		return harmless
	case undone.MatchString(zeroCount.ReplaceAllString(words, "")):
		return alarming
	case citation.MatchString(unlinked) && !exitsWithOne.MatchString(line):
		return citing
	}
	if k := outcomeOf(words); k != unknown {
		return k
	}
	switch {
	case failure.MatchString(aboutErrors.ReplaceAllString(words, "")), unplacedFinding.MatchString(line):
		return alarming
	case logged.MatchString(line):
		return harmless
	case title.MatchString(line):
		return heading
	case advice.MatchString(line) && !startsWithLevel(line):
		return advising
	case complaint.MatchString(words):
		return alarming
	case progress.MatchString(words):
		return harmless
	case aboutAFile.MatchString(line):
		return alarming
	}
	return unknown
}

// aboutErrors matches "error" where it is a topic and no event.
var aboutErrors = lazyregexp.New(`(?i)\b(about (an|this|each) error|error (count|code|level|summary|report)s?)\b`)

// ReportsProblems reports whether a line of text says that the tool found something.
func ReportsProblems(text string) bool {
	_, a := Survey(Plain(text))
	return a.Problems
}

func isBanner(line string) bool { return line == "" || classify(Plain(line)).isUnderstood() }

// TrimChatter blanks the banners before a document, so that its lines keep their
// numbers, and drops the totals after it.
func TrimChatter(text string) string {
	skipped := 0
	for text != "" {
		line, rest := CutLine(text)
		if !isBanner(line) {
			break
		}
		text, skipped = rest, skipped+1
	}
	for text != "" {
		start := strings.LastIndexByte(text, '\n')
		if line, _ := CutLine(text[start+1:]); !isBanner(line) {
			break
		}
		text = text[:max(start, 0)]
	}
	return strings.Repeat("\n", skipped) + text
}
