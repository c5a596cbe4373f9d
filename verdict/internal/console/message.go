package console

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

const (
	levelWords = `(?i:fatal error|fatal|error|warning|warn|note|info|information|hint|help|style|performance|portability|remark|suggestion|convention|refactor)`

	// codePattern matches ids such as E501, TS2322, SC2086 and MD001/heading-increment.
	codePattern = `[A-Z]{1,8}-?\d{2,5}(?:/[\w/-]+)?`
)

var (
	levelFirst = lazyregexp.New(`^(?:\[(` + levelWords + `)\]:? |(` + levelWords + `)(?:\[([\w:/-]+)\]:? | ?:\s| - | (` + codePattern + `):? )|([CWEFR]): (?:\[Correct\w+\] )?)`)

	ruleFirst = lazyregexp.New(`^(?:(` + codePattern + `):? |\[([A-Za-z][\w./-]*)(?:\([\w-]+\))?(?:, [\w.]*)?\]:? |([a-z]+(?:-[a-z]+)+|[A-Z]\w+(?:/[A-Z]\w+)+): |\(([A-Z]\d{3})\) )(?:\[\*\] )?`)

	ruleLast = lazyregexp.New(`^(?:\[(?:((?i:error|warning))/)?(-W[\w=+,#-]+|[A-Za-z@][\w@./:,()-]*)\]|\(([a-z@][\w@./-]{2,}|[A-Z]+\d+|[A-Z][a-z]+[A-Z]\w+)\))$`)

	// project is what MSBuild adds to every message.
	project = lazyregexp.New(` \[[^\[\]]+\.\w+proj(::[^\[\]]*)?\]$`)
)

// ParseMessage takes the level and the rule out of what follows a place.
func ParseMessage(text string) Diagnostic {
	d := Diagnostic{Message: strings.TrimSpace(text)}
	if strings.Contains(d.Message, "proj") {
		d.Message = project.ReplaceAllString(d.Message, "")
	}
	d.cutLevel()
	if d.Rule == "" {
		if m := ruleFirst.FindStringSubmatch(d.Message); m != nil {
			d.Rule, d.Message = strings.Join(m[1:], ""), d.Message[len(m[0]):]
		}
		if d.Level == "" {
			d.cutLevel() // Some tools put the rule first.
		}
	}
	if i := strings.LastIndexByte(d.Message, ' '); i > 0 && d.Rule == "" {
		if m := ruleLast.FindStringSubmatch(d.Message[i+1:]); m != nil && !isArgument(d.Message[:i]) {
			d.Level, d.Rule, d.Message = cmp.Or(d.Level, levelOf(m[1])), m[2]+m[3], d.Message[:i]
			if strings.EqualFold(d.Rule, "error") || strings.EqualFold(d.Rule, "warning") {
				d.Level, d.Rule = levelOf(d.Rule), ""
			}
		}
	}
	d.Message = strings.TrimSpace(d.Message)
	return d
}

// isArgument reports whether what follows these words is a value and not a rule.
func isArgument(words string) bool {
	return strings.HasSuffix(words, ":") || strings.HasSuffix(words, " word")
}

func (d *Diagnostic) cutLevel() {
	if m := levelFirst.FindStringSubmatch(d.Message); m != nil {
		d.Level, d.Rule = levelOf(m[1]+m[2]+m[5]), cmp.Or(d.Rule, m[3]+m[4])
		d.Message = strings.TrimSpace(d.Message[len(m[0]):])
	}
}

// levelOf spells out a level that is abbreviated.
func levelOf(word string) string {
	word = strings.ToLower(word)
	return cmp.Or(abbreviations[word], word)
}

var abbreviations = map[string]string{
	"e": "error", "w": "warning", "warn": "warning", "f": "fatal error", "fatal": "fatal error",
	"c": "convention", "r": "refactor", "i": "info", "n": "note", "information": "info",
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

	// compilerCode matches the ids of rustc's, C#'s, F#'s and MSVC's own errors.
	compilerCode = lazyregexp.New(`^(E|CS|FS|BC|C)\d{4,5}$`)

	// unparsed matches how tools of any language say that they could not read the code.
	unparsed = lazyregexp.New(`(?i)^(syntax ?error|parse error|pars(ing|er) (error|failed)|invalid syntax|indentationerror|(could not|couldn't|cannot|failed to|unable to) (parse|compile)|unexpected (token|indent|eof|end of))`)

	goCompileError = lazyregexp.New(`^(undefined: |expected .*, found |missing (return|',')|cannot (use|convert|assign|find) |could not import |no required module |declared and not used|invalid operation|assignment mismatch|(too many|not enough) (arguments|return values|errors)|illegal character|package .* is not in )|(imported( as \w+)? and not used|redeclared in this block|not terminated)$| undefined \(type `)
)

// StopsAnalysis reports whether d is a syntax or compile error, as far as its
// language and wording tell.
func (d *Diagnostic) StopsAnalysis() bool {
	switch language := strings.ToLower(path.Ext(d.Path)); {
	case d.Fatal, d.Level == "fatal error", unparsed.MatchString(d.Message):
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
