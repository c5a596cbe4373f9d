package verdict

import "strings"

// What the words of a key tell the audit about its value. A harmless key that is
// missing here costs a refusal.

// The keys that set a subject.
var (
	faultKey = keysLike(
		`\b(`+faultWords+`|concern|problem|bug|vulnerability|risks|threats|warnings?|todos?|caveats?|conditions?)\b`,
		`\b(blocker|blocking|critical|high|major|medium|minor|low|must|should fix|before merge)\b`,
		`\b(missing|not compliant|unmet|unresolved|outstanding|remaining)\b|^(issue|finding|comment) (count|type)$`,
	).except(`\b(no|free|score|rating|checked|id|url|original|linked|related|level|bug fix|low risk)\b|^fixes issue`)

	gapKey = keysLike(
		`\b(err|errors?|exception|traceback|stderr|failed|failures?|timed out|timeout|aborted|cancell?ed|exceeded|refus\w+)\b|^(exit|return) ?code$`,
		`\b(skip|skipped|omitted|ignored|dropped|pending|truncat\w+|partial\w*|incomplete|unreviewed|unread\w*|unparsed|limitations?)\b`,
		`\bnot (reviewed|analy|read|check|cover)|\b(excluded|filtered) (files|paths)|\b(files|paths) (excluded|filtered)`,
		`\b(fallback|degraded|dry run|mock\w*|stub\w*|placeholder)\b`,
	).except(`\bno\b|\berror handling\b|^timeout (ms|s|seconds)$`)

	descriptionKey = keysLike(
		`\b(walkthrough|overview|summaries|description|changes?|changed|title|intent|purpose|takeaways|changelog|release notes)\b|\bkey points$`,
		`\b(checked|checks|verified|performed|tested|areas|ticket|requirements|commands?|confidence)\b`,
		`^(files|(reviewed|analy[sz]ed) \w+|\w+ (reviewed|analy[sz]ed|run))$`,
	)

	scoresKey = keysLike(`^(scores|ratings)$`)

	// metadataKey matches a key made only of such words, so "suspicious_files" is none.
	metadataKey = keysLike(`^((`+strings.Join([]string{
		`meta|metadata|info|stats|statistics|metrics|usage|tokens?|cost|usd|turns|round|iteration|attempt|temperature|seed|input|output|prompt|completion|cached?|llm|api`,
		`time|timings?|timestamp|date|at|on|duration|elapsed|latency|ms|s|secs?|seconds|minutes|created|generated|started|finished|completed|spent|taken|processing|execution`,
		`scores?|ratings?|grade|effort|complexity|quality|coverage|readability|maintainability|size|impact|performance|security|correctness|overall|estimated?|contribution`,
		`files?|paths?|lines?|loc|additions|deletions|insertions|added|removed|deleted|modified|affected|hunks|chunks|commits|tests?|passed|rules|applied|jobs|ci|build`,
		`pr|mr|pull|request|review|reviewed|scan|scanned|processed|analy[sz]ed|analysis|read|run|code|diff|number|version|schema|format|mode|depth|scope|total|num|count|new|original|of|to|in|[0-9]+`,
	}, "|")+`)( |$))+$`, nameWords).except(`^(total|count|num)$`)

	// What stands under these is not the reviewer's word on the change.
	settingsKey = keysLike(
		`^(config|configuration|settings|options|parameters|params|actions|tool|run id)$`,
		`\bthreshold$|^min (severity|confidence)$|^max (findings|comments|tokens|score)$`,
	)
	promptKey = keysLike(`\b(prompt|input|request|instructions?|system|template|schema)$`)
)

const nameWords = `\b(ids?|name|models?|provider|agent|reviewers?|bot|by|author|repo|repository|project|branch|ref|sha|commit|head|base|hash|url|` +
	`tools( used)?|scanner|languages?|framework|filename|modules|components|labels?( to add)?|tags?|type|kind|category|categories|rules?|schema|version|ticket|issue)$`

