package verdict

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewdog/errorformat/fmts"

	"github.com/reviewpost/reviewpost/verdict/internal/console"
	"github.com/reviewpost/reviewpost/verdict/internal/prose"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// Parse reads a verdict in any [Format], which it recognises unless [WithFormat]
// names it. The verdict is valid, and has its decision, severities and kinds
// filled in. Any error is an [*Error].
func Parse(data []byte, opts ...Option) (*Verdict, error) { return parse(data, "", opts) }

// Read is [Parse] for a stream. It stops reading at the size limit.
func Read(r io.Reader, opts ...Option) (*Verdict, error) {
	limit := min(int64(settingsOf(opts).limits.InputBytes), math.MaxInt64-1)
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, fmt.Errorf("reading the verdict: %w", err)
	}
	return Parse(data, opts...)
}

// parse reads data in the given format, or else as the options say.
func parse(data []byte, format Format, opts []Option) (*Verdict, error) {
	s := settingsOf(opts)
	s.format = cmp.Or(format, s.format)
	if s.format == "" && len(s.patterns) > 0 {
		s.format = Errorformat
	}
	text, tooLarge := tree.Decode(data, s.limits)
	if tooLarge != nil {
		return nil, errorOf(tooLarge)
	}
	read := readNamed
	if s.format == "" {
		read = readUnnamed
	}
	v, err := read(separateRecords(text), s)
	if err != nil {
		return nil, err
	}
	return v, nil
}

func readNamed(text string, s settings) (*Verdict, *Error) {
	r := readerOf(s.format)
	// A name of both kinds, as "eslint" is, takes the tool's JSON and its text.
	if preset := fmts.DefinedFmts()[string(s.format)]; preset != nil && (r.read == nil || !isJSON(console.TrimChatter(text))) {
		r, s.patterns = readerOf(Errorformat), preset.Errorformat
		r.tool = preset.Name
	}
	switch {
	case r.read == nil:
		families, presets := FormatNames()
		return nil, malformed(fmt.Sprintf("unknown format %.40q; want one of %s, or an errorformat preset: %s",
			s.format, strings.Join(families, ", "), strings.Join(presets, ", ")))
	case blank(text) && r.linter && !r.silent:
		return nil, malformed(fmt.Sprintf("the input is empty, but a tool writes %s even for clean code, so it did not finish", r.format))
	case r.inText != nil:
		return readText(r, text, s)
	}
	d, err := load(text, s)
	if err != nil {
		return nil, err
	}
	if other := d.recognise(); r.format == Native && (other.linter || other.format == Dual || other.format == Graded) {
		return nil, malformed(fmt.Sprintf("want the native format, but the input looks like %s", other.format))
	}
	if r.linter && len(d.Roots) == 0 && !blank(text) {
		return nil, malformed(fmt.Sprintf("want %s, but the input looks like %s", r.format, looksLike(text)))
	}
	return d.read(r)
}

// readUnnamed recognises the format.
func readUnnamed(text string, s settings) (*Verdict, *Error) {
	// What a tool prints may be valid YAML too, or quote a verdict.
	if !opensAsToolOutput(text) {
		if v, err := readReview(text, s); v != nil || err != nil {
			return v, err
		}
	}
	r := textReader(text)
	if r.read == nil {
		return nil, malformed(notVerdict(looksLike(text)))
	}
	v, err := readText(r, text, s)
	if err == nil && len(v.Findings) == 0 { // A model's "No issues found, but..." starts as a linter's does.
		if sentence := judge(prose.Reserved, strings.Join(modelsSentence.FindAllString(text, -1), "\n")); sentence != "" {
			return nil, incomplete("the input lists no findings, but is not understood as harmless: " + sentence)
		}
	}
	return v, err
}

