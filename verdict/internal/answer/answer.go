// Package answer finds the documents in what a model writes. Text goes in. Out come
// the pieces of JSON and YAML that stand in it, mended where that is certain, and
// the prose around them. It never completes a document that was cut off.
package answer

import (
	"regexp"
	"strings"

	"github.com/reviewpost/reviewpost/internal/markdown"
)

// A Piece is a document, or the start of one.
type Piece struct {
	// Text is JSON or YAML, and Line is where it starts in the answer, from 1.
	Text string
	Line int

	// Comments are those that were taken out of JSON, one on each line.
	Comments string

	// Broken says that Text is JSON as far as it could be followed, and CutOff that
	// the answer ends inside the piece.
	Broken, CutOff bool

	// InSentence says that words come before the piece on its line, and Quoted that
	// it is set as code among them, or as a quotation.
	InSentence, Quoted bool

	// Joined says that a caller has made the piece of several.
	Joined bool
}

// An Answer is a model's text, taken apart.
type Answer struct {
	Pieces []Piece

	// Prose is the text outside the pieces, with any code that it quotes.
	Prose string

	// Reasoning is the last block of it.
	Reasoning string

	// CutOff says that the text ends inside the reasoning.
	CutOff bool
}

// Around returns all that the answer says besides one document and its repetitions.
func (a Answer) Around(document Piece) string {
	var rest strings.Builder
	rest.WriteString(a.Prose)
	packed := withoutSpace(document.Text)
	for _, p := range a.Pieces {
		rest.WriteString("\n" + p.Comments)
		if !document.Joined && withoutSpace(p.Text) != packed {
			rest.WriteString(p.Text)
		}
	}
	return rest.String()
}

// Repeats reports whether p and q differ only in white space.
func (p Piece) Repeats(q Piece) bool { return withoutSpace(p.Text) == withoutSpace(q.Text) }

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

const reasoningTags = `(?i:think|thinking|thought|thoughts|reasoning|reflection|scratchpad)`

var (
	reasoningStart = regexp.MustCompile(`^\s*[<\[◁]` + reasoningTags + `[>\]▷]`)
	reasoningEnd   = regexp.MustCompile(`[<\[◁]/` + reasoningTags + `[>\]▷]`)

	// onlyEnd matches the end of reasoning that the prompt began, which starts or
	// ends its line.
	onlyEnd = regexp.MustCompile(`(?m)^` + reasoningEnd.String() + `|` + reasoningEnd.String() + `[ \t\r]*$`)

	// dataLanguages are the labels of fences that may hold the answer.
	dataLanguages = regexp.MustCompile(`^(?i:|json\w*|ya?ml|js|javascript|text|txt|plaintext|markdown|md)$`)
)

type splitter struct {
	Answer
	prose strings.Builder

	// rest starts on the line with this number.
	rest string
	line int

	// unclosed holds the marks of fences for which the rest was searched in vain.
	unclosed map[byte]bool

	// opensYAML reports whether a line starts a document that is worth reading.
	opensYAML func(line string) bool
}

// Split takes an answer apart. YAML has no brackets to know it by, so it starts
// at a line for which opensYAML is true, or at the fence around such a line.
func Split(text string, opensYAML func(line string) bool) Answer {
	s := splitter{rest: text, line: 1, unclosed: map[byte]bool{}, opensYAML: opensYAML}
	if strings.Contains(text, "</") || strings.Contains(text, "[/") || strings.Contains(text, "◁/") {
		if at := onlyEnd.FindStringIndex(text); at != nil && !hasReasoningStart(text[:at[0]]) {
			s.Reasoning = text[:at[0]]
			s.skip(at[1])
		}
	}
	for s.rest != "" {
		s.readLine()
	}
	s.Prose = s.prose.String()
	return s.Answer
}

func hasReasoningStart(text string) bool {
	for line := range strings.Lines(text) {
		if reasoningStart.MatchString(line) {
			return true
		}
	}
	return false
}

func (s *splitter) skip(n int) {
	s.line += strings.Count(s.rest[:n], "\n")
	s.rest = s.rest[n:]
}

func firstLine(text string) string {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1]
	}
	return text
}

