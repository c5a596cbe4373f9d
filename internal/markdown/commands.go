package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// HasCommand reports whether a line of text starts with a command that GitLab
// or a bot would obey: a slash and a name, as "/close", or one of the well-known
// commands without a slash, as "bors r+" and ".deploy".
func HasCommand(text string) bool {
	for line := range strings.Lines(text) {
		if isCommand(line) {
			return true
		}
	}
	return false
}

func isCommand(line string) bool { return isSlashCommand(line) || isWordCommand(line) }

// isSlashCommand reports whether line starts with a slash and a name, then a
// space or its end. Carriage returns do not count, as GitLab removes them first.
func isSlashCommand(line string) bool { return isNameAfter("/", strings.TrimLeft(line, "\r")) }

func isNameAfter(sign, line string) bool {
	line, ok := strings.CutPrefix(line, sign)
	if !ok {
		return false
	}
	named := false
	for _, r := range line {
		switch {
		case r == '\r':
		case unicode.IsLetter(r):
			named = true
		case !named || !isDigit(r) && r != '-' && r != '_':
			return named && unicode.IsSpace(r)
		}
	}
	return named
}

// wordCommands lists the commands that are a name and then one of some verbs.
// The verb "" stands for the end of the line.
var wordCommands = [...]struct{ names, verbs []string }{
	{
		strings.Fields("bors homu"),
		strings.Fields("r r+ r- d d+ p try try- retry merge merge- delegate delegate+ cancel ping single priority"),
	},
	{
		strings.Fields("atlantis digger terrateam"),
		strings.Fields("plan apply apply-force apply-autoapprove destroy import state lock unlock cancel approve_policies help version"),
	},
	{
		strings.Fields("jenkins buildkite bot ci bugbot cursor pre-commit.ci"),
		strings.Fields("test retest build rebuild run rerun retry recheck merge rebase deploy review autofix"),
	},
	{strings.Fields("recheck reverify regate retest rebuild rerun retrigger shipit r+"), []string{"", "please"}},
	{strings.Fields("retest retrigger"), []string{"this"}},
}

// signedVerbs are the commands that follow "." or "!". Other words there are too
// often a file's name, a selector or a negation.
var signedVerbs = strings.Fields("deploy noop rollback promote release publish lock unlock wcid plan apply destroy " +
	"merge rebase backport approve test retest build rebuild retry rerun restart benchmark help")

// jenkinsPhrases act wherever they stand, with any punctuation between their words.
var jenkinsPhrases = [...][]string{{"ok", "to", "test"}, {"test", "this", "please"}, {"add", "to", "whitelist"}}

// request matches the commands that are ordinary words, and so count only as a whole line.
var (
	request = regexp.MustCompile(`(?i)^(?:` + strings.Join([]string{
		`(?:please )?(?:re-?)?(?:run|trigger|test|build) (?:this|(?:[\w/-]+ ){0,2}(?:tests?|ci|build|checks|precommit))(?: please)?`,
		`please (?:re)?(?:test|build)|\[(?:test|merge)\]|cibuild|check experimental`,
		`I have read the CLA Document and I hereby sign the CLA`,
	}, "|") + `)\s*$`)

	// requestStarts and longestRequest spare most lines the pattern.
	requestStarts = strings.Fields("please run rerun re-run trigger retrigger re-trigger test build rebuild [test] [merge] cibuild check i")
)

const longestRequest = 64

func isRequest(text string) bool {
	line, _, _ := strings.Cut(text[:min(len(text), longestRequest)], "\n")
	return len(line) < longestRequest && request.MatchString(line)
}

// isWordCommand reports whether line starts with a well-known command that has
// no slash.
func isWordCommand(line string) bool {
	name, rest := cutWord(line)
	if name == "" {
		return false
	}
	verb, _ := cutWord(rest[run(rest, blanks+",:"):])
	if in(name[0], ".!") {
		return hasWord(signedVerbs, name[1:]) && verb != "{" // not a rule of a style sheet
	}
	for _, c := range wordCommands {
		if hasWord(c.names, name) && hasWord(c.verbs, verb) {
			return true
		}
	}
	return startsWithJenkinsPhrase(line) || hasWord(requestStarts, name) && isRequest(line)
}

// cutWord splits text after its first word, which is without a final full stop.
func cutWord(text string) (word, rest string) {
	end := until(text, spaces+"\r,:=")
	return strings.TrimSuffix(text[:end], "."), text[end:]
}

func hasWord(words []string, word string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) })
}

func startsWithJenkinsPhrase(text string) bool {
	return slices.ContainsFunc(jenkinsPhrases[:], func(words []string) bool {
		rest := text
		for i, word := range words {
			if i > 0 {
				next := strings.TrimLeftFunc(rest, func(r rune) bool { return !isAlnum(r) && r != '_' })
				if len(next) == len(rest) {
					return false
				}
				rest = next
			}
			if byteAt(rest, 0)|0x20 != word[0] || !hasPrefixFold(rest, word) {
				return false
			}
			rest = rest[len(word):]
		}
		return true
	})
}
