package caused

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/verdict"
)

// A fault is what a message says is wrong with a name.
type fault int

const (
	faultUndefined fault = iota
	faultRedefined
	faultMisused
	faultUnused
	faultUnusedLocal
	faultUnusedImport
	faultUnusedMember
)

// A complaint is a linter's message as far as it is about names. It has none if
// the message is of no kind that a change elsewhere in the file can cause.
type complaint struct {
	fault fault
	names []string

	// line is the other line that the message points to, or 0.
	line int
}

// faultWords is searched in order: "redefinition of unused x" is no unused name.
var faultWords = []struct {
	fault fault
	words []string
}{
	{faultRedefined, []string{"redefin", "redeclar", "already defined", "already declared", "already been declared", "duplicate", "shadow", "reimport", "multiple times"}},
	{faultUndefined, []string{
		"undefined", "not defined", "undeclared", "not declared", "cannot find", "unresolved", "unbound", "unknown", "does not exist", "has no ",
		"not a known", "not assigned", "before assignment",
	}},
	{faultUnused, []string{"unused", "not used", "never used", "never read", "never called", "not accessed", "ineffectual", "unreachable func"}},
	{faultMisused, []string{"too many", "too few", "not enough", "unexpected keyword", "missing positional", "missing named", "no value for", "incompatible type", "not callable", "deprecated"}},
}

var unusedWords = []struct {
	fault fault
	words []string
}{
	{faultUnusedImport, []string{"import"}},
	{faultUnusedLocal, []string{"argument", "parameter", "local", "loop", "unpacked", "ineffectual", "declared and"}},
	{faultUnusedMember, []string{"func ", "method", "field", "member", "property", "attribute"}},
}

var (
	quotedName = regexp.MustCompile("[`'\"‘“]([\\pL_$@#(*.][\\pL\\pN_$@#./*()-]*)[`'\"’”]")

	// bareName is for tools that do not quote, such as Go's, Pylint and ShellCheck.
	bareName = regexp.MustCompile(`(?:undefined:|not used:|assignment to|[Uu]nused import|func:|imported as) ([\w.]+)|` +
		`([\w.]+) (?:is unused|appears unused|redeclared|declared (?:and|but) not|is referenced but|imported from|is not defined|undefined \()`)

	otherLine    = regexp.MustCompile(`\bline (\d+)`)
	majorVersion = regexp.MustCompile(`[./]v\d+$`)
)

// headline returns the start of a finding's words, where linters name things. What
// follows is often the rule's manual, which names much else.
func headline(f *verdict.Finding) string {
	const most = 300
	first, _, _ := strings.Cut(f.Body, "\n")
	if f.Title != "" {
		first = f.Title + "\n" + first
	}
	return first[:min(len(first), most)]
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(text, w) })
}

func readComplaint(message string) complaint {
	lower := strings.ToLower(message)
	for _, kind := range faultWords {
		if !containsAny(lower, kind.words) {
			continue
		}
		c := complaint{fault: kind.fault, names: namesIn(message)}
		if m := otherLine.FindStringSubmatch(message); m != nil {
			c.line, _ = strconv.Atoi(m[1]) // one that overflows is on no added line
		}
		// A name such as `local_path` must not decide the kind.
		prose := quotedName.ReplaceAllString(lower, "")
		for _, narrower := range unusedWords {
			if c.fault == faultUnused && containsAny(prose, narrower.words) {
				c.fault = narrower.fault
			}
		}
		// No line of the file declares a built-in name, and a lambda is used where it stands.
		if c.fault == faultMisused && !containsAny(prose, []string{"call", "argument", "deprecated"}) || containsAny(prose, []string{"builtin", "built-in", "lambda"}) {
			return complaint{}
		}
		return c
	}
	return complaint{}
}

// namesIn returns the last part of each name in a message, as code would spell it:
// "List" for "typing.List", and "yaml" for "gopkg.in/yaml.v3".
func namesIn(message string) []string {
	found := bareName.FindAllStringSubmatch(message, -1)
	if found == nil {
		found = quotedName.FindAllStringSubmatch(message, -1)
	}
	var names []string
	for _, groups := range found {
		var last string
		for id := range identifiers(majorVersion.ReplaceAllString(strings.Join(groups[1:], ""), "")) {
			last = id.text
		}
		names = append(names, last)
	}
	return names
}
