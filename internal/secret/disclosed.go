package secret

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// noun matches what a message or a variable's name calls a secret.
	noun = `(?i:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?)`

	// quoted matches a string literal or a code span, on one line.
	quoted = `(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`\n]*`)"

	bare = `[^\s"'` + "`" + `]+`
)

var (
	aboutSecret = regexp.MustCompile(`(?i)secret|credential|passw|passphrase|entropy|raw result|(?:api|access|private|auth|bearer|signing)[ _-]?(?:key|token)`)
	leakedKey   = regexp.MustCompile(`(?i)(?:hard.?coded|leaked|exposed|committed).{0,40}(?:token|key|pwd|pass\b|value)|(?:token|key|pwd|pass\b).{0,80}(?:hard.?coded|leaked|exposed|committed|detected)`)
	aboutLeak   = regexp.MustCompile(`(?i)hard.?cod|leak|expos|detected|found|committed|plain.?text`)

	// These three find a value by the words before it.
	lastOnLine = regexp.MustCompile(`(?m)(?i:hard.?coded ` + noun + `): ('.*'|".*")\r?$`) // Bandit escapes no quote
	stated     = regexp.MustCompile(`(?:` + noun + `["']?|(?i:raw result|match|entropy [\d.]+))[ \t]*(?::=|=>|[:=])[ \t]*(` + quoted + `|` + bare + `)|(?i:hard.?coded (?:value|string)) ("[^"\n]*")`)
	mentioned  = regexp.MustCompile(noun + `(?: (?:is|of|to|set|value|literal|string))* \(?(` + quoted + `|` + bare + `)`)

	// codeValue finds a literal, with what shows that it is a name, or what is assigned unquoted.
	codeValue = regexp.MustCompile(`(?m)((?i:env\w*(?:\.get)?)\(|\w\[)?(` + quoted + `)([ \t]*(?::|=>))?|[:=][ \t]*([^\s"'` + "`" + `(),;]+)(?:[ \t\r;,]|$)`)
	codeName  = regexp.MustCompile(quoted + `|[A-Za-z_]\w*`)

	isPlaceholder = regexp.MustCompile(`^(?:` + placeholder + `|.*\*{4}.*|.*` + regexp.QuoteMeta(Redacted) + `.*)$`).MatchString

	// isName matches what has digits and is no secret.
	isName = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`[A-Za-z_]+\d?(?:[_.][A-Za-z]+\d{0,3})+`,             // oauth2_token
		`\w*` + noun + `(?:[vV]?\d)?`,                        // s3Key
		`[A-Z]+[-_]?\d{1,5}|(?i:sha|aes|rsa|base|utf)-?\d+`,  // CWE-798
		`[\w./-]+\.[a-z]{1,4}(?::\d+)*|\w+://[^@]*|.*\w\(.*`, // a file, an address or a call
	}, "|") + `)$`).MatchString
)

// Disclosed returns the secrets that a scanner's finding gives away, for
// [NewMasker]. They are the values that message states, the literals of code that
// it repeats, and code itself if that is a bare value. code is the flagged lines
// or the scanner's snippet, and may be empty. A message that is not about a
// secret discloses none.
//
// A secret that could be an ordinary word, such as "admin", is returned in each
// kind of quotes, so that it is masked only where it stands in them.
func Disclosed(message, code string) []string {
	if !aboutSecret.MatchString(message) && !leakedKey.MatchString(message) {
		return nil
	}
	names := namesIn(code)
	found := slices.Concat(statedIn(message, names), repeatedIn(message, literalsIn(code, names)), bareSnippet(code))
	found = slices.DeleteFunc(found, isPlaceholder)
	for _, m := range lastOnLine.FindAllStringSubmatch(message, -1) {
		found = append(found, m[1][1:len(m[1])-1])
	}
	var values []string
	for _, value := range found {
		switch {
		case strings.TrimSpace(value) == "":
		case couldBeOrdinary(value):
			values = append(values, inQuotes(value)...)
		default:
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// statedIn returns what message presents as the value of a secret.
func statedIn(message string, names map[string]bool) []string {
	var values []string
	isLeak := aboutLeak.MatchString(message)
	for _, m := range stated.FindAllStringSubmatch(message, -1) {
		// A code span is as likely to hold the variable's name.
		text := m[1] + m[2]
		if value := unquote(text); isLeak && (text[0] == '"' || text[0] == '\'') || looksSecret(value) && !names[value] {
			values = append(values, value)
		}
	}
	for _, m := range mentioned.FindAllStringSubmatch(message, -1) {
		if value := unquote(m[1]); looksSecret(value) && !names[value] {
			values = append(values, value)
		}
	}
	return values
}

// unquote returns a value without its quotes, or the punctuation after it.
func unquote(text string) string {
	if !strings.Contains(quotes, text[:1]) {
		return strings.TrimRight(text, ".,;:)")
	}
	if text = text[1 : len(text)-1]; len(text) > 2 && text[0] == text[len(text)-1] && strings.Contains(quotes, text[:1]) {
		return text[1 : len(text)-1] // a literal in a code span
	}
	return text
}

// namesIn returns the identifiers of code that stand left of an assignment.
func namesIn(code string) map[string]bool {
	names := map[string]bool{}
	for line := range strings.Lines(code) {
		if end := strings.IndexAny(line, ":="); end >= 0 {
			for _, name := range codeName.FindAllString(line[:end], -1) {
				names[unquote(name)] = true
			}
		}
	}
	return names
}

// literalsIn returns the values that code spells out.
func literalsIn(code string, names map[string]bool) []string {
	var literals []string
	for _, m := range codeValue.FindAllStringSubmatch(code, -1) {
		lookup, literal, colon, assigned := m[1], m[2], m[3], m[4]
		switch {
		case literal != "" && lookup == "" && colon == "" && !names[unquote(literal)]:
			literals = append(literals, unquote(literal))
		case looksSecret(assigned):
			literals = append(literals, assigned)
		}
	}
	return literals
}

// repeatedIn returns the literals that stand in message.
func repeatedIn(message string, literals []string) []string {
	literals = slices.DeleteFunc(literals, func(literal string) bool { return len(literal) < minValue })
	if len(literals) == 0 {
		return nil
	}
	var values []string
	seen := map[string]bool{}
	newFinder(literals).each(message, func(s span) {
		value := message[s.start:s.end]
		isQuoted := s.start > 0 && s.end < len(message) && message[s.start-1] == message[s.end] && strings.Contains(quotes, message[s.end:s.end+1])
		if !seen[value] && (isQuoted || !couldBeOrdinary(value)) {
			values, seen[value] = append(values, value), true
		}
	})
	return values
}

// bareSnippet returns code if it is a value alone, as Gitleaks reports it.
func bareSnippet(code string) []string {
	code = strings.Trim(code, " \t\r\n"+quotes)
	if strings.ContainsAny(strings.TrimRight(code, "="), " \t\n=:"+quotes) || !looksSecret(code) {
		return nil
	}
	return []string{code}
}

// looksSecret reports whether a value that nothing else vouches for is more
// likely a secret than a word or a name.
func looksSecret(value string) bool {
	return len(value) >= 6 && mixesLettersAndDigits(value) && !strings.ContainsAny(value, " \t") && !isName(value)
}

// couldBeOrdinary reports whether masking value everywhere might damage prose,
// paths or markup.
func couldBeOrdinary(value string) bool {
	return len(value) < 6 || len(value) <= 16 && !mixesLettersAndDigits(value)
}

func mixesLettersAndDigits(value string) bool {
	return strings.ContainsAny(value, "0123456789") && strings.ToLower(value) != strings.ToUpper(value)
}

func inQuotes(value string) []string {
	return []string{`"` + value + `"`, "'" + value + "'", "`" + value + "`"}
}
