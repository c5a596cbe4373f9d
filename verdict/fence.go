package verdict

import (
	"bytes"
	"strings"
)

// fenceOf splits a line that starts with a code fence into that fence and the rest.
func fenceOf(line string) (fence, info string) {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return "", ""
	}
	return line[:len(line)-len(info)], strings.TrimSpace(info)
}

// closes reports whether line ends the block that open began.
func closes(line, open string) bool {
	unindented := strings.TrimLeft(line, " ")
	fence, info := fenceOf(unindented)
	return len(line)-len(unindented) < 4 && strings.HasPrefix(fence, open) && info == ""
}

// unwrap blanks out a code fence around the whole input, in place, so that
// lines keep their numbers.
func unwrap(text []byte) []byte {
	all := bytes.TrimSpace(text)
	firstEnd, lastStart := bytes.IndexByte(all, '\n'), bytes.LastIndexByte(all, '\n')+1
	if firstEnd < 0 || all[0] != '`' && all[0] != '~' {
		return text
	}
	if open, _ := fenceOf(string(all[:firstEnd])); open == "" || !closes(string(all[lastStart:]), open) {
		return text
	}
	start := bytes.Index(text, all[:firstEnd])
	copy(all, bytes.Repeat([]byte(" "), firstEnd))
	return text[:start+lastStart]
}

// cutSuggestion splits Markdown that ends with its only suggestion fence into
// the prose before it and the code inside. Other text comes back whole.
func cutSuggestion(markdown string) (prose string, code *string) {
	var open string
	var suggestions, blockStart, codeStart, offset int
	for line := range strings.Lines(markdown) {
		next := offset + len(line)
		switch {
		case open == "":
			var info string
			open, info = fenceOf(strings.TrimLeft(line, " "))
			codeStart = 0
			if strings.HasPrefix(info, "suggestion") {
				suggestions++
			}
			// An indented fence may belong to a list, whose indentation is not code.
			if info == "suggestion" && line[0] != ' ' {
				blockStart, codeStart = offset, next
			}
		case closes(line, open):
			if codeStart > 0 && suggestions == 1 && blank(markdown[next:]) {
				return strings.TrimRight(markdown[:blockStart], " \t\r\n"), new(markdown[codeStart:offset])
			}
			open = ""
		}
		offset = next
	}
	return markdown, nil
}

// setFix takes a field that is exactly one suggestion fence as a replacement,
// and anything else as prose.
func (f *Finding) setFix(markdown string) {
	if prose, code := cutSuggestion(markdown); code != nil && prose == "" && f.Replacement == nil {
		f.Replacement = code
	} else {
		f.Advice = paragraphs(f.Advice, markdown)
	}
}

// paragraphs joins the texts that are not blank.
func paragraphs(texts ...string) string {
	var kept []string
	for _, s := range texts {
		if !blank(s) {
			kept = append(kept, s)
		}
	}
	return strings.Join(kept, "\n\n")
}
