package prose

import "github.com/reviewpost/reviewpost/internal/lazyregexp"

// The vocabulary of trouble, in lower case.

const graveWords = `(?:vulnerab\w+|injection|xss|csrf|ssrf|traversal|exploit\w*|bypass\w*|insecure|unsafe|unauthenticated|unsaniti[sz]ed|leak\w*|race|deadlocks?|` +
	`crash\w*|panics?|overflows?|data loss|corrupt\w*|broken|bugs?|regressions?|hard-?coded|security (?:hole|flaw|issue|risk))`

// What makes a sentence reserved, whatever good it says. A finding can hardly be worded without one of these.
var (
	contrast = anyOf(wholeWords(
		`but|however|although|though|yet|except|apart from|aside from|other than|besides|unless|until|despite|nevertheless|that said|otherwise|wait`,
		`(the|my) (only|one|main) (thing|issue|concern|problem|catch)`,
		`assuming|provided that|as long as|(and|also) (i )?(found (an?|one|two|some|several|\d+)|noticed|spotted|introduces|leaves|breaks)|while (introducing|leaving|breaking)`,
	))

	reservation = anyOf(`n't\b|\?|~~|[❌⚠🔴🚨⛔]`, wholeWords(
		// Denial.
		`no|not|nothing|never|cannot|without|neither|nor|unable|nobody|lack\w*|miss(es|ed|ing)|forg[eo]t\w*|ignor\w+`,
		`un(used|checked|handled|bounded|tested|validated|escaped|closed|reviewed|resolved|available|related|authori[sz]ed)`,
		// Advice and conditions.
		`should|must|needs?|could|might|may|can|would|ought|consider|suggest\w*|recommend(ed)? (\w+ing|that|to)|please|ensure|make sure|remember|worth|todo|fixme`,
		`if|once|pending|because|note that|be aware|side note|thought|next|(author|description|comment)('s)? (says|claims|asks|asked|request)|heads|mind|fyi|(an?|one|two|three|four|five|some|several|few|\d+)( \w+){0,2} (findings?|comments?|notes?|things?)`,
		// A review of a part, or none.
		`partial\w*|mostly|rest|remain(ing|der)|so far|first (\d+|file|part|batch|half)|\d+ (out )?of|only (the|a|part|for|when|\d+)|happy path|skim\w*|skip\w*|omit\w*|timed out|offline|previously|limited|degraded|shallow|max tokens`,
		`assum\w+|guess\w*|probably|unclear|unsure|default(s|ed|ing)? to|fall\w* ?back|placeholder|example|template|sample|stub|mock|dummy|instruct\w+|(respond|reply) with`,
		// Faults.
		graveWords, `issues?|problems?|concern\w*|risk\w*|defects?|flaws?|errors?|exceptions?|fail\w*|warn\w*|caution|caveat|nits?|nitpicks?|typos?|critical|severe|serious|major`,
		`wrong\w*|incorrect\w*|invalid|bad|red|poor|weak\w*|slow\w*|stale|dead|dangerous|suspicious|too|twice|instead of|still (open|\w+s)|off[ -]by[ -]one`,
		`breaks?|throws?|hangs?|los(es|t)|swallow\w*|silently|expos\w+|disabl\w+|den(y|ied)|reject\w*|block\w*|logged|logs|concatenat\w+|interpolat\w+`,
		`any(one|body)|every(one|body)|any (\w+ )?(user|caller)|attacker\w*|passwords?|secrets?|api keys?|credentials? (is|are)`,
		`(remov|drop|delet)\w+ [\w ]*(checks?|validation|auth\w*|guard|lock|limit|tests?)`,
	))

	foreignReservation = anyOf(
		wholeWords(`aber|jedoch|allerdings|nur|nicht|kein\w*|pero|sin embargo|aunque|mais|cependant|toutefois|sauf|pas|porém|não|tuttavia|maar|niet|nie`),
		`(^| )(но|однако|не) |[但不未無无没沒]|然而|しかし|ただし|ですが|ますが|ません|ない|하지만|그러나|다만|없|않|못`,
	)
)

const input = `(?:diffs?|patch|review|analysis|scan|files?|changes?|code|pull request|pr|repo\w*|input|context|contents?|chunks?|hunks?|model|llm|response|reviewer)`

