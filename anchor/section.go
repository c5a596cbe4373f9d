package anchor

import (
	"bytes"
	"errors"
	"regexp"
)

const (
	gitMark    = "diff --git "
	hunkMark   = "@@ -"
	binaryMark = "Binary files "
)

var (
	commitLine   = regexp.MustCompile(`^(From|commit) [0-9a-f]{7,64}\s`)
	diffstatLine = regexp.MustCompile(`^ \S.* \| +(\d+ ?[-+]*|Bin.*)\r?\n`)
)

// A section is the part of a diff that is about one file.
type section struct {
	text      []byte
	bodyStart int // where the hunks or the binary marker start in text
	line      int // of the diff, from 1
	commit    int // counts the commits of a series
}

func (s section) header() []byte { return s.restore(s.text[:s.bodyStart]) }
func (s section) body() []byte   { return s.restore(s.text[s.bodyStart:]) }

// restore undoes a conversion of the whole diff to CRLF. Git ends headers with
// LF even for a CRLF file, so the first line tells the two apart.
func (s section) restore(part []byte) []byte {
	if bytes.HasSuffix(firstLine(s.text), []byte("\r\n")) {
		return bytes.ReplaceAll(part, []byte("\r\n"), []byte("\n"))
	}
	return part
}

// A splitter finds sections by how lines start, without reading any hunk.
type splitter struct {
	diff     []byte
	sections []section

	open      bool // the last section has not ended
	git       bool // the open section has git's header
	start     int  // of the open section
	hunk      int  // where the latest hunk starts
	commit    int
	inMessage bool // in a mail, above its diffstat
}

func splitSections(diff []byte) ([]section, error) {
	s := splitter{diff: diff}
	for at, number := 0, 1; at < len(diff); number++ {
		line := firstLine(diff[at:])
		if line[0] != ' ' && line[0] != '+' {
			if err := s.read(line, at, number); err != nil {
				return nil, err
			}
		}
		at += len(line)
	}
	s.end(len(diff))
	return s.sections, nil
}

func (s *splitter) read(line []byte, at, number int) error {
	switch {
	case line[0] == '-':
		s.readDashes(line, at, number)
	case hasPrefix(line, hunkMark), hasPrefix(line, "GIT binary patch"):
		if !s.open && !s.inMessage {
			return errors.New("a hunk has no file header above it")
		}
		s.hunk = at
		s.markBody(at)
	case hasPrefix(line, gitMark):
		s.begin(at, number, true)
	case hasPrefix(line, "diff --cc "), hasPrefix(line, "diff --combined "):
		return errors.New("this is the combined diff of a merge; diff against one parent instead")
	case hasPrefix(line, "diff "), hasPrefix(line, "Index: "):
		s.end(at)
	case hasPrefix(line, binaryMark) && bytes.HasSuffix(bytes.TrimSpace(line), []byte(" differ")):
		if !s.git {
			s.begin(at, number, false)
		}
		s.markBody(at)
	case (line[0] == 'F' || line[0] == 'c') && commitLine.Match(line):
		s.end(at)
		s.commit++
		s.inMessage = line[0] == 'F'
	}
	return nil
}

func (s *splitter) readDashes(line []byte, at, number int) {
	if !hasPrefix(line, "---") {
		return
	}
	rest := s.diff[at+len(line):]
	next := firstLine(rest)
	switch {
	case s.inMessage && len(bytes.TrimSpace(line)) == len("---") && diffstatLine.Match(next):
		// Whatever looked like a diff so far was quoted in the commit message.
		for n := len(s.sections); n > 0 && s.sections[n-1].commit == s.commit; n-- {
			s.sections = s.sections[:n-1]
		}
		s.open, s.git, s.inMessage = false, false, false
	case !s.git && hasPrefix(line, "--- ") && hasPrefix(next, "+++ "):
		below := rest[len(next):]
		if (len(below) == 0 || below[0] == '@') && !s.endsHunk(at, len(s.diff)-len(below)) {
			s.begin(at, number, false)
		}
	}
}

// endsHunk reports whether what looks like a plain header, from start up to
// end, is the removed line "-- " and the added line "++ " of the open hunk.
func (s *splitter) endsHunk(start, end int) bool {
	if !s.open || s.hunk < s.start {
		return false
	}
	complete := func(end int) bool {
		_, err := parseBody(bytes.ReplaceAll(s.diff[s.hunk:end], []byte("\r\n"), []byte("\n")))
		return err == nil
	}
	return !complete(start) && complete(end)
}

func (s *splitter) begin(at, number int, git bool) {
	s.end(at)
	s.sections = append(s.sections, section{bodyStart: -1, line: number, commit: s.commit})
	s.open, s.git, s.start = true, git, at
}

func (s *splitter) markBody(at int) {
	if s.open && s.sections[len(s.sections)-1].bodyStart < 0 {
		s.sections[len(s.sections)-1].bodyStart = at - s.start
	}
}

func (s *splitter) end(at int) {
	if s.open {
		s.markBody(at)
		s.sections[len(s.sections)-1].text = s.diff[s.start:at]
	}
	s.open, s.git = false, false
}

// firstLine includes the line's ending.
func firstLine(text []byte) []byte {
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1]
	}
	return text
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
