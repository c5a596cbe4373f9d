package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// noun matches what a message or a variable's name calls a secret.
	noun = `(?i:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?)`

	// quoted matches a string literal or a code span, on one line.
	quoted = `(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`\n]*`)"

	// place matches a file, a host or an address without a password.
	place = `[\w./-]+\.[a-z]{1,4}(?::\d+)*|\w+://[^@?]*`

	bare = `[^\s"'` + "`" + `]+`
)

var (
	secretWords = []string{"secret", "credential", "passw", "passphrase", "entropy", "raw result", "api key", "api_key", "api-key", "apikey", "access key", "access token", "auth token", "private key"}
	keyWords    = []string{"token", "key", "pwd", "pass", "value"}
	leakWords   = []string{"hardcod", "hard-cod", "hard cod", "leaked", "exposed", "committed", "plaintext", "plain text", "do not store"}

	passwordNames    = []string{"pw", "passw", "secret"}
	assignedPassword = regexp.MustCompile(`(?i:\bpw|pwd|passw(?:or)?d|secret)["']?[ \t]*(?::=|=>|[:=])[ \t]*(` + quoted + `)`)

	// These find a value by the words before it.
	lastOnLine    = regexp.MustCompile(`(?m)(?i:hard.?coded ` + noun + `): ('.*'|".*")\r?$`)     // Bandit escapes no quote
	lastInMessage = regexp.MustCompile(`(?s)\A[^\n]*(?i:hard.?coded ` + noun + `): ('.*')\s*\z`) // nor a line break
	password      = regexp.MustCompile(`(?i:pass(?:word|phrase)(?: is)?) ("[^"\n_]+"|'[^'\n_]+')`)
	stated        = regexp.MustCompile(`(?:` + noun + `["']?|(?i:raw result|match|entropy [\d.]+))[ \t]*(?::=|=>|[:=])[ \t]*(` + quoted + `|` + bare + `)|(?i:hard.?coded (?:value|string)) ("[^"\n]*")`)
	mentioned     = regexp.MustCompile(noun + `(?: (?:is|of|to|set|value|literal|string))* \(?(` + quoted + `|` + bare + `)`)

	// codeValue finds a literal, with what shows that it is a name, or what is assigned unquoted.
	codeValue = regexp.MustCompile(`(?m)((?i:env\w*(?:\.get)?)\(|\w\[)?(` + quoted + `)([ \t]*(?::|=>))?|[:=][ \t]*([^\s"'` + "`" + `(),;]+)(?:[ \t\r;,]|$)`)
	codeName  = regexp.MustCompile(quoted + `|[A-Za-z_]\w*`)

	isPlaceholder = regexp.MustCompile(`^(?:` + placeholder + `|.*\*{4}.*|.*` + regexp.QuoteMeta(Redacted) + `.*)$`).MatchString

	isPlace = regexp.MustCompile(`^(?:` + place + `)$`).MatchString

	// isName matches what has digits and is no secret.
	isName = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`[A-Za-z_]+\d?(?:[_.][A-Za-z]+\d{0,3})+`,            // oauth2_token
		`\w*` + noun + `(?:[vV]?\d)?`,                       // s3Key
		`[A-Z]+[-_]?\d{1,5}|(?i:sha|aes|rsa|base|utf)-?\d+`, // CWE-798
		place,
		`.*\w\(.*`, // a call
	}, "|") + `)$`).MatchString
)

// Disclosed returns the secrets that a scanner's finding gives away, for
// [NewMasker]. They are the values that message states, the literals of code that
// it repeats, and code itself if that is a bare value. code is the flagged lines
// or the scanner's snippet, and may be empty. A message that is not about a
// secret discloses only a password of code's that it repeats.
//
// A secret that could be an ordinary word, such as "admin", is returned in each
// kind of quotes, so that it is masked only where it stands in them.
func Disclosed(message, code string) []string {
	lower := strings.ToLower(message)
	isLeak := containsAny(lower, leakWords)
	if !containsAny(lower, secretWords) && (!isLeak || !containsAny(lower, keyWords)) {
		return repeatedPasswords(message, code)
	}
	isLeak = isLeak || strings.Contains(lower, "detected") || strings.Contains(lower, "found")
	names := namesIn(code)
	found := slices.Concat(statedIn(message, isLeak, names), repeatedIn(message, literalsIn(code, names)), bareSnippet(code))
	found = slices.DeleteFunc(found, isPlaceholder)
	verbatim := lastOnLine.FindAllStringSubmatch(message, -1)
	if verbatim == nil {
		verbatim = lastInMessage.FindAllStringSubmatch(message, 1)
	}
	for _, m := range verbatim {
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

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// statedIn returns what message presents as the value of a secret. Unless it
// reports a leak, the value must also look like one.
func statedIn(message string, isLeak bool, names map[string]bool) []string {
	var values []string
	for _, m := range stated.FindAllStringSubmatch(message, -1) {
		// A code span is as likely to hold the variable's name.
		text := m[1] + m[2]
		isCertain := isLeak && (text[0] == '"' || text[0] == '\'') || strings.HasPrefix(m[0], "Raw result") // TruffleHog's
		if value := unquote(text); isCertain || looksSecret(value) && !names[value] {
			values = append(values, value)
		}
	}
	for _, m := range password.FindAllStringSubmatch(message, -1) {
		if value := unquote(m[1]); isLeak && !names[value] && !isName(value) {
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
	literals = slices.DeleteFunc(literals, func(literal string) bool { return len(literal) < minValue || isPlace(literal) })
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

// repeatedPasswords returns the values that code assigns to the name of a password
// and that message repeats, in whatever language it is written.
func repeatedPasswords(message, code string) []string {
	if !containsAny(strings.ToLower(code), passwordNames) {
		return nil
	}
	var literals []string
	for _, m := range assignedPassword.FindAllStringSubmatch(code, -1) {
		if value := unquote(m[1]); looksSecret(value) && !isPlaceholder(value) {
			literals = append(literals, value)
		}
	}
	return repeatedIn(message, literals)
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
	return len(value) >= 6 && (mixesLettersAndDigits(value) || mixesCases(value)) && !strings.ContainsAny(value, " \t") && !isName(value)
}

// mixesCases reports whether value is long, and has more capitals than a name in
// camel case and more small letters than a constant.
func mixesCases(value string) bool {
	capitals, small := 0, 0
	for _, r := range value {
		if unicode.IsUpper(r) {
			capitals++
		} else if unicode.IsLower(r) {
			small++
		}
	}
	return len(value) >= 20 && 3*min(capitals, small) >= len(value)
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