// The keys of words and remarks.
var (
	// nameKey matches the keys whose value is a name. Under anyNameKey, it may have any word in it.
	nameKey    = keysLike(nameWords).except(`\b(error|result|review|response) type$`)
	anyNameKey = keysLike(`\b(branch|ref|base|head|repo|repository|url|id|rules?|modules|components)$`)

	reasoningKey = keysLike(`\b(reasoning|rationale|justification|explanation|analysis|assessment|thinking|thoughts?|tl ?dr|conclusion)$|^text$`)
	statusKey    = keysLike(`\b(status|state|outcome|conclusion|result|finish)$`)
	modeKey      = keysLike(`^review (scope|mode|depth)$|^(depth|coverage)$`)
	riskKey      = keysLike(`\b(risk|severity)\b`)
	scoreKey     = keysLike(`^((overall|quality|review|security|code quality) )?(score|rating|grade)$|^(code )?quality$`)

	// tellingKey matches the unknown keys that even a native file cannot fill as it likes.
	tellingKey = keysLike(`\b(count|total|num|reason|cause|why|exit|stop|limit|retry|level|verdict|decision)\b`)

	// endedKey matches a flag, or a status, of an earlier finding that has been dealt with.
	endedKey = keysLike(`^(is |now )?(resolved|fixed|addressed|withdrawn|outdated|obsolete|dismissed|false positive)$`)
)

// The keys of numbers.
var (
	httpStatusKey = keysLike(`^(http )?(status|code|status code)$`)

	// extentKey matches the numbers that are 0 only if nothing was reviewed.
	extentKey = keysLike(
		`\b(reviewed|analy[sz]ed|scanned|processed|confidence)\b|^(output|completion) tokens$|^((overall|quality) )?score$`,
		`^(files|(changed|total) files|files changed|diff (bytes|size|lines|length|chars))$`,
	)

	// These say how much of the change was read, and how much there is.
	shareReadKey = keysLike(`^(diff|review|files?) coverage\b|\b(percent|fraction) reviewed`)
	partsReadKey = keysLike(`\b`+partWords+` `+readWords+`$`, `^`+readWords+` `+partWords+`$`, `^(reviewed|chunk|part|batch|passed)$`)
	partsKey     = keysLike(`^(total|changed) `+partWords+`( changed)?$`, `^`+partWords+` (total|changed|in (pr|diff))$`, `^(of|total)$`)
)

const (
	partWords = `(files|chunks|hunks|batches|parts)`
	readWords = `(reviewed|analy[sz]ed|scanned|processed|read|completed)`
)

// A flag is harmless if it is true under goodFlagKey or completionKey, if it is false under
// badFlagKey or presenceKey, and either way under neutralFlagKey.
var (
	goodFlagKey = keysLike(
		`\b(approved?|pass|passed|passes|passing|safe|secure|correct|ok|valid|compliant|compatible|met|satisfied|ready|clean|good)\b`,
		`\b(adequate|sufficient|verified|resolved|fixed|addressed|mergeable|green|free|up to date)\b|^(no|follows|meets|matches) `,
	)
	completionKey = keysLike(`\b(complete|completed|finished|done|success|successful|reviewed|analy[sz]ed|available|loaded|parsed|fetched)$`)

	badFlagKey  = keysLike(`\b(not|vulnerable|unsafe|insecure|broken|human|manual|escalat\w+|attention|discussion)\b`)
	presenceKey = keysLike(
		`^(has|have|needs?|requires?|contains|introduces|affects|touches|modifies)\b`,
		`\b(found|detected|present|exposed|required|needed|secrets?|risk|injection|pii)\b`,
	)

	neutralFlagKey = keysLike(
		`\b(tests?|tested|docs?|documentation|changelog|breaking|trivial|split|insights|migrations?|dependenc\w+|bug fix|low risk)\b`,
		`\b(author|cached?|draft|incremental|stream|linter|auto merge|re ?review)\b`,
	)
)
