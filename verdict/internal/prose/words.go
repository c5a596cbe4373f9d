package prose

import "github.com/reviewpost/reviewpost/internal/lazyregexp"

// The vocabulary, in lower case. It is English, with the commonest words of a few
// other languages. A harmless phrase that is missing here costs a refusal.

var (
	oneSentence = lazyregexp.New(`(?:[^.!?。！？\n]|[.!?]+[^\s.!?])+[.!?。！？]*`)
	clauseBreak = lazyregexp.New(`[:;—–] | - |, (and|so|which|where|meaning) | and (it|they|this|that|there) | so `)
	label       = lazyregexp.New(`^(?:\S+ ){0,2}\S+: (.)`)
	codeOrTag   = lazyregexp.New("`[^`]*`|</?[A-Za-z_]+>|<!--|-->|<\\|\\w+\\|>|[\\w/-]*\\w\\.[a-z]\\w{0,3}\\b")
)

const (
	faults = `(?:issues?|problems?|bugs?|concerns?|findings?|vulnerabilit\w+|defects?|flaws?|errors|regressions?|risks?|blockers?|violations?|` +
		`objections?|comments?|suggestions?|remarks|feedback|nits|secrets|credentials|leaks?|races?|race conditions?|injections?|smells|warnings|failures|surprises|red flags)`

	// changes are what it is good news to have none of, though they are no faults.
	changes = `(?:changes?|impact|implications|(?:side )?effects?|dependencies|action|(?:new )?attack surface|user input|untrusted input)`

	someWords = `(?: [\w'/-]+,?){0,4}`
	findVerbs = `(?:find|found|see|saw|spot\w*|notice\w*|identif\w+|detect\w*|observe\w*|have|introduce\w*|raise\w*|contain\w*|reveal\w*|add|pose|flag\w*)`
	reviewer  = `\b(?:i|we)(?:'ve|'m|'ll| have| had| am| was| were| will)?(?: (?:\w+ly|also|just|now|then))? `
	subject   = `(?:diffs?|patch|review|analysis|scan|files?|changes?|code|pull request|pr|repo\w*|input|context|contents?|chunks?|hunks?|model|llm|response|reviewer)`
)

