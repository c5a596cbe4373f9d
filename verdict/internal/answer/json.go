package answer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"
)

// deepest keeps the recursion of hujson within bounds. Callers have lower limits.
const deepest = 5000

// lookahead is how much text decides what a bracket or a quotation mark means.
const lookahead = 400

const gap = `(?:\s|//[^\n]*\n|/\*[^*]*\*/)*`

var (
	// jsonStart matches a mapping, or a list of them, up to the first key.
	jsonStart = regexp.MustCompile(`^(?:\[` + gap + `)?\{\{?` + gap + `(["'“]|(findings|issues|comments|summary|decision|verdict|approved|problems|suggestions|reviews?):)`)

	nextKey = regexp.MustCompile(`^\s*"[\w -]+"\s*:`)

	unquotedKey = regexp.MustCompile(`^[a-z]\w*: `)

	// lostField matches the usual keys of a finding. Within a string they show that
	// its end was missed.
	lostField = regexp.MustCompile(`"(path|file|line|body|message|comment|description|severity|title|findings|decision)"\s*:`)

	// bareWord matches a word outside strings, with any colon that makes it a key.
	bareWord = regexp.MustCompile(`^\w+:?`)

	bareRange = regexp.MustCompile(`^(L?\d+ ?- ?L?|L)\d+`)

	escapedApostrophe = regexp.MustCompile(`\pL\\'\pL`)

	pythonQuotes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`)
)

func ahead(text string) string { return text[:min(len(text), lookahead)] }

func startsJSON(text string) bool {
	inner := strings.TrimLeft(ahead(text[1:]), " \t\r\n")
	return inner != "" && strings.IndexByte(`"'“{/ficsdvapr`, inner[0]) >= 0 && jsonStart.MatchString(ahead(text))
}

// mendJSON reads the value that text starts with, and returns how much it has read.
// It escapes what strings hold raw, drops comments and trailing commas, adds a comma
// between mappings, and respells what Python and JavaScript print.
func mendJSON(text string) (Piece, int) {
	var out, open, comments []byte
	// A prompt's template may have taught the model to double its braces.
	doubled := strings.HasPrefix(strings.TrimLeft(ahead(text), "[ \t\r\n"), "{{")
	for i := 0; i < len(text); {
		if doubled && (strings.HasPrefix(text[i:], "{{") || strings.HasPrefix(text[i:], "}}")) {
			i++
		}
		n := 1
		switch c := text[i]; {
		case c == '"':
			length, closed := stringLength(text[i:], open[len(open)-1], isKey(out, open))
			if !closed {
				return Piece{Text: text, Broken: true, CutOff: length == len(text)-i}, len(text)
			}
			out, i = appendString(withComma(out), text[i+1:i+length-1]), i+length
			continue
		case strings.HasPrefix(text[i:], "“"):
			content, _, closed := strings.Cut(text[i+len("“"):], "”")
			if !closed {
				return Piece{Text: text, Broken: true, CutOff: true}, len(text)
			}
			out, i = appendString(out, content), i+len(content)+len("“”")
			continue
		case ('0' <= c && c <= '9' || c == 'L') && bytes.HasSuffix(bytes.TrimRight(out[max(len(out)-4, 0):], " "), []byte(":")) && bareRange.MatchString(ahead(text[i:])):
			lines := bareRange.FindString(ahead(text[i:]))
			out, i = appendString(out, lines), i+len(lines)
			continue
		case c == '\'':
			length, closed := pythonStringLength(text[i:])
			if !closed {
				return Piece{Text: string(out), Broken: true}, i + length
			}
			out, i = appendString(out, pythonQuotes.Replace(text[i+1:i+length-1])), i+length
			continue
		case 'a' <= c|' ' && c|' ' <= 'z':
			word := bareWord.FindString(ahead(text[i:]))
			out, i = append(out, respell(word)...), i+len(word)
			continue
		case strings.HasPrefix(text[i:], "\u00a0"):
			out, i = append(out, ' '), i+len("\u00a0")
			continue
		case c == '{' || c == '[':
			open = append(open, c)
		case c == '}' || c == ']':
			if open = open[:len(open)-1]; len(open) == 0 {
				piece := standardize(append(out, c))
				piece.Comments = string(comments)
				return piece, i + 1
			}
			if c == '}' && open[len(open)-1] == '[' && strings.HasPrefix(strings.TrimLeft(ahead(text[i+1:]), " \t\r\n"), "{") {
				out, i = append(out, "},"...), i+1
				continue
			}
		case c == '#', strings.HasPrefix(text[i:], "//"):
			comment := firstLine(text[i:])
			comments = append(comments, strings.TrimLeft(comment, "#/")...)
			out, i = append(out, comment[len(strings.TrimSuffix(comment, "\n")):]...), i+len(comment)
			continue
		case strings.HasPrefix(text[i:], "/*"):
			comment, _, _ := strings.Cut(text[i+2:], "*/")
			n = min(len(comment)+len("/**/"), len(text)-i)
			comments = append(append(comments, comment...), '\n')
		case c == '`': // The fence ends what the brackets did not.
			return Piece{Text: string(out), Broken: true}, i
		}
		if len(open) > deepest {
			return Piece{Text: text, Broken: true}, len(text)
		}
		out, i = append(out, text[i:i+n]...), i+n
	}
	return Piece{Text: string(out), Broken: true, CutOff: true}, len(text)
}

