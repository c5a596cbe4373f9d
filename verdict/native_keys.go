package verdict

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// Prompts invent keys without end, but from few words. This file knows a key that no
// table has by the words in it.

// keyWords parts a key into words in lower case: "inlineComments_new" is "inline comments new".
func keyWords(key string) string {
	const longest = 200 // A key is matched again for each item under it.
	var words strings.Builder
	last := ' '
	for _, r := range key[:min(len(key), longest)] {
		if !inWord(r) {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(last) {
			words.WriteByte(' ')
		}
		if r != ' ' || last != ' ' {
			words.WriteRune(unicode.ToLower(r))
		}
		last = r
	}
	return strings.TrimSpace(words.String())
}

// A keyPattern matches the keys whose words match its first expression, and not its second.
type keyPattern struct{ like, unlike *lazyregexp.Regexp }

// keysLike takes alternatives.
func keysLike(patterns ...string) keyPattern {
	return keyPattern{like: lazyregexp.New(strings.Join(patterns, "|"))}
}

func (p keyPattern) except(pattern string) keyPattern {
	p.unlike = lazyregexp.New(pattern)
	return p
}

func (p keyPattern) matches(key string) bool {
	words := keyWords(key)
	return p.like.MatchString(words) && (p.unlike == nil || !p.unlike.MatchString(words))
}

// take returns the first value under an unread key that matches, or null, and counts it as read.
func (p keyPattern) take(o *tree.Object) tree.Value {
	for key, v := range o.Unused() {
		if p.matches(key) && (v.Kind != tree.Text || !isPlaceholder(v.Scalar())) {
			return o.Use(v)
		}
	}
	return o.Null()
}

const (
	// faultWords name what is wrong with a change, and remarkWords whatever is said of it.
	faultWords = `findings|issues|problems|concerns|bugs|defects|vulnerabilities|violations|regressions|blockers|flaws|weaknesses|gaps|` +
		`fixes|action items|(?:required|requested) (?:changes|actions)|changes (?:required|requested|needed)`
	remarkWords = `comments|suggestions|annotations|observations|remarks|reviews|feedback|recommendations|improvements|nits|nitpicks|questions|missing tests`

	earlierWords = `^(previous|previously|prior|existing|pre existing|old|related|linked|example|examples|context)\b`
)

// The keys of a verdict.
var (
	// listKey matches a list of findings, and the words that qualify it, as in "critical_issues".
	listKey = lazyregexp.New(`^(.*?) ?(` + faultWords + `|` + remarkWords + `)(?: (?:found|new|list|identified|detected|(?:to|for|by) \w+(?: \w+)?))?$`)

	// runKey matches the keys that name a severity, and may be about the run and not the code.
	runKey = keysLike(`^(warning|error|failure|note|notice|hint|info|information|required)s?$`)

	praiseKey = keysLike(`\b(positives?|strengths?|praises?|highlights?|commendations?|compliments?|kudos|good|well|pros)\b`)

	// setAsideKey matches what the reviewer has decided not to report.
	setAsideKey = keysLike(`\b(excluded|filtering|filtered|dismissed|resolved|fixed|addressed|rejected|discarded|suppressed|withdrawn|outdated|obsolete|false positives?)\b`).
			except(`\b(not|be|partially|partly)\b`)

	// historyKey matches what may or may not be meant as findings of this review.
	historyKey = keysLike(earlierWords + `|^(test (cases|results)|inputs?|request)$`)

	outcomeKey = keysLike(`\b(decision|verdict|outcome|conclusion|recommendation|assessment|approval|disposition|vote|judge?ment|readiness)$|` +
		`^((review|overall|final|approval|merge|pr|recommended) )*(status|result|action|state|event|overall|rating)$`).except(earlierWords)

	// approvalKey holds a decision as true or false, and rejectionKey its opposite.
	approvalKey  = keysLike(`^((is|should|can|overall) )?(approved?|approval|lgtm|pass|passed|merge|mergeable|(ready|safe|ok) (to|for) merge|merge ready)$`)
	rejectionKey = keysLike(`^(should )?(block|blocks|blocked|reject|rejected)( merge| pr)?$|^(is |merge )blocked$|^(requests?|requires?|needs?) changes$|^changes (requested|required|needed)$`)

	summaryKey = keysLike(`\b(summary|body)$|^((overall|general|review) )?(comment|message|reason|reasoning|rationale|explanation|feedback|assessment|review)$`).
			except(earlierWords)
)

// The keys of a finding.
var (
	fileKey     = keysLike(`(file|path|filename)s?$`).except(`^(related|test|other)\b`)
	lastLineKey = keysLike(`\b(end|ending|last|to) line|\blines? (\w+ )?(end|to)$`).except(notLineWords)
	newLineKey  = keysLike(`^(new|modified|head|target|at) (file )?lines?( numbers?| no)?$`)
	lineKey     = keysLike(`\bline(s|no|nos)?\b`).except(notLineWords)

	// vaguePlaceKey matches what may be a place, but does not say how to count it.
	vaguePlaceKey = keysLike(`\b(lines?|location|position|offset|hunk)\b`).except(`\b(content|text|code|snippet|count|length)\b`)

	titleKey         = keysLike(`\b(title|header|headline|subject)$`)
	bodyKey          = keysLike(`\b(description|message|comment|body|explanation|details?|text)$`).except(`\b(fix|line|code|old|new|original|suggested|replacement|rule)\b`)
	adviceKey        = keysLike(`\b(fix|fixes|suggestions?|recommendations?|remediation|solution|action)\b|^(suggested|recommended|proposed) `)
	severityKey      = keysLike(`\b(severity|priority|risk|urgency|criticality|sev)\b|^(annotation|issue|alert|impact) level$|^(impact|category|classification|label|tag|((issue|comment|finding) )?type)$`)
	plainSeverityKey = keysLike(`\b(severity|sev|priority)( (level|label|rating))?$`)
	sideKey          = keysLike(`\bside$|^line (type|kind)$`).except(`^start\b`)
	removedKey       = keysLike(`^(is |on )?(deleted|removed|old) (line|code|side)$|^is (deleted|removed)$`)
	nitKey           = keysLike(`^(is )?(nit|nitpick)$`)
	goodCodeKey      = keysLike(`^(good|better|correct|secure|safe|updated|refactored|modified) code$|^code after$`)
	kindKey          = keysLike(`^((issue|comment|finding|feedback) )?(type|label|category|tag|sentiment)$`)
	blockerKey       = keysLike(`^(is )?(must fix|blocks merge|merge blocking|merge blocker|required)$`)

	// backstageKey matches what is no part of a finding's words.
	backstageKey = keysLike(`\b(code|snippet|diff|hunk|patch|file|path|context|content|thinking|thoughts?|confidence|url|id|type|category|status|function|symbol)$`)
)

const notLineWords = `\b(old|diff|hunk|patch|count|total|content|text|code line|snippet|length|changed|added|removed|related|comments?|one)\b`

// findingList reports whether key names a list of findings, and returns what it says of them.
func findingList(key string) (shared Finding, named bool) {
	switch {
	case setAsideKey.matches(key), historyKey.matches(key):
		return Finding{}, false
	case praiseKey.matches(key):
		return Finding{Kind: Praise, Severity: Low}, false
	}
	says := []string{key}
	m := listKey.FindStringSubmatch(keyWords(key))
	if m != nil {
		says = m[1:]
	}
	for _, words := range says {
		word := rankWord(words)
		for _, w := range [...]string{word, strings.TrimSuffix(word, "s")} {
			shared.Severity, shared.Kind = cmp.Or(shared.Severity, severityWords[w]), cmp.Or(shared.Kind, kindWords[w])
		}
	}
	return shared, m != nil || shared.Severity != "" && !runKey.matches(key)
}