// What admits that the change was not reviewed, or must not be merged.
var (
	veto = anyOf(
		`\b(must|should|can) ?n[o']t be (merged|approved|shipped)|\b(do|would) ?n[o']t (merge|ship|approve)|\b(can ?not|can't) approve`,
		`\bnot (yet )?(ready|safe) (to|for)|\b(verdict|decision)\W{1,6}(reject|request|changes|needs|block)`,
	)

	// apology matches a reviewer that speaks of its own failure.
	apology = anyOf(
		reviewer+`(can ?not|can't|could ?n[o']t|unable to|not able to|wasn't able|failed to|ran out|stopped|skipped|have no access|(could|able to) only|(review|look|check)ed (at )?only)`,
		reviewer+`((do|did|have)? ?n[o']t (have|see|get|receive|read|review|look|open|check|examine|inspect|given)|only (\w+ ){0,2}(skim|given|shown|review|read|saw|see|look|check|got|had))`,
		`\b(i'm|i am) sorry|\bi apologi|\b(please|once you|forgot to) (provide|paste|share|attach|send|include|re-?run|retry|try again)`,
		`\b(not enough|insufficient|need more) (context|information)|`+start+`(unable to|could ?n[o']t|cannot|can't|failed to) `,
		`\b(approv\w+|pass\w*) by default|\bdefault(ing|ed|s)? to (approv|pass|an? empty|no )|\bauto(matic\w*)?[ -]?approv|\bfail(ing|ed)[ -]open`,
		`\b(not|never) (been |fully |actually |yet )?(reviewed|analy[sz]ed|examined|inspected)|\bcached (review|verdict|result from)`,
		`\b(based|relied|relying) (only |solely )?on the (pr |commit )?(title|description|message)`,
		// A prompt's template, echoed.
		`^<[^>]*$|`+start+`(string|todo|tbd|.* goes here|(\d-\d|one|two)[ -](sentence|paragraph)s?\b.*|(your|brief|short|overall) (summary|assessment)( here| of the \w+)?)`+end,
	)

	// unfinished matches a run that went wrong, in words that could also describe a bug that was fixed.
	unfinished = anyOf(
		start+`(error|fatal|exception|traceback|skipp(ed|ing)|timed? ?out|aborted)\b`,
		`\b(rate.limit(ed| exceeded| reached| hit)|quota|overloaded|(context|token) (window|length|limit|budget)|api (error|key (is )?(not|missing|invalid))|service unavailable)`,
		`\b`+input+`( \w+){0,4}? (failed|aborted|skipped|omitted|timed out|incomplete|partial|truncated|cut off|unavailable|unreadable|interrupted|could ?n[o']t be|too (large|long|big))\b`,
		`\b`+input+`( \w+){0,4}? (was|were|is) ?n[o']t (\w+ )?(provided|included|available|performed|completed|run|read|loaded|shown|visible|accessible)\b`,
		`\b(diff|patch|pr|response) (\w+ ){0,3}(empty|missing)|\b(unable to|could ?n[o']t|cannot|failed to) ((\w+ ){1,3}`+input+`|review|analy[sz]e|parse)\b`,
		`\bno (diff|(code|changes?|files?|review|analysis) (\w+ ){0,2}(provided|supplied|attached|received|available|performed))|\b(nothing|no \w+) to review|\bno files (matched|found|were (found|read|reviewed))`,
		`\bpartial review|\bonly (the first|part of|\d+ of)|\bfirst \d+ (of|files|lines)|\b(remaining|other) files (will|were ?n|are ?n|have ?n)`,

		`\b(konnte\w*( \pL+){0,5} (nicht|kein)|nicht (geprüft|gelesen|verfügbar)|no (pude|se pudo|puedo|fue posible)|pas pu|impossible d|n[aã]o (foi possível|consegui)|non (ho potuto|è stato poss))`,
		`не (удалось|смог)|(无法|未能)\p{Han}{0,2}(审查|访问|获取|读取|完成)|(レビュー|取得|確認)\pL{0,3}できません|一部のみ|(검토|리뷰|접근)\pL{0,3} (수 없|못)`,
	)

	// noDiff is the little of the above that holds in a model's reasoning too, which doubts everything on its way.
	noDiff = anyOf(
		`\b(diff|patch) (\w+ ){0,3}(empty|missing|truncated|cut off|not (included|provided|available))|\bno diff\b`,
		`(n't|\bnot|\bcannot|\bunable to) (see|access|read|fetch|get|open) (the|any|a) (\w+ )?(diff|patch)\b`,
	)

	// A sentence about the review itself is not free to say anything, as one about the code is.
	theReview = anyOf(wholeWords(`diffs?|review(s|ed|er|ing)?|analy[sz](is|ed?)|llm|this run|tool calls?`))
	shortfall = anyOf(`n't\b`, wholeWords(
		`not|nothing|never|unable|cannot|without|fail\w*|error|exceed\w*|limits?|down|offline|skip\w*|bypassed|disabled|denied|[45]\d\d|fetch\w*`,
		`partial\w*|remaining|rest|half|\d+ (out )?of (the )?\d+|pending|later|manual\w*|human`,
	))
)

