package console

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

const rowLevel = `(` + plainLevels + `|suggestion|[✖✘×⚠‼ℹ]):?`

var (
	// arrow matches the place that rustc and its imitators print below a message.
	arrow = lazyregexp.New(`^\s*(?:-->|┌─|╭▸|[╭,][─-]\[) ?(?:(\S.*?):(\d{1,9})(?::\d+)?[\]:]?|([\w./-]+\.[a-z]+))$`)

	// barePlace matches the place that cfn-lint prints below a rule and its message.
	barePlace = lazyregexp.New(`^([^\s:]+\.\w+):(\d{1,9}):\d+$`)

	// excerpt matches a numbered line of source, or the margin beside its marks.
	excerpt = lazyregexp.New(`^%?\s*(>? ?\d*\s*[|│┃·╭╰├]|\d+ +[-+~]( |$)|\.\.\.(\s*$|\s+[|│^])|:::|[:` + "`" + `](\s|-|$))`)

	caret = lazyregexp.New(`^[\s.]*[\^~][\^~\s-]*$`)

	// row matches a diagnostic below the name of its file, as ESLint prints it.
	row = lazyregexp.New(`^\s*(?:` + rowLevel + `\s+)?(\d{1,9}):\d+(?:-(\d{1,9}):\d+)?:?(?:\s+` + rowLevel + `)?\s+(\S.*)`)

	// aroundFile matches what may stand with the name of a file above its rows.
	aroundFile = lazyregexp.New(`^File: +|:\d+:\d+$`)

	// ruleFirstInRow and ruleLastInRow match the columns of a row that has a rule. More
	// columns may follow it.
	ruleFirstInRow = lazyregexp.New(`^([a-z][\w/]*-[\w/-]+)\s{2,}(\S+ \S.*?)(?:\s{2,}\S+)?$`)
	ruleLastInRow  = lazyregexp.New(`^(.*?\S)\s{2,}(?:\(([\w-]+)\)|([\w@./-]+(?:\([\w/-]+\))?))(?:\s{2,}[\w-]+)?$`)

	// placeAlone matches a place whose level and message come further down, as in
	// gfortran's and Biome's output.
	placeAlone = lazyregexp.New(`^(\S.*?):(\d{1,9})(?:[:.][\d-]+)?(?::?| ([\w/]+) +(?:FIXABLE +)?━+)$`)

	codeFirst = lazyregexp.New(`^` + codePattern + `:? `)

	// lintNote matches how rustc names a check. It does so only at the check's first
	// diagnostic, so the name would come and go as a rule.
	lintNote = lazyregexp.New("^note: `(?:#\\[(?:warn|deny|forbid)\\(|-[DW] )")

	// lintLink matches the page of a Clippy check, which every diagnostic of it cites.
	lintLink = lazyregexp.New(`^help: for further information visit \S+rust-clippy\S+#(\w+)`)

	// aboutTheRun matches the start of a total, a log line, progress or advice.
	aboutTheRun = lazyregexp.New(`^\s*(\d|[^\w\s]+ \d|[A-Z]\w+(ing|ed) |\[?(ERROR|WARN|INFO)|(Run|See|Try) |.*https?://\S+$)`)

	// statistic matches a count beside a rule, which may be named for an error.
	statistic = lazyregexp.New(`^\s+(\d+ +(` + codePattern + `|\w+[-_/.:]\w)|\S+:? +\d+$)`)

	// markedTitle matches a message whose level is drawn, as Oxlint's and Biome's are.
	markedTitle = lazyregexp.New(`^\s*([×x✖⚠!ℹi]) (?:([\w-]+\([\w/-]+\)): )?(.+)`)
)

// mostDetails bounds the details and the notes of one diagnostic.
const mostDetails = 10

