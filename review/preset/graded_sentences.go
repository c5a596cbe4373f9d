package preset

import "github.com/reviewpost/reviewpost/internal/lazyregexp"

var (
	codeSpan = lazyregexp.New("``.+?``|`[^`]+`")

	// abbreviation also matches initials and dotted forms, such as "e.g." and "U.S.".
	abbreviation = lazyregexp.New(`(?i)(?:^|[\s(\[])(?:vs|cf|etc|viz|approx|incl|excl|resp|fig|eq|sec|ver|rev|al|mrs?|ms|dr|prof|inc|ltd|(?:\pL\.)*\pL)\.`)
	sentenceEnd  = lazyregexp.New(`[.!?]["'”’)*_]*\s+["'“‘(*_]*\p{Lu}`)
)

// countSentences counts too few where it is in doubt, since too many refuse a post.
func countSentences(text string) int {
	text = abbreviation.ReplaceAllString(codeSpan.ReplaceAllString(text, "Code"), " ")
	return len(sentenceEnd.FindAllString(text, -1)) + 1
}
