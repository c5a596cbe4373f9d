package preset

import (
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/internal/markdown"
)

// A VoiceRule is something that a comment under [Plain] should not contain.
type VoiceRule string

// The rules of the voice.
const (
	VoiceSeverityLabel VoiceRule = "severity_label"
	VoiceEmoji         VoiceRule = "emoji"
	VoiceFlourish      VoiceRule = "flourish"
	VoiceSoftener      VoiceRule = "softener"
	VoiceOpener        VoiceRule = "opener"
	VoiceBackReference VoiceRule = "back_reference"
	VoiceDisclosure    VoiceRule = "ai_disclosure"
	// VoiceMarkup is a heading, a bullet or bold text in a comment of one thought.
	VoiceMarkup VoiceRule = "markup"
)

// A VoiceFault is the first words of a text that break one rule.
type VoiceFault struct {
	Rule VoiceRule
	Text string
}

const severityWord = `(?:critical|blocker|high|medium|low|major|minor|nit(?:pick)?|warning|p[0-3])`

var voice = []struct {
	rule    VoiceRule
	pattern *lazyregexp.Regexp
}{
	{VoiceSeverityLabel, anyOf(`\B\[`+severityWord+`\]`, `(?m:^)[\s*_#]*`+severityWord+`(?:[*_]*:|\*\*)`, `\bseverity:`)},
	{VoiceEmoji, anyOf(`[\x{1F000}-\x{1FAFF}\x{2600}-\x{27BF}\x{2B50}\x{2B55}\x{231A}\x{231B}\x{23E9}-\x{23FA}]|.\x{FE0F}`, `(?:^|\s):(?:[a-z][a-z_]+|[+-]1):\B`)},
	{VoiceFlourish, anyOf(`(?:\bnot|n['’]t) (?:just|only|merely)\b[^.\n]{0,80}?(?:—| -- |\bbut\b)`, `(?:\bnot|n['’]t)\b[^.\n—]{0,80}— ?(?:it|that|this)(?:['’]s| is)\b`)},
	{VoiceSoftener, anyOf(`\bI (?:think|believe|feel|(?:would )?(?:recommend|suggest))\b`, `\bI['’]d (?:recommend|suggest)\b`, `\bit (?:seems|appears)\b`, `\b(?:perhaps|maybe) consider\b`, `\byou (?:might|may) want to\b`)},
	{VoiceOpener, anyOf(`^\s*(?:(?:great|nice|good|awesome|excellent|solid) (?:pr|change|work|job|stuff)|thanks for|thank you for|looks (?:good|great))\b`)},
	{VoiceBackReference, anyOf(`\b(?:at )?the (?:location|line|code) above\b`, `\bas (?:previously )?(?:mentioned|noted|stated)\b`, `\bsee above\b`)},
	{VoiceDisclosure, anyOf(`\b(?:generated|written|reviewed) (?:by|with) (?:an? )?(?:ai|llm|language model|bot|claude|chatgpt|copilot)\b`, `\bai[- ](?:generated|assisted)\b`, `\bas an ai\b`)},
}

var markup = lazyregexp.New(`(?m)^(?:#{1,6}|[-*+]) .*|\*\*[^*\n]+\*\*`)

// CheckVoice returns the rules of [Plain]'s voice that a comment, header or reply
// breaks outside its code and quotations. The preset rewrites nothing, so run this
// in a [review.Triage], or on a model's draft. It knows English only.
func CheckVoice(text string) []VoiceFault {
	var prose strings.Builder
	markdown.MapProse(text, func(stretch string) string {
		// A letter stands in for the code, so that what follows it starts no line.
		prose.WriteString(stretch + "x")
		return stretch
	})
	words := quotedLine.ReplaceAllString(strings.TrimSuffix(prose.String(), "x"), "")
	if first := strings.TrimSpace(text); strings.HasPrefix(first, "`") {
		words = "x" + words
	}

	var faults []VoiceFault
	for _, v := range voice {
		if found := v.pattern.FindString(words); found != "" {
			faults = append(faults, VoiceFault{v.rule, strings.TrimSpace(found)})
		}
	}
	// Several headings or bullets are several thoughts, for which they are allowed.
	if found := markup.FindAllString(words, 2); len(found) == 1 {
		faults = append(faults, VoiceFault{VoiceMarkup, found[0]})
	}
	return faults
}