// A scanner reads a tool's output line by line.
type scanner struct {
	Account

	// rest is the text after the line with this number.
	rest   string
	number int

	// open is the diagnostic that the next lines may continue, and openedAt the
	// number of the last line that gave a place for it.
	open     *Diagnostic
	openedAt int

	// indentation is that of the last diagnostic that stood on one line.
	indentation int

	// awaiting is the line of a place whose message is yet to come, or nil.
	awaiting *Line

	// adjoins says that no blank line has come since the open diagnostic's last line.
	adjoins bool

	// wrapped says that a message has gone on without indentation, and wraps that a
	// diagnostic has come since.
	wrapped, wraps bool

	// summing says that a total or a heading has come since the last diagnostic.
	summing bool

	// file is the one whose rows are being read.
	file string

	// linting says that rustc has got as far as its lints, which may be errors too.
	linting bool

	repeats func(line string) bool
	emit    func(Diagnostic) bool
	stopped bool
}

// Scan calls emit with each diagnostic in plain text, until it returns false.
func Scan(text string, emit func(Diagnostic) bool) Account { return ScanBeside(text, nil, emit) }

// ScanBeside is Scan for text that comes with a report in another format. It passes
// over a line that repeats a message of the report, unless the line names a place.
func ScanBeside(text string, repeats func(line string) bool, emit func(Diagnostic) bool) Account {
	s := scanner{rest: text, repeats: repeats, emit: emit}
	for s.rest != "" && !s.stopped {
		s.read(s.next())
	}
	s.begin(nil)
	return s.Account
}

// Survey reports whether text has a diagnostic, and accounts for it if it has none.
func Survey(text string) (found bool, a Account) {
	a = Scan(text, func(Diagnostic) bool {
		found = true
		return false
	})
	return found, a
}

func (s *scanner) next() (line string) {
	line, s.rest = CutLine(s.rest)
	s.number++
	return line
}

// begin ends the open diagnostic, and opens d.
func (s *scanner) begin(d *Diagnostic) {
	if s.awaiting != nil {
		s.MarkUnread(s.awaiting.Number, s.awaiting.Text)
		s.open, s.awaiting = nil, nil
	}
	if d != nil {
		s.MarkProgress(s.number)
		s.wraps, s.summing = s.wrapped, false
	}
	if s.open != nil && !s.stopped {
		s.open.Fatal = s.open.StopsAnalysis() && (!s.linting || s.open.Rule != "")
		s.stopped = !s.emit(*s.open)
	}
	s.open, s.openedAt, s.adjoins = d, s.number, true
}

func (s *scanner) read(line string) {
	below, _ := CutLine(s.rest)
	switch {
	case line == "":
		s.adjoins = false
	case s.readRow(line), s.readArrow(line, below), s.readPlaceAlone(line, below), s.readAwaited(line):
	case s.open != nil && (caret.MatchString(line) || excerpt.MatchString(line)):
	case s.open != nil && caret.MatchString(below) && (s.number == s.openedAt+1 || !isDiagnostic(line)):
		// Source, which may itself look like a diagnostic.
	case s.readLine(line), s.readHeading(line, below):
	case s.open != nil && !s.summing && s.readDetail(line):
	case s.alarmed && s.open == nil:
	case s.repeats != nil && s.repeats(line) && citedPlace(line).Path == "":
	default:
		s.readChatter(line, below)
	}
}

// readChatter reads a line that is neither a diagnostic nor an indented part of one.
func (s *scanner) readChatter(line, below string) {
	k := classify(line)
	if k == unknown && below != "" && strings.Trim(below, "-=") == "" {
		k = heading // It is underlined.
	}
	follows := s.open != nil && s.adjoins
	switch {
	case follows && k == heading && strings.HasSuffix(line, ":") && indented(below) && classify(below) != problems:
		s.addDetail(line)
	case follows && !k.isUnderstood() && s.number == s.openedAt+1 && strings.HasSuffix(s.open.Path, ".go") && !IsTrouble(line):
		// golangci-lint prints source without a caret when it has no column.
	case follows && k == unknown && !fileName.MatchString(line):
		// A message may be wrapped without indentation. That is sure once a diagnostic has followed one.
		if !s.wraps {
			s.markUnknown(s.number, line)
		}
		s.wrapped = true
		s.addDetail(line)
	case s.summing && indented(line) && (k == unknown || k == alarming && statistic.MatchString(line)):
		// A row below a total or a heading.
	default:
		s.record(k, Line{s.number, line})
		if k == problems || k == allClear || k == heading && !follows {
			s.summing, s.adjoins = true, false
		}
	}
}