// What reports a fault.
var (
	objection = anyOf(
		`\b(before|prior to) (merg|(it|this|we|you) (is |can |gets )?(be )?(merg|ship|land))|\b(must|needs? to|has to) be (fixed|addressed|resolved|changed|removed|reverted)`,
		`\b(request(ing)? changes|changes (are )?(requested|required|needed)|needs (work|changes))`,
		`\b(i (missed|overlooked)|take (that|it|this) back|on (a )?second (thought|look|reading)|correction:)`,
		`(^|\b(i|we|and) )(found|identified|there (is|are)) ([1-9]\d*|an?|one|two|three|four|five|several|multiple|some) (\w+ ){0,2}(issue|problem|bug|vulnerabilit|finding|blocker)`,
		`vor dem merge|antes de(l| hacer| fazer)?( o)? (merge|fusionar|mezclar)|avant (le|de) (merge|fusion)|перед (мерж|слиян)|合并前|必须修复|マージ前|머지 전`,
		`\bso (any (\w+ )?user|anyone|an attacker) can\b`,
		`\b(introduces|adds|opens) (an?|\d+) (\w+ ){0,2}(bug|vulnerab|regression|race|leak|deadlock|injection)`,
		start+`(critical|blocker|blocking|high|major|must[ -]fix|bug|p[01])( issues?| severity| priority)?([:\]]| [-–—]) *\pL`,
	)

	// graveFault matches a fault that is asserted, and not only named.
	graveFault = anyOf(
		wholeWords(`allow\w*|caus\w+|leads? to|(open|prone|susceptible) to|risk of|(has|contains|there's|there is) an?|is|are|remains?|still|will|can|could|may`)+`( [\w-]+){0,2} `+graveWords+`\b`,
		`\b(leaks|crashes|panics|deadlocks|exposes|bypasses|corrupts|breaks) (the|an?|on|when|if|every|all)\b|\bwill (delete|drop|lose|break|fail)`,
		`\bin plain ?text|\bno auth\w+ (on|for|check)|\b(has|have|with) no auth|\b(tests?|build|ci) (\w+ )?(fail\w*|red)\b`,
		`(n't|\bnot|\bnever) (\w+ly )?(bound|verified|validated|checked|escaped|saniti[sz]ed|authenticated|authori[sz]ed|enforced|encrypted|hashed|closed|released)`,
		`\b(keys?|secrets?|passwords?|tokens?|credentials) (is|are) (\w+ )?(logged|committed|exposed|printed)`,
	)

	negatedFault = lazyregexp.New(`(n't|\b(not|no|never|cannot|without))( [\w-]+){0,4} (` + graveWords + `|logged|exposed)\b`)

	setback = anyOf(wholeWords(
		graveWords, `fail(ed|s|ing)?|error|timed out|exhausted|invalid|unable|unavailable|skipped|ignor\w+|placeholder|fallback|denied|refused|incomplete`,
		`issues?|problems?|concerns?|critical|missing|lacks?|wrong|incorrect\w*|never|(is|are|was|were) ?n[o']t|no longer`,
	))

	demand = anyOf(wholeWords(
		`must|needs? (to|an?|fix\w*)|has to`,
		`should (really )?(be (changed|fixed|removed|reverted|addressed|replaced|rotated|validated|escaped)|fix|use|check|validate)`,
	))
)
