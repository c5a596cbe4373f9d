package console

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

var (
	ruleFirst = lazyregexp.New(`^(?:(` + codePattern + `)(?:\[\w+\])?(?:: ?| )|\[([A-Za-z][\w./-]*)(?:\([\w-]+\)[\w.]*)?(?:, [\w.]*)?\]:? |([a-z]+(?:-[a-z]+)+|[a-z-]+\[[a-z-]+\]|[A-Z]\w+(?:/[A-Z]\w+)+): |` +
		`\(([A-Z]\d{3})\) |([A-Z]\w+\.[A-Z]\w+|[a-z]+(?:[_.]\w+)+):\b)(?:\[\*\] )?`)

	// ruleBeforeLevel matches any one word, which is a rule if a level follows.
	ruleBeforeLevel = lazyregexp.New(`^([\w@./-]+)(?: ?:| -) *`)

	// tag matches a rule, a level or both at the end of a message, or cpplint's confidence.
	tag = lazyregexp.New(`^(?:\[(?:(` + levelWords + `)/)?(-W[\w=+,#-]+|[A-Za-z@][\w@./:,()-]*|[1-5])\]|\(([a-z@][\w@./-]{2,}(?::[a-z][\w-]+)?|[A-Z]+\d+|[A-Z][a-z]+[A-Z]\w+|[A-Z]\w+(?:\.[A-Z]\w+){2,})\))$`)

	onlyLevel = lazyregexp.New(`^(?:` + plainLevels + `|(?i:critical|major|minor|high|medium|low))$`)

	// project is what MSBuild adds to every message.
	project = lazyregexp.New(` \[[^\[\]]+\.\w+proj(::[^\[\]]*)?\]$`)
)

// ParseMessage takes the level and the rule out of what follows a place. They may
// stand in either order, before the message or after it.
func ParseMessage(text string) Diagnostic {
	d := Diagnostic{Message: strings.TrimSpace(text)}
	if strings.Contains(d.Message, "proj") {
		d.Message = project.ReplaceAllString(d.Message, "")
	}
	if m := column.FindStringSubmatch(d.Message); m != nil {
		d.Level, d.Message = levelOf(m[1]), d.Message[len(m[0]):]
	}
	if d.cutLevel(); d.Rule == "" {
		d.cutFirstRule()
	}
	d.cutTags()
	if d.Level == "" {
		d.inferLevel(strings.TrimSpace(text))
	}
	return d
}

// cutFirstRule takes a rule from the start of the message, and any level after it.
func (d *Diagnostic) cutFirstRule() {
	m := ruleFirst.FindStringSubmatch(d.Message)
	if m == nil && d.Level == "" {
		if m = ruleBeforeLevel.FindStringSubmatch(d.Message); m != nil && !startsWithLevel(d.Message[len(m[0]):]) {
			return
		}
	}
	if m == nil {
		return
	}
	d.Rule, d.Message = strings.Join(m[1:], ""), strings.TrimSpace(d.Message[len(m[0]):])
	if d.Level == "" {
		d.cutLevel()
	}
}

// cutTags takes a level and a rule, where d lacks them, from the end of the message.
func (d *Diagnostic) cutTags() {
	for rest := d.Message; strings.HasSuffix(rest, ")") || strings.HasSuffix(rest, "]"); {
		i := strings.LastIndexByte(rest, ' ')
		m := tag.FindStringSubmatch(rest[i+1:])
		if i <= 0 || m == nil || isArgument(rest[:i]) {
			return
		}
		rest = strings.TrimSpace(rest[:i])
		switch name := m[2] + m[3]; {
		case startsWithDigit(name):
		case onlyLevel.MatchString(name):
			d.Level, d.Message = cmp.Or(d.Level, levelOf(name)), rest
		case strings.Contains(name, "://"), d.Rule != "":
			return
		default:
			d.Level, d.Rule, d.Message = cmp.Or(d.Level, levelOf(m[1])), name, rest
		}
	}
}

// isArgument reports whether what follows these words is a value and not a rule.
func isArgument(words string) bool {
	return strings.HasSuffix(words, ":") || strings.HasSuffix(words, " word")
}

// isRemark reports whether d only comments on another diagnostic. ShellCheck's
// notes are findings of their own, and have a rule.
func (d *Diagnostic) isRemark() bool {
	return (d.Level == "note" || d.Level == "help") && d.Rule == "" || d.Level == "" && instantiation.MatchString(d.Message)
}

var (
	instantiation = lazyregexp.New(`^((recursively )?required (from|by|for)|in .constexpr. expansion of|in requirements) `)

	// compiled are the languages whose compilers stop at an error that names no check.
	compiled = strings.Fields(".c .h .cc .cpp .cxx .hh .hpp .m .mm .cu .java .kt .kts .scala .cs .fs .vb .swift .rs .zig .d .hs .f .f90 .s")

	// compilerCode matches the ids of rustc's, C#'s, F#'s and MSVC's own errors, and other compilers' numbers.
	compilerCode = lazyregexp.New(`^((E|CS|FS|BC|C)\d{4,5}|\d+)$`)

	// unparsed matches how tools of any language say that they could not read the code.
	unparsed = lazyregexp.New(`(?i)^(syntax ?error|parse error|pars(ing|er) (error|failed)|invalid syntax|indentationerror|(could not|couldn't|cannot|failed to|unable to) (parse|compile)|` +
		`unexpected (token|indent|eof|end of)|unrecoverable syntax error|read error|no such file or directory$|permission denied$|expected .*( near '|but (instead )?found (.?EOF|the end of)))`)

	goCompileError = lazyregexp.New(`^(undefined: |expected .*, found |missing (return|',')|cannot (use|convert|assign|find) |could not import |no required module |declared and not used|invalid operation|assignment mismatch|(too many|not enough) (arguments|return values|errors)|illegal character|package .* is not in )|(imported( as \w+)? and not used|redeclared in this block|not terminated)$| undefined \(type `)
)

// gaveUp matches a tool that reports its own failure in the form of a finding.
var gaveUp = lazyregexp.New(`(?i)^(failed to|unable to|could not|couldn't|cannot) (load|read|open|run|init|check|prepare|analy[sz]e|process|find (the )?config)`)

// IsOwnFailure reports whether d, which cites no line, says that its tool could not work.
func (d *Diagnostic) IsOwnFailure() bool { return d.Line == 0 && gaveUp.MatchString(d.Message) }

// IsUnparsed reports whether a message says that the code could not be read.
func IsUnparsed(message string) bool { return unparsed.MatchString(message) }

// StopsAnalysis reports whether d is a syntax or compile error, as far as its
// language and wording tell.
func (d *Diagnostic) StopsAnalysis() bool {
	switch language := strings.ToLower(path.Ext(d.Path)); {
	case d.Fatal, d.Level == "fatal error", IsUnparsed(d.Message):
		return true
	case language == ".go":
		return d.Rule == "" && goCompileError.MatchString(d.Message)
	case d.Level != "error":
		return false
	case strings.HasPrefix(d.Rule, "TS1"):
		return len(d.Rule) == len("TS1005")
	default:
		return slices.Contains(compiled, language) && (d.Rule == "" || compilerCode.MatchString(d.Rule))
	}
}
