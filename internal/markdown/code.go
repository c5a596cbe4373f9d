package markdown

import "strings"

const minFence = 3

// Fence returns a backtick fence that a CommonMark parser reads back as
// exactly code: "" has no lines, and "x" and "x\n" are both one line. No
// newline follows the closing fence.
func Fence(info, code string) string {
	fence := strings.Repeat("`", max(minFence, longestRun(code, '`')+1))
	if code != "" && !strings.HasSuffix(code, "\n") {
		code += "\n"
	}
	return fence + strings.ReplaceAll(oneLine(info), "`", "") + "\n" + code + fence
}

// CodeSpan returns text as a code span on one line, or "" for empty text.
func CodeSpan(text string) string {
	if text == "" {
		return ""
	}
	text = oneLine(text)
	ticks := strings.Repeat("`", longestRun(text, '`')+1)
	first, last := text[0], text[len(text)-1]
	if first == '`' || last == '`' || first == ' ' && last == ' ' && strings.Trim(text, " ") != "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ")

func oneLine(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return text
	}
	return lineBreaks.Replace(text)
}

func longestRun(text string, c byte) int {
	longest, run := 0, 0
	for i := range len(text) {
		if text[i] != c {
			run = 0
			continue
		}
		run++
		longest = max(longest, run)
	}
	return longest
}