// Phrases that sound bad, and are not.
var (
	denial = lazyregexp.New(`(?:\b(?:but|and) (?:i )?(?:found |did |could |do |have )?)?(?:` +
		`(?:\b(?:no|zero|0|without|free (?:of|from))|(?:\b\w+n't|\bnot|\bcannot|\bunable to) ` + findVerbs + `)` + someWords + ` (?:` + faults + `|` + changes + `)\b` +
		`(?:(?:,| or| nor|, or)` + someWords + ` (?:` + faults + `|` + changes + `)\b)*(?: (?:is |are |were )?(?:needed|required|remains?|(?:that |worth |to )[\w' -]*))?|` +
		`(?:\bnothing|(?:\b\w+n't|\bnot) ` + findVerbs + ` (?:anything|a way|any \w+ (?:for which|where|that) [\w' -]*))\b(?: (?:else|here|in th\w+ \w+))?(?: (?:to|that|worth|of|needs?|requir\w+|stood|stands|looks|seems|is|was) [\w' -]*| \w+)?|` +
		`(?:\b(?:critical|high|major|medium|minor|low|blocking|security|\w+) ){0,2}\b(?:` + faults + `|critical|high|major|medium|minor|low)(?: found)? ?[:|=] ?(?:none|no|0|n/a)(?:$|[.,|]| found| \||\s*$)|^\W*none(?: found)?\W*$|` +
		`\b(?:(?:low|minimal|negligible)[ -]risk|risk(?: level)?(?: is|:) (?:very )?(?:low|minimal))\b|` +
		`\b(?:keine\w*|aucune?|pas de|sin|ning[uú]n\w*|nenhum\w*|sem|nessun\w*|geen|brak|no (?:se )?\pL+|n[aã]o (?:foram )?encontr\pL+|non ho \pL+)(?: \pL+){0,2} ` +
		`(?:probl\pL+|fehler|mängel|befunde|einwände|anmerkungen|error[ei]s?|erreurs?|erros?|hallazgos|remarques?)|` +
		`(?:проблем|замечаний|ошибок) (?:не \pL+|нет)|не \pL+ (?:проблем|ошибок)|(?:未|没有?|沒有|无)(?:发现|發現)?\p{Han}{0,6}(?:问题|問題|风险|缺陷)|` +
		`(?:問題|指摘)\pL{0,6}(?:ありません|なし|見つかりません|見当たりません)|(?:문제|이슈)[\pL ]{0,10}(?:없|않았|못했))`)

	// notOfFaults matches a denial of a safeguard, as in "no protection against injection".
	notOfFaults   = lazyregexp.New(`\b(against|for|from|prevent\w*|fix\w*|longer|handl\w+|check\w*|tests?|review\w*|guard\w*|access)\b.* (` + faults + `|` + changes + `)\b|\bno changes? (was|were)|\bnothing (to|was) (review|analy|read|check)|\bnothing (prevents|stops|checks|guards|validates|closes)`)
	ofOtherFaults = lazyregexp.New(`\b(other|else)\b`)

	innocent = lazyregexp.New(`\b(error|failure|exception)[ -](handl\w+|paths?|messages?|cases?|codes?|types?|wrapping|branch\w*|modes?|responses?)\b|` +
		`\b(regression|race|leak) (tests?|detector)|\bdependency injection|\bbug[ -]?fix\w*|\b(non|not)[ -](breaking|blocking)|\b(issue|bug) #\d+|\bhigh[ -](level|quality|confidence)|` +
		`\b(can|may) (safely )?be (safely )?(merged|approved)|\bas (it|they) should|\b(does|do|did|should) ?n[o']t (change|alter|affect|touch|break|modify)\b|` +
		`\b(everything|all|what) i need\b|\b(empty (list|array|findings)|(list|array) is empty)( because)?|` +
		`^(\W*note:)? ?` + reviewer + `(did ?|could ?|have ?)?n[o']t (run|execute)[\w ]* (tests?|suite|build)\b[\w ]*(, (as|since) [\w ]*)?`)

	// topic matches what a change cures or a reviewer looked for, to the end of its sentence.
	topic = lazyregexp.New(`\b(fix(es|ed|ing)|resolv(es|ed|ing)|address(es|ed|ing)|prevent(s|ing)|avoid(s|ing)|eliminat(es|ing)|mitigat(es|ing)|corrects|(guards?|protects?) against|handles) [^;]*|\b(removes|deletes|drops) (an? |the |some )?(unused|dead|obsolete|deprecated|duplicate|redundant|stale|old|legacy|unnecessary)\b|` +
		`^[^;,]*\b(has been|have been|is|are|was|were) (now |all |\w+ly )?(fixed|resolved|addressed|handled|gone)\b|` +
		`\b(review|check|look|scan|analy[sz]|examin|search|inspect|audit|focus)(e?d|ned|ing)\b[^;,]*? (for|focusing on) [^;]*`)
)