// withComma adds the comma that is missing between a value and a string on the next line.
func withComma(out []byte) []byte {
	last := bytes.TrimRight(out, " \t\r\n")
	if bytes.IndexByte(out[len(last):], '\n') < 0 || strings.IndexByte("{[:,/", last[len(last)-1]) >= 0 {
		return out
	}
	return append(out, ',')
}

// respell quotes a key as JavaScript leaves it, and translates the constants of both it and Python.
func respell(word string) string {
	if key, ok := strings.CutSuffix(word, ":"); ok {
		return `"` + key + `":`
	}
	return cmp.Or(constants[word], word)
}

var constants = map[string]string{"None": "null", "True": "true", "False": "false", "undefined": "null", "NaN": "null", "Infinity": "null"}

func standardize(text []byte) Piece {
	if json.Valid(text) {
		return Piece{Text: string(text)}
	}
	standard, err := hujson.Standardize(text) // It returns text as it is with an error.
	return Piece{Text: string(standard), Broken: err != nil}
}

// isKey reports whether a string that follows out is the key of a mapping.
func isKey(out, open []byte) bool {
	i := len(out) - 1
	for i > 0 && strings.IndexByte(" \t\r\n", out[i]) >= 0 {
		i--
	}
	return open[len(open)-1] == '{' && out[i] != ':'
}

// stringLength finds the end of the string that text starts with, inside the given
// bracket. Quotation marks that were left bare in a value must come in pairs, and
// the first of a pair cannot stand where the string could end.
func stringLength(text string, bracket byte, key bool) (length int, closed bool) {
	bare := 0
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] != '"':
		case key || bare%2 == 0 && canFollowValue(ahead(text[i+1:]), bracket):
			return i + 1, bare == 0 || !lostField.MatchString(text[:i])
		default:
			bare++
		}
	}
	if bare > 0 && lostField.MatchString(text) {
		return 0, false
	}
	return len(text), false
}

// pythonStringLength finds the end of a string in single quotes, or else of its line.
func pythonStringLength(text string) (length int, closed bool) {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\'':
			return i + 1, true
		case '\n':
			return i, false
		}
	}
	return len(text), false
}

func canFollowValue(text string, bracket byte) bool {
	rest := strings.TrimLeft(text, " \t\r\n")
	switch {
	case rest == "", rest[0] == bracket+2: // In ASCII, each closing bracket is two after its opening one.
		return true
	case rest[0] == ',':
		rest = strings.TrimLeft(rest[1:], " \t\r\n")
		return bracket == '[' || rest == "" || rest[0] == '}' || rest[0] == '/' || strings.HasPrefix(rest, "# ") || rest[0] == '\'' || unquotedKey.MatchString(rest) || rest[0] == '"' && (len(rest) > 1 && rest[1] != ')')
	}
	return strings.HasPrefix(rest, "# ") || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") || rest[0] == '"' && nextKey.MatchString(rest)
}

// appendString adds the content of a string as valid JSON.
func appendString(out []byte, content string) []byte {
	if n := strings.Count(content, "'"); n > 0 && n == len(escapedApostrophe.FindAllStringIndex(content, -1)) {
		content = strings.ReplaceAll(content, `\'`, "'") // With no other such mark, these are not in a string of code.
	}
	// Beside a backslash that escapes nothing, \b and \f are a pattern's or a path's too.
	raw := hasLoneBackslash(content)
	out = append(out, '"')
	for i := 0; i < len(content); i++ {
		switch c := content[i]; {
		case c == '\\' && isEscape(content[i:]) && (!raw || content[i+1] != 'b' && content[i+1] != 'f'):
			out = append(out, c, content[i+1])
			i++
		case c == '\\' || c == '"':
			out = append(out, '\\', c)
		case c == '\r' && strings.HasPrefix(content[i:], "\r\n"): // The file's line ending.
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// isEscape reports whether the backslash that text starts with escapes something in JSON.
func isEscape(text string) bool {
	if len(text) >= len(`\u0000`) && text[1] == 'u' {
		return strings.Trim(text[2:6], "0123456789abcdefABCDEF") == ""
	}
	return len(text) > 1 && strings.IndexByte(`"\/bfnrt`, text[1]) >= 0
}

func hasLoneBackslash(content string) bool {
	for i := 0; i < len(content); i++ {
		if content[i] == '\\' {
			if !isEscape(content[i:]) {
				return true
			}
			i++
		}
	}
	return false
}