func isDiagnostic(line string) bool {
	_, ok := ParseLine(line)
	return ok
}

func (s *scanner) readLine(line string) bool {
	d, ok := ParseLine(line)
	switch {
	case !ok:
		return false
	case s.open != nil && d.Level == "" && indentation(line) > s.indentation:
		return false // It continues the diagnostic above it.
	case s.open != nil && strings.HasPrefix(s.open.Message, ": # "):
		// golangci-lint puts the compiler's whole output in one message.
		s.open.Fatal, s.open.Rule, s.openedAt = true, cmp.Or(d.Rule, s.open.Rule), s.number
		s.addDetail(line)
	default:
		s.take(d)
		s.indentation = indentation(line)
	}
	return true
}

// take opens d, or adds it to the open diagnostic if it is only a remark. A note
// with nothing before it is a finding, unless it leads up to one.
func (s *scanner) take(d Diagnostic) {
	if !d.isRemark() || s.open == nil && d.Level != "" && !strings.HasSuffix(d.Message, ":") && !strings.HasSuffix(d.Message, ",") {
		s.begin(&d)
		return
	}
	s.openedAt, s.summing = s.number, false
	if s.open != nil && d.Level != "" && len(s.open.Notes) < mostDetails {
		s.open.Notes = append(s.open.Notes, Note{d.Place, d.Message})
	}
}

// readArrow reads a message whose place is on the next line.
func (s *scanner) readArrow(line, below string) bool {
	at := arrow.FindStringSubmatch(below)
	if at == nil && codeFirst.MatchString(line) {
		at = barePlace.FindStringSubmatch(below)
	}
	if at == nil || excerpt.MatchString(line) {
		return false
	}
	d := parseTitle(line)
	if s.open != nil && s.open.Rule != "" && d.Level == "info" && d.Rule == "" {
		d.Level = "note" // As ty cites a definition.
	}
	d.Place = Place{Path: at[1] + strings.Join(at[3:], ""), Line: number(at[2])}
	s.next()
	s.take(d)
	return true
}

// parseTitle reads a message that stands apart from its place.
func parseTitle(line string) Diagnostic {
	if m := markedTitle.FindStringSubmatch(line); m != nil {
		return Diagnostic{Level: levelOf(m[1]), Rule: m[2], Message: m[3]}
	}
	return ParseMessage(line)
}

func (s *scanner) readPlaceAlone(line, below string) bool {
	titled := startsWithDigit(line[len(line)-1:]) && !indented(below) && startsWithLevel(below) && !citation.MatchString(below) && !isDiagnostic(line)
	if !titled && !strings.HasSuffix(line, ":") && !strings.HasSuffix(line, "━") {
		return false
	}
	m := placeAlone.FindStringSubmatch(line)
	if m == nil || strings.Contains(m[1], ": ") || !isPath(m[1], "") {
		return false
	}
	if s.awaiting == nil { // One message may be about two places.
		s.begin(&Diagnostic{Place: Place{Path: m[1], Line: number(m[2])}, Rule: m[3]})
		s.awaiting = &Line{s.number, line}
	}
	return true
}