func (s *splitter) readLine() {
	if s.readReasoning() {
		return
	}
	line := firstLine(s.rest)
	if fence, language := markdown.OpeningFence(strings.TrimSpace(line)); fence != "" && !strings.ContainsAny(language, "{[") {
		s.skip(len(line))
		indent, _, _ := strings.Cut(line, fence)
		s.readFence(indent, fence, language)
	} else {
		s.readUnfenced()
	}
}

// readUnfenced reads a line of prose, or the YAML that it opens.
func (s *splitter) readUnfenced() {
	switch line := firstLine(s.rest); {
	case strings.TrimSpace(line) == "[]":
		s.addYAML(len(line), false)
	case s.opensYAML(line):
		s.addYAML(yamlLength(s.rest), false)
	default:
		s.readProse(len(line))
	}
}

// readReasoning skips a block of reasoning, if one starts here. It looks only at the
// start of the line, which may hold many.
func (s *splitter) readReasoning() bool {
	if start := firstLine(s.rest[:min(len(s.rest), 80)]); !strings.ContainsAny(start, "<[◁") || !reasoningStart.MatchString(start) {
		return false
	}
	end := reasoningEnd.FindStringIndex(s.rest)
	if s.CutOff = end == nil; s.CutOff {
		end = []int{0, len(s.rest)}
	}
	s.Reasoning = s.rest[:end[0]]
	s.skip(end[1])
	return true
}

// untilFence returns the length of text before a closing fence, and the length of
// that line, which is 0 if there is none. A fence with more than the given
// indentation is part of a YAML value.
func untilFence(text, indent, fence string) (length, closing int) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimPrefix(line, indent), fence) {
			return length, len(line)
		}
		length += len(line)
	}
	return length, 0
}

// readFence reads what follows a fence, which may be a closing one. JSON is left
// to the next lines, since its strings may hold fences of their own.
func (s *splitter) readFence(indent, fence, language string) {
	if s.unclosed[fence[0]] {
		return
	}
	length, closing := untilFence(s.rest, indent, fence[:3])
	s.unclosed[fence[0]] = closing == 0
	block := s.rest[:length]
	switch trimmed := strings.TrimSpace(block); {
	case !dataLanguages.MatchString(language) && closing > 0 && (language != "python" || trimmed == "" || !startsJSON(trimmed)):
		s.prose.WriteString(block) // Quoted code.
		s.skip(length + closing)
	case trimmed == "[]", s.holdsYAML(trimmed, language):
		s.addYAML(length, closing == 0)
		s.skip(closing)
	default:
		// Reading the block here keeps each line from being searched for a fence again.
		for end := len(s.rest) - length; len(s.rest) > end; {
			if !s.readReasoning() {
				s.readUnfenced()
			}
		}
		if line := firstLine(s.rest); strings.TrimSpace(line) == fence {
			s.skip(len(line))
		}
	}
}

func (s *splitter) holdsYAML(block, language string) bool {
	if block == "" || startsJSON(block) {
		return false
	}
	if language = strings.ToLower(language); language == "yaml" || language == "yml" {
		return true
	}
	return s.opensYAML(strings.TrimLeft(firstLine(block), "{ "))
}

func (s *splitter) addYAML(length int, cutOff bool) {
	s.Pieces = append(s.Pieces, Piece{Text: mendYAML(s.rest[:length]), Line: s.line, CutOff: cutOff})
	s.skip(length)
}

// readProse reads a line of the given length, and any JSON that starts in it.
func (s *splitter) readProse(length int) {
	for start := true; length > 0; start = false {
		i := strings.IndexAny(s.rest[:length], "{[")
		if i < 0 {
			i = length
		}
		before := s.rest[:i]
		s.prose.WriteString(before)
		s.skip(i)
		if length -= i; length == 0 {
			return
		}
		if !startsJSON(s.rest) {
			s.prose.WriteByte(s.rest[0])
			s.rest, length = s.rest[1:], length-1
			continue
		}
		piece, n := mendJSON(s.rest)
		piece.Line = s.line
		piece.InSentence = !start || strings.Trim(before, " \t`") != ""
		piece.Quoted = piece.InSentence && strings.HasSuffix(before, "`") && !strings.HasSuffix(before, "```") ||
			start && strings.HasPrefix(before, "> ")
		s.Pieces = append(s.Pieces, piece)
		s.skip(n)
		if length -= n; length < 0 {
			length = len(firstLine(s.rest))
		}
	}
}
