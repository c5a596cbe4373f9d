package verdict

import (
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/console"
)

var (
	jsonStart = lazyregexp.New(`^\s*(\{|\[\s*([\[\]{"]|/[/*]|$)|//|/\*)`)

	// verdictKey matches YAML that was meant as a verdict, whatever is wrong with it.
	verdictKey = lazyregexp.New(`(?im)^["']?(findings|decision|verdict|summary|actions|head_?sha|failure)["']?:|^ *- +\w+:\s`)

	// commandStart matches the first line of a diff, of XML or of a CI system's commands.
	commandStart = lazyregexp.New(`^\s*(diff |--- \S.*\n\+\+\+ |Index: |<\?xml|<checkstyle|::[a-z]|##vso\[)`)

	// introducesJSON matches words and a colon before JSON, which are valid YAML too.
	introducesJSON = lazyregexp.New(`(?m)^[A-Z][^:\n]*:\s*(\[\s*)?\{\s*"`)

	capitalised = lazyregexp.New(`(?m)^[A-Z][a-z].*`)

	modelsSentence = lazyregexp.New(`(?m)^(No (issues|problems|findings)|I|There|The|This|Note:) .*`)

	xmlRoot = lazyregexp.New(`^\s*(?:<[?!][^>]*>\s*)*<([A-Za-z][\w:-]{0,30})`)
)

func isJSON(text string) bool { return jsonStart.MatchString(text) }

func hasVerdictKey(text string) bool { return verdictKey.MatchString(text) }

// opening returns as much of text as shows what it is.
func opening(text string) string { return text[:min(len(text), 16<<10)] }

// opensAsToolOutput reports whether text starts, after any banners, in one of the
// formats that are neither JSON nor YAML.
func opensAsToolOutput(text string) bool {
	if isJSON(text) {
		return false
	}
	start := console.TrimChatter(plainText(opening(text)))
	return (commandStart.MatchString(start) || console.Opens(start) || blank(start) && console.IsIntroduced(text)) && textReader(text).read != nil
}

// looksLike describes input that is in no known format.
func looksLike(text string) string {
	text = plainText(opening(text))
	if m := xmlRoot.FindStringSubmatch(text); m != nil {
		return fmt.Sprintf("XML or HTML with the root <%s>", m[1])
	}
	if isJSON(text) {
		return `JSON with no list of "findings"`
	}
	first, _ := console.CutLine(strings.TrimSpace(text))
	kind := "plain text"
	for line := range strings.Lines(text) {
		if console.IsTrouble(strings.TrimRight(line, "\r\n")) || hasPrefixFold(line, "error") {
			kind = "a crash or a usage message"
		}
	}
	return fmt.Sprintf("%s, starting %.100q", kind, excerpt(first))
}

// notVerdict words the refusal of input that looks like something else.
func notVerdict(looks string) string {
	families, _ := FormatNames()
	return "not a verdict in any known format: the input looks like " + looks + ". The formats are " + strings.Join(families, ", ") +
		`; a review with nothing to say is {"findings": []}`
}