// What makes a sentence harmless, if it has no reservation.
var (
	goodWhole = lazyregexp.New(`\b(looks?|seems?|appears?|is|are|all|everything|overall)( \w+ly| to be| very| all)? (good|great|fine|correct|clean|safe|solid|sound|ok|okay|clear|in order|ready)\b|` +
		`\blgtm\b|\bchecks? out\b|\b(ready|safe|good|ok|happy) (to|for) (merge|go|ship|approve|production)|\bship it\b|\bapprov(e|ed|ing)\b|` +
		`\b(in ordnung|sieht gut aus|todo (est[aá] )?(bien|correcto)|se ve bien|tout (est|semble) (bon|correct)|rien à signaler|tudo (certo|bem|ok)|tutto (ok|bene))|всё (хорошо|в порядке)`)

	goodPart = lazyregexp.New(`\b(good|great|nice(ly)?|excellent|fine|correct(ly)?|clean(ly|er)?|clear(ly|er)?|safe(ly|r)?|solid|sound|well|proper(ly)?|neat|tidy|thorough|adequate(ly)?|appropriate(ly)?|` +
		`sufficient|comprehensive|reasonable|sensible|idiomatic|consistent(ly)?|straightforward|simple|simpler|faster|trivial|mechanical|readable|compatible|equivalent|accurate|` +
		`pass(es|ed|ing)?|green|cover(s|ed)?|unchanged|unaffected|preserv(es|ed)|intact|match(es)?|follows|handles|handled|fixed|resolved|addressed|as (expected|intended|described)|` +
		`(tests?|docs|documentation|readme|changelog) (were |was |are |is )?(added|updated|included))\b|[👍✅🎉🚀]`)

	description = lazyregexp.New(`^\W*((summary|overview): )?((this|the|these) (\w+ )?(pr|mr|pull request|merge request|changes?|changeset|patch|diff|commits?|update|refactor\w*)\b:?|it|this)? ?(\w+ly |only |just |also )?` +
		`($|(add|renam|mov|bump|updat|upgrad|refactor|extract|replac|document|implement|simplif|clean|migrat|regenerat|fix|resolv|address|improv|split|wrap|switch|convert|pin|touch|remov|delet|drop|introduc|extend|correct|tighten|consolidat|reformat|reorder|chang|mak|enabl|us|switch|wait|align|standardi[sz])(e?s|ies)\b|(fix|add|update|bump|refactor|feat|chore)\b.*\w$)|` +
		`^\W*(an? |this is an? )?(small |simple |pure |minor )?(docs?|documentation|tests?|comments?|formatting|rename|refactor\w*|version bump|dependency (bump|update))([ -]only)?( changes?)?\W*$`)

	handover = lazyregexp.New(`^\W*((sure|okay|ok|certainly|alright)\W+)?(here('s| is| are| you go)|below (is|are)|(after|having|based on) (\w+ )?(review|analy|examin|read|look|check)|` +
		`(now )?let me (\w+ly )?(review|analy[sz]e|look|check|read|examine|write|provide)|` +
		reviewer + `(review|analy[sz]|examin|read|check|look|complet|finish|verif|trac|ran\b|run\b|inspect|went through|gone through|compar|walk|confirm|test|start|begin|return))|^\W*i have\W*$|` +
		`^\W*(\d{4}-\d\d-\d\d[ t][\d:.,z+]+\W*)?(info|debug)\b|^(loaded cached credentials|(reading|running|scanning|scanned|linting|analy[sz]ing|reviewing|checking|processing|compiling|downloading|starting|finished|done in)\b|[$+] )`)

	signOff = lazyregexp.New(`^\W*(please )?(let me know|feel free|happy to|(i )?hope (this|that)|if you('d| would| need| want| have| like)|would you like|(many )?thank)|` +
		`\b(danke|gracias|merci|obrigad|grazie|av[ií]same|h[aá]zmelo saber|n'hésitez|bescheid)|спасибо|дайте знать|谢谢|告诉我|ご確認|お知らせ|감사|알려`)

	// stockWords matches a heading or a label made only of the words that frame any review.
	stockWords = lazyregexp.New(`^(\PL|\b(the|my|a|an|of|for|in|as|is|and|this|your|requested|code|pr|pull|request|review(ed)?|security|results?|verdict|decision|summary|overview|analysis|` +
		`assessment|conclusion|final|overall|answer|output|response|report|json|yaml|format|structured|findings|complete(d)?|done|finished|sure|ok|okay|certainly|below|above|follows|` +
		`changes?|files?|tests?|verification|checked|what|i|note|codex|assistant|tokens|used|cheers|regards|best)\b)*$`)

	// heading matches a few words that only introduce what follows, which is judged in turn.
	heading = lazyregexp.New(`^#+( \S+){1,5}$|^(\S{1,30} ){0,7}\S{1,60}[:：]\**$`)

	// leadIn matches a few words that name the review in another language.
	leadIn = lazyregexp.New(`^[^,;]{0,50}(\b(ergebnis|hier (ist|sind)|aqu[ií] (est[aá]|tienes)|resultado|voici|r[ée]sultat|segue|ecco|hier is|oto)|вот|результат|以下|如下|结果|結果|결과)[^,;]{0,50}$`)
)

