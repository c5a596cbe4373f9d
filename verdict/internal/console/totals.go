package console

import (
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

const (
	problemWord  = `(?:error|warning|issue|problem|violation|offen[cs]e|finding|diagnostic|message|typo|misspelling|mistake|lint|alert|suggestion|hint|hit|failure|defect|notice|note|info|smell|bug|match|vulnerabilitie)`
	problemWords = problemWord + `(?:e?s|\(s\)|/s)?`

	// exitOne matches the status with which a linter says that it found something.
	exitOne = `(?i:\bexit(?:(?:ed|ing) with)? (?:code|status)):? 1\.?$|^g?make.*\] Error 1$`
)

var (
	exitsWithOne = lazyregexp.New(exitOne)

	// count matches a number before a word for problems, or after one, and the next word.
	count = lazyregexp.New(`(?i)(?:^|[^\w.:/-]|: ?)(\d{1,9}|no|zero) +(?:[a-z-]+ ){0,2}` + problemWords + `(?: or \w+)?(?:$|[^\w\s]| +(\w*))|\b` + problemWords + `(?:(?: found| count)? *(?:[:=] *|\()|  +| +[|│] +)(\d{1,9})(?:$|[^\w.:]|\.$)`)

	zeroCount = lazyregexp.New(`(?i)\b(?:0|no|without) (?:[a-z-]+ ){0,2}` + problemWords + `\b|\b(?:\w+ ){0,2}\w+(?: ?[:=] *|  +| +[|│] +)0\b|\b0 [a-z]+`)

	// listedAfter are the words after a count of what was listed. Others, as in
	// "3 warnings suppressed", may count anything.
	listedAfter = lazyregexp.New(`(?i)^(|found|detected|identified|reported|emitted|were|was|in|across|and|total|remaining)$`)

	// unlisted matches a line whose counts include what the tool does not list.
	unlisted = lazyregexp.New(`(?i)suppress|ignor|duplicat|generat|fixed|corrected|baseline|filter|hidden|threshold|\bmax`)

	// onlyUnlisted matches a line that counts nothing else, which a clean run may print too.
	onlyUnlisted = lazyregexp.New(`(?i)^(\d+ warnings? (generated|suppressed|ignored)\.?$|(suppressed|ignored) \d)`)

	// noneLeft matches totals of zero that would pass for others.
	noneLeft = lazyregexp.New(`\(\d+ fixed, 0 remaining\)`)

	// foundSome matches a tool that says with no count that it found something, and its statistics by rule.
	foundSome = anyOf(
		`(?i)\b`+problemWord+`(s|\(s\)) (\w+ ){0,2}(found|detected|emitted|present)\b|\b(found|has|have|contains?|with) (\w+ ){0,2}`+problemWord+`(s\b|\(s\))`,
		`(?i)^\W*(\w+:? ){0,3}(lint\w*|checks?|validation|build) (has )?failed\PL*$|^\W*fail(ed)?\W*$|\bpassed\b.*\b([1-9]\d* failed|failed: [1-9])|`+exitOne+`|^Oh no! `,
		`(?i)\bwould (be )?reformat|\b(not|incorrectly) (\w+ly )?(formatted|sorted)|\b(needs?|requires?) (re)?formatting|files that can be fixed|\brated at -?\d\.`,
		`^\s*\d+ +[A-Z]+\d{3} |^[1-9]\d*$|^\* [\w-]+: \d+$`,
	)

	// foundNone matches a tool that says with no count that all is well.
	foundNone = anyOf(
		`(?i)^\PL*((all|everything) (\w+ ){0,2}(passed|good|clear|clean)|(lint\w*|checks?|validation) (passed|succeeded|successful)|audit done|syntax ok|success)\PL*$|\brated at 10\.00/10`,
		`(?i)^\S+( source|:) (ok|lint free)!?$|^\d+ files? (already formatted|(would be )?left unchanged)\.?$|\b(is|are) (valid|(correctly|properly|already) formatted)\PL*$`,
		`^All matched files use |^Checked [1-9]\d* files? in \w+\. No fixes applied\.$`,
	)
)

// A tally is what the counts in a line amount to.
type tally struct {
	// counts says that there are any, some that one is not zero, and listed is the
	// highest of those that count what the tool lists.
	counts, some bool
	listed       int
}

func tallyOf(line string) (t tally) {
	if strings.ContainsAny(line, `{}<>`) || strings.Contains(line, `":`) { // Data has counts too.
		return t
	}
	for rest := line; ; {
		m := count.Compiled().FindStringSubmatchIndex(rest)
		if m == nil {
			return t
		}
		group := func(i int) string { return rest[max(m[2*i], 0):max(m[2*i+1], 0)] }
		n, next := number(group(1)+group(3)), group(2)
		if listedAfter.MatchString(next) && !unlisted.MatchString(line) && !strings.Contains(group(0), " file") {
			t.listed = max(t.listed, n)
		}
		// "No error handler" is no count.
		t.counts = t.counts || startsWithDigit(group(1)+group(3)) || listedAfter.MatchString(next) || next == "to" || next == "printed"
		t.some = t.some || n > 0
		rest = rest[m[1]-len(next):]
	}
}

// outcomeOf tells whether a line says that there are problems, or that there are none.
func outcomeOf(line string) kind {
	switch t := tallyOf(line); {
	case noneLeft.MatchString(line):
		return allClear
	case t.some && onlyUnlisted.MatchString(line):
		return harmless
	case t.some, !t.counts && foundSome.MatchString(line):
		return problems
	case (t.counts || foundNone.MatchString(line)) && !failure.MatchString(zeroCount.ReplaceAllString(line, "")):
		return allClear
	}
	return unknown
}
