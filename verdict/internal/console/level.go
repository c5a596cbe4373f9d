package console

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

const (
	// plainLevels can be told for levels with little help, and the other levelWords
	// only within brackets or before a colon.
	plainLevels = `(?i:fatal error|fatal|error|warning|warn|note|notice|info|information|hint|remark)`
	levelWords  = `(?:` + plainLevels + `|(?i:err|informational|help|style|performance|portability|suggestion|convention|refactor|advice|failure|` +
		`blocker|critical|severe|major|minor|high|medium|moderate|low))`

	// codePattern matches ids such as E501, TS2322, SC2086 and MD001/heading-increment.
	codePattern = `[A-Z]{1,10}-?\d{2,5}(?:/[\w/-]+)?`

	// label matches a word that is no prose: a rule, a number or something in brackets.
	label = `(?:[\[(][^\])]{1,40}[\])]:?|[\w@#]*[\d_/.=-][\w/.=-]*:?|[A-Z]?[a-z]+[A-Z]\w+:?|\w+:)`

	// bracketedLevel matches a level in brackets, alone or on either side of a rule.
	bracketedLevel = `[\[(<](?:[\w./-]+[:|] ?|\w+-[\w-]+, )?(` + levelWords + `)(?:[:/|] ?[\w./-]+|, \w+-[\w-]+)?[\])>]`

	// gap allows for the no-break spaces that localised tools print.
	gap = `[\s\pZ]`
)

// levelForms match a level at the start of a message, and any rule that is tied to it.
// A level with neither a mark nor a rule after it is a word: "error strings should not".
var levelForms = []*lazyregexp.Regexp{
	// error: and error - and error[E0308]:
	lazyregexp.New(`^(` + levelWords + `)(?:` + gap + `*(?::|- )|[\[(]([\w:/.-]+)[\])]:?)(?:` + gap + `|$)*`),
	// [error] and (error) and (ERROR/3) and [E]
	lazyregexp.New(`^[\[(]` + gap + `*(` + levelWords + `|[CWEFRI])(?:/\d)?` + gap + `*[\])]:?(?:` + gap + `|$)+`),
	// error TS2322: and error [rule] and error #12: and error some-rule: and error some-rule "Text"
	lazyregexp.New(`^(` + plainLevels + `)` + gap + `+(?:(` + codePattern + `)(?: ?:|` + gap + `)|[\[(]([\w@:/.-]+)[\])]:?|#?([\w@/.-]+) ?:(?:` + gap + `|$)|([a-z][\w/-]+) (".*")$)`),
	// error, text
	lazyregexp.New(`^(` + plainLevels + `), `),
	// error some-rule
	lazyregexp.New(`^(error|warning|info|hint) ([a-z@]\w*[/_-][\w/-]+) `),
	// ERROR, in capitals, drawn, or in a column of its own
	lazyregexp.New(`^(?:(FATAL|ERROR|WARNING|WARN|INFO|HINT|SUGGESTION|CRITICAL|HIGH|MEDIUM|LOW|[✖✘×⚠ℹ❌]\x{FE0F}?)` + gap + `|(` + plainLevels + `)(?:\t|  ))`),
	// W: as RuboCop and Credo print it
	lazyregexp.New(`^([CWEFRDI]):` + gap + `(?:\[Correct\w+\] )?`),
}

// cutLevel takes a level from the start of the message, and reports whether it had one.
func (d *Diagnostic) cutLevel() bool {
	if !mayHaveLevel.MatchString(d.Message) {
		return false
	}
	for _, form := range levelForms {
		m := form.FindStringSubmatch(d.Message)
		if m == nil {
			continue
		}
		// The level, the rule and a quoted message, as far as they are there.
		parts := append(slices.DeleteFunc(m[1:], func(part string) bool { return part == "" }), "", "")
		d.Level, d.Rule = levelOf(parts[0]), cmp.Or(d.Rule, parts[1])
		d.Message = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(parts[2], `"`), `"`) + d.Message[len(m[0]):])
		return true
	}
	return false
}

// mayHaveLevel spares most messages the forms.
var mayHaveLevel = lazyregexp.New(`^(?:[\[(✖✘×⚠ℹ❌]|[A-Z]:|` + levelWords + `)`)

func startsWithLevel(message string) bool {
	return (&Diagnostic{Message: strings.TrimSpace(message)}).cutLevel()
}

// levelOf spells out a level that is abbreviated or drawn.
func levelOf(word string) string {
	word = strings.ToLower(strings.TrimSuffix(word, "\uFE0F"))
	return cmp.Or(abbreviations[word], word)
}

var abbreviations = map[string]string{
	"e": "error", "err": "error", "w": "warning", "warn": "warning", "f": "fatal error", "fatal": "fatal error",
	"c": "convention", "r": "refactor", "d": "suggestion", "i": "info", "n": "note", "information": "info",
	"✖": "error", "❌": "error", "✘": "error", "×": "error", "x": "error", "⚠": "warning", "‼": "warning", "!": "warning", "ℹ": "info",
}

var (
	// gradedCode matches the ids of Pylint and its imitators, whose letter is their level.
	// Flake8's have three digits, and its E501 is no error.
	gradedCode = lazyregexp.New(`^[CRWEFI]\d{4}$`)

	// levelWithin matches a level that is marked as one among the labels before a message,
	// or that is named as the severity anywhere in it.
	levelWithin = anyOf(
		`^(?:\S+ +)??(?:`+label+` +){0,2}?`+bracketedLevel+`:? | `+bracketedLevel+`$`,
		`^[^\w'"‘`+"`"+`]*(`+plainLevels+`)(?:[:!] | \| |/[\w/.-]+: | \d+ )|^(error|info|hint|note) [A-Z][a-z]`,
		`^([EW]):\pL|^(?:[A-Z]\w* ){1,4}?(?:\w+: )?(error|warning): `,
		`^(?:`+label+` +){1,3}?(?:(`+levelWords+`) ?(?::|- )|(ERROR|WARNING|INFO) )`,
		`^(?i:\w+(?:al|ic|ion|er)|parse|syntax|read|validity|namespace|type|style|lint|compile|runtime) (`+plainLevels+`) ?:`,
		`^(`+levelWords+`)(?: +`+label+`){1,3} ?: `,
		`(?i)[(\[,] ?(?:severity|level) ?[:=] ?(`+levelWords+`)[,)\]]`,
	)

	// column matches a column that is spelled out after the place, on either side of the level.
	column = lazyregexp.New(`^(?:(` + plainLevels + `) )?(?:in |at )?(?i:col|column)[ =]\d+ ?[:,-] *`)
)

// inferLevel finds the level of a diagnostic that has none in the usual places. Text is
// its message with the rule.
func (d *Diagnostic) inferLevel(text string) {
	switch {
	case gradedCode.MatchString(d.Rule):
		d.Level = levelOf(d.Rule[:1])
	case mentionsLevel(text):
		if m := levelWithin.FindStringSubmatch(text); m != nil {
			d.Level = levelOf(strings.Join(m[1:], ""))
		}
	}
}

// mentionsLevel spares most messages levelWithin, which is slow. A level that is not the
// first word has a capital, or a mark in it or after it.
func mentionsLevel(text string) bool {
	words := append(strings.Fields(text), "")
	for i, word := range words[:len(words)-1] {
		isProse := i > 0 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) && strings.IndexAny(words[i+1], ":-|") != 0
		if !isProse && slices.ContainsFunc(strings.FieldsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }), isLevel.MatchString) {
			return true
		}
	}
	return false
}

var isLevel = lazyregexp.New(`^(?:` + levelWords + `|[EW])$`)
