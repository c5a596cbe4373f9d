package verdict

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/internal/markdown"
)

var (
	// blockMark matches up to the character that would make a line a heading,
	// list item, rule or table border.
	blockMark = lazyregexp.New(`^([-+=#|]|:-|[0-9]{1,9}[.)](\s|$))`)

	// bareURL is a link that forges find by themselves, and that an escape would break.
	bareURL = lazyregexp.New(`^https?://[\w-]+(\.[\w-]+)+([:/?#]([\w\-./?#=&%:+~@,]*[A-Za-z0-9/])?)?`)

	entity = lazyregexp.New(`^&#?\w{1,32};`)

	// colour is what a tool writes when it believes that it has a terminal.
	colour = lazyregexp.New(`\x1b\[[0-9;]*m`)

	lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// withoutNoise drops terminal colours, and the NULs that some forges cannot store.
func withoutNoise(text string) string {
	if !strings.ContainsAny(text, "\x00\x1b") {
		return text
	}
	return strings.ReplaceAll(colour.ReplaceAllString(text, ""), "\x00", "")
}

// dropNoise cleans the verdict's prose. Quotes and fixes are code, and stay exact.
func (v *Verdict) dropNoise() {
	v.Summary = withoutNoise(v.Summary)
	for i := range v.Findings {
		for _, text := range v.Findings[i].Prose() {
			*text = withoutNoise(*text)
		}
	}
	for i := range v.Actions {
		v.Actions[i].Body = withoutNoise(v.Actions[i].Body)
	}
}

// escapeText returns Markdown that reads as a linter's plain text does. Code
// spans and closed fences stay, because linters use them for code.
func escapeText(plain string) string {
	lines := strings.Split(lineEndings.Replace(strings.TrimSpace(withoutNoise(plain))), "\n")
	var b strings.Builder
	b.Grow(len(plain) + 8)
	fences := true // One fence without an end is enough to stop looking.
	for i := 0; i < len(lines); i++ {
		if i > 0 {
			b.WriteByte('\n')
		}
		if open, _ := markdown.OpeningFence(lines[i]); fences && strings.HasPrefix(open, "`") {
			end := i + 1
			for end < len(lines) && !markdown.ClosesFence(lines[end], open) {
				end++
			}
			if fences = end < len(lines); fences {
				b.WriteString(strings.Join(lines[i:end+1], "\n"))
				i = end
				continue
			}
		}
		// Indentation would make code of the line, in which escapes show.
		line := strings.Trim(lines[i], " \t")
		escapeLine(&b, line)
		if line != "" && i+1 < len(lines) && !blank(lines[i+1]) {
			b.WriteString("  ") // A hard line break.
		}
	}
	return b.String()
}

func escapeLine(b *strings.Builder, line string) {
	mark := -1
	if m := blockMark.FindString(line); m != "" {
		mark = strings.IndexAny(m, "-+=#|.)")
	}
	// In plain text a backslash escapes nothing, so it must not hide a backtick.
	spans := map[int]int{}
	markdown.EachCodeSpan(strings.ReplaceAll(line, `\`, " "), func(start, end int) { spans[start] = end - start })
	for i := 0; i < len(line); {
		keep := 0
		switch {
		case line[i] == '`':
			keep = spans[i]
		case strings.HasPrefix(line[i:], "http"):
			keep = len(bareURL.FindString(line[i:]))
		}
		if keep > 0 {
			b.WriteString(line[i : i+keep])
			i += keep
			continue
		}
		if i == mark || isMarkup(line, i) {
			b.WriteByte('\\')
		}
		b.WriteByte(line[i])
		i++
	}
}

// isMarkup reports whether Markdown could give the byte at i a meaning.
func isMarkup(line string, i int) bool {
	switch line[i] {
	case '\\', '`', '*', '[', ']', '<', '>', '~', '$':
		return true
	case '&':
		return entity.MatchString(line[i:])
	case '_':
		before, _ := utf8.DecodeLastRuneInString(line[:i])
		after, _ := utf8.DecodeRuneInString(line[i+1:])
		return !inWord(before) || !inWord(after)
	}
	return false
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
