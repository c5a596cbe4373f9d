package verdict

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewdog/errorformat"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/console"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// ignoreTheRest is the pattern that drops every line that no other has matched,
// and with them any crash.
const ignoreTheRest = "%-G%.%#"

var (
	// heading matches the patterns for lines that name a file or a folder.
	heading = lazyregexp.New(`^%[-+]?[OPQDX]`)

	// ruleColumn matches a rule that is set off from its message, as ESLint's is.
	ruleColumn = lazyregexp.New(`^(.*\S)\s{2,}([\w@./-]+)$`)

	entryFile = lazyregexp.New(`^[^"<>{}]*[\pL\d_+-]$`)

	entryLevels = map[rune]string{'e': "error", 'w': "warning", 'i': "info", 'n': "note", 'c': "convention", 'r': "refactor"}
)

func readErrorformat(d *document) {
	// Without a last pattern for every line, the library loses an entry that an
	// unmatched line follows.
	compiled, err := compileErrorformat(append(slices.Clip(d.patterns), ignoreTheRest))
	if len(d.patterns) == 0 {
		err = errors.New("no pattern is given")
	}
	if err != nil {
		d.stopAt(0, "the errorformat is not valid: "+err.Error())
		return
	}
	text := plainText(d.text)
	taken := map[string]bool{}
	err = scanEntries(compiled, text, func(e *errorformat.Entry) bool {
		if !e.Valid || !isAboutAFile(e) {
			return true
		}
		for i, line := range e.Lines {
			taken[line] = taken[line] || i == 0 || !console.IsTrouble(line) || line[0] == ' ' || line[0] == '\t'
		}
		return d.addFromText(findingOf(entryDiagnostic(e)))
	})
	if err != nil {
		d.Stop(&tree.Error{OverLimit: errors.Is(err, errEntryTooLong), Problems: []tree.Problem{{Message: err.Error()}}})
	}
	d.settle(accountForSkipped(text, taken, d.patterns, compiled, len(d.verdict.Findings) > 0))
}

// isAboutAFile weighs an entry. A pattern also matches a time or an address, and one
// as loose as "%m %f" the words of a crash and any other tool's output.
func isAboutAFile(e *errorformat.Entry) bool {
	if !entryFile.MatchString(e.Filename) || console.IsTimeOrHost(e.Filename) {
		return false
	}
	if e.Lnum > 0 {
		return true
	}
	_, hasPlace := console.ParseLine(e.Lines[0])
	return strings.ContainsAny(e.Filename, `./\`) && !hasPlace && !console.IsTrouble(e.Lines[0]) && !isJSON(e.Lines[0])
}

// accountForSkipped judges the lines that are in no finding. Beside findings,
// ignoreTheRest is believed of all but a crash and a diagnostic that was missed.
func accountForSkipped(text string, taken map[string]bool, patterns []string, compiled *errorformat.Errorformat, found bool) console.Account {
	var ignored, headings []*errorformat.Efm
	for i, pattern := range patterns {
		switch {
		case pattern == ignoreTheRest:
		case strings.HasPrefix(pattern, "%-G"):
			ignored = append(ignored, compiled.Efms[i])
		case heading.MatchString(pattern):
			headings = append(headings, compiled.Efms[i])
		}
	}
	matches := func(patterns []*errorformat.Efm, line string) bool {
		return slices.ContainsFunc(patterns, func(e *errorformat.Efm) bool { return e.Match(line) != nil })
	}
	lenient := found && slices.Contains(patterns, ignoreTheRest)
	var account console.Account
	for number, line := range numberedLines(text) {
		line = clipLine(line)
		if taken[line] || line == "" {
			continue
		}
		if account.Alarmed() {
			break
		}
		missed, isDiagnostic := console.ParseLine(line)
		switch {
		case console.IsTrouble(line), isDiagnostic && missed.Level != "note" && !matches(ignored, line):
			account.MarkUnread(number, line)
		case !lenient && !matches(ignored, line) && (!found || !matches(headings, line)):
			account.Judge(number, line)
		}
	}
	account.Total = 0 // Patterns may drop some diagnostics on purpose.
	return account
}

func entryDiagnostic(e *errorformat.Entry) console.Diagnostic {
	r := console.Diagnostic{Message: strings.TrimSpace(e.Text), Level: entryLevels[e.Type|' ']}
	if e.Lnum <= tree.MaxInt && e.EndLnum <= tree.MaxInt {
		r.Line, r.EndLine = e.Lnum, e.EndLnum
	}
	r.Path = e.Filename
	// Patterns cannot capture a rule that is more than a letter and a number.
	if usual, ok := console.ParseLine(e.Lines[0]); ok {
		// Many presets call every message an error, or take the E of E501 for one.
		r.Rule, r.Fatal = usual.Rule, usual.StopsAnalysis()
		if usual.Level != "" || usual.Rule != "" {
			r.Level = usual.Level
		}
		if strings.Contains(r.Message, usual.Message) && !strings.Contains(r.Message, "\n") {
			r.Message = usual.Message
		}
	} else if m := ruleColumn.FindStringSubmatch(r.Message); m != nil {
		r.Message, r.Rule = m[1], m[2]
	}
	if r.Rule == "" && e.Nr > 0 {
		r.Rule = fmt.Sprint(e.Nr)
	}
	r.Fatal = r.StopsAnalysis() || slices.ContainsFunc(e.Lines, func(line string) bool { return isFatal("", "", line) })
	return r
}

// compileErrorformat guards against the library's panic at a pattern that ends early.
func compileErrorformat(patterns []string) (compiled *errorformat.Errorformat, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("a pattern ends in the middle of a % item")
		}
	}()
	return errorformat.NewErrorformat(patterns)
}

var errEntryTooLong = errors.New("too many lines pass without the start of a message that the errorformat matches")

// scanEntries calls yield with each entry of text, until it returns false.
func scanEntries(compiled *errorformat.Errorformat, text string, yield func(*errorformat.Entry) bool) (err error) {
	defer func() {
		if recover() != nil { // The library panics at an end with no start.
			err = errors.New("the errorformat ends a message that it never started")
		}
	}()
	feed := &lineFeed{rest: text}
	var last *errorformat.Entry
	for scanner := compiled.NewScanner(feed); scanner.Scan(); last = scanner.Entry() {
		feed.lines, feed.bytes = 0, 0
		if scanner.Entry() != last && !yield(scanner.Entry()) {
			break
		}
	}
	return feed.err
}