// readAwaited reads the message of a place that stood alone.
func (s *scanner) readAwaited(line string) bool {
	if s.awaiting == nil {
		return false
	}
	d := parseTitle(line)
	if d.Level == "" || isDiagnostic(line) {
		return false
	}
	s.open.Level, s.open.Rule, s.open.Message, s.awaiting = d.Level, cmp.Or(s.open.Rule, d.Rule), d.Message, nil
	return true
}

// readHeading reads the name of a file that has its diagnostics below it.
func (s *scanner) readHeading(line, below string) bool {
	name := strings.TrimSuffix(strings.TrimSpace(line), ":")
	switch {
	case row.MatchString(below):
		file := aroundFile.ReplaceAllString(name, "")
		if !isPath(file, "") || strings.Contains(file, ": ") {
			return false
		}
		s.file = file
	case !strings.HasPrefix(strings.TrimSpace(below), name+":") || !isDiagnostic(below):
		return false
	}
	s.begin(nil)
	return true
}

func (s *scanner) readRow(line string) bool {
	if s.file == "" {
		return false
	}
	m := row.FindStringSubmatch(line)
	if m == nil {
		if !indented(line) {
			s.file = ""
		}
		return false
	}
	d := Diagnostic{Level: levelOf(cmp.Or(m[1], m[4])), Message: m[5]}
	if columns := ruleFirstInRow.FindStringSubmatch(d.Message); columns != nil {
		d.Rule, d.Message = columns[1], columns[2]
	} else if columns := ruleLastInRow.FindStringSubmatch(d.Message); columns != nil {
		d.Message, d.Rule = columns[1], columns[2]+columns[3]
	} else if d.Level == "" {
		d = ParseMessage(d.Message)
	}
	d.Place = Place{s.file, number(m[2]), number(m[3])}
	s.begin(&d)
	return true
}

// readDetail reads a line that continues the open diagnostic.
func (s *scanner) readDetail(line string) bool {
	text := strings.TrimPrefix(strings.TrimSpace(line), "= ")
	advises := strings.HasPrefix(text, "help: ") || strings.HasPrefix(text, "note: ")
	switch {
	case !advises && (!indented(line) || s.standsApart(line)):
		return false
	case s.open.Rule == "" && len(s.open.Details) == 0 && strings.HasSuffix(s.open.Message, ":") && codeFirst.MatchString(text):
		code, message, _ := strings.Cut(text, " ") // As pydocstyle prints it, below where it is.
		s.open.Rule, s.open.Message = strings.TrimSuffix(code, ":"), message+" ("+strings.TrimSuffix(s.open.Message, ":")+")"
	case lintNote.MatchString(text):
		s.linting = true
	case lintLink.MatchString(text):
		s.open.Rule = "clippy::" + lintLink.FindStringSubmatch(text)[1]
	case !advises && IsTrouble(line) && !markedTitle.MatchString(line):
		return false
	default:
		s.addDetail(text)
	}
	return true
}

// standsApart reports whether an indented line is about the run, and not the open diagnostic.
func (s *scanner) standsApart(line string) bool {
	if len(line) > longestChatter || !aboutTheRun.MatchString(line) && !framing.MatchString(line) {
		return false
	}
	k := classify(line)
	return k.isUnderstood() && k != heading
}

// addDetail keeps text with the message, unless it cites a line: the message must
// not change when lines shift.
func (s *scanner) addDetail(text string) {
	if place, rest, ok := cutPlace(text); ok && len(s.open.Notes) < mostDetails {
		s.open.Notes = append(s.open.Notes, Note{place, strings.TrimSpace(rest)})
	} else if !ok && len(s.open.Details) < mostDetails {
		s.open.Details = append(s.open.Details, text)
	}
}

// Opens reports whether the first line of text starts a diagnostic.
func Opens(text string) bool {
	s := scanner{rest: strings.TrimLeft(text, "\r\n"), emit: func(Diagnostic) bool { return true }}
	s.read(s.next())
	return s.Unread == nil && (s.open != nil || s.file != "")
}
