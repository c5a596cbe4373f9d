package verdict

import "cmp"

// A Finding is one thing that a reviewer has to say. Only Body is required.
type Finding struct {
	// ID is the reviewer's name for the finding, repeated in the result.
	ID string `json:"id,omitempty"`

	// Path is the file as the reviewer wrote it, or empty for a finding about
	// the whole change.
	Path string `json:"path,omitempty"`

	// StartLine and Line are the first and last line in the reviewed commit,
	// from 1. StartLine is 0 for one line, and both are 0 for the whole file.
	StartLine int `json:"start_line,omitempty"`
	Line      int `json:"line,omitempty"`

	// Side says which version of the file the lines count in.
	Side Side `json:"side,omitempty"`

	// SameAs is the id of an earlier finding that the reviewer says this one repeats.
	SameAs string `json:"same_as,omitempty"`

	// Tool names the reviewer of a finding in a verdict made by [Combine], and
	// Linter and Source are that reviewer's [Verdict.Linter] and [Verdict.Source].
	Tool   string `json:"tool,omitempty"`
	Linter bool   `json:"linter,omitempty"`
	Source string `json:"source,omitempty"`

	// Quote is the code that the finding is about. It outranks the line numbers.
	Quote string `json:"quote,omitempty"`

	// Snippet is the code that a linter saw on the lines, or a part of it. It
	// places the finding as a quote does, and is never shown.
	Snippet string `json:"snippet,omitempty"`

	// General asks for the finding to stay off the code, though it names a place.
	General bool `json:"general,omitempty"`

	// Kind defaults to [Issue], and Severity to [Medium].
	Kind     Kind     `json:"kind,omitempty"`
	Severity Severity `json:"severity,omitempty"`

	// Blocker makes an issue of any severity block the change.
	Blocker bool `json:"blocker,omitempty"`

	// Fatal marks a syntax or compile error that stopped the analysis. A reader
	// that finds one also sets [Verdict.Failure].
	Fatal bool `json:"fatal,omitempty"`

	// Secret marks a secret scanner's finding. The code that it cites holds a
	// credential, which its quote, snippet and message may repeat.
	Secret bool `json:"secret,omitempty"`

	// Title is one line. Body says what is wrong, Impact why that matters, and
	// Advice what to do, in prose. All four are Markdown.
	Title  string `json:"title,omitempty"`
	Body   string `json:"body"`
	Impact string `json:"impact,omitempty"`
	Advice string `json:"advice,omitempty"`

	// Category is the kind of problem, such as "security". Group is a heading
	// that the reviewer files the finding under.
	Category string `json:"category,omitempty"`
	Group    string `json:"group,omitempty"`

	// Analysis is the one of [Verdict.Analyses] that reported the finding.
	Analysis string `json:"analysis,omitempty"`

	// Rule is a linter's name for its check, and HelpURL documents it.
	Rule    string `json:"rule,omitempty"`
	HelpURL string `json:"help_url,omitempty"`

	// Fingerprint is the reviewer's own identity for the finding, which stays
	// the same when the wording or the line does not.
	Fingerprint string `json:"fingerprint,omitempty"`

	// Replacement is the code to put in place of the lines. Nil means no fix;
	// the empty string deletes them.
	Replacement *string `json:"replacement,omitempty"`

	// Insert puts Replacement beside the lines instead of in their place.
	Insert Insert `json:"insert,omitempty"`

	// Edits are the parts of one fix to Path, as a linter gave them. A finding
	// has Edits or a Replacement, not both.
	Edits []Edit `json:"edits,omitempty"`

	// Suppressed says why the reviewer itself set the finding aside. Such a
	// finding is counted and not posted.
	Suppressed string `json:"suppressed,omitempty"`

	// Tags are stored in the comment's marker, where a later run can find them.
	Tags []string `json:"tags,omitempty"`

	// Labels keep what only one format says, such as a confidence, for templates.
	Labels map[Label]string `json:"labels,omitempty"`
}

// FirstLine returns StartLine, or Line for a finding on one line.
func (f *Finding) FirstLine() int {
	if f.StartLine > 0 {
		return f.StartLine
	}
	return f.Line
}

// Blocks reports whether f is an issue that is flagged as a blocker, critical
// or high. A question, praise or a suppressed finding never blocks.
func (f *Finding) Blocks() bool {
	return cmp.Or(f.Kind, Issue) == Issue && f.Suppressed == "" && (f.Blocker || f.Severity.Rank() >= High.Rank())
}

// Prose returns the fields that hold words and not code, for a caller that reads
// or rewrites them all.
func (f *Finding) Prose() []*string {
	return []*string{&f.Title, &f.Body, &f.Impact, &f.Advice, &f.Category}
}

// SetDefaults fills in an empty kind and severity, and clears the StartLine of a
// finding on one line. The readers call it.
func (f *Finding) SetDefaults() {
	f.Kind, f.Severity = cmp.Or(f.Kind, Issue), cmp.Or(f.Severity, Medium)
	if f.StartLine == f.Line {
		f.StartLine = 0
	}
}

// A Side is a version of a file.
type Side string

// The sides of a change.
const (
	// NewSide is the reviewed commit, and the default.
	NewSide Side = ""
	// OldSide is the merge base, for a finding on lines that the change removes.
	OldSide Side = "old"
)

// A Kind says what a finding asks of the author.
type Kind string

// The kinds of finding.
const (
	Issue    Kind = "issue"
	Question Kind = "question"
	Praise   Kind = "praise"
)

// A Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	High     Severity = "high"
	Medium   Severity = "medium"
	Low      Severity = "low"
)

// Rank orders severities from 1 for [Low] to 4 for [Critical].
func (s Severity) Rank() int {
	switch s {
	case Critical:
		return 4
	case High:
		return 3
	case Low:
		return 1
	default:
		return 2
	}
}

// severityOf ranks a word from a format that has words of its own.
func severityOf(word string) Severity {
	return cmp.Or(severityWords[bareWord(word)], Medium)
}

// Insert says on which side of a finding's lines new code goes.
type Insert string

// The sides. The zero Insert replaces the lines.
const (
	Before Insert = "before"
	After  Insert = "after"
)

// An Edit replaces the text from Start up to, but not including, End.
type Edit struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
	Unit  Unit     `json:"unit"`
	Text  string   `json:"text"`
}

// A Position is a point in a file: a Line and a Column, both from 1, or, when
// Line is 0, an Offset from the start of the file. Column 0 is the end of the
// line, just before its line ending.
type Position struct {
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
	Offset int `json:"offset,omitempty"`
}

// A Unit is what columns and offsets count.
type Unit string

// The units.
const (
	Bytes      Unit = "bytes"
	UTF16      Unit = "utf16"
	CodePoints Unit = "code_points"
)

// setLines records a range, of which either end may be 0 for unknown.
func (f *Finding) setLines(first, last int) {
	f.StartLine, f.Line = first, cmp.Or(last, first)
}
