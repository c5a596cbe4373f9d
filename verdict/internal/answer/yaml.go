package answer

import (
	"regexp"
	"strings"
)

var entry = regexp.MustCompile(`^( *(?:- +)?)[\w-]+: +`)

// quoteThenWords matches prose that only starts as a quoted string, a list or an alias does.
var quoteThenWords = regexp.MustCompile(`^("[^"\\]*"|'[^']*'|\[\w+\]|\*\w+) +\pL`)

// sentence matches a line of prose that cannot be a key.
var sentence = regexp.MustCompile(`^\p{Lu}[^\s:]*( [^\s:]+){2}`)

// yamlLength returns how much of text is the YAML that it starts with. That ends at a
// fence, or at a sentence after an empty line.
func yamlLength(text string) (length int) {
	afterGap := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "```") || afterGap && sentence.MatchString(ahead(line)) {
			break
		}
		length, afterGap = length+len(line), strings.TrimSpace(line) == ""
	}
	return length
}

// mendYAML puts quotes around the values that cannot be read without them, as prose
// with a colon cannot. It leaves block scalars alone.
func mendYAML(text string) string {
	var out strings.Builder
	block := -1 // The indentation of the key whose block scalar is being passed.
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, " \t\r\n")
		if block >= 0 && (content == "" || len(content)-len(strings.TrimLeft(content, " ")) > block) {
			out.WriteString(line)
			continue
		}
		block = -1
		if m := entry.FindStringSubmatch(content); m != nil {
			switch value := content[len(m[0]):]; {
			case value[0] == '|' || value[0] == '>':
				block = len(m[1])
			case strings.IndexByte(`"'{[&#`, value[0]) >= 0 && !quoteThenWords.MatchString(value):
			case quoteThenWords.MatchString(value) || value[0] == '`' || value[0] == '@' || strings.HasPrefix(value, "**") || strings.Contains(value, ": "):
				line = m[0] + "'" + strings.ReplaceAll(value, "'", "''") + "'\n"
			}
		} else if strings.HasSuffix(content, "|") || strings.HasSuffix(content, "|-") {
			block = len(content) - len(strings.TrimLeft(content, " "))
		}
		out.WriteString(line)
	}
	return out.String()
}
