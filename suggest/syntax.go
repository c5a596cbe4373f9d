package suggest

import (
	"path"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/snippet"
)

// A kind is what a file holds, as far as its name tells.
type kind int

const (
	unknownKind kind = iota
	program
	// shell has bare words, in which a bracket or a backslash is ordinary.
	shell
	// data is configuration, markup or a table, whose values need no quotes.
	data
	prose
	patchFile
)

// A syntax is the little that is known of a file's language.
type syntax struct {
	kind kind

	// comments start a comment that runs to the end of the line.
	comments []string

	// indent is the character that the language's own tools indent with, or 0.
	indent byte

	// semicolons is set when a statement must end with one.
	semicolons bool

	// loneQuotes is set when a single quote need not start a string.
	loneQuotes bool

	// endsInValue is set when a bare name can be a line, as the value of its block.
	endsInValue bool

	// needsThen is set when a condition or a loop's head must end in "then" or "do".
	needsThen bool

	// strictCommas is set when none may follow the last item of a list.
	strictCommas bool

	isJSON bool
}

var syntaxes = func() map[string]syntax {
	slashes, hash := []string{"//"}, []string{"#"}
	all := map[string]syntax{}
	for names, s := range map[string]syntax{
		"go": {kind: program, comments: slashes, indent: '\t'},
		"c h cc cpp cxx hpp hh cs java dart proto sol zig css scss less": {kind: program, comments: slashes, semicolons: true},
		"js mjs cjs jsx ts mts cts tsx jsonc json5":                      {kind: program, comments: slashes},
		"kt kts swift groovy gradle":                                     {kind: program, comments: slashes, endsInValue: true},
		"json ipynb":                                                     {kind: program, comments: slashes, strictCommas: true, isJSON: true},
		"rs scala":                                                       {kind: program, comments: slashes, loneQuotes: true, endsInValue: true},
		"php":                                                            {kind: program, comments: []string{"//", "#"}, semicolons: true},
		"tf hcl":                                                         {kind: program, comments: []string{"//", "#"}},
		"py pyi pyx bzl":                                                 {kind: program, comments: hash},
		"rb r ex exs pl pm":                                              {kind: program, comments: hash, endsInValue: true},
		"lua":                                                            {kind: program, comments: []string{"--"}, needsThen: true},
		"sql":                                                            {kind: program, comments: []string{"--"}, endsInValue: true, strictCommas: true},
		"sh bash zsh":                                                    {kind: shell, comments: hash, needsThen: true},
		"ps1 dockerfile":                                                 {kind: shell, comments: hash},
		"mk makefile gnumakefile":                                        {kind: shell, comments: hash, indent: '\t'},
		"yaml yml":                                                       {kind: data, comments: hash, indent: ' '},
		"toml ini cfg conf env properties":                               {kind: data, comments: hash},
		"html htm xml svg vue svelte csv tsv":                            {kind: data},
		"md markdown mdx mdc rmd qmd rst adoc txt tex org readme changelog license": {kind: prose},
		"patch diff rej": {kind: patchFile},
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = s
		}
	}
	return all
}()

func syntaxOf(file string) syntax {
	name := strings.ToLower(path.Base(file))
	if strings.HasPrefix(name, "requirements") && path.Ext(name) == ".txt" || name == "constraints.txt" || name == "cmakelists.txt" {
		return syntaxes["cfg"]
	}
	if s, ok := syntaxes[name[strings.LastIndexByte(name, '.')+1:]]; ok {
		return s
	}
	return syntax{comments: []string{"//", "#"}}
}

// isText reports whether the file may hold any characters at all.
func (s syntax) isText() bool { return s.kind == prose || s.kind == patchFile }

// What mask puts in place of a byte.
const (
	inString  = '"'
	inComment = '#'
)

// mask returns line with every byte of a string, a pattern or a comment replaced
// by a mark. A quote that the line does not close stays, and is reported.
func (s syntax) mask(line string) (masked string, unclosed bool) {
	out := []byte(line)
	var hopeless []byte // quotes that have no partner in the rest of the line
	for i := 0; i < len(line); i++ {
		end, mark := i, byte(inString)
		switch c := line[i]; {
		case s.startsComment(line, i):
			end, mark = len(line), inComment
		case c == '/' && strings.HasPrefix(line[i:], "/*") && s.kind != shell:
			end, mark = len(line), inComment
			if n := strings.Index(line[i+2:], "*/"); n >= 0 {
				end = i + n + 4
			}
		case c == '\\':
			i++
		case slices.Contains(hopeless, c):
		case c == '"' || c == '\'' || c == '`' || c == '/' && startsPattern(line[:i]):
			if end = closingQuote(line, i); end == i {
				hopeless = append(hopeless, c)
				unclosed = unclosed || c == '"' || c == '\'' && (s.kind == program || s.kind == shell) && !s.loneQuotes && (i == 0 || !isWord(line[i-1:]))
			}
		}
		for j := i; j < end; j++ {
			out[j] = mark
		}
		i = max(i, end-1)
	}
	return string(out), unclosed
}

