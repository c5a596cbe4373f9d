package azuredevopstest

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const byteOrderMark = "\ufeff"

// applySuggestion replaces exactly the characters that t covers. The fence's
// text goes in as it is, with LF between its lines and none after the last.
func applySuggestion(file string, t fakeforge.Thread) (string, error) {
	suggestion, err := fakeforge.FindSuggestion(t.Comments[0].Body)
	if err != nil {
		return "", err
	}
	p := postedOf(t)
	if p.detached {
		return "", errors.New("the thread is detached from the code")
	}
	text := strings.TrimPrefix(file, byteOrderMark)
	start, err := index(text, position{t.StartLine, p.place.RightStart.Offset})
	if err != nil {
		return "", err
	}
	end, err := index(text, position{t.Line, p.place.RightEnd.Offset})
	if err != nil {
		return "", err
	}
	if end < start {
		return "", errors.New("the range ends before it starts")
	}
	mark := file[:len(file)-len(text)]
	return mark + text[:start] + strings.TrimSuffix(suggestion.Text, "\n") + text[end:], nil
}

// index returns the byte of text at p, whose offset counts UTF-16 units from 1.
// What the service makes of an offset past the line's end is not known, so that
// is an error.
func index(text string, p position) (int, error) {
	lines := strings.SplitAfter(text, "\n")
	if p.Line > len(lines) {
		return 0, fmt.Errorf("line %d is not in the file", p.Line)
	}
	at := len(strings.Join(lines[:p.Line-1], ""))
	line := strings.TrimSuffix(strings.TrimSuffix(lines[p.Line-1], "\n"), "\r")
	offset := 1
	for i, r := range line + "\n" {
		if offset == p.Offset {
			return at + i, nil
		}
		offset += utf16.RuneLen(r)
	}
	return 0, fmt.Errorf("no character of line %d starts at offset %d", p.Line, p.Offset)
}

func utf16Len(s string) int { return len(utf16.Encode([]rune(s))) }
