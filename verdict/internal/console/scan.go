package console

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

var (
	// arrow matches the place that rustc and its imitators print below a message.
	arrow = lazyregexp.New(`^\s*(?:-->|┌─|╭▸|[╭,][─-]\[) ?(\S.*?):(\d{1,9})(?::\d+)?\]?$`)

	// excerpt matches a numbered line of source, or the margin beside its marks.
	excerpt = lazyregexp.New(`^\s*(>? ?\d*\s*[|│┃·╭╰├]|\d+ +[-+~]( |$)|\.\.\.|:::|[:` + "`" + `](\s|-|$))`)

	caret = lazyregexp.New(`^[\s.]*[\^~][\^~\s-]*$`)

	// row matches a diagnostic below the name of its file, as ESLint prints it.
	row = lazyregexp.New(`^\s+(\d{1,9}):\d+:?\s+(?:(error|warning|info|suggestion|✖|⚠)\s+)?(\S.*?)(?:\s{2,}([\w@./-]+))?$`)

	// lintNote matches how rustc names a check. It does so only at the check's first
	// diagnostic, so the name would come and go as a rule.
	lintNote = lazyregexp.New("^note: `(?:#\\[(?:warn|deny|forbid)\\(|-[DW] )")

	// lintLink matches the page of a Clippy check, which every diagnostic of it cites.
	lintLink = lazyregexp.New(`^help: for further information visit \S+rust-clippy\S+#(\w+)`)

	// markedTitle matches the message above an arrow, as Oxlint prints it.
	markedTitle = lazyregexp.New(`^\s*([×x⚠!]) (?:([\w-]+\([\w/-]+\)): )?(.+)`)

	marks = map[string]string{"✖": "error", "×": "error", "x": "error", "⚠": "warning", "!": "warning"}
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

	// heading is the file whose rows are being read.
	heading string

	// linting says that rustc has got as far as its lints, which may be errors too.
	linting bool

	emit    func(Diagnostic) bool
	stopped bool
}

// Scan calls emit with each diagnostic in plain text, until it returns false.
func Scan(text string, emit func(Diagnostic) bool) Account {
	s := scanner{rest: text, emit: emit}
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
	if s.open != nil && !s.stopped {
		s.open.Fatal = s.open.StopsAnalysis() && (!s.linting || s.open.Rule != "")
		s.stopped = !s.emit(*s.open)
	}
	s.open, s.openedAt = d, s.number
}

func (s *scanner) read(line string) {
	below, _ := CutLine(s.rest)
	switch {
	case line == "":
	case s.readRow(line), s.readArrow(line, below):
	case s.open != nil && (caret.MatchString(line) || excerpt.MatchString(line)):
	case s.open != nil && caret.MatchString(below) && (s.number == s.openedAt+1 || !isDiagnostic(line)):
		// Source, which may itself look like a diagnostic.
	case s.readLine(line), s.readHeading(line, below):
	case s.open != nil && s.readDetail(line):
	case s.Unread != nil && s.open == nil, s.Accept(line):
	case s.open != nil && s.number == s.openedAt+1 && strings.HasSuffix(s.open.Path, ".go") && !IsTrouble(line):
		// golangci-lint prints source without a caret when it has no column.
	default:
		s.MarkUnread(s.number, line)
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

// take opens d, or adds it to the open diagnostic if it is only a remark.
func (s *scanner) take(d Diagnostic) {
	if !d.isRemark() {
		s.begin(&d)
		return
	}
	s.openedAt = s.number
	if s.open != nil && d.Level != "" && len(s.open.Notes) < mostDetails {
		s.open.Notes = append(s.open.Notes, Note{d.Place, d.Message})
	}
}

// readArrow reads a message whose place is on the next line.
func (s *scanner) readArrow(line, below string) bool {
	at := arrow.FindStringSubmatch(below)
	if at == nil || excerpt.MatchString(line) {
		return false
	}
	d := ParseMessage(line)
	if m := markedTitle.FindStringSubmatch(line); m != nil {
		d = Diagnostic{Level: marks[m[1]], Rule: m[2], Message: m[3]}
	}
	d.Place = Place{Path: at[1], Line: number(at[2])}
	s.next()
	s.take(d)
	return true
}

// readHeading reads the name of a file that has its diagnostics below it.
func (s *scanner) readHeading(line, below string) bool {
	name := strings.TrimSuffix(strings.TrimSpace(line), ":")
	switch {
	case row.MatchString(below) && isPath(name, ""):
		s.heading = name
	case !strings.HasPrefix(strings.TrimSpace(below), name+":") || !isDiagnostic(below):
		return false
	}
	s.begin(nil)
	return true
}

func (s *scanner) readRow(line string) bool {
	if s.heading == "" {
		return false
	}
	m := row.FindStringSubmatch(line)
	if m == nil {
		if !indented(line) {
			s.heading = ""
		}
		return false
	}
	d := Diagnostic{Level: cmp.Or(marks[m[2]], m[2]), Message: m[3], Rule: m[4]}
	if d.Level == "" && d.Rule == "" {
		d = ParseMessage(m[3])
	}
	d.Place = Place{Path: s.heading, Line: number(m[1])}
	s.begin(&d)
	return true
}

// readDetail reads a line that continues the open diagnostic.
func (s *scanner) readDetail(line string) bool {
	text := strings.TrimPrefix(strings.TrimSpace(line), "= ")
	remark := strings.HasPrefix(text, "help: ") || strings.HasPrefix(text, "note: ")
	switch {
	case !remark && (!indented(line) || s.Accept(line)):
		return indented(line)
	case lintNote.MatchString(text):
		s.linting = true
	case lintLink.MatchString(text):
		s.open.Rule = "clippy::" + lintLink.FindStringSubmatch(text)[1]
	case !remark && IsTrouble(line):
		return false
	default:
		s.addDetail(text)
	}
	return true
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
	return s.Unread == nil && (s.open != nil || s.heading != "")
}