func (s syntax) startsComment(line string, at int) bool {
	if strings.HasPrefix(line[at:], "* ") && at == len(indentOf(line)) && slices.Contains(s.comments, "//") {
		return true
	}
	return slices.ContainsFunc(s.comments, func(mark string) bool {
		return strings.HasPrefix(line[at:], mark) && (at == 0 || mark != "#" && line[at-1] != ':' || line[at-1] == ' ' || line[at-1] == '\t')
	})
}

// startsPattern reports whether a slash after before opens a regular expression.
func startsPattern(before string) bool {
	before = strings.TrimRight(before, " \t")
	return before == "" || strings.ContainsAny(before[len(before)-1:], "(,=:[!&|?~") || strings.HasSuffix(before, "return")
}

// closingQuote returns the offset after the partner of the quote at open, or open.
func closingQuote(line string, open int) int {
	for i := open + 1; i < len(line); i++ {
		switch line[i] {
		case line[open]:
			return i + 1
		case '\\':
			if line[open] != '`' {
				i++
			}
		}
	}
	return open
}

// code returns line trimmed, with its strings masked and without its comments.
func (s syntax) code(line string) string {
	masked, _ := s.mask(line)
	return strings.Trim(masked, " \t"+string(inComment))
}

// A balance counts the round, square and curly brackets that are left open.
type balance [3]int

func countBrackets(lines []string, view func(string) string) balance {
	var b balance
	for _, line := range lines {
		for _, c := range []byte(view(line)) {
			if i := strings.IndexByte("([{)]}", c); i >= 0 {
				b[i%3] += 1 - i/3*2
			}
		}
	}
	return b
}

func asIs(line string) string { return line }

// keepsBrackets reports whether r leaves as many brackets open as the old lines
// do. Since one line does not show whether it is inside a long string or
// comment, a count of all brackets that agrees will do too.
func (s scene) keepsBrackets(r rewrite) bool {
	from, to := countBrackets(r.from, s.code), countBrackets(r.to, s.code)
	if s.kind == shell && from[0] <= 0 && to[0] <= 0 {
		to[0] = from[0] // the patterns of a case statement
	}
	return from == to || countBrackets(r.from, asIs) == countBrackets(r.to, asIs) && !s.leavesStringOpen(r)
}

func opensLongString(lines []string) bool {
	return multilineString.MatchString(strings.Join(lines, "\n"))
}

// tokens splits line into words and single marks.
func tokens(line string) []string {
	var all []string
	for field := range strings.FieldsSeq(line) {
		for field != "" {
			size := 1
			for isWord(field) && size < len(field) && isWord(field[size:]) {
				size++
			}
			all, field = append(all, field[:size]), field[size:]
		}
	}
	return all
}

// isWord reports whether text starts with a letter, a digit or anything not ASCII.
func isWord(text string) bool { return text != "" && (snippet.IsWordByte(text[0]) || text[0] >= 0x80) }

func words(line string) []string {
	return slices.DeleteFunc(tokens(line), func(token string) bool { return !isWord(token) })
}

// alike is the likeness from which one line is taken for an edit of another.
const alike = 0.5

// likeness is the share of their words that two lines have in common, from 0 to 1.
func likeness(a, b string) float64 {
	if sameCode(a, b) {
		return 1
	}
	first, second := words(a), words(b)
	unmatched := make(map[string]int, len(first))
	for _, word := range first {
		unmatched[word]++
	}
	shared := 0
	for _, word := range second {
		if unmatched[word] > 0 {
			unmatched[word]--
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(first)+len(second), 1))
}

// sameCode reports whether two lines differ only in the space around them.
func sameCode(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// firstCode returns the first line that is not blank, or "".
func firstCode(lines []string) string {
	if lines = snippet.TrimBlank(lines); len(lines) > 0 {
		return lines[0]
	}
	return ""
}

// lastCode returns the last line that is not blank, or "".
func lastCode(lines []string) string {
	if lines = snippet.TrimBlank(lines); len(lines) > 0 {
		return lines[len(lines)-1]
	}
	return ""
}