// What makes a sentence reserved. A finding can hardly be worded without one of these.
var (
	contrast = lazyregexp.New(`\b(but|however|although|though|yet|except|apart from|aside from|other than|besides|unless|until|despite|nevertheless|that said|otherwise|assuming|provided that|as long as|` +
		`wait|(and|also) (i )?(found|noticed|spotted|introduces|leaves|breaks)|while (introducing|leaving|breaking)|aber|jedoch|allerdings|pero|sin embargo|aunque|mais|cependant|toutefois|porém|però|tuttavia|maar)\b|` +
		`(^| )(но|однако) |但|不过|然而|しかし|ただし|ですが|ますが|하지만|그러나|다만`)

	reservation = lazyregexp.New(`n't\b|\?|\b(no|not|never|cannot|without|neither|nor|unable|nobody|anyone|anybody|attacker\w*|lack\w*|miss(es|ed|ing)|forg[eo]t\w*|ignor\w+|` +
		`should|must|needs?|could|might|may|can|would|ought|consider|suggest\w*|recommend(ed)? (?:\w+ing|that|to)|please|ensure|make sure|worth|todo|fixme|if|once|because|note that|be aware|heads|mind|fyi|one (more |small |other )?thing|` +
		`still (open|\w+s)|too|any (\w+ )?(user|caller)|every(one|body)|instead of|twice|` +
		`partial\w*|mostly|rest|remain(ing|der)|so far|first \d+|\d+ (out )?of|only (the|a|part|\d+)|skim\w*|skip\w*|omit\w*|assum\w+|guess\w*|probably|unclear|unsure|default(s|ed|ing)? to|fall\w* ?back|placeholder|example|template|sample|stub|mock|dummy|instruct\w+|` +
		`(an?|one|two|three|four|five|some|several|few|\d+)( \w+){0,2} (findings?|comments?|notes?|things?)|issues?|problems?|concern\w*|risk\w*|defects?|flaws?|errors?|exceptions?|fail\w*|warn\w*|caution|caveat|nits?|nitpicks?|typos?|critical|severe|serious|major|` +
		`wrong\w*|incorrect\w*|invalid|bad|poor|weak\w*|slow\w*|stale|dead|dangerous|suspicious|breaks?|throws?|hangs?|los(es|t)|swallow\w*|silently|expos\w+|disabl\w+|den(y|ied)|reject\w*|block\w*|` +
		`passwords?|secrets?|api keys?|credentials? (is|are)|logged|logs|concatenat\w+|interpolat\w+|off[ -]by[ -]one|un(used|checked|handled|bounded|tested|validated|escaped|closed|reviewed|resolved|available|related)|` +
		`(remov|drop|delet)\w+ [\w ]*(checks?|validation|auth\w*|guard|lock|limit|tests?)|nicht|kein\w*|pas|não|non|niet|nie)\b|(^| )не |[不未无無没沒]|ません|ない|없|않|못|[❌⚠🔴🚨⛔]`)

	// offerToFix matches a sign-off that refers to a finding, as in "Shall I fix the loop?".
	offerToFix = lazyregexp.New(`\b(fix|patch|address|correct|resolve|rewrite)\b|\b(the|this|that|these|those)` + someWords + ` (` + faults + `|missing)\b`)

	// removal matches a description that may be the finding itself.
	removal = lazyregexp.New(`\b(removes|deletes|drops)\b`)
)

