package prose

import (
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

// The vocabulary of harmless sentences, in lower case. It is English, with the commonest
// phrases of a few other languages. One that is missing here costs a refusal.

func anyOf(patterns ...string) *lazyregexp.Regexp { return lazyregexp.New(strings.Join(patterns, "|")) }

// wholeWords matches any of the patterns as whole words.
func wholeWords(patterns ...string) string { return `\b(?:` + strings.Join(patterns, "|") + `)\b` }

const (
	start, end = `^\PL*`, `\PL*$`

	someWords    = `(?: [\w'/-]+,?){0,4}`
	restOfClause = `[\w' -]*`

	reviewer = `\b(?:i|we)(?:'ve|'m|'ll| have| had| am| was| were| will)?(?: (?:\w+ly|also|just|now|then))? `

	faults = `(?:issues?|problems?|bugs?|concerns?|findings?|vulnerabilit\w+|defects?|flaws?|errors|regressions?|risks?|blockers?|violations?|objections?|` +
		`comments?|suggestions?|remarks|feedback|nits|secrets|credentials|leaks?|races?|race conditions?|injections?|smells|warnings|failures|surprises|red flags)`

	// unwanted is what it is good news to have none of.
	unwanted = `(?:` + faults + `|changes?|differences?|impact|implications|side effects?|dependencies|action|attack surface|(?:user|untrusted) input)\b`

	notFound = `(?:\b\w+n't|\bnot|\bcannot|\bunable to) (?:find|found|see|spot\w*|notice\w*|identif\w+|detect\w*|observe\w*|have|introduce\w*|raise\w*|contain\w*|reveal\w*|add|pose|flag\w*)`

	// butI starts a turn that only leads to a denial, as in "but I found no bugs".
	butI = `(?:\b(?:but|and) (?:i )?(?:found |did |could |do |have )?)?`
)

// Phrases that sound bad, and are not.
var (
	denial = anyOf(
		// "No bugs or security issues that need attention."
		butI+`(?:\b(?:no|zero|0|without|free (?:of|from))|`+notFound+`)`+someWords+` `+unwanted+`(?:(?:,| or| nor|, or)`+someWords+` `+unwanted+`)*`+
			`(?: (?:is |are |were )?(?:needed|required|remains?|(?:that|worth|to) `+restOfClause+`))?`,
		// "Nothing else to flag."
		butI+`(?:\bnothing|`+notFound+` anything)(?: else| here| in th\w+ \w+)?(?: is| was| looks| seems)? (?:to|worth|of|needs?|requir\w+|stood|stands|that (?:should|would|needs|warrants)|i'd|`+
			`found|wrong|amiss|off|blocking|concerning|problematic|suspicious|sensitive|risky|notable|significant|major|further|left|chang\w+|breaks|touches)\b`+restOfClause,
		butI+`(?:(?:^|\b(?:found|see|saw|spotted|noticed|have) )nothing|`+notFound+` anything)(?: else| here)?`+end,
		butI+notFound+` (?:a way|any way|any \w+ (?:for which|where|that)) `+restOfClause,
		// "Critical issues: none."
		`(?:\b\w+ ){0,2}\b(?:`+faults+`|critical|high|major|medium|minor|low)(?: found)? ?[:|=] ?(?:none|no|0|n/a)(?: found)? *(?:$|[.,|])`,
		start+`none(?: found)?`+end,
		`\b(?:(?:low|minimal|negligible)[ -]risk|risk(?: level)?(?: is|:) (?:very )?(?:low|minimal))\b`,

		`\b(?:keine\w*|aucune?|pas de|sin|ning[uú]n\w*|nenhum\w*|sem|nessun\w*|geen|brak|no (?:se \pL+|he \pL+|hay|encontr\pL+)|n[aã]o (?:foram )?encontr\pL+|(?:n'ai|non ho) \pL+)(?: \pL+){0,2} `+
			`(?:probl\pL+|fehler|mängel|befunde|einwände|anmerkungen|error[ei]s?|erreurs?|erros?|hallazgos|remarques?)`,
		`(?:проблем|замечаний|ошибок) (?:не \pL+|нет)|не \pL+ (?:проблем|ошибок)`,
		`(?:未|没有?|沒有|无)(?:发现|發現)?\p{Han}{0,6}(?:问题|問題|风险|缺陷)`,
		`(?:問題|指摘)\pL{0,6}(?:ありません|なし|見つかりません|見当たりません)`,
		`(?:문제|이슈)[\pL ]{0,10}(?:없|않았|못했)`,
	)

	// badNews matches the denials that are findings or admissions, as "no protection against injection" is.
	badNews = anyOf(
		wholeWords(`against|for|from|prevent\w*|fix\w*|longer|handl\w+|check\w*|tests?|review\w*|guard\w*|access`)+`.* `+unwanted,
		`\bno changes? (was|were) (provided|supplied|found|detected)|\b(nothing|changes?|anything) to (review|analy|read|check)`,
	)

	// exceptSome matches a denial that leaves room for a finding, as "no other issues" does.
	exceptSome = lazyregexp.New(`\b(other|else)\b`)

	innocent = anyOf(
		`\b(error|failure|exception)[ -](handl\w+|paths?|messages?|cases?|codes?|types?|wrapping|branch\w*|modes?|responses?)\b`,
		`\b(regression|race|leak) (tests?|detector)|\bdependency injection|\b(bug|typo)[ -]?fix\w*|\b(issue|bug) #\d+`,
		`\b(non|not)[ -](breaking|blocking)|\bhigh[ -](level|quality|confidence)`,
		`\b(can|may) (safely )?be (safely )?(merged|approved)|\bas (it|they) should`,
		`\b(does|do|did|should) ?n[o']t (change|alter|affect|touch|break|modify)\b`,
		`\b(once|when|if|pending) (the )?(ci|checks|tests|build) (is |are |goes )?(green|pass\w*)`,
		`\b(everything|all|what) i need\b|\b(empty (list|array|findings)|(list|array) is empty)( because)?`,
		start+`(note: )?`+reviewer+`(did ?|could ?|have ?)?n[o']t (run|execute)[\w ]* (tests?|suite|build)\b[\w ]*(, (as|since) [\w ]*)?`,
	)

	// topic matches a fault that a change cures, or that a reviewer looked for.
	topic = anyOf(
		`\b((fix|resolv|address)(es|ed|ing)|(prevent|avoid)(s|ing)|(eliminat|mitigat)(es|ing)|corrects|(guards?|protects?) against|handles) [^;]*`,
		`\b(removes|deletes|drops) (an? |the |some )?(unused|dead|obsolete|deprecated|duplicate|redundant|stale|old|legacy|unnecessary)\b`,
		`^[^;,]*\b(has been|have been|is|are|was|were) (now |all |both |\w+ly )?(fixed|resolved|addressed|handled|gone)\b`,
		`\b(review|check|look|scan|analy[sz]|examin|search|inspect|audit|focus)(e?d|ned|ing)\b[^;]*? (for|focusing on|attention to) [^;]*`,
	)

	// cure matches a sentence about a fault that is past.
	cure = anyOf(
		`\b(fix(es|ed|ing)|(the|this|good|nice|correct|clean|\w+al) fix|resolv|address(es|ed)|prevent|avoid|eliminat|mitigat|guard|protect|clos(es|ed|ing)|plug|handl(es|ed))`,
		`\b(correct|repair|stops|takes care|picks up|replac|remov|covers|reproduc|rules? out|safe|gone|as intended)`,
		wholeWords(`now|previous\w*|earlier|old|used to|instead of|rather than`),
		`\bno longer (crash|leak|panic|vulner|hard|fail)`,
		`\b(behebt|behoben|corrig|soluciona)|исправ|修复|修正|解决|수정`,
	)

	// softener matches what makes a remark optional.
	softener = anyOf(wholeWords(
		`minor|nit\w*|optional\w*|cosmetic|preference|taste|acceptable|harmless|(that|which)('s| is) fine`,
		`follow-?up|future|out of scope|pre-?existing|would be (nice|good)|nice to have|consider|i would|i'd|could (be|use|add)`,
	))
)

// What makes a clause harmless, if its sentence has no reservation.
var (
	goodWhole = anyOf(
		`\b(looks?|seems?|appears?|is|are|all|everything|overall)( \w+ly| to be| very| all)? (good|great|fine|correct|clean|safe|solid|sound|ok|okay|clear|in order|ready)\b`,
		wholeWords(`lgtm|checks? out|ship it|approv(e|ed|ing)|(ready|safe|good|ok|happy) (to|for) (merge|go|ship|approve|production)`),
		`\b(in ordnung|sieht gut aus|todo (est[aá] )?(bien|correcto)|se ve bien|tout (est|semble) (bon|correct)|rien à signaler|tudo (certo|bem|ok)|tutto (ok|bene))`,
		`всё (хорошо|в порядке)|可以合并|良好`,
	)

	goodPart = anyOf(`[👍✅🎉🚀]`, wholeWords(
		`good|great|nice(ly)?|excellent|fine|correct(ly)?|right|clean(ly|er)?|clear(ly|er)?|safe(ly|r)?|solid|sound|well|proper(ly)?|neat|tidy|thorough|accurate`,
		`adequate(ly)?|appropriate(ly)?|sufficient|comprehensive|reasonable|sensible|idiomatic|consistent(ly)?|readable|compatible|improvement|faster`,
		`small|focused|minimal|self-contained|straightforward|simple|simpler|trivial|mechanical|equivalent|unchanged|unaffected|preserv(es|ed)|intact`,
		`pass(es|ed|ing)?|green|cover(s|ed)?|satisfies|meets|match(es)?|follows|handle[sd]|validated|escaped|sanitized|documented|fixed|resolved|addressed|as (expected|intended|described)`,
		`(tests?|docs|documentation|readme|changelog|references|callers|call sites) (were |was |are |is |have been )?(added|updated|included)`,
	))

	description = anyOf(
		// "This PR only renames..."
		start+`((summary|overview): )?((this|the|these) (\w+ )?(pr|mr|pull request|merge request|changes?|changeset|patch|diff|commits?|update|refactor\w*)\b:?|it|this)? ?(\w+ly |just |also )?`+
			`($|(add|renam|mov|bump|updat|upgrad|refactor|extract|replac|document|implement|simplif|clean|migrat|regenerat|fix|resolv|address|improv|split|wrap|switch|convert|pin|touch|`+
			`remov|delet|drop|introduc|extend|correct|tighten|consolidat|reformat|reorder|chang|mak|enabl|us|wait|align|standardi[sz]|rais|set|expand|adjust|modif)(e?s|ies)\b)`,
		// The title of a pull request.
		start+`(fix|add|update|bump|refactor|feat|chore)\b.*\w$`,
		// "A docs-only change."
		start+`(an? |this is an? )?(small |simple |pure |minor )?(docs?|documentation|tests?|comments?|formatting|rename|refactor\w*|version bump|dependency (bump|update))([ -]only)?( changes?)?`+end,
	)

	// removal matches a description that may be the finding itself.
	removal = lazyregexp.New(`\b(removes|deletes|drops)\b`)

	handover = anyOf(
		start+`(here you go|(here('s| is| are)|below (is|are)|this is) (\S+ ){0,3}(reviews?|analysis|assessment|results?|verdict|findings|feedback|evaluation|report|response|output|answer|json|yaml|summary|take)\b)`,
		start+`((many )?thank|(after|having|based on) (\w+ )?(review|analy|examin|read|look|check|going through)|(now )?let me (\w+ly )?(review|analy[sz]e|look|check|read|examine|write|provide))`,
		start+`(so |and )?`+reviewer+`(review|analy[sz]|examin|read|check|look|complet|finish|trac|ran\b|run\b|inspect|went through|gone through|compar|walk|test|start|begin|return|submit|provide|write|output)`,
		start+`(now )?i( now)? have( (a|the) (full|complete|clear) \w+[\w ]*)?`+end,
		// A line of a log.
		start+`(t[\d:.,z+]+\PL*)?(info|debug)\b|^(loaded cached credentials|review (finished|complete\w*|done) in \d|[$+] )`,
		`^(reading|running|scanning|scanned|linting|analy[sz]ing|reviewing|checking|processing|compiling|downloading|starting|finished|done in)\b`,
		// "Here is..." in another language.
		start+`(hier (ist|sind|is)|aqu[ií] (est[aá]|tienes)|voici|segue|ecco|oto|вот) .{0,50}$|^.{0,15}(以下|如下|결과입니다).{0,15}$`,
		// A heading or a label made only of the words that frame any review.
		`^(\PL|`+wholeWords(
			`the|my|a|an|of|for|in|as|is|was|and|this|that|s|your|you|i|me|it|all|from|to|with|on|by|what|here|now|again|below|above|follows`,
			`code|pr|pull|request|requested|diff|changes?|files?|tests?|security|merge|review|reviewed|analysis|assessment|verification|checked|results?|findings`,
			`verdict|decision|summary|overview|conclusion|note|final|overall|answer|output|response|report|json|yaml|format|structured|generated|automatically|contains|full`,
			`complete|completed|done|finished|end|sure|ok|okay|alright|certainly|understood|perfect|thanks|cheers|best|regards|codex|assistant|tokens|used`,
		)+`)*$`,
	)

	// heading matches a few words that only introduce what follows, which is judged in turn.
	heading = lazyregexp.New(`^#+(( \S+){1,2}$|( \S+)? (?i:review|summary|verdict|analysis|results?|overview|assessment)\b)|^(\S{1,30} ){0,2}\S{1,60}[:：]\**$|\bthe following:$`)

	// A few words before a colon are a heading too, if they are in a language that is not known here.
	beforeColon = lazyregexp.New(`^(\S{1,30} ){0,7}\S{1,60} ?[:：]$`)
	english     = anyOf(wholeWords(`the|is|are|of|i|my|this|what|here|and`))

	signOff = anyOf(
		start+`(please )?(let me know|feel free|happy to|(i )?hope (this|that)|if you('d| would| need| want| have| like)|would you like)`,
		`^[^,]{0,40}(\b(danke|gracias|merci|obrigad|grazie|av[ií]same|h[aá]zmelo saber|espero que|ich hoffe|j'espère|n'hésitez|bescheid)|спасибо|дайте знать|谢谢|告诉我|お知らせ|감사|알려)[^,]{0,50}$`,
	)

	// offerToFix matches a sign-off that refers to a finding, as in "Shall I fix the loop?".
	offerToFix = anyOf(wholeWords(`fix|patch|address|correct|resolve|rewrite`, `(the|this|that|these|those)`+someWords+` (`+faults+`|missing)`))
)