// readReview reads JSON or YAML, alone or within an answer. It returns neither a
// verdict nor an error for text that was not meant as either.
func readReview(text string, s settings) (*Verdict, *Error) {
	d, err := load(text, s)
	switch {
	case err == nil && d.standsAlone():
		return d.readAnswerOrEnvelope()
	case err != nil && (err.Reason == LimitExceeded || !utf8.ValidString(text) || strings.Contains(text, "\x00")):
		if err.Reason == LimitExceeded || isJSON(text) || hasVerdictKey(text) || strings.Contains(text, "\x00") {
			return nil, err
		}
		return nil, nil
	}
	v, answerErr := readAnswer(text, s)
	if v == nil && answerErr == nil && (isJSON(text) || hasVerdictKey(text) || hasLine(text, "```")) {
		return nil, err
	}
	return v, answerErr
}

// standsAlone tells a document from prose that happens to be valid YAML.
func (d *document) standsAlone() bool {
	root := d.Root()
	switch {
	case blank(d.text), root.IsJSON(), isJSON(d.text), root.Kind == tree.Text && json.Valid([]byte(d.text)):
		return true
	case root.Kind == tree.List:
		return root.First().Kind == tree.Mapping && hasVerdictKey(d.text)
	}
	o := d.header()
	if o.Has("findings") || d.recognise().format != Native {
		return true
	}
	return !introducesJSON.MatchString(d.text) && (d.isReview() || o.Has("head_sha", "error"))
}

// load reads JSON or YAML. Tools print banners and totals around their JSON.
func load(text string, s settings) (*document, *Error) {
	var chatter string
	loaded, err := tree.Load(text, s.limits)
	if err != nil || !isJSON(text) {
		if trimmed := console.TrimChatter(text); isJSON(trimmed) && strings.TrimSpace(trimmed) != strings.TrimSpace(text) {
			loaded, err = tree.Load(trimmed, s.limits)
			chatter = strings.Replace(text, strings.TrimSpace(trimmed), "", 1)
		}
	}
	if err != nil {
		return nil, errorOf(err)
	}
	d := newDocument(loaded, text, s)
	d.around, d.chatter = chatter, chatter
	if d.Root().Kind == tree.List { // Linters print [] too, and a model's words start with a capital.
		d.around = strings.Join(capitalised.FindAllString(chatter, -1), "\n")
	}
	return d, nil
}

func newDocument(loaded *tree.Document, text string, s settings) *document {
	return &document{Document: loaded, text: text, settings: s, sources: map[string][]tree.Value{}}
}

// recognise tells a format of JSON or YAML by keys that no other has. What it does
// not recognise is left to the native reader to explain.
func (d *document) recognise() reader {
	all := readers()
	return all[slices.IndexFunc(all, func(r reader) bool { return r.inTree != nil && r.inTree(d) })]
}

// textReader returns the row that recognises text, which is zero if none does.
func textReader(text string) reader {
	text = plainText(text)
	for _, r := range readers() {
		if r.inText != nil && r.inText(text) {
			return r
		}
	}
	return reader{}
}

func readText(r reader, text string, s settings) (*Verdict, *Error) {
	return newDocument(tree.Empty(s.limits), text, s).read(r)
}

func (d *document) read(r reader) (*Verdict, *Error) {
	r.read(d)
	v := &d.verdict
	if r.linter && len(v.Findings) == 0 && console.ReportsProblems(d.chatter) {
		d.recordFailure("the tool reports problems, but its report lists none")
	}
	v.dropNoise()
	if r.linter {
		d.noteUnknownLevels()
	}
	v.Notes = append(d.Notes(), v.Notes...)
	v.Format, v.Linter, v.Tool, v.Decision = r.format, r.linter, cmp.Or(r.tool, v.Tool), cmp.Or(v.Decision, Comment)
	if !r.linter && r.format != Dual {
		d.weighDoubts()
	}
	if r.linter && r.format != SARIF && v.Findings == nil {
		v.Findings = []Finding{}
	}
	// Validation names native fields. In another format it would repeat the
	// reader's complaints under names that the input does not have.
	if !d.Stopped() && (r.format == Native || d.err() == nil) {
		d.validate()
	}
	d.checkEnding()
	if r.format == Native && v.Failure != "" && len(v.Findings)+len(v.Actions) == 0 && !d.declaresOutcome() {
		d.refuseAsIncomplete(v.Failure)
	}
	if err := d.err(); err != nil {
		return nil, err
	}
	return new(*v), nil // A copy, which does not keep the document alive.
}