// What is alarming even in the summary of an approval.
var (
	veto = lazyregexp.New(`\b((must|should|can) ?n[o']t be (merged|approved|shipped)|do ?n[o']t (merge|ship|approve)|(can ?not|can't) approve|not (yet )?(ready|safe) (to|for)|(verdict|decision)\W{1,6}(reject|request|changes|needs|block))`)

	objection = lazyregexp.New(`\b((before|prior to) (merg|(it|this|we|you) (is |can |gets )?(be )?(merg|ship|land))|(must|needs? to|has to) be (fixed|addressed|resolved|changed|removed|reverted)|` +
		`request(ing)? changes|changes (are )?(requested|required|needed)|needs (work|changes)|` +
		`i (missed|overlooked)|take (that|it|this) back|on (a )?second (thought|look|reading)|correction:)|` +
		`(^|\bi |\bwe |\band )(found|identified|there (is|are)) ([1-9]\d*|an?|one|two|three|four|five|several|multiple|some) (\w+ ){0,2}(issue|problem|bug|vulnerabilit|finding|blocker)|` +
		`^\PL*(critical|blocker|blocking|high|major|must[ -]fix|bug|p[01])( issues?| severity| priority)?([:\]]| [-–—]) *\pL|\b(introduces|adds|opens) (an? |\d+ )(\w+ ){0,2}(bug|vulnerab|regression|race|leak|deadlock|injection)`)

	// apology matches a reviewer that speaks of its own failure.
	apology = lazyregexp.New(reviewer + `(can ?not|can't|could ?n[o']t|unable to|not able to|wasn't able|failed to|ran out|stopped|skipped|(do|did|have) ?n[o']t (have|see|get|receive|read|review|look|open|check|examine|inspect)|have no access|` +
		`only (\w+ ){0,2}(review|read|saw|see|look|check|got|had)|(could|was able to) only|(review|look|check)ed (at )?only)|` +
		`\b(i'm|i am) sorry|\bi apologi|\b(please|once you|forgot to) (provide|paste|share|attach|send|include|re-?run|retry|try again)|\b(not enough|insufficient|need more) (context|information)|` +
		`\b(approv\w+|pass\w*) by default|\bdefault(ing|ed|s)? to (approv|pass|an? empty|no )|\bauto-?approv|\bfail(ing|ed)?[ -]open|\b(not|never) (been |fully |actually |yet )?(reviewed|analy[sz]ed|examined|inspected)|` +
		`\bbased (only |solely )?on the (pr |commit )?(title|description|message)|^<[^>]*$|^\W*(string|todo|tbd)\W*$`)

	// unfinished matches a run that went wrong, in words that could also describe a bug that was fixed.
	unfinished = lazyregexp.New(`^\W*(error|fatal|exception|traceback|skipp(ed|ing)|timed? ?out|aborted)\b|\b(rate.limit(ed| exceeded| reached| hit)|quota|overloaded|(context|token) (window|length|limit|budget)|api (error|key (is )?(not|missing|invalid))|service unavailable|internal server error)|` +
		`\b` + subject + `( \w+){0,4}? (failed|aborted|skipped|omitted|timed out|incomplete|partial|truncated|cut off|unavailable|unreadable|interrupted|could ?n[o']t be|too (large|long|big)|(was|were|is) ?n[o']t (\w+ )?(provided|included|available|performed|completed|run|read|loaded|shown|visible|accessible))\b|` +
		`\b(diff|patch|pr|response) (\w+ ){0,3}(empty|missing)|\b(unable to|could ?n[o']t|cannot|failed to) (\w+ ){1,3}` + subject + `\b|\b(unable to|could not|cannot|failed to) (review|analy[sz]e|parse)|` +
		`\bno (diff|code|changes?|files?|review) (\w+ ){0,2}(provided|supplied|attached|received|available|performed|to review)|\bnothing to review|\bpartial review|\bonly (the first|part of|\d+ of)|\bfirst \d+ (of|files|lines)|` +
		`\b(konnte\w*( \pL+){0,5} nicht|nicht (geprüft|gelesen|verfügbar)|no (pude|se pudo|puedo|fue posible)|pas pu|impossible d|n[aã]o (foi possível|consegui)|non (ho potuto|è stato possibile))|не (удалось|смог)|` +
		`(无法|未能)\p{Han}{0,2}(审查|访问|获取|读取|完成)|(レビュー|取得|確認)\pL{0,3}できません|(검토|리뷰|접근)\pL{0,3} (수 없|못)`)

	// A sentence about the review itself is not free to say anything, as one about the code is.
	theReview = lazyregexp.New(`\b(diffs?|review(s|ed|er|ing)?|analy[sz](is|ed?)|llm|this run|tool calls?)\b`)
	shortfall = lazyregexp.New(`n't\b|\b(not|never|unable|cannot|without|fail\w*|error|exceed\w*|limit\w*|skip\w*|bypass\w*|disabled|denied|partial\w*|remaining|rest|half|pending|later|manual\w*|human|4\d\d|5\d\d|relied|fetch\w*)\b`)

	graveFault = lazyregexp.New(`\b(vulnerab\w+|injection|xss|csrf|ssrf|traversal|exploit\w*|bypass\w*|insecure|unsafe|unauthori[sz]ed|unauthenticated|unsaniti[sz]ed|leak\w*|race|deadlocks?|crash\w*|panics?|overflows?|` +
		`data loss|corrupt\w*|broken|bugs?|regressions?|plain ?text|hard-?coded|security (hole|flaw|issue|risk)|no auth\w+|(tests?|build|ci) (is |are )?(fail\w*|red))\b`)

	// cure matches a sentence about a fault that is past.
	cure = lazyregexp.New(`\b(fix(es|ed|ing)|(the|this|a|good|correct|clean|\w+al) fix|resolv|address(es|ed)|prevent|avoid|eliminat|mitigat|guard|protect|clos(es|ed|ing)|plug|handl(es|ed)|correct|gone|previous|earlier|old|used to|no longer (crash|leak|panic|vulner|hard)|` +
		`instead of|replac|remov|cover|reproduc|rules? out|safe|behebt|behoben|corrig|soluciona)|исправ|修复|修正|解决|수정`)

	// demand matches what makes the turn of a sentence a finding.
	demand = lazyregexp.New(`\b(must|needs? to|should (be|not)|missing|never|no longer|wrong|incorrect\w*|breaks?|fails?|expos\w+|logged|logs|password|secret|anyone|not (check|validat|clos|escap|sanit|handl)\w+)\b`)
)
